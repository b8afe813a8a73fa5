import { agentRoutes } from "@gesso/agent";
import { API_CONTRACTS } from "@gesso/protocol";
import { expect, test } from "vitest";
import { startTestServer } from "../support/server.ts";

async function fetchOpenApi() {
  const server = await startTestServer({ mounts: agentRoutes() });
  const document = await (await fetch(`${server.url}/openapi.json`)).json();
  const operations = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
  );
  return { server, document, operations };
}

test("OpenAPI describes the routes and every plan operation, and requires no token", async () => {
  const { document } = await fetchOpenApi();
  expect(Object.keys(document.paths["/api/canvas/{id}"])).toEqual([
    "get",
    "patch",
    "delete",
    "put",
  ]);
  const { CanvasOperationPlan, CanvasViewOperationPlan, OperationName } =
    document.components.schemas;
  expect(CanvasOperationPlan.anyOf).toHaveLength(15);
  expect(CanvasOperationPlan.anyOf[0].properties.mediaItems.items.required).toEqual([
    "mediaItemId",
    "type",
  ]);
  expect(CanvasViewOperationPlan.required).toEqual(["viewOperationId", "operation"]);
  expect(OperationName.enum).toContain("insert_beside");
  expect(document.paths["/api/canvas/{id}/diff"].get.parameters).toMatchObject([
    { name: "id", in: "path", required: true },
    { name: "from", in: "query", required: true },
    { name: "to", in: "query", required: false },
  ]);
});

test("every route, including mounted routes and probes, has a unique operationId and a tag", async () => {
  const { document, operations } = await fetchOpenApi();
  const operationIds = operations.map(({ operationId }) => operationId);
  expect(operationIds).toEqual(
    expect.arrayContaining([
      ...API_CONTRACTS.map(({ operationId }) => operationId),
      ...["sendChatMessage", "postMcpMessage", "getLiveness", "getReadiness", "getMetrics"],
    ]),
  );
  expect(new Set(operationIds).size).toBe(operations.length);
  const declaredTags = document.tags.map(({ name }) => name);
  for (const operation of operations) {
    expect(operation).toMatchObject({
      operationId: expect.stringMatching(/^[a-z]+[A-Z]\w+$/),
      tags: [expect.toBeOneOf(declaredTags)],
    });
  }
});

test("every JSON body and response is a $ref, and every $ref resolves", async () => {
  const { document, operations } = await fetchOpenApi();
  const { schemas } = document.components;
  const reference = { $ref: expect.stringMatching(/^#\/components\/schemas\/[A-Za-z]+$/) };
  const jsonContents = operations
    .flatMap(({ requestBody, responses }) => [requestBody, ...Object.values(responses)])
    .flatMap((message) => message?.content["application/json"] ?? []);
  expect(jsonContents.length).toBeGreaterThan(2 * operations.length);
  for (const content of jsonContents) expect(content).toEqual({ schema: reference });
  for (const [name, schema] of Object.entries(schemas))
    if (name.endsWith("Response")) expect(schema.properties.data, name).toEqual(reference);

  const targets = Array.from(
    JSON.stringify(document).matchAll(/"\$ref":"([^"]*)"/g),
    (match) => match[1],
  );
  expect(new Set(targets)).toEqual(
    new Set(Object.keys(schemas).map((name) => `#/components/schemas/${name}`)),
  );
});

test("exactly the routes that are documented as public work without a token", async () => {
  const { server, operations } = await fetchOpenApi();
  for (const { path, method, security } of operations) {
    const response = await fetch(server.url + path.replace(/\{\w+\}/g, "x"), {
      method: method.toUpperCase(),
    });
    await response.body.cancel();
    expect(response.status, `${method} ${path}`).toBe(security?.length === 0 ? 200 : 401);
  }
});

test("OpenAPI describes the nodes and edges of canvasData and of a diff", async () => {
  const { schemas } = (await fetchOpenApi()).document.components;
  const createReference = (name) => ({ $ref: `#/components/schemas/${name}` });
  expect(schemas.CanvasData.properties).toMatchObject({
    nodes: { items: createReference("CanvasNode") },
    edges: { items: createReference("CanvasEdge") },
  });
  expect(schemas.CanvasNode.required).toEqual(["id", "type", "position", "size", "data"]);
  expect(schemas.CanvasEdge.required).toEqual(["id", "source", "target"]);
  expect(schemas.CanvasDiff.properties.nodes.properties).toMatchObject({
    added: { items: createReference("CanvasNode") },
    changed: { items: { properties: { after: createReference("CanvasNode") } } },
  });
  for (const request of [schemas.CreateCanvasRequest, schemas.SaveCanvasRequest])
    expect(request.properties.canvasData).toEqual(createReference("CanvasDataInput"));
  expect(schemas.SaveCanvasRequest.required).toContain("canvasData");
  expect(schemas.CanvasDataInput).toMatchObject({
    required: ["nodes"],
    properties: { nodes: { items: { required: ["id", "position"] } } },
  });
});

import { API_CONTRACTS } from "@gesso/protocol";
import { expect, test } from "vitest";
import { createHttpClient, signTestToken } from "../support/http.ts";
import { buildImageNode } from "../support/samples.ts";
import { startTestServer } from "../support/server.ts";

async function setUpCanvas() {
  const client = createHttpClient(await startTestServer(), await signTestToken("owner"));
  const nodes = ["a", "b", "c"].map((id) => buildImageNode(id));
  await client.post("/api/canvas", { id: "board", canvasData: { nodes } });
  return { client, canvas: client.canvas("board") };
}

test("an import with a misspelled dryRun parameter changes nothing", async () => {
  const { canvas } = await setUpCanvas();
  expect(await canvas.post("/import?dryrun=true", { nodes: [], edges: [] })).toMatchObject({
    status: 400,
    error: { code: "invalid_input", details: { path: "dryrun" } },
  });
  expect(await canvas.nodes()).toHaveLength(3);
});

test("every write route rejects an unknown query parameter, and reads ignore it", async () => {
  const { client, canvas } = await setUpCanvas();
  for (const { method, path, operationId } of API_CONTRACTS) {
    if (method === "get" || ["lookupNodes", "getScene"].includes(operationId)) continue;
    const { error } = await client[method](`${path.replace(/:\w+/g, "board")}?dryrun=true`);
    expect(error?.details?.path, operationId).toBe("dryrun");
  }
  expect((await canvas.get("?unknown=1")).status).toBe(200);
  expect((await canvas.post("/nodes/lookup?unknown=1", { nodeIds: [] })).status).toBe(200);
  expect((await canvas.post("/scene?unknown=1", {})).status).toBe(200);
});

test.each(["after", "cursor"])("the node list is paginated with %s", async (parameter) => {
  const { canvas } = await setUpCanvas();
  const firstPage = (await canvas.get("/nodes?limit=2")).data;
  const query = new URLSearchParams({ limit: "2", [parameter]: firstPage.nextCursor });
  const lastPage = (await canvas.get(`/nodes?${query}`)).data;
  expect(lastPage.nodes).toHaveLength(1);
  expect(lastPage.nextCursor).toBeNull();
});

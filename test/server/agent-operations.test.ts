import { getNodeRect, overlapsRect } from "@gesso/canvas-doc";
import { applyPlan, computePlanDigest, parsePlan } from "@gesso/ops";
import { describe, expect, test } from "vitest";
import { createHttpClient } from "../support/http.ts";
import { buildMediaItem, buildPlan } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";

const buildRevisionPlan = (fields) =>
  buildPlan("append_revision", {
    sourceNodeIds: ["hero"],
    mediaItems: [buildMediaItem("m")],
    ...fields,
  });
const runConcurrently = (count, runTask) =>
  Promise.all(Array.from({ length: count }, (_, index) => runTask(index)));

describe("authorization", () => {
  test("returns 401 for an invalid token, 404 for a non-member, and 403 without write access", async () => {
    const { server, owner, viewer, createCanvasClient } = await createTestCanvas();
    const initialEvents = await owner.events();
    const callers = [
      createHttpClient(server).canvas("board"),
      createHttpClient(server, "not.a.token").canvas("board"),
      await createCanvasClient("owner", { secret: "another secret, which is also long enough" }),
      await createCanvasClient("owner", { ttl: -35_000 }),
      await createCanvasClient("stranger", { agent: "assistant" }),
      await createCanvasClient("owner", { tenant: "other" }),
      viewer,
      await createCanvasClient("viewer", { agent: "assistant" }),
      await createCanvasClient("owner", { scope: "read" }),
      await createCanvasClient("owner", { canvas: "other" }),
    ];
    const responses = await Promise.all(
      callers.map((caller) => caller.propose(buildRevisionPlan())),
    );
    expect(responses.map(({ status }) => status)).toEqual([
      401, 401, 401, 401, 404, 404, 403, 403, 403, 403,
    ]);
    expect(await owner.events()).toEqual(initialEvents);
  });
});

describe("a single plan", () => {
  test("fills a slot, and the response has canvasData only with include=canvasData", async () => {
    const { agent } = await createTestCanvas();
    const operationPlan = buildPlan("fill_slot", {
      targetSlotId: "frame",
      mediaItems: [buildMediaItem("a"), buildMediaItem("b")],
    });
    const { data } = await agent.post("/agent-operations?include=canvasData", { operationPlan });
    expect(data).toMatchObject({
      updatedNodeIds: ["frame"],
      canvasRevision: await agent.revision(),
    });
    expect(data.createdNodeIdsByMediaItemId).toEqual({
      a: data.createdNodeIds[0],
      b: data.createdNodeIds[1],
    });
    expect(data.createdEdgeIds).toHaveLength(2);
    expect(data.canvasData.nodes[1].data).toMatchObject({
      status: "completed",
      filledNodeIds: data.createdNodeIds,
    });
    expect((await agent.propose(buildRevisionPlan())).data).not.toHaveProperty("canvasData");
  });

  test("with a stale base is placed against the current canvas", async () => {
    const { agent } = await createTestCanvas();
    const baseCanvasRevision = await agent.revision();
    for (const base of [
      { baseCanvasRevision },
      { baseCanvasRevision },
      { baseCanvasRevision: "from-the-old-store" },
    ]) {
      await agent.propose(buildRevisionPlan(base));
    }
    expect((await agent.nodes()).slice(3).map(({ position }) => position.x)).toEqual([
      440, 880, 1320,
    ]);
  });

  test("posted 50 times concurrently creates one node", async () => {
    const { agent } = await createTestCanvas();
    const revisionPlan = buildRevisionPlan();
    const responses = await runConcurrently(50, () => agent.propose(revisionPlan));
    expect(responses.filter(({ data }) => !data.replayed)).toHaveLength(1);
    expect(
      new Set(responses.map(({ data }) => `${data.createdNodeIds} ${data.canvasRevision}`)).size,
    ).toBe(1);
    expect(await agent.nodes()).toHaveLength(4);
  });

  test("does not overlap 49 concurrent plans with the same anchor", async () => {
    const { agent } = await createTestCanvas();
    await runConcurrently(50, () => agent.propose(buildRevisionPlan()));
    const rects = (await agent.nodes()).map(getNodeRect);
    expect(rects).toHaveLength(53);
    expect(
      rects.filter((rect) =>
        rects.some((otherRect) => rect !== otherRect && overlapsRect(rect, otherRect)),
      ),
    ).toEqual([]);
  });

  test("cannot reuse an operationId with different content, and the original record is preserved", async () => {
    const { agent } = await createTestCanvas();
    await agent.propose(buildRevisionPlan({ operationId: "op" }));
    expect(
      await agent.propose(buildRevisionPlan({ operationId: "op", placement: "left" })),
    ).toMatchObject({
      status: 409,
      error: {
        code: "operation_id_reused",
        retryable: false,
        details: { path: "operationPlan.operationId" },
      },
    });
    expect(await agent.operation("op")).toMatchObject({
      state: "verified",
      events: [{ kind: "plan" }, { kind: "plan_refused" }],
    });
  });

  test("does not consume its operationId in a dry run or when rejected", async () => {
    const { agent } = await createTestCanvas();
    const [revisionPlan, initialEvents] = [buildRevisionPlan(), await agent.events()];
    const dryRunResponse = await agent.propose(revisionPlan, { dryRun: true });
    expect(dryRunResponse.data).toMatchObject({
      dryRun: true,
      decision: { outcome: "allow" },
      changes: [{ kind: "node" }, { kind: "edge" }],
    });
    expect(await agent.events()).toEqual(initialEvents);
    expect((await agent.propose({ ...revisionPlan, sourceNodeIds: ["missing"] })).status).toBe(400);
    expect(await agent.operation(revisionPlan.operationId)).toMatchObject({
      state: "failed",
      error: { code: "node_not_found" },
    });
    expect((await agent.propose(revisionPlan)).data).toMatchObject({
      replayed: false,
      createdNodeIds: dryRunResponse.data.createdNodeIds,
    });
  });

  test("stores its viewport in neither the canvas nor the event log", async () => {
    const { agent } = await createTestCanvas();
    const metadata = { canvasAgentViewport: { x: -9000, y: 0, zoom: 1, width: 400, height: 300 } };
    await agent.propose(
      buildPlan("insert_beside", {
        placement: "viewport-center",
        mediaItems: [buildMediaItem("m")],
        metadata,
      }),
    );
    expect((await agent.nodes()).at(-1).position).toEqual({ x: 9000, y: 0 });
    expect(JSON.stringify([await agent.read(), await agent.events()])).not.toMatch(
      /zoom|canvasAgentViewport/,
    );
  });

  test("that was applied offline is logged from its receipt, and not written again", async () => {
    const { server, owner, agent } = await createTestCanvas();
    const client = await connectStockClient(server, owner.token);
    const revisionPlan = buildRevisionPlan();
    const { createdNodeIds } = applyPlan(client.doc, revisionPlan);
    await expect.poll(() => owner.nodes()).toHaveLength(4);
    const canvasRevision = await owner.revision();
    expect((await agent.propose(revisionPlan)).data).toMatchObject({
      replayed: true,
      createdNodeIds,
      canvasRevision,
    });
    expect((await agent.operation(revisionPlan.operationId)).events).toMatchObject([
      { detail: { verification: "receipt" } },
    ]);
  });

  test("is neither authorized nor verified by a receipt that an editor forged", async () => {
    const { server, editor, agent } = await createTestCanvas();
    const client = await connectStockClient(server, editor.token);
    const deletePlan = buildPlan("delete_node", { sourceNodeIds: ["hero"] });
    const { changes: _, ...effect } = applyPlan(client.doc, deletePlan, { dryRun: true });
    const receipt = {
      ...deletePlan,
      digest: computePlanDigest(parsePlan(deletePlan)),
      at: 1,
      actor: { person: "owner" },
      effect,
    };
    client.doc.getMap("receipts").set(deletePlan.operationId, receipt);
    await expect.poll(async () => (await editor.events()).at(-1).kind).toBe("edit");
    await agent.propose(deletePlan);
    expect(await agent.node("hero")).toBeDefined();
    expect((await agent.operation(deletePlan.operationId)).state).toBe("unknown");
  });
});

describe("a batch", () => {
  test("appends one event for each plan, and may include replayed plans", async () => {
    const { agent } = await createTestCanvas();
    const batch = [buildRevisionPlan(), buildRevisionPlan(), buildRevisionPlan()];
    await agent.propose(batch[1]);
    const { data } = await agent.propose(batch);
    expect(data.results.map(({ operationId, replayed }) => [operationId, replayed])).toEqual(
      batch.map(({ operationId }, index) => [operationId, index === 1]),
    );
    expect((await agent.events()).filter(({ kind }) => kind === "plan")).toHaveLength(3);
  });

  test("changes nothing if one plan is rejected", async () => {
    const { agent } = await createTestCanvas();
    const initialCanvas = await agent.read();
    const { error } = await agent.propose([
      buildRevisionPlan(),
      buildRevisionPlan({ anchorNodeId: "missing" }),
    ]);
    expect(error.details.path).toBe("operationPlans[1].anchorNodeId");
    expect(await agent.read()).toEqual(initialCanvas);
  });
});

test("invalid input returns a 4xx with the field's path, and changes nothing", async () => {
  const { agent } = await createTestCanvas();
  const initialCanvas = await agent.read();
  const buildRevisionBody = (fields) => ({ operationPlan: buildRevisionPlan(fields) });
  const buildMediaItemBody = (fields) =>
    buildRevisionBody({ mediaItems: [buildMediaItem("m", fields)] });
  const serializeWithReplacement = (body, searchText, replacement) =>
    JSON.stringify(body).replace(searchText, replacement);
  const buildPlanBody = (operation, fields) => ({ operationPlan: buildPlan(operation, fields) });
  const cases = [
    ['{"operationPlan": ', 400, "body"],
    [{}, 400, "operationPlan"],
    [{ operationPlan: "delete" }, 400, "operationPlan"],
    [{ operationPlans: [] }, 400, "operationPlans"],
    [buildRevisionBody({ operation: "explode" }), 400, "operationPlan.operation"],
    [buildRevisionBody({ operation: "save_canvas" }), 400, "operationPlan.operation"],
    [buildRevisionBody({ version: 2 }), 400, "operationPlan.version"],
    [buildRevisionBody({ operationId: undefined }), 400, "operationPlan.operationId"],
    [buildRevisionBody({ projectId: "other" }), 400, "operationPlan.projectId"],
    [buildRevisionBody({ anchorNodeId: "missing" }), 400, "operationPlan.anchorNodeId"],
    [buildRevisionBody({ anchorNodeID: "hero" }), 400, "operationPlan.anchorNodeID"],
    [buildRevisionBody({ sourceNodeIds: [] }), 400, "operationPlan.sourceNodeIds"],
    ...[1, 1e-300].map((zoom) => [
      buildRevisionBody({ metadata: { canvasAgentViewport: { x: 1e300, y: 0, zoom } } }),
      400,
      "operationPlan.metadata.canvasAgentViewport.x",
    ]),
    [buildRevisionBody({ preserveOriginal: false }), 400, "operationPlan.preserveOriginal"],
    [buildRevisionBody({ mediaItems: undefined }), 400, "operationPlan.mediaItems"],
    [
      buildRevisionBody({ mediaItems: [buildMediaItem("m"), buildMediaItem("m")] }),
      400,
      "operationPlan.mediaItems[1].mediaItemId",
    ],
    [
      buildRevisionBody({
        mediaItems: undefined,
        media: { type: "image", url: "javascript:alert(1)" },
      }),
      400,
      "operationPlan.media.url",
    ],
    ...[
      "javascript:alert(1)",
      " JavaScript:1",
      "data:image/png;base64,AA",
      "//host/a",
      "/\t/host/a",
      "file:///a",
    ].map((url) => [buildMediaItemBody({ url }), 400, "operationPlan.mediaItems[0].url"]),
    [buildMediaItemBody({ width: null }), 400, "operationPlan.mediaItems[0].width"],
    [
      serializeWithReplacement(buildMediaItemBody({ width: 123 }), ":123", ":1e999"),
      400,
      "operationPlan.mediaItems[0].width",
    ],
    [
      serializeWithReplacement(buildMediaItemBody({ metadata: { KEY: 1 } }), "KEY", "__proto__"),
      400,
      "operationPlan.mediaItems[0].metadata.__proto__",
    ],
    [
      buildRevisionBody({ metadata: { canvasAgentViewport: { x: 0, y: 0, zoom: 0 } } }),
      400,
      "operationPlan.metadata.canvasAgentViewport.zoom",
    ],
    [
      buildPlanBody("fill_slot", { targetSlotId: "hero", mediaItems: [buildMediaItem("m")] }),
      400,
      "operationPlan.targetSlotId",
    ],
    [
      buildPlanBody("fill_slot", {
        targetSlotId: "frame",
        mediaItems: [buildMediaItem("m", { type: "video" })],
      }),
      400,
      "operationPlan.mediaItems[0].type",
    ],
    [
      buildPlanBody("link_nodes", { sourceNodeIds: ["hero", "hero"] }),
      400,
      "operationPlan.sourceNodeIds",
    ],
    [
      buildPlanBody("add_annotation", {
        anchorNodeId: "hero",
        annotation: { type: "box", targetPoint: { x: 120, y: 0 } },
      }),
      400,
      "operationPlan.annotation.targetPoint.x",
    ],
    [
      {
        operationPlans: [
          buildRevisionPlan({ operationId: "twice" }),
          buildRevisionPlan({ operationId: "twice" }),
        ],
      },
      400,
      "operationPlans[1].operationId",
    ],
    [
      buildRevisionBody({
        mediaItems: Array.from({ length: 101 }, (_, i) => buildMediaItem(`m${i}`)),
      }),
      413,
      "operationPlan.mediaItems",
    ],
    [
      buildMediaItemBody({ metadata: { inline: "x".repeat(2_000_000) } }),
      413,
      "operationPlan.mediaItems[0]",
    ],
  ];
  for (const [body, status, path] of cases) {
    const response = await agent.post("/agent-operations", body);
    expect(response).toMatchObject({
      status,
      success: false,
      error: { retryable: false, details: { path } },
    });
    expect(response.error.message).toContain(path);
  }
  expect((await agent.post("/agent-operations", " ".repeat(5_000_000))).status).toBe(413);
  expect(await agent.read()).toEqual(initialCanvas);
});

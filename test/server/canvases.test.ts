import { describe, expect, test } from "vitest";
import {
  buildImageNode,
  buildMediaItem,
  buildPlan,
  buildStarterCanvas,
} from "../support/samples.ts";
import { createTestCanvas, startTestServer } from "../support/server.ts";
import { connectStockClient, createStockClient } from "../support/sockets.ts";

const listCanvasIds = async (client, query = "") =>
  (await client.get(`/api/canvas${query}`)).data.canvases.map(({ id }) => id);

describe("canvases", () => {
  test("are created, read, renamed and listed in pages", async () => {
    const owner = await (await startTestServer()).createClient("owner");
    const canvasData = { ...buildStarterCanvas(), viewport: { x: 1, y: 2, zoom: 3 } };
    const created = await owner.post("/api/canvas", { id: "b", title: "First", canvasData });
    for (const id of ["c", "a"]) await owner.post("/api/canvas", { id });
    await owner.canvas("b").patch("", { title: "Second" });
    expect(await owner.canvas("b").read()).toEqual({
      ...created.data,
      title: "Second",
      canvasData,
      invalid: [],
    });
    const { data: page } = await owner.get("/api/canvas?limit=2");
    expect(page.canvases).toMatchObject([
      { id: "a", role: "owner" },
      { id: "b", title: "Second" },
    ]);
    expect(await listCanvasIds(owner, `?after=${page.nextCursor}`)).toEqual(["c"]);
    expect(await owner.post("/api/canvas")).toMatchObject({
      status: 201,
      data: { id: expect.any(String) },
    });
  });

  test("reject a duplicate id, an invalid id and invalid content", async () => {
    const { server, owner } = await createTestCanvas();
    const [initialContent, otherUser] = [await owner.read(), await server.createClient("other")];
    const getCreateError = async (body) => {
      const { status, error } = await otherUser.post("/api/canvas", body);
      return [status, error.details.path];
    };
    expect(await getCreateError({ id: "board" })).toEqual([409, "id"]);
    expect(await getCreateError({ id: "../board" })).toEqual([400, "id"]);
    expect(await getCreateError({ owner: "owner" })).toEqual([403, "owner"]);
    expect(
      await getCreateError({
        canvasData: { nodes: [buildImageNode("a"), buildImageNode("b", "1")] },
      }),
    ).toEqual([400, "canvasData.nodes[1].position.x"]);
    expect([await listCanvasIds(otherUser), await owner.read()]).toEqual([[], initialContent]);
  });

  test("close their WebSockets when deleted, and share no state with a new canvas with the same id", async () => {
    const { server, owner, editor, agent } = await createTestCanvas();
    const insertPlan = buildPlan("insert_beside", { mediaItems: [buildMediaItem("m")] });
    await agent.propose(insertPlan);
    const client = await connectStockClient(server, editor.token);
    expect([
      (await editor.delete()).status,
      (await agent.delete()).status,
      (await owner.delete()).status,
    ]).toEqual([403, 403, 200]);
    await expect.poll(() => client.closeCodes).toEqual([4404]);
    expect((await owner.get()).status).toBe(404);
    await (await server.createClient("owner")).post("/api/canvas", { id: "board" });
    expect([await owner.nodes(), (await editor.get()).status]).toEqual([[], 404]);
    expect((await agent.propose(insertPlan)).data.replayed).toBe(false);
  });

  test("report an invalid node, and preserve it on save", async () => {
    const { server, owner } = await createTestCanvas();
    (await connectStockClient(server, owner.token)).nodes.set(
      "broken",
      buildImageNode("broken", Number.NaN),
    );
    await expect
      .poll(async () => (await owner.read()).invalid)
      .toMatchObject([{ kind: "node", id: "broken" }]);
    const { canvasData, canvasRevision } = await owner.read();
    expect(canvasData).toEqual(buildStarterCanvas());
    await owner.put("", { canvasData, baseCanvasRevision: canvasRevision });
    expect((await owner.read()).invalid).toHaveLength(1);
  });
});

describe("members", () => {
  test("can be changed only by the owner, and lose access immediately when removed", async () => {
    const { server, owner, editor, agent } = await createTestCanvas();
    for (const caller of [editor, agent])
      expect((await caller.put("/members/friend", { role: "editor" })).status).toBe(403);
    expect((await owner.delete("/members/owner")).status).toBe(400);
    const client = await connectStockClient(server, editor.token);
    expect(await listCanvasIds(await server.createClient("editor"))).toEqual(["board"]);
    await owner.delete("/members/editor");
    await expect.poll(() => client.closeCodes).toEqual([4403]);
    expect([
      (await editor.get()).status,
      await listCanvasIds(await server.createClient("editor")),
    ]).toEqual([404, []]);
    expect((await owner.events()).at(-1)).toMatchObject({
      kind: "member",
      person: "owner",
      detail: { user: "editor", role: null },
    });
  });

  test("can have names with special characters", async () => {
    const { owner, createCanvasClient } = await createTestCanvas();
    for (const user of ["__proto__", "auth0|12/3", "设计师"]) {
      expect((await (await createCanvasClient(user)).get()).status).toBe(404);
      await owner.put(`/members/${encodeURIComponent(user)}`, { role: "viewer" });
      expect((await (await createCanvasClient(user)).read()).role).toBe("viewer");
    }
  });
});

describe("tenants and service tokens", () => {
  test("tenants are isolated, even with the same canvas id and user name", async () => {
    const { server, owner } = await createTestCanvas();
    const otherTenantOwner = await server.createClient("owner", { tenant: "other" });
    const otherTenantClient = createStockClient(server, otherTenantOwner.token);
    await expect.poll(() => otherTenantClient.closeCodes).toEqual([4404]);
    expect((await otherTenantOwner.post("/api/canvas", { id: "board" })).status).toBe(201);
    expect(await otherTenantOwner.canvas("board").nodes()).toEqual([]);
    await otherTenantOwner.canvas("board").delete();
    expect(await owner.nodes()).toHaveLength(3);
    expect(
      (await (await server.createClient("owner")).get("/api/canvas/other%2Fboard")).status,
    ).toBe(404);
  });

  test("a service token can create, list, read, transfer and delete canvases, but not edit them", async () => {
    const server = await startTestServer();
    const service = await server.createClient("backend", { scope: "service", tenant: "t" });
    await (await server.createClient("outsider")).post("/api/canvas", { id: "elsewhere" });
    await service.post("/api/canvas", {
      id: "board",
      owner: "first",
      canvasData: buildStarterCanvas(),
    });
    const board = service.canvas("board");
    expect([await listCanvasIds(service), (await board.nodes()).length]).toEqual([["board"], 3]);
    expect((await board.propose(buildPlan("create_slot", { slotType: "image" }))).status).toBe(403);
    expect((await board.put("/members/second", { role: "owner" })).data.members).toEqual([
      { user: "second", role: "owner" },
    ]);
    expect(await listCanvasIds(await server.createClient("first", { tenant: "t" }))).toEqual([]);
    expect((await service.canvas("elsewhere").delete()).status).toBe(404);
    expect((await board.delete()).status).toBe(200);
  });

  test("the change feed lists changes and deletions, with cursors that survive a restart", async () => {
    const { server, agent } = await createTestCanvas();
    const [owner, service] = [
      await server.createClient("owner"),
      await server.createClient("backend", { scope: "service" }),
    ];
    await owner.post("/api/canvas", { id: "doomed" });
    await (await server.createClient("owner", { tenant: "other" })).post("/api/canvas", {
      id: "foreign",
    });
    const fetchFeed = async (query) => (await service.get(`/api/changes?${query}`)).data;
    const firstPage = await fetchFeed("limit=1");
    expect(firstPage).toMatchObject({ changes: [{ canvasId: "board" }], hasMore: true });
    const { cursor, changes } = await fetchFeed(`after=${firstPage.cursor}`);
    expect(changes).toMatchObject([{ canvasId: "doomed", deleted: false }]);
    expect(await fetchFeed(`after=${cursor}`)).toEqual({ changes: [], cursor, hasMore: false });

    await owner.canvas("doomed").delete();
    const { canvasRevision } = (
      await agent.propose(buildPlan("create_slot", { slotType: "image" }))
    ).data;
    await server.restart();
    expect((await fetchFeed(`after=${cursor}`)).changes).toMatchObject([
      { canvasId: "doomed", deleted: true },
      { canvasId: "board", canvasRevision },
    ]);
    for (const caller of [
      owner,
      await server.createClient("owner", { scope: "service", agent: "assistant" }),
    ]) {
      expect((await caller.get("/api/changes")).status).toBe(403);
    }
  });
});

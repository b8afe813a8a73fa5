import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { agentRoutes } from "@gesso/agent";
import { createClient } from "@gesso/client-adapter";
import { expect, onTestFinished, test } from "vitest";
import { createStudioCanvasData, setUpAgentCanvas, TEST_VIEWPORT } from "../support/agent.ts";
import { signTestToken } from "../support/http.ts";
import { connectMcpClient, mcpTransports } from "../support/mcp.ts";
import { createPng } from "../support/media.ts";
import { runCli, startServerProcess } from "../support/process.ts";
import { buildImageGrid, buildMediaItem, buildPlan } from "../support/samples.ts";
import { createTempDirectory, seedCanvas, startTestServer } from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";

const connectOverHttp = ({ server }, { token }) =>
  connectMcpClient(mcpTransports.http(server, token, "?canvas=board"));

test.each(["http", "stdio"])(
  "the MCP SDK client reads, generates, deletes and sets the view over %s",
  async (transportName) => {
    const server = await startServerProcess(createTempDirectory());
    const { owner } = await seedCanvas(server, createStudioCanvasData());
    const { awareness } = await connectStockClient(server, owner.token);
    awareness.setLocalState({ selectedNodeIds: ["frame"], viewport: TEST_VIEWPORT });
    const token = await signTestToken("owner", { agent: "editor-tool", canvas: "board" });
    const { callTool, listToolNames } = await connectMcpClient(
      mcpTransports[transportName](server, token),
    );
    expect(await listToolNames()).not.toContain("insert_image_file");

    await expect
      .poll(() => callTool("get_selection"))
      .toMatchObject({
        nodes: [{ id: "frame", slot: { status: "empty" } }],
        view: { x: -400, width: 3200 },
      });
    const fillResult = await callTool("generate_media", {
      prompt: "A beach",
      targetSlotId: "frame",
    });
    expect((await owner.node("frame")).data.filledNodeIds).toEqual(fillResult.createdNodeIds);
    const { createdNodeIds: variants } = await callTool("generate_media", {
      sourceNodeIds: fillResult.createdNodeIds,
      count: 3,
    });
    expect(await owner.nodes()).toHaveLength(8);

    const { status, operationId } = await callTool("delete_node", { sourceNodeIds: [variants[0]] });
    expect([status, (await owner.nodes()).length]).toEqual(["waiting", 8]);
    const pendingDecision = callTool("get_operation", { operationId, waitSeconds: 30 });
    await owner.decide((await owner.approvals())[0]);
    expect(await pendingDecision).toMatchObject({
      status: "applied",
      deletedNodeIds: [variants[0]],
      approver: "owner",
    });

    const view = { operation: "focus_nodes", nodeIds: variants.slice(1) };
    expect(await callTool("set_view", view)).toMatchObject({ delivered: true });
    const getRelayedViewOperations = () =>
      [...awareness.getStates().values()].flatMap((state) => state.viewOperations ?? []);
    await expect.poll(getRelayedViewOperations).toMatchObject([{ plan: view }]);
  },
);

test("tools/list returns flat object schemas and risk hints, filtered by token permissions", async () => {
  const board = await setUpAgentCanvas({ policy: { disabledOperations: ["link_nodes"] } });
  const tools = await (await connectOverHttp(board, board.agent)).listTools();
  for (const { inputSchema, name } of tools) {
    expect(inputSchema, name).toMatchObject({ type: "object", additionalProperties: false });
    expect(
      Object.keys(inputSchema).filter((key) => key.endsWith("Of")),
      name,
    ).toEqual([]);
    expect(inputSchema.properties, name).not.toHaveProperty("evidence");
  }
  const toolsByName = Object.fromEntries(tools.map((tool) => [tool.name, tool]));
  expect(toolsByName.delete_node).toMatchObject({
    annotations: { destructiveHint: true },
    _meta: { "gesso/risk": "high" },
  });
  expect([
    toolsByName.get_overview.annotations.readOnlyHint,
    toolsByName.link_nodes,
    toolsByName.save_canvas,
  ]).toEqual([true, undefined, undefined]);

  const listWriteToolNames = async (caller) => {
    const listing = await (await connectOverHttp(board, caller)).listTools();
    return listing.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name);
  };
  const renameOnlyAgent = await board.client.delegate({
    agent: "namer",
    operations: ["rename_node"],
  });
  expect(await listWriteToolNames(renameOnlyAgent)).toEqual([
    "set_view",
    "rename_node",
    "cancel_operation",
  ]);
  expect(await listWriteToolNames(board.viewer)).toEqual(["set_view"]);
  const errorResult = await (await connectOverHttp(board, board.viewer)).callToolRaw(
    "delete_node",
    {
      sourceNodeIds: ["hero"],
    },
  );
  expect(errorResult).toMatchObject({
    isError: true,
    structuredContent: { error: { code: "forbidden" } },
  });
  await expect(connectOverHttp(board, { token: "none" })).rejects.toThrow();
});

test("a user token is exchanged for a delegation, so revert and restore need approval", async () => {
  const board = await setUpAgentCanvas();
  const initialRevision = await board.owner.revision();
  const { data } = await board.editor.propose(buildPlan("create_text_node", { text: "Theirs" }));
  const { callTool } = await connectOverHttp(board, board.owner);
  const { events } = await callTool("get_history");
  expect(events.find(({ operation }) => operation)).toMatchObject({
    person: "editor",
    operationId: data.operationId,
  });
  const revertResult = await callTool("revert_operation", {
    revertedOperationId: data.operationId,
  });
  expect([
    revertResult.status,
    (await callTool("restore_revision", { revision: initialRevision })).status,
  ]).toEqual(["waiting", "waiting"]);
  expect(
    (await callTool("cancel_operation", { operationId: revertResult.operationId })).status,
  ).toBe("cancelled");
  expect(await board.owner.nodes()).toHaveLength(5);
});

test("a call with retry: true is replayed, and identical calls without it each write", async () => {
  const board = await setUpAgentCanvas();
  const { callTool } = await connectOverHttp(board, board.agent);
  const createTextNode = (retry) => callTool("create_text_node", { text: "Again", retry });
  const results = await Promise.all([1, 2, 3, 4, 5].map(() => createTextNode()));
  expect(results.map(({ replayed }) => replayed)).toEqual(Array(5).fill(false));
  const lastResult = await createTextNode();
  expect(await createTextNode(true)).toEqual({ ...lastResult, replayed: true });
  expect(await board.owner.nodes()).toHaveLength(10);
});

test("coerces stringified arrays and numbers, and rejects malformed JSON without writing", async () => {
  const board = await setUpAgentCanvas();
  const { callTool } = await connectOverHttp(board, board.agent);
  const mediaItems = JSON.stringify([{ type: "image", url: "/a.png", width: "40" }]);
  expect((await callTool("insert_beside", { mediaItems })).status).toBe("applied");
  expect((await callTool("insert_beside", { mediaItems: '[{"type":' })).error).toMatchObject({
    details: { path: "mediaItems" },
  });
  expect(await board.owner.nodes()).toHaveLength(5);
  expect((await callTool("rename_node", { title: "Cover" })).error).toMatchObject({
    message: expect.stringMatching(/^sourceNodeIds must/),
    details: { path: "sourceNodeIds" },
  });
});

test("search_nodes paginates the 10 remaining nodes after 490 of 500 are deleted", async () => {
  const nodes = buildImageGrid(500);
  const board = await setUpAgentCanvas({ canvasData: { nodes, edges: [] } });
  const { callTool } = await connectOverHttp(board, board.agent);
  await callTool("delete_node", {
    sourceNodeIds: nodes.filter((_, index) => index % 50).map(({ id }) => id),
  });
  await board.owner.decide((await board.owner.approvals())[0]);
  const listing = [];
  for (let cursor; cursor !== null;) {
    const page = await callTool("search_nodes", { limit: "3", cursor });
    expect(page.total).toBe(10);
    listing.push(...page.nodes.map(({ id }) => id));
    cursor = page.nextCursor;
  }
  expect(listing).toEqual(
    nodes
      .filter((_, index) => !(index % 50))
      .map(({ id }) => id)
      .sort(),
  );
  expect((await callTool("get_nodes", { nodeIds: [...listing, "n1"] })).missing).toEqual(["n1"]);
  expect((await callTool("search_nodes", { query: "N45", type: "image" })).nodes).toMatchObject([
    { id: "n450" },
  ]);
});

test("get_overview of 10,000 nodes is bounded in size, centered on the focus, and counts all", async () => {
  const nodes = buildImageGrid(10_000).map((node) => ({
    ...node,
    data: { ...node.data, note: "很长的备注".repeat(20) },
  }));
  const board = await setUpAgentCanvas({ canvasData: { nodes, edges: [] } });
  const { callToolRaw } = await connectOverHttp(board, board.agent);
  const [{ text }] = (await callToolRaw("get_overview", { nodeId: "n5050" })).content;
  const { near, elsewhere } = JSON.parse(text);
  expect(Buffer.byteLength(text)).toBeLessThan(4400);
  expect([near[0].id, Object.keys(elsewhere).length]).toEqual(["n5050", 8]);
  expect(Object.values(elsewhere).reduce((a, b) => a + b, near.length)).toBe(10_000);
});

test("a token without a canvas claim lists canvases and passes canvasId to each tool", async () => {
  const { server, owner, agent } = await setUpAgentCanvas();
  const revisionPlan = buildPlan("append_revision", {
    sourceNodeIds: ["hero"],
    mediaItems: [buildMediaItem("m", { prompt: "Bluer" })],
  });
  const [nodeId] = (await owner.propose(revisionPlan)).data.createdNodeIds;
  await createClient({ url: server.url, token: owner.token }).create({ id: "other" });
  const { callTool, callToolRaw } = await connectMcpClient(
    mcpTransports.http(server, agent.token),
    {
      versionNegotiation: { mode: "auto" },
    },
  );
  expect((await callTool("list_canvases")).canvases.map(({ id }) => id).sort()).toEqual([
    "board",
    "other",
  ]);
  expect((await callTool("get_overview")).error.details.path).toBe("canvasId");
  expect(await callTool("get_overview", { canvasId: "other" })).toMatchObject({
    nodeCount: 0,
    near: [],
  });
  const canvasId = "board";
  expect(await callTool("get_lineage", { canvasId, nodeId })).toMatchObject({
    node: { untrusted: { prompt: "Bluer" } },
    original: { id: "hero" },
  });
  expect(
    await callTool("resolve_target", { canvasId, action: "edit", target: { kind: "original" } }),
  ).toEqual({ outcome: "proceed", nodeIds: ["hero"] });
  expect((await callToolRaw("get_picture", { canvasId })).content[1]).toMatchObject({
    type: "image",
    mimeType: "image/png",
  });
});

test("insert_image_file over stdio accepts only images inside the allowed directory", async () => {
  const { server, owner, readNodeBytes } = await setUpAgentCanvas();
  const [root, bytes] = [createTempDirectory(), await createPng("#f00")];
  const allowedDirectory = join(root, "pictures");
  for (const directory of [allowedDirectory, `${allowedDirectory}-private`]) {
    mkdirSync(directory);
    writeFileSync(join(directory, "主 图.png"), bytes);
  }
  writeFileSync(join(allowedDirectory, "notes.png"), "not an image");
  symlinkSync(join(`${allowedDirectory}-private`, "主 图.png"), join(allowedDirectory, "link.png"));
  const { callTool } = await connectMcpClient(
    mcpTransports.stdio(server, owner.token, [
      "--canvas",
      "board",
      "--allow-dir",
      allowedDirectory,
    ]),
  );

  const {
    createdNodeIds: [id],
  } = await callTool("insert_image_file", { path: "主 图.png", targetSlotId: "frame" });
  expect([(await owner.node(id)).data.title, await readNodeBytes(id)]).toEqual(["主 图", bytes]);
  for (const path of ["../pictures-private/主 图.png", "link.png", "notes.png", "."]) {
    expect((await callTool("insert_image_file", { path })).error.details, path).toEqual({
      path: "path",
    });
  }
});

test("the CLI exits at startup on a missing token or incomplete model flags", async () => {
  const [mcpResult, serveResult] = await Promise.all([
    runCli(["mcp"]),
    runCli(["serve", "--port", "0", "--data", createTempDirectory(), "--model", "m"]),
  ]);
  expect(mcpResult).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("GESSO_TOKEN must be set to a JWT"),
  });
  expect(serveResult).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--model and --model-url must be set together"),
  });
});

/** Starts an HTTP proxy that awaits `onApplied` before it forwards the response to a plan. */
async function startDelayProxy({ url }) {
  const delayProxy = {};
  const proxy = createServer(async (request, response) => {
    const body = request.method === "GET" ? undefined : await buffer(request);
    const { authorization, "content-type": type = "application/json" } = request.headers;
    const headers = { authorization, "content-type": type };
    const upstreamResponse = await fetch(url + request.url, {
      method: request.method,
      headers,
      body,
    });
    if (request.url.endsWith("/agent-operations")) await delayProxy.onApplied?.();
    response.writeHead(upstreamResponse.status, { "content-type": "application/json" });
    response.end(await upstreamResponse.text());
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void proxy.close().closeAllConnections());
  await once(proxy, "listening");
  return Object.assign(delayProxy, { url: `http://127.0.0.1:${proxy.address().port}` });
}

test.each([
  ["http", undefined],
  ["http", { versionNegotiation: { mode: "auto" } }],
  ["stdio", undefined],
])(
  "a call that the client cancelled is not applied twice over %s (%#)",
  async (transportName, options) => {
    const { server, agent, owner } = await setUpAgentCanvas();
    const delayProxy = await startDelayProxy(server);
    const mounts = agentRoutes().map((mount) => ({
      ...mount,
      handle: (request) => mount.handle({ ...request, serverUrl: delayProxy.url }),
    }));
    // For HTTP, the agent routes run on a second server that reaches the first through the proxy.
    const mcpEndpoint = transportName === "http" ? await startTestServer({ mounts }) : delayProxy;
    const { client, callTool } = await connectMcpClient(
      mcpTransports[transportName](mcpEndpoint, agent.token),
      options,
    );
    const input = { canvasId: "board", text: "Once" };
    async function cancelAfterApply() {
      const abortController = new AbortController();
      delayProxy.onApplied = async () => {
        delayProxy.onApplied = undefined;
        abortController.abort();
        // One round trip ensures that the server has processed the cancellation.
        await callTool("list_canvases");
      };
      const request = { name: "create_text_node", arguments: input };
      await expect(client.callTool(request, { signal: abortController.signal })).rejects.toThrow();
      return (await owner.nodes()).at(-1).id;
    }
    const createTextNode = () => callTool("create_text_node", input);

    const createdNodeId = await cancelAfterApply();
    expect(await createTextNode()).toMatchObject({
      createdNodeIds: [createdNodeId],
      replayed: true,
    });
    expect(await createTextNode()).toMatchObject({ replayed: false });
    expect(await owner.nodes()).toHaveLength(6);

    await cancelAfterApply();
    expect(await callTool("create_text_node", { ...input, retry: true })).toMatchObject({
      replayed: true,
    });
    expect(await createTextNode()).toMatchObject({ replayed: false });

    await owner.propose(buildPlan("delete_node", { sourceNodeIds: [await cancelAfterApply()] }));
    await owner.decide((await owner.approvals())[0]);
    expect(await createTextNode()).toMatchObject({ replayed: false });
    expect(await owner.nodes()).toHaveLength(9);
  },
);

import { adoptAssets, createClient, GessoError, needsApproval } from "@gesso/client-adapter";
import { expect, test } from "vitest";
import { signTestToken } from "../support/http.ts";
import { createPng } from "../support/media.ts";
import { buildImageNode, buildMediaItem, buildStarterCanvas } from "../support/samples.ts";
import { createTestCanvas, startTestServer } from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";

const createCanvasClient = (server, token, options = {}) =>
  createClient({ url: server.url, token, ...options }).canvas("board");
const insertPlan = {
  operation: "insert_beside",
  anchorNodeId: "hero",
  mediaItems: [buildMediaItem("a")],
};
const deletePlan = { operation: "delete_node", sourceNodeIds: ["hero"] };

/** Creates a `fetch` that sends every request, but drops the first `dropCount` responses. */
const createLossyFetch = (dropCount) => async (url, init) => {
  const response = await fetch(url, init);
  if (dropCount-- > 0) throw new TypeError("The connection was reset.");
  return response;
};

test("the client creates, shares, edits, inspects, restores and deletes a canvas", async () => {
  const server = await startTestServer();
  const client = createClient({ url: `${server.url}/`, token: await signTestToken("owner") });
  const { id, canvasRevision: initialRevision } = await client.create({
    canvasData: buildStarterCanvas(),
  });
  const canvas = client.canvas(id);
  expect((await canvas.rename("Launch")).title).toBe("Launch");
  expect(await canvas.share("a/b c", "viewer")).toContainEqual({ user: "a/b c", role: "viewer" });
  expect(await canvas.unshare("a/b c")).toEqual(await canvas.members());

  const delegation = await canvas.delegate({ agent: "assistant" });
  const agent = createClient({ url: server.url, token: delegation.token }).canvas(id);
  const { createdNodeIds, operationId } = await agent.apply({
    ...insertPlan,
    operation: "append_revision",
  });
  expect((await canvas.lineage(createdNodeIds[0])).original.nodeId).toBe("hero");
  expect((await canvas.diff({ from: initialRevision })).nodes.added).toHaveLength(1);
  expect((await canvas.events({ actor: "assistant" })).events[0].operationId).toBe(operationId);
  expect(await canvas.revert(operationId)).toMatchObject({ deletedNodeIds: createdNodeIds });
  await canvas.revoke((await canvas.delegations())[0].id);
  await expect(agent.read()).rejects.toMatchObject({ code: "unauthenticated" });

  await canvas.save({ nodes: [] }, (await canvas.read()).canvasRevision);
  await canvas.restore(initialRevision);
  expect((await canvas.read()).canvasData.nodes).toHaveLength(3);
  await canvas.delete();
  expect((await client.list()).canvases).toEqual([]);
});

test("a client error is a GessoError with the path of the invalid field", async () => {
  const { server, agent } = await createTestCanvas();
  const error = await createCanvasClient(server, agent.token)
    .apply({ ...insertPlan, anchorNodeId: "gone" })
    .catch((caught) => caught);
  expect(error).toBeInstanceOf(GessoError);
  expect(error).toMatchObject({ status: 400, details: { path: "operationPlan.anchorNodeId" } });
});

test("a plan whose response is lost is retried, and applied once", async () => {
  const { server, agent } = await createTestCanvas();
  const result = await createCanvasClient(server, agent.token, {
    fetch: createLossyFetch(2),
  }).apply(insertPlan);
  expect(result.replayed).toBe(true);
  expect(await agent.nodes()).toHaveLength(4);
});

test("a non-idempotent request is not retried", async () => {
  const { server, owner } = await createTestCanvas();
  const client = createClient({ url: server.url, token: owner.token, fetch: createLossyFetch(1) });
  await expect(client.create()).rejects.toMatchObject({ code: "unavailable" });
  expect((await client.list()).canvases).toHaveLength(2);
});

test("adoptAssets rejects with the server's error if the source canvas was deleted", async () => {
  const { server, owner } = await createTestCanvas();
  const client = createClient({ url: server.url, token: owner.token });
  const source = client.canvas((await client.create()).id);
  const { url } = await source.upload(await createPng("#f00"));
  const copied = { nodes: [buildImageNode("copy", 0, 0, { url })], edges: [] };
  const target = client.canvas("board");
  expect((await adoptAssets(target, copied)).nodes[0].data.url).toContain("/board/assets/");
  await source.delete();
  await expect(adoptAssets(target, copied)).rejects.toMatchObject({
    code: "not_found",
    message: expect.stringContaining(source.id),
  });
});

test("a path parameter cannot select another route", async () => {
  const { server, owner } = await createTestCanvas();
  await expect(async () => createCanvasClient(server, owner.token).unshare("..")).rejects.toThrow(
    '".." is not a valid value for the path parameter "user"',
  );
});

test("a token is cached until it is rejected, and then renewed once", async () => {
  const { server, owner } = await createTestCanvas();
  const tokens = ["stale", owner.token, "never asked for"];
  const canvas = createCanvasClient(server, async () => tokens.shift());
  await Promise.all([canvas.read(), canvas.members()]);
  await canvas.read();
  expect(tokens).toEqual(["never asked for"]);
});

test("apply waits for an approval, and throws if it is rejected", async () => {
  const { server, owner, agent } = await createTestCanvas();
  const [person, assistant] = [
    createCanvasClient(server, owner.token),
    createCanvasClient(server, agent.token),
  ];
  const createApprovalOptions = (decision) => ({
    onApproval: async () => person[decision]((await person.approvals())[0]),
  });
  await expect(assistant.apply(deletePlan, createApprovalOptions("reject"))).rejects.toMatchObject({
    code: "approval_rejected",
  });

  const pending = await assistant.propose(deletePlan);
  expect(needsApproval(pending)).toBe(true);
  await assistant.cancel(pending.operationId);
  await expect(assistant.outcome(pending.operationId)).rejects.toMatchObject({
    code: "approval_closed",
  });

  const results = await assistant.applyAll(
    [insertPlan, deletePlan],
    createApprovalOptions("approve"),
  );
  expect(results.map(({ deletedNodeIds }) => deletedNodeIds)).toEqual([[], ["hero"]]);
});

test("an agent without a WebSocket reads the active tab's presence, and sends it a view operation", async () => {
  const { server, owner, editor, agent } = await createTestCanvas();
  const assistant = createCanvasClient(server, agent.token);
  expect(await assistant.view({ operation: "fit_all" })).toMatchObject({
    delivered: false,
    reason: "no_open_tab",
  });

  const viewport = { x: 0, y: 0, zoom: 1, width: 800, height: 600 };
  const [activeTab, idleTab, otherPersonTab] = await Promise.all(
    [owner, owner, editor].map(({ token }) => connectStockClient(server, token)),
  );
  activeTab.awareness.setLocalState({ activeAt: 2, selectedNodeIds: ["frame"], viewport });
  idleTab.awareness.setLocalState({ activeAt: 1, selectedNodeIds: ["hero"] });
  otherPersonTab.awareness.setLocalState({ activeAt: 3, selectedNodeIds: ["caption"] });
  await expect
    .poll(() => assistant.presence())
    .toMatchObject({ tabs: 2, selectedNodeIds: ["frame"], viewport });
  const { context } = await assistant.presence({ include: "context" });
  expect(context.slots).toMatchObject([{ nodeId: "frame", isSelected: true, aspectRatio: "1:1" }]);

  expect((await assistant.view({ operation: "fit_all" })).delivered).toBe(true);
  await expect
    .poll(() => [...activeTab.awareness.getStates().values()].find((state) => state.relay))
    .toMatchObject({
      identity: { person: "owner", agent: "assistant" },
      viewOperations: [{ tab: activeTab.doc.clientID, plan: { operation: "fit_all" } }],
    });
});

test("a view plan is validated, and the policy can disable view operations", async () => {
  const { server, agent } = await createTestCanvas();
  const assistant = createCanvasClient(server, agent.token);
  for (const [plan, field] of [
    [{ operation: "zoom_to" }, "zoom"],
    [{ operation: "fit_all", persist: true }, "persist"],
    [{ operation: "fit_all", projectId: "other" }, "projectId"],
  ]) {
    await expect(assistant.view(plan)).rejects.toMatchObject({
      details: { path: `viewOperationPlan.${field}` },
    });
  }
  await server.restart({ policy: { canvasAgentViewOperationEnabled: false } });
  await expect(assistant.view({ operation: "fit_all" })).rejects.toMatchObject({
    code: "policy_denied",
  });
});

test("every call that takes dryRun rejects an unknown option, and changes nothing", async () => {
  const server = await startTestServer();
  const client = createClient({ url: server.url, token: await signTestToken("owner") });
  const { id } = await client.create({ canvasData: buildStarterCanvas() });
  const canvas = client.canvas(id);
  const { operationId, canvasRevision } = await canvas.apply(insertPlan);
  const options = { dryrun: true };
  for (const sendRequest of [
    () => canvas.apply(insertPlan, options),
    () => canvas.applyAll([insertPlan], options),
    () => canvas.propose(insertPlan, options),
    () => canvas.proposeAll([insertPlan], options),
    () => canvas.revert(operationId, options),
    () => canvas.restore(canvasRevision, options),
    () => canvas.importFile('{"nodes": [], "edges": []}', options),
    () => client.importLines('{"id": "other", "canvasData": {"nodes": []}}', options),
  ]) {
    await expect(sendRequest(), String(sendRequest)).rejects.toMatchObject({
      code: "invalid_input",
      details: { path: "dryrun" },
    });
  }
  expect((await canvas.read()).canvasRevision).toBe(canvasRevision);
});

import { containsRect, getNodeRect } from "@gesso/canvas-doc";
import {
  connectAgent,
  connectAgentPresence,
  createMediaInbox,
  withAgent,
} from "@gesso/client-adapter";
import { VIEW_OPERATIONS } from "@gesso/protocol";
import { expect, onTestFinished, test } from "vitest";
import * as Y from "yjs";
import { buildMediaItem, buildPlan } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";
import { openTab, waitForConvergence, waitForPresence } from "../support/tabs.ts";

const createRevisionPlan = (id) => ({
  operation: "append_revision",
  sourceNodeIds: ["hero"],
  mediaItems: [buildMediaItem(id)],
});
const isNodeVisible = (tab, id) => containsRect(tab.view.visibleArea(), getNodeRect(tab.node(id)));

/** Opens a tab with a screen size. `executedViewIds` records the view operations that it runs. */
async function openSizedTab(server, user, options) {
  const tab = await openTab(server, user, options);
  const executedViewIds = [];
  tab.view.resize({ width: 800, height: 600 });
  tab.view.onSteered(({ viewOperationId }) => executedViewIds.push(viewOperationId));
  return Object.assign(tab, { executedViewIds });
}

async function setUpAgentAndTab(options, agentOptions) {
  const canvas = await createTestCanvas(options);
  const address = { url: canvas.server.url, canvasId: "board", token: canvas.agent.token };
  const agentPeer = await connectAgent({ ...address, ...agentOptions });
  onTestFinished(agentPeer.close);
  const tab = await openSizedTab(canvas.server, canvas.owner);
  await waitForPresence(tab, agentPeer);
  return { ...canvas, address, agentPeer, tab };
}

test("the agent reads its user's selection, and its replica has the result when apply resolves", async () => {
  let responsesToDrop = 1;
  const flakyFetch = async (url, init) => {
    const response = await fetch(url, init);
    if (responsesToDrop-- > 0) throw new TypeError("The connection was reset.");
    return response;
  };
  const { agentPeer, tab, owner } = await setUpAgentAndTab({}, { fetch: flakyFetch });
  tab.select(["hero"]);
  await expect.poll(() => agentPeer.context().selectedNodeIds).toEqual(["hero"]);
  const { createdNodeIds, replayed } = await agentPeer.apply(createRevisionPlan("a"));
  expect([replayed, agentPeer.node(createdNodeIds[0]).type]).toEqual([true, "image"]);
  expect(await owner.nodes()).toHaveLength(4);
  expect((await agentPeer.apply(createRevisionPlan("b"), { dryRun: true })).dryRun).toBe(true);

  const onApproval = async () => owner.decide((await owner.approvals())[0]);
  await agentPeer.applyAll([{ operation: "delete_node", sourceNodeIds: ["hero"] }], { onApproval });
  expect(agentPeer.node("hero")).toBeUndefined();
});

test("peers receive the agent's activity and viewport until its job resolves or rejects", async () => {
  const { agentPeer, tab, address, owner } = await setUpAgentAndTab();
  agentPeer.close();
  await expect.poll(tab.peers.get).toEqual([]);
  const job = withAgent(address, async (agent) => {
    agent.look({ operation: "focus_node", nodeIds: ["caption"] });
    await agent.working("Reading the caption", async () => {
      await expect
        .poll(tab.peers.get)
        .toMatchObject([
          { identity: { agent: "assistant" }, activity: { text: "Reading the caption" } },
        ]);
    });
    await expect.poll(() => tab.peers.get()[0].activity).toBeUndefined();
    tab.view.follow(tab.peers.get()[0].clientId);
    await expect
      .poll(() => [isNodeVisible(tab, "caption"), isNodeVisible(tab, "hero")])
      .toEqual([true, false]);
    throw new Error("The model failed.");
  });
  await expect(job).rejects.toThrow("The model failed.");
  await expect.poll(() => [tab.peers.get(), tab.view.following.get()]).toEqual([[], undefined]);
  await expect(connectAgent({ ...address, token: owner.token })).rejects.toThrow(
    "requires an agent token",
  );
});

test("connectAgentPresence publishes an activity and a viewport until it is closed", async () => {
  const { agentPeer, tab } = await setUpAgentAndTab();
  agentPeer.close();
  await expect.poll(() => tab.peers.get()).toEqual([]);
  const presence = connectAgentPresence(agentPeer.api);
  onTestFinished(presence.close);
  presence.setActivity({ text: "Reading" });
  expect(presence.hasViewport()).toBe(false);
  presence.focusBounds({ x: 0, y: 0, width: 200, height: 100 });
  expect(presence.hasViewport()).toBe(true);
  await expect
    .poll(() => tab.peers.get())
    .toMatchObject([
      {
        identity: { agent: "assistant" },
        activity: { text: "Reading" },
        viewport: { x: 540, y: 350, zoom: 1, width: 1280, height: 800 },
      },
    ]);
  presence.close();
  await expect.poll(() => tab.peers.get()).toEqual([]);
});

test("view operations do not change the event log, the revision or the document", async () => {
  const { agentPeer, tab, owner, server } = await setUpAgentAndTab();
  await agentPeer.apply(createRevisionPlan("a"));
  tab.select(["frame"]);
  const readPersistedState = async () => [
    await owner.events(),
    await owner.read(),
    Y.encodeStateAsUpdate((await connectStockClient(server, owner.token)).doc),
  ];
  const stateBefore = await readPersistedState();
  const fieldsByOperation = {
    focus_node: { nodeIds: ["hero"] },
    focus_nodes: { nodeIds: ["hero", "frame"] },
    zoom_to: { zoom: 3 },
    pan_to: { center: { x: 9, y: 9 } },
  };
  const views = new Set();
  for (const operation of VIEW_OPERATIONS) {
    await agentPeer.view({
      operation,
      viewOperationId: operation,
      durationMs: 0,
      ...fieldsByOperation[operation],
    });
    await expect.poll(() => tab.executedViewIds.at(-1)).toBe(operation);
    views.add(JSON.stringify(tab.view.get()));
  }
  expect(views.size).toBeGreaterThan(7);
  expect(tab.status.get()).toMatchObject({ state: "saved", unsaved: false });
  expect(await readPersistedState()).toEqual(stateBefore);
});

test("a view operation animates, runs once, and runs only in the user's active tab", async () => {
  const { agentPeer, tab, server, owner, editor } = await setUpAgentAndTab();
  const [inactiveTab, editorTab] = [
    await openSizedTab(server, owner),
    await openSizedTab(server, editor),
  ];
  await waitForPresence(inactiveTab, tab);
  tab.activate();
  await waitForPresence(tab, agentPeer);
  const frames = [];
  tab.view.subscribe((view) => frames.push(view));
  const focusPlan = {
    operation: "focus_node",
    viewOperationId: "once",
    nodeIds: ["hero"],
    select: true,
  };
  await agentPeer.view(focusPlan);
  await expect.poll(() => tab.view.get().zoom).toBeCloseTo(440 / 300, 9);
  expect([frames.length > 1, tab.selection.get(), tab.view.get().source]).toEqual([
    true,
    ["hero"],
    "agent-transient",
  ]);

  await agentPeer.view(focusPlan);
  const lateTab = await openSizedTab(server, owner);
  tab.reconnect();
  await waitForPresence(agentPeer, tab);
  await waitForPresence(agentPeer, lateTab);
  expect(
    [tab, inactiveTab, editorTab, lateTab].map(({ executedViewIds }) => executedViewIds),
  ).toEqual([["once"], [], [], []]);
});

test("a tab accepts view operations only from its user's agents", async () => {
  const { tab, server, editor, agent, createCanvasClient } = await setUpAgentAndTab();
  for (const [viewOperationId, { token }] of [
    ["a person", editor],
    ["their agent", await createCanvasClient("editor", { agent: "assistant" })],
    ["own agent", agent],
  ]) {
    const { awareness } = await connectStockClient(server, token);
    awareness.setLocalState({
      identity: { person: "owner", agent: "assistant" },
      viewOperations: [{ tab: tab.doc.clientID, plan: { operation: "zoom_in", viewOperationId } }],
    });
  }
  await expect.poll(() => tab.peers.get().filter((peer) => peer.viewOperations).length).toBe(3);
  expect(tab.executedViewIds).toEqual(["own agent"]);
});

test("a view operation is deferred while the user drags or types", async () => {
  const { agentPeer, tab } = await setUpAgentAndTab();
  const drag = tab.startDrag();
  await agentPeer.view({ operation: "zoom_in", viewOperationId: "after the drop" });
  await waitForPresence(agentPeer, tab);
  expect(tab.executedViewIds).toEqual([]);
  tab.text("caption").set("Typing");
  drag.drop();
  expect(tab.executedViewIds).toEqual([]);
  await expect.poll(() => tab.executedViewIds).toEqual(["after the drop"]);
});

test("the user or the server policy can disable view operations", async () => {
  const { agentPeer, tab } = await setUpAgentAndTab();
  tab.view.setAgentControl(false);
  await waitForPresence(tab, agentPeer);
  expect(await agentPeer.view({ operation: "zoom_in" })).toMatchObject({
    delivered: false,
    reason: "turned_off",
  });

  const disabledSetup = await setUpAgentAndTab({
    policy: { canvasAgentViewOperationEnabled: false },
  });
  const { awareness } = await connectStockClient(disabledSetup.server, disabledSetup.agent.token);
  awareness.setLocalState({
    viewOperations: [
      { tab: disabledSetup.tab.doc.clientID, plan: { operation: "zoom_in", viewOperationId: "v" } },
    ],
  });
  await expect
    .poll(() => disabledSetup.tab.peers.get().some((peer) => peer.viewOperations))
    .toBe(true);
  expect([tab.executedViewIds, disabledSetup.tab.executedViewIds]).toEqual([[], []]);
});

test("focus_latest_result works when it arrives before its nodes", async () => {
  const { agentPeer, tab, agent } = await setUpAgentAndTab();
  await agentPeer.apply(createRevisionPlan("earlier"));
  const pendingPlan = buildPlan("create_text_node", {
    text: "Far away",
    targetPosition: { x: 90_000, y: 0 },
  });
  const { createdNodeIds } = (await agent.propose(pendingPlan, { dryRun: true })).data;
  await agentPeer.view({
    operation: "focus_latest_result",
    viewOperationId: "by node",
    nodeIds: createdNodeIds,
  });
  await agentPeer.view({
    operation: "focus_latest_result",
    viewOperationId: "by operation",
    operationId: pendingPlan.operationId,
  });
  await waitForPresence(agentPeer, tab);
  expect(tab.executedViewIds).toEqual([]);
  await agentPeer.apply(pendingPlan);
  await expect.poll(() => tab.executedViewIds).toEqual(["by node", "by operation"]);
  await expect.poll(() => isNodeVisible(tab, createdNodeIds[0])).toBe(true);

  const [result] = await Promise.all([
    agentPeer.apply(createRevisionPlan("at once")),
    agentPeer.view({ operation: "focus_latest_result", select: true }),
  ]);
  await expect.poll(tab.selection.get).toEqual(result.createdNodeIds);
});

test("streamed media and its operation produce one node, in either order and across tabs", async () => {
  const { agentPeer, tab, server, owner } = await setUpAgentAndTab();
  const secondTab = await openTab(server, owner);
  const inboxes = [tab, secondTab].map(createMediaInbox);
  const [inbox] = inboxes;
  const getMediaItemIds = ({ nodes }) =>
    nodes.flatMap(({ data }) => data.metadata?.mediaItemId ?? []).sort();

  await agentPeer.apply(createRevisionPlan("operation first"));
  await waitForConvergence(owner, tab);
  expect(inbox.addMedia([buildMediaItem("operation first")])).toEqual([]);
  inbox.addOperation({ handledCanvasMediaItemIds: ["announced"] });
  expect(inbox.addMedia([buildMediaItem("announced")])).toEqual([]);

  const [[streamedNodeId]] = inboxes.map((tabInbox) =>
    tabInbox.addMedia([buildMediaItem("media first"), buildMediaItem("media only")], {
      anchorNodeId: "hero",
    }),
  );
  await waitForConvergence(owner, tab, secondTab);
  tab.moveNode(streamedNodeId, { x: -900, y: 0 });
  tab.connect(streamedNodeId, "caption");
  await waitForConvergence(owner, tab, secondTab);
  const [id] = (await agentPeer.apply(createRevisionPlan("media first"))).createdNodeIds;
  await expect
    .poll(() => getMediaItemIds(agentPeer.toCanvasData()))
    .toEqual(["media first", "media only", "operation first"]);
  expect(agentPeer.node(id).position).toEqual({ x: -900, y: 0 });
  expect(agentPeer.edgesOf("caption")).toMatchObject([{ source: id }]);
});

import { getAnnotations } from "@gesso/canvas-doc";
import { expect, test } from "vitest";
import * as Y from "yjs";
import { buildImageGrid, buildMediaItem, buildPlan } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";
import { editConcurrently, openTab, waitForConvergence } from "../support/tabs.ts";

async function setUpTwoUsers(options) {
  const canvas = await createTestCanvas(options);
  const [tabA, tabB] = await Promise.all(
    [canvas.owner, canvas.editor].map((user) => openTab(canvas.server, user)),
  );
  return {
    ...canvas,
    tabA,
    tabB,
    editOffline: (edit) => editConcurrently(canvas.owner, [tabA, tabB], edit),
    syncTabs: () => waitForConvergence(canvas.owner, tabA, tabB),
  };
}

test("every edit method syncs to the server, adds one undo step, and can be redone", async () => {
  const { tabA, syncTabs } = await setUpTwoUsers();
  const steps = [
    () => tabA.createNode({ id: "new", type: "text" }),
    () => tabA.text("new").set("Hello"),
    () => tabA.moveNode("hero", { x: 40, y: 0 }),
    () => tabA.resizeNode("hero", { width: 10, height: 20 }, { x: 1, y: 2 }),
    () => tabA.renameNode("hero", "Cover"),
    () => tabA.setNote("hero", "Brighter"),
    () => tabA.updateData("hero", { url: null, alt: "A beach" }),
    () => tabA.connect("hero", "new"),
    () =>
      tabA.annotate("hero", {
        id: "box",
        type: "box",
        bounds: { x: 0, y: 0, width: 1, height: 1 },
      }),
    () => tabA.paste(tabA.copy(["hero", "new"])),
    () => tabA.removeAnnotation("hero", "box"),
    () => tabA.bringToFront("hero"),
    () => tabA.sendToBack(["caption"]),
    () =>
      tabA.apply({
        operation: "fill_slot",
        targetSlotId: "frame",
        mediaItems: [buildMediaItem("a")],
      }),
    () => tabA.deleteEdges(tabA.edgesOf("hero")[0].id),
    () => tabA.deleteNodes(["hero", "caption"]),
    () => tabA.view.saveAsDefault(),
  ];
  const states = [await syncTabs()];
  for (const step of steps) {
    step();
    expect(tabA.toCanvasData()).not.toEqual(states.at(-1));
    states.push(tabA.toCanvasData());
  }
  expect(await syncTabs()).toEqual(states.at(-1));
  for (const state of states.toReversed().slice(1)) {
    expect(tabA.undo()).toEqual([]);
    expect(tabA.toCanvasData()).toEqual(state);
  }
  expect(tabA.history.get()).toEqual({ canUndo: false, canRedo: true });
  for (const state of states.slice(1)) {
    tabA.redo();
    expect(tabA.toCanvasData()).toEqual(state);
  }
  expect(await syncTabs()).toEqual(states.at(-1));
});

test("paste assigns new ids, preserves edges and notes, and offsets repeated pastes", async () => {
  const { tabA } = await setUpTwoUsers();
  tabA.setNote("hero", "Brighter");
  tabA.connect("hero", "caption");
  const clipboardData = JSON.parse(JSON.stringify(tabA.copy(["caption", "hero"])));
  const [[image, text], [secondImage]] = [tabA.paste(clipboardData), tabA.paste(clipboardData)];
  expect(tabA.edgesOf(image)).toMatchObject([{ source: image, target: text }]);
  expect([image, secondImage].map((id) => tabA.node(id).position.x)).toEqual([40, 80]);
  tabA.setNote(image, "Darker");
  expect(getAnnotations(tabA.node(image))).toMatchObject([{ text: "Darker", sourceNodeId: image }]);
  expect(() => tabA.paste("some text")).toThrow("must be an object");
});

test("a change event has its node ids, source, actor and operation id", async () => {
  const { tabA, tabB, agent } = await setUpTwoUsers();
  const events = [];
  tabA.subscribe(({ nodeIds, source, actor, operationId }) =>
    events.push([[...nodeIds], source, actor, operationId]),
  );
  tabA.renameNode("hero", "Mine");
  tabB.renameNode("frame", "Theirs");
  await tabB.saved();
  await agent.propose(
    buildPlan("rename_node", { operationId: "op", anchorNodeId: "caption", title: "T" }),
  );
  await expect
    .poll(() => events)
    .toEqual([
      [["hero"], "local", { person: "owner" }, undefined],
      [["frame"], "server", { person: "editor" }, undefined],
      [["caption"], "server", { person: "owner", agent: "assistant" }, "op"],
    ]);
});

test("snapshots are immutable, and unchanged items keep their object identity", async () => {
  const { tabA } = await setUpTwoUsers({ canvasData: { nodes: buildImageGrid(600) } });
  const [initialState, ids] = [tabA.snapshot(), tabA.nodeIds()];
  expect(tabA.snapshot()).toBe(initialState);
  tabA.moveNode("n1", { x: 7, y: 7 });
  const nextSnapshot = tabA.snapshot();
  expect(
    nextSnapshot.nodes
      .filter((node, index) => node !== initialState.nodes[index])
      .map(({ id }) => id),
  ).toEqual(["n1"]);
  expect([initialState.nodes[1].position.x, nextSnapshot.nodes[1].position.x]).toEqual([500, 7]);
  expect(nextSnapshot.edges).toBe(initialState.edges);
  expect(tabA.nodesIn({ x: 0, y: 0, width: 10, height: 10 }).map(({ id }) => id)).toEqual([
    "n0",
    "n1",
  ]);
  tabA.arrange(ids.map((id) => ({ id, position: { x: 1, y: 1 } })));
  expect(tabA.nodeIds()).toBe(ids);
});

test("a change listener can edit, and can read its own edit synchronously", async () => {
  const { tabA, syncTabs } = await setUpTwoUsers();
  const unsubscribe = tabA.subscribe(() => {
    unsubscribe();
    tabA.renameNode(tabA.createNode({ id: "echo", type: "text" }), "Named");
  });
  tabA.moveNode("hero", { x: 1, y: 1 });
  expect((await syncTabs()).nodes.at(-1).data.title).toBe("Named");
});

test("a rejected edit writes nothing, and later edits are saved", async () => {
  const { tabA, syncTabs } = await setUpTwoUsers();
  const initialState = tabA.toCanvasData();
  const dataUrl = `data:image/png;base64,${"A".repeat(2 ** 21)}`;
  for (const [edit, code] of [
    [() => tabA.createNode({ type: "image", data: { url: dataUrl } }), "too_large"],
    [() => tabA.text("caption").set(dataUrl), "too_large"],
    [() => tabA.moveNode("hero", { x: Number.NaN, y: 0 }), "invalid_input"],
    [() => tabA.updateData("hero", JSON.parse('{"metadata": {"__proto__": 1}}')), "invalid_input"],
    [() => tabA.createNode({ id: "hero", type: "image" }), "already_exists"],
    [
      () => tabA.edit((edits) => [edits.renameNode("hero", "Half"), edits.renameNode("gone", "x")]),
      "node_not_found",
    ],
  ]) {
    expect(edit).toThrow(expect.objectContaining({ name: "GessoError", code }));
  }
  expect([tabA.toCanvasData(), tabA.history.get().canUndo]).toEqual([initialState, false]);
  tabA.renameNode("hero", "Later");
  expect((await syncTabs()).nodes[0].data.title).toBe("Later");
});

test("updateData reports the type of an invalid metadata value, and omits its content", async () => {
  const { tabA } = await setUpTwoUsers();
  for (const [metadata, type] of [
    ["x".repeat(100_000), "string"],
    [["x"], "array"],
    [null, "null"],
  ])
    expect(() => tabA.updateData("hero", { metadata })).toThrow(
      new RegExp(`must be an object, but has type ${type}\\.?$`),
    );
});

test("concurrent first nodes and first annotations from two users are all preserved", async () => {
  const { tabA, tabB, editOffline } = await setUpTwoUsers({ canvasData: { nodes: [] } });
  const { nodes } = await editOffline(() =>
    [tabA, tabB].map((tab) => tab.createNode({ type: "image" })),
  );
  expect(nodes).toHaveLength(2);
  await editOffline(() =>
    [tabA, tabB].map((tab) => tab.annotate(nodes[0].id, { type: "text-note", text: "Here" })),
  );
  expect(getAnnotations(tabA.node(nodes[0].id))).toHaveLength(2);
});

test("after concurrent moves, the winner's undo restores the position and the loser's is skipped", async () => {
  const { tabA, tabB, editOffline, syncTabs } = await setUpTwoUsers();
  tabA.moveNode("hero", { x: 5, y: 5 });
  await editOffline(() => [
    tabA.moveNode("hero", { x: 100, y: 0 }),
    tabB.moveNode("hero", { x: 200, y: 0 }),
  ]);
  const [winner, loser] = tabA.node("hero").position.x === 100 ? [tabA, tabB] : [tabB, tabA];
  expect(loser.undo()).toMatchObject([{ id: "hero", reason: "its value was changed later" }]);
  winner.undo();
  expect((await syncTabs()).nodes[0].position).toEqual({ x: 5, y: 5 });
});

test("concurrent first edits of a text merge, and undo reverts only local typing", async () => {
  const { tabA, tabB, editOffline, syncTabs } = await setUpTwoUsers();
  const caret = tabA.text("caption").mark(6);
  await editOffline(() => [
    tabA.text("caption").set("Summer sale!"),
    tabB.text("caption").set("Big Summer sale"),
  ]);
  expect(tabA.text("caption").get()).toBe("Big Summer sale!");
  expect(caret()).toBeGreaterThan(6);
  tabA.undo();
  expect((await syncTabs()).nodes[2].data.text).toBe("Big Summer sale");
});

test("concurrent edits of different metadata keys merge, including reserved key names", async () => {
  const { tabA, tabB, editOffline, server, owner } = await setUpTwoUsers();
  const { nodes } = await editOffline(() => {
    tabA.updateData("hero", { metadata: { constructor: 1 } });
    tabB.updateData("hero", { metadata: { "a.b/c": 2 } });
    tabB.text("caption").set("😀😀".slice(0, 3));
  });
  expect(nodes[0].data.metadata).toEqual({ constructor: 1, "a.b/c": 2 });
  expect(nodes[2].data.text).toBe("😀\uFFFD");
  await server.restart();
  expect(await owner.nodes()).toEqual(nodes);
});

test("undoing a delete restores the node, including a concurrent rename", async () => {
  const { tabA, tabB, editOffline, syncTabs } = await setUpTwoUsers();
  const hero = tabA.node("hero");
  await editOffline(() => [tabA.deleteNodes("hero"), tabB.renameNode("hero", "Cover")]);
  tabA.undo();
  await syncTabs();
  expect(tabB.node("hero")).toEqual({ ...hero, data: { ...hero.data, title: "Cover" } });
});

test("an invalid node is reported and skipped, and valid nodes remain editable", async () => {
  const { tabA, server, owner, syncTabs } = await setUpTwoUsers();
  const stockClient = await connectStockClient(server, owner.token);
  stockClient.nodes.set("junk", 7);
  stockClient.edits.set("frame/position", { x: Number.NaN, y: 0 });
  await expect.poll(() => tabA.nodeIds()).toEqual(["hero", "caption"]);
  tabA.sendToBack("caption");
  await syncTabs();
  expect((await owner.read()).invalid.map(({ id }) => id)).toEqual(["frame", "junk"]);
});

test("a long drag is shared as presence, and writes one update and one undo step on drop", async () => {
  const { tabA, tabB, syncTabs } = await setUpTwoUsers({
    canvasData: { nodes: buildImageGrid(10) },
  });
  const [initialState, getDocumentBytes] = [
    tabA.toCanvasData(),
    () => Y.encodeStateAsUpdate(tabA.doc).length,
  ];
  const [initialBytes, drag] = [getDocumentBytes(), tabA.startDrag()];
  for (let x = 1; x <= 36_000; x++)
    drag.update(tabA.nodeIds().map((id, y) => ({ id, position: { x, y } })));
  await expect.poll(() => tabB.dragOf("n3")?.position).toEqual({ x: 36_000, y: 3 });
  expect(getDocumentBytes()).toBe(initialBytes);

  const renderedXs = new Set();
  tabB.subscribeToDrag("n3", () =>
    renderedXs.add((tabB.dragOf("n3") ?? tabB.node("n3")).position.x),
  );
  drag.drop();
  await expect.poll(() => tabB.dragOf("n3")).toBeUndefined();
  expect([...renderedXs]).toEqual([36_000]);
  expect(getDocumentBytes() - initialBytes).toBeLessThan(500);
  tabA.undo();
  expect(await syncTabs()).toEqual(initialState);
});

test("a restore syncs to an online and an offline tab, and can be reverted", async () => {
  const { tabA, tabB, syncTabs } = await setUpTwoUsers();
  const oldRevision = tabA.revision.get().canvasRevision;
  tabA.renameNode("hero", "Later");
  await syncTabs();
  const laterRevision = tabA.revision.get().canvasRevision;
  tabB.disconnect();
  tabB.renameNode("caption", "Offline");
  const { operationId } = await tabA.api.restore(oldRevision);
  tabB.reconnect();
  const getTitles = (data) => data.nodes.map((node) => node.data.title);
  expect(getTitles(await syncTabs())).toEqual(["hero", undefined, "Offline"]);
  expect(getTitles((await tabA.api.read({ revision: laterRevision })).canvasData)[0]).toBe("Later");
  await tabA.api.revert(operationId);
  expect(getTitles(await syncTabs())).toEqual(["Later", undefined, "Offline"]);
});

test("a slot reads as failed when its lease expires, without a write", async () => {
  const { tabA } = await setUpTwoUsers();
  const events = [];
  tabA.subscribe(({ source }) => events.push([source, tabA.nodes()[1].data.status]));
  tabA.apply({
    operation: "update_slot",
    targetSlotId: "frame",
    status: "generating",
    leaseMs: 1000,
  });
  await expect
    .poll(() => events)
    .toEqual([
      ["local", "generating"],
      ["lease", "failed"],
    ]);
  expect(tabA.node("frame")).toBe(tabA.nodes()[1]);
});

test("approvals lists a pending approval, and removes it once it is decided", async () => {
  const { tabA, agent } = await setUpTwoUsers();
  expect(tabA.approvals.get()).toEqual([]);
  await agent.propose(buildPlan("delete_node", { sourceNodeIds: ["hero"] }));
  await expect.poll(tabA.approvals.get).toMatchObject([{ targets: ["hero"] }]);
  tabA.select(["hero", "frame"]);
  await tabA.api.approve(tabA.approvals.get()[0]);
  await expect
    .poll(() => [tabA.approvals.get(), tabA.node("hero"), tabA.selection.get()])
    .toEqual([[], undefined, ["frame"]]);
});

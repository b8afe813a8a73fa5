import { mapFields } from "@gesso/client-adapter";
import { bindStore } from "@gesso/client-adapter/zustand";
import { EdgeChangeset, NodeChangeset, reconnectEdge } from "@xyflow/react";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { createStore } from "zustand/vanilla";
import { window } from "../support/dom.ts";
import { createTestCanvas } from "../support/server.ts";
import { editConcurrently, openTab, waitForConvergence } from "../support/tabs.ts";

const buildFlowNode = (id, x, y, fields = {}) => ({ id, position: { x, y }, data: {}, ...fields });

const FLOW = {
  nodes: [
    buildFlowNode("a", 0, 0, {
      data: { text: "one two", note: "first", prompt: "a cat", params: { steps: 20, cfg: 7 } },
    }),
    buildFlowNode("b", 2000, 0, { width: 200, height: 100 }),
    buildFlowNode("c", 4000, 0, { style: { width: 200, height: 100, color: "red" } }),
    buildFlowNode("parent", 500, 3000, { width: 600, height: 600 }),
  ],
  edges: [{ id: "e", source: "a", target: "b", label: "old", data: { weight: 1, kind: "x" } }],
};

const IDENTITY_MAPPING = { toCanvas: (node) => node, fromCanvas: (node) => node };
/** The nodes of a plain React Flow app, which have no `type` and no `size`. */
const UNTYPED_MAPPING = {
  toCanvas: ({ hostOnly: _, ...node }) => node,
  fromCanvas: ({ type: _, size: __, ...node }, previous) => ({
    ...node,
    ...(previous?.hostOnly && { hostOnly: previous.hostOnly }),
  }),
};
const MAPPINGS = [
  ["the default mapping", mapFields()],
  ["an identity mapping", IDENTITY_MAPPING],
  ["a mapping without type and size", UNTYPED_MAPPING],
];
const isDragging = ({ nodes }) => nodes.some((node) => node.dragging || node.resizing);

async function openFlow(server, user, options) {
  const canvas = await openTab(server, user);
  const store = createStore(() => ({ nodes: [], edges: [] }));
  const flow = {
    canvas,
    store,
    updateCount: 0,
    getIds: () => store.getState().nodes.map(({ id }) => id),
    getNode: (id) => store.getState().nodes.find((node) => node.id === id),
    applyChanges: (...changes) =>
      store.setState(({ nodes }) => ({ nodes: new NodeChangeset(changes).applyTo(nodes) })),
    updateNode: (id, item) => flow.applyChanges({ type: "update", id, item }),
    updateData: (id, data) => flow.applyChanges({ type: "data", id, data }),
    moveNode: (id, x, y, dragging) =>
      flow.applyChanges({ type: "position", id, position: { x, y }, dragging }),
    unbind: bindStore(canvas, store, {
      onError: (error) => expect.unreachable(error.message),
      ...options,
    }),
  };
  canvas.doc.on("update", (_update, _origin, _doc, { local }) => {
    if (local) flow.updateCount++;
  });
  onTestFinished(flow.unbind);
  return flow;
}

async function setUpFlows(options = {}, canvasData = FLOW) {
  const { server, owner, editor } = await createTestCanvas({ canvasData });
  const flows = [await openFlow(server, owner, options), await openFlow(server, editor, options)];
  const tabs = flows.map(({ canvas }) => canvas);
  return {
    flow: flows[0],
    otherFlow: flows[1],
    syncTabs: () => waitForConvergence(owner, ...tabs),
    editOffline: (edit) => editConcurrently(owner, tabs, edit),
  };
}

test("concurrent changes of nested values, list items and an edge's fields are all kept", async () => {
  const { flow, otherFlow, editOffline } = await setUpFlows();
  await editOffline(() => {
    flow.updateData("a", { params: { steps: 50, cfg: 7 }, tags: ["x"], error: null });
    otherFlow.updateData("a", { params: { steps: 20, cfg: 12 }, tags: ["y"] });
    flow.store.setState(({ edges }) => ({
      edges: reconnectEdge(edges[0], { source: "a", target: "c" }, edges, {
        shouldReplaceId: false,
      }),
    }));
    const changes = new EdgeChangeset([
      { type: "update", id: "e", item: { label: "new" } },
      { type: "data", id: "e", data: { weight: 2 } },
      { type: "select", id: "e", selected: true },
    ]);
    otherFlow.store.setState(({ edges }) => ({ edges: changes.applyTo(edges) }));
  });
  const { data } = flow.getNode("a");
  expect(data).toMatchObject({ params: { steps: 50, cfg: 12 }, error: null });
  expect(data.tags.toSorted()).toEqual(["x", "y"]);
  const edge = { id: "e", source: "a", target: "c", label: "new", data: { weight: 2, kind: "x" } };
  expect(flow.store.getState().edges).toEqual([edge]);
  expect(otherFlow.store.getState().edges).toEqual([{ ...edge, selected: true }]);
});

test("a store change is merged with an edit that the store has not received yet", async () => {
  const { server, owner } = await createTestCanvas({ canvasData: FLOW });
  const [canvas, store] = [
    await openTab(server, owner),
    createStore(() => ({ nodes: [], edges: [] })),
  ];
  let shouldEdit = false;
  // It subscribes first, so it edits the canvas before the binding has seen the store's change.
  store.subscribe(() => {
    if (!shouldEdit) return;
    shouldEdit = false;
    canvas.edit((edits, draft) => {
      edits.updateData("a", { text: "zero one two" });
      draft.setEdge("e", { ...draft.edge("e"), label: "new" });
    });
  });
  bindStore(canvas, store);
  shouldEdit = true;
  store.setState(({ nodes, edges }) => ({
    nodes: new NodeChangeset([{ type: "data", id: "a", data: { text: "one two three" } }]).applyTo(
      nodes,
    ),
    edges: [{ ...edges[0], animated: true }],
  }));
  expect(canvas.node("a").data.text).toBe("zero one two three");
  expect(canvas.edges()).toMatchObject([{ label: "new", animated: true }]);
});

test.each(["text", "note", "prompt"])(
  "typing into data.%s merges, and one undo reverts only the user's run of keystrokes",
  async (key) => {
    const { flow, otherFlow, editOffline, syncTabs } = await setUpFlows({ textFields: ["prompt"] });
    const getText = ({ getNode }) => getNode("a").data[key];
    const initialText = getText(flow);
    await editOffline(() => {
      for (const character of " end") flow.updateData("a", { [key]: getText(flow) + character });
      otherFlow.updateData("a", { [key]: `Start ${initialText}` });
    });
    expect(getText(flow)).toBe(`Start ${initialText} end`);
    expect(flow.canvas.undo()).toEqual([]);
    await syncTabs();
    expect(getText(otherFlow)).toBe(`Start ${initialText}`);
    expect(flow.canvas.history.get().canUndo).toBe(false);
    flow.canvas.redo();
    expect(getText(flow)).toBe(`Start ${initialText} end`);
  },
);

test("typing through the store defers the agent's view operations", async () => {
  const { flow } = await setUpFlows();
  flow.canvas.view.resize({ width: 800, height: 600 });
  const timer = setInterval(
    () => flow.updateData("a", { text: `${flow.getNode("a").data.text}x` }),
    20,
  );
  onTestFinished(() => clearInterval(timer));
  flow.updateData("a", { text: "typing" });
  await flow.canvas.api.view({ operation: "focus_node", nodeIds: ["b"], durationMs: 0 });
  // The socket delivers in order, so the view operation precedes this acknowledgement.
  flow.updateData("a", { text: "still typing" });
  await flow.canvas.saved();
  expect(flow.canvas.view.get().source).not.toBe("agent-transient");
  clearInterval(timer);
  await expect
    .poll(() => flow.canvas.view.get().source, { timeout: 10_000 })
    .toBe("agent-transient");
});

test.each(MAPPINGS)("renderer state is retained and never written, with %s", async (_, mapping) => {
  const { flow, otherFlow, syncTabs } = await setUpFlows({ mapping });
  const measured = { width: 150, height: 40 };
  flow.applyChanges({ type: "dimensions", id: "a", dimensions: measured });
  flow.applyChanges({ type: "select", id: "a", selected: true });
  flow.moveNode("a", 0, 0, true);
  expect(flow.updateCount).toBe(0);
  otherFlow.updateData("a", { title: "Remote" });
  await syncTabs();
  expect(flow.getNode("a")).toMatchObject({ measured, selected: true, data: { title: "Remote" } });
  expect(otherFlow.getNode("a")).not.toHaveProperty("selected");
  expect(flow.updateCount).toBe(0);
});

test("a host node without type and size keeps the canvas's values, and its own fields", async () => {
  const { flow, otherFlow, syncTabs } = await setUpFlows({ mapping: UNTYPED_MAPPING });
  const item = buildFlowNode("new", 1, 2, { hostOnly: "kept" });
  flow.applyChanges({ type: "add", id: "new", item });
  await syncTabs();
  otherFlow.canvas.resizeNode("new", { width: 77, height: 88 });
  otherFlow.canvas.edit((_, draft) => draft.setField("new", "type", "image"));
  await syncTabs();
  flow.applyChanges({ type: "dimensions", id: "new", dimensions: { width: 5, height: 5 } });
  flow.updateNode("new", { width: 99, position: { x: 3, y: 4 }, data: { title: "Edited" } });
  expect(flow.canvas.node("new")).toMatchObject({ type: "image", size: { width: 99, height: 88 } });
  expect(flow.getNode("new")).toMatchObject({ hostOnly: "kept", position: { x: 3, y: 4 } });
  expect(flow.canvas.node("new")).not.toHaveProperty("hostOnly");
});

test.each(MAPPINGS)("a resize is written once, on drop, with %s", async (_, mapping) => {
  const { flow, otherFlow, syncTabs } = await setUpFlows({ mapping, isDragging });
  const resizeNode = (id, width, height, resizing) =>
    flow.applyChanges(
      { type: "dimensions", id, dimensions: { width, height }, resizing, setAttributes: true },
      { type: "position", id, position: { x: -width, y: 0 } },
    );
  for (const id of ["a", "b"]) {
    const [initialNode, initialCount] = [flow.canvas.node(id), flow.updateCount];
    for (let width = 400; width <= 410; width++) resizeNode(id, width, 300, true);
    otherFlow.updateData(id, { title: "Remote" });
    await syncTabs();
    await expect.poll(() => otherFlow.canvas.dragOf(id)?.size).toEqual({ width: 410, height: 300 });
    expect(flow.getNode(id)).toMatchObject({ width: 410, position: { x: -410 } });
    resizeNode(id, 410, 310, true);
    expect(flow.updateCount).toBe(initialCount);
    flow.applyChanges({ type: "dimensions", id, resizing: false });
    expect(flow.updateCount).toBe(initialCount + 1);
    const size = { width: 410, height: 310 };
    expect(flow.canvas.node(id)).toMatchObject({ ...size, size, position: { x: -410, y: 0 } });
    flow.canvas.undo();
    expect({ ...flow.canvas.node(id), data: {} }).toEqual({ ...initialNode, data: {} });
  }
});

test.each(["a", "c"])("a resize by style keeps the size of node %s true", async (id) => {
  const { flow } = await setUpFlows({ isDragging });
  const { style } = flow.getNode(id);
  for (const width of [250, 260, 270])
    flow.updateNode(id, { style: { ...style, width, height: 50 }, resizing: true });
  expect(flow.updateCount).toBe(0);
  flow.updateNode(id, { resizing: false });
  const size = { width: 270, height: 50 };
  expect(flow.canvas.node(id)).toMatchObject({ size, style: { ...style, ...size } });
  expect(flow.updateCount).toBe(1);
});

test("a change of size updates the width and height that React Flow reads", async () => {
  const { flow } = await setUpFlows();
  const size = { width: 10, height: 20 };
  flow.updateNode("b", { size });
  expect(flow.getNode("b")).toMatchObject({ size, ...size });
});

test.each(["parentId", "parentNode"])(
  "a drag that ends by setting %s is one write and one undo step",
  async (key) => {
    const { flow } = await setUpFlows();
    window.dispatchEvent(new window.Event("pointerdown"));
    for (const y of [1000, 2000, 3040]) flow.moveNode("a", 520, y, true);
    flow.moveNode("a", 520, 3040, false);
    flow.updateNode("a", { [key]: "parent", position: { x: 20, y: 40 } });
    window.dispatchEvent(new window.Event("pointerup"));
    await flow.canvas.saved();
    expect(flow.canvas.node("a")).toMatchObject({
      [key]: "parent",
      position: { x: 20, y: 40 },
      positionAbsolute: { x: 520, y: 3040 },
    });
    expect([flow.updateCount, flow.canvas.dragOf("a")]).toEqual([1, undefined]);
    flow.canvas.undo();
    expect(flow.getNode("a").position).toEqual({ x: 0, y: 0 });
    expect(flow.getNode("a")).not.toHaveProperty(key);
  },
);

test("a dragged node is dropped at its absolute position if a peer has reparented it", async () => {
  const { flow, otherFlow, syncTabs } = await setUpFlows({ isDragging });
  flow.moveNode("a", 600, 3100, true);
  otherFlow.updateNode("a", { parentId: "parent", position: { x: 1, y: 1 } });
  await syncTabs();
  expect(flow.getNode("a")).toMatchObject({ parentId: "parent", position: { x: 100, y: 100 } });
  flow.updateNode("a", { dragging: false });
  expect(flow.canvas.node("a").positionAbsolute).toEqual({ x: 600, y: 3100 });
});

test("a child is detached in the store if its parent is edited and then deleted", async () => {
  const { flow } = await setUpFlows();
  flow.updateNode("a", { parentId: "parent" });
  flow.canvas.renameNode("parent", "Edited");
  flow.canvas.edit((_, draft) => draft.deleteNode("parent"));
  expect(flow.getNode("a").position).toEqual({ x: 500, y: 3000 });
  expect(flow.getNode("a")).not.toHaveProperty("parentId");
});

test.each([false, true])("a moved group carries its contents (dragging: %s)", async (dragging) => {
  const group = buildFlowNode("group", 0, 0, { type: "group", width: 900, height: 900 });
  const canvasData = { nodes: [group, buildFlowNode("inside", 100, 100)] };
  const { flow } = await setUpFlows({ isDragging }, canvasData);
  flow.moveNode("group", 50, 0, dragging);
  flow.moveNode("group", 2000, 0, dragging);
  flow.updateNode("group", { dragging: false });
  expect(flow.getNode("inside").position).toEqual({ x: 2100, y: 100 });
});

test("unbinding during a drag writes its position", async () => {
  const { flow } = await setUpFlows({ isDragging });
  flow.moveNode("a", 5, 6, true);
  flow.unbind();
  expect(flow.canvas.node("a").position).toEqual({ x: 5, y: 6 });
});

test("a child that precedes its parent is sorted after it, and that order is not written", async () => {
  const { flow, otherFlow, syncTabs } = await setUpFlows({ mapping: IDENTITY_MAPPING });
  flow.updateNode("a", { parentId: "parent" });
  await syncTabs();
  otherFlow.moveNode("a", 1, 1);
  otherFlow.applyChanges({ type: "add", id: "new", item: buildFlowNode("new", 0, 0) });
  await syncTabs();
  expect(flow.canvas.nodeIds()).toEqual(["a", "b", "c", "parent", "new"]);
  expect(flow.getIds()).toEqual(["b", "c", "parent", "a", "new"]);
  expect(Object.keys(flow.getNode("a"))).not.toContain("positionAbsolute");
  expect(Object.keys(flow.getNode("a"))).not.toContain("stackIndex");
  flow.store.setState({ nodes: flow.canvas.nodeIds().map(flow.getNode) });
  expect(flow.getIds()).toEqual(["b", "c", "parent", "a", "new"]);
});

test("parents precede their children after concurrent reparenting and reordering", async () => {
  const ids = ["n0", "n1", "n2", "n3", "n4"];
  const canvasData = { nodes: ids.map((id, index) => buildFlowNode(id, index * 1000, 0)) };
  const { flow, otherFlow, editOffline } = await setUpFlows({}, canvasData);
  const flows = [flow, otherFlow];
  const editArbitrary = fc.record({
    flowIndex: fc.nat(1),
    id: fc.constantFrom(...ids),
    parentId: fc.constantFrom(...ids, undefined),
    order: fc.shuffledSubarray(ids, { minLength: ids.length }),
  });
  for (const edits of await fc.sample(fc.array(editArbitrary, { minLength: 3 }), {
    seed: 1,
    numRuns: 15,
  })) {
    let updateCounts;
    await editOffline(() => {
      for (const { flowIndex, id, parentId, order } of edits) {
        const { updateNode, store, getNode } = flows[flowIndex];
        if (parentId !== id) updateNode(id, { parentId });
        else store.setState({ nodes: order.map(getNode) });
      }
      updateCounts = flows.map(({ updateCount }) => updateCount);
    });
    expect(flows.map(({ updateCount }) => updateCount)).toEqual(updateCounts);
    expect(otherFlow.getIds()).toEqual(flow.getIds());
    expect(flow.getIds().toSorted()).toEqual(ids);
    for (const [index, { parentId }] of flow.store.getState().nodes.entries())
      if (parentId) expect(flow.getIds().slice(0, index)).toContain(parentId);
  }
});

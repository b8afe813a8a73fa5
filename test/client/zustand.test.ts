import { mapCanvasData, mapFields } from "@gesso/client-adapter";
import { bindStore } from "@gesso/client-adapter/zustand";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { createStore } from "zustand/vanilla";
import { window } from "../support/dom.ts";
import { buildImageGrid, buildImageNode, buildMediaItem, buildPlan } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";
import { openTab, waitForConvergence } from "../support/tabs.ts";

async function setUpBoundStore({ user = "owner", canvasData, state, ...options } = {}) {
  const fixture = await createTestCanvas({ canvasData });
  const [canvas, remoteTab] = [
    await openTab(fixture.server, fixture[user]),
    await openTab(fixture.server, fixture.editor),
  ];
  const store = createStore(() => ({ nodes: [], edges: [], ...state }));
  onTestFinished(bindStore(canvas, store, options));
  const getNode = (id) => store.getState().nodes.find((node) => node.id === id);
  const patchNode = (id, fields) =>
    store.setState(({ nodes }) => ({
      nodes: nodes.map((node) => (node.id === id ? { ...node, ...fields } : node)),
    }));
  return {
    ...fixture,
    canvas,
    remoteTab,
    store,
    getNode,
    patchNode,
    syncTabs: () => waitForConvergence(fixture.owner, canvas, remoteTab),
  };
}

test("changes sync in both directions without being echoed", async () => {
  const { canvas, store, getNode, patchNode, agent, owner, syncTabs } = await setUpBoundStore();
  const [initialNodes, initialEventCount] = [store.getState().nodes, (await owner.events()).length];
  let updateCount = 0;
  store.subscribe(() => updateCount++);
  await agent.propose(
    buildPlan("append_revision", { sourceNodeIds: ["hero"], mediaItems: [buildMediaItem("a")] }),
  );
  await syncTabs();
  expect(store.getState()).toMatchObject({ nodes: { length: 4 }, edges: [{ source: "hero" }] });
  expect(initialNodes.map((node) => node === getNode(node.id))).toEqual([true, true, true]);

  patchNode("hero", { position: { x: 1, y: 2 } });
  patchNode("hero", { selected: true });
  expect((await syncTabs()).nodes[0]).toEqual(buildImageNode("hero", 1, 2));
  expect([updateCount, (await owner.events()).length - initialEventCount]).toEqual([3, 2]);
  canvas.undo();
  expect(getNode("hero")).toEqual({ ...buildImageNode("hero"), selected: true });
});

test("the canvas matches any node array that is set in the store, including its order", async () => {
  const { canvas, store } = await setUpBoundStore({ canvasData: { nodes: buildImageGrid(6) } });
  const entriesArbitrary = fc.uniqueArray(fc.tuple(fc.nat(8), fc.boolean()), {
    selector: ([index]) => index,
  });
  await fc.assert(
    fc.property(entriesArbitrary, (entries) => {
      const nodesById = new Map(store.getState().nodes.map((node) => [node.id, node]));
      const nodes = entries.map(
        ([index, reuseObject], position) =>
          (reuseObject && nodesById.get(`n${index}`)) || buildImageNode(`n${index}`, position),
      );
      store.setState({ nodes });
      expect([canvas.toCanvasData().nodes, store.getState().nodes]).toEqual([nodes, nodes]);
    }),
  );
});

test("one mapping serves import and binding, and unmapped fields are preserved", async () => {
  const fieldMapping = mapFields({
    fields: { "data.src": "data.url", x: "position.x", y: "position.y" },
    types: { photo: "image" },
  });
  const mapping = {
    toCanvas: fieldMapping.toCanvas,
    fromCanvas: (node) => ({ ...fieldMapping.fromCanvas(node), data: { src: node.data.url } }),
  };
  const photo = { id: "p", type: "photo", x: 1, y: 2, data: { src: "/a.png" } };
  const { getNode, patchNode, remoteTab, syncTabs } = await setUpBoundStore({
    mapping,
    canvasData: mapCanvasData({ nodes: [photo] }, mapping),
  });
  expect(getNode("p")).toEqual({ ...photo, size: { width: 400, height: 300 } });
  remoteTab.renameNode("p", "Unknown to the host");
  await syncTabs();
  patchNode("p", { x: 5, data: { src: "/b.png" } });
  expect((await syncTabs()).nodes).toEqual([
    { ...buildImageNode("p", 5, 2), data: { url: "/b.png", title: "Unknown to the host" } },
  ]);
});

test("moves while a pointer is down form one drag, which a remote edit does not interrupt", async () => {
  const { canvas, remoteTab, getNode, patchNode, syncTabs } = await setUpBoundStore();
  window.dispatchEvent(new window.Event("pointerdown"));
  for (let x = 1; x <= 100; x++) patchNode("hero", { position: { x, y: 0 } });
  remoteTab.renameNode("hero", "Cover");
  await expect
    .poll(() => [getNode("hero").data.title, remoteTab.dragOf("hero")?.position.x])
    .toEqual(["Cover", 100]);
  expect([getNode("hero").position.x, canvas.node("hero").position.x]).toEqual([100, 0]);
  window.dispatchEvent(new window.Event("pointerup"));
  await expect.poll(() => remoteTab.node("hero").position.x).toBe(100);
  canvas.undo();
  await syncTabs();
  expect([getNode("hero").position.x, canvas.history.get().canUndo]).toEqual([0, false]);
});

test("a rejected store change calls onError and is reverted", async () => {
  const errors = [];
  const { store, getNode, patchNode } = await setUpBoundStore({
    user: "viewer",
    onError: (error) => errors.push(error.code),
  });
  const { nodes } = store.getState();
  patchNode("hero", { position: { x: 9, y: 9 } });
  patchNode("hero", { position: { x: Number.NaN, y: 9 } });
  store.setState({ nodes: [] });
  expect([errors, store.getState().nodes]).toEqual([
    ["forbidden", "invalid_input", "forbidden"],
    nodes,
  ]);
  patchNode("hero", { selected: true });
  expect([errors.length, getNode("hero").selected]).toEqual([3, true]);
});

test("selection and viewport are synced, and an agent's viewport is marked as transient", async () => {
  const state = { selectedNodeIds: [], viewport: { x: 0, y: 0, zoom: 1 }, viewportSource: "user" };
  const { canvas, store } = await setUpBoundStore({ state });
  canvas.view.resize({ width: 800, height: 600 });
  store.setState({ selectedNodeIds: ["hero"], viewport: { x: 3, y: 4, zoom: 1 } });
  expect(canvas.context()).toMatchObject({ selectedNodeIds: ["hero"], viewport: { x: 3 } });
  await canvas.api.view({
    operation: "focus_node",
    nodeIds: ["frame"],
    select: true,
    durationMs: 0,
  });
  await expect.poll(store.getState).toMatchObject({
    selectedNodeIds: ["frame"],
    viewport: { zoom: 1.1 },
    viewportSource: "agent-transient",
  });
  expect(canvas.status.get().unsaved).toBe(false);
});

test("a store change is not lost when a store listener edits the canvas", async () => {
  const { server, owner } = await createTestCanvas();
  const [canvas, store] = [await openTab(server, owner), createStore(() => ({ nodes: [] }))];
  store.subscribe(({ nodes }) => nodes.length === 2 && canvas.renameNode("frame", "Alone"));
  bindStore(canvas, store);
  store.setState(({ nodes }) => ({ nodes: nodes.slice(1) }));
  expect(store.getState().nodes).toMatchObject([{ data: { title: "Alone" } }, { id: "caption" }]);
  expect(canvas.nodeIds()).toEqual(["frame", "caption"]);
});

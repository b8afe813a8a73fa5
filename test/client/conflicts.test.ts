import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { beforeEach, describe, expect, test } from "vitest";
import {
  buildMergeCanvas,
  MERGE_ORDER_TITLE,
  MERGE_ORDERS,
  openConcurrentTabs,
} from "../support/concurrent-tabs.ts";
import { buildPlan } from "../support/samples.ts";
import { createTab, openTab, waitForConvergence } from "../support/tabs.ts";

beforeEach(() => {
  globalThis.indexedDB = new IDBFactory();
});

const BASE_DATA = {
  title: "Initial",
  params: { steps: 20 },
  points: [0, 0],
  items: [{ id: "x", label: "Initial", weight: 1 }],
};

/** Sets the value at a dotted `path` of `root`, or removes it if `value` is undefined. */
function setPath(root, path, value) {
  const keys = path.split(".");
  const parent = keys
    .slice(0, -1)
    .reduce((object, key) => object[key] ?? object.find(({ id }) => id === key), root);
  if (value === undefined) delete parent[keys.at(-1)];
  else parent[keys.at(-1)] = value;
}

const SCALAR_CASES = [
  { name: "a title", path: "data.title", A: "A", B: "B" },
  { name: "a nested key", path: "data.params.steps", A: 50, B: 60 },
  { name: "a new key", path: "data.params.cfg", A: 1, B: 2 },
  { name: "null and a value", path: "data.params.steps", A: null, B: 60 },
  { name: "a removal and a value", path: "data.params.steps", A: undefined, B: 60 },
  { name: "an atomic array", path: "data.points", A: [0, 0, 1], B: [2, 0, 0] },
  { name: "a field of an item", path: "data.items.x.label", A: "A", B: "B" },
  { name: "a position", path: "position", A: { x: 10, y: 0 }, B: { x: 0, y: 20 } },
];

describe.each(MERGE_ORDERS)(MERGE_ORDER_TITLE, (order) => {
  const openTabs = (options) => openConcurrentTabs(order, buildMergeCanvas(BASE_DATA), options);
  const buildTitleConflict = (lostValue, currentValue) => ({
    nodeId: "node",
    path: "data.title",
    lostValue,
    currentValue,
  });

  test.each(SCALAR_CASES)(
    "for $name, the first write stays, and the second tab is told after it reconnects",
    async ({ path, ...values }) => {
      const { first, second, editOffline } = await openTabs();
      const { node } = await editOffline(() => {
        for (const { name, updateNode } of [first, second])
          updateNode((node) => setPath(node, path, values[name]));
      });
      const [expectedNode] = structuredClone(buildMergeCanvas(BASE_DATA)).nodes;
      setPath(expectedNode, path, values[first.name]);
      expect(node).toEqual(expectedNode);
      await expect
        .poll(() => second.conflicts)
        .toEqual([
          {
            nodeId: "node",
            path,
            lostValue: values[second.name],
            currentValue: values[first.name],
          },
        ]);
      expect(first.conflicts).toEqual([]);
    },
  );

  test.each([null, "auto"])(
    "of %j in place of an object and a write inside it, the first stays",
    async (scalar) => {
      const { A, B, first, second, editOffline } = await openTabs();
      const { node } = await editOffline(() => {
        A.updateNode((node) => setPath(node, "data.params", scalar));
        B.updateNode((node) => setPath(node, "data.params.cfg", 12));
      });
      const object = { steps: 20, cfg: 12 };
      expect(node.data.params).toEqual(first === A ? scalar : object);
      const conflict =
        first === A
          ? { path: "data.params.cfg", lostValue: 12, currentValue: undefined }
          : { path: "data.params", lostValue: scalar, currentValue: object };
      expect(second.conflicts).toEqual([{ nodeId: "node", ...conflict }]);
      expect(first.conflicts).toEqual([]);
    },
  );

  test("of two connected tabs that write in the same tick, only the loser is told", async () => {
    const { first, second, syncTabs } = await openTabs();
    for (const { name, tab } of [first, second]) tab.renameNode("node", name);
    const { title } = (await syncTabs()).node.data;
    const [winner, loser] = title === first.name ? [first, second] : [second, first];
    await expect.poll(() => loser.conflicts).toEqual([buildTitleConflict(loser.name, winner.name)]);
    expect(winner.conflicts).toEqual([]);
  });

  test.each([
    { name: "null", value: null },
    { name: "an atomic array", value: [1, 1] },
  ])(
    "of $name and the removal of a key that was added later, the first stays",
    async ({ value }) => {
      const { A, first, second, editOffline } = await openTabs();
      const [path, values] = ["data.added", { A: undefined, B: value }];
      A.tab.updateData("node", { added: "Initial" });
      const { node } = await editOffline(() => {
        for (const { name, updateNode } of [first, second])
          updateNode((node) => setPath(node, path, values[name]));
      });
      expect(node.data.added).toEqual(values[first.name]);
      await expect
        .poll(() => second.conflicts)
        .toEqual([
          {
            nodeId: "node",
            path,
            lostValue: values[second.name],
            currentValue: values[first.name],
          },
        ]);
    },
  );

  test("several offline writes to one key are one conflict, with the last value", async () => {
    const { first, second, editOffline } = await openTabs();
    await editOffline(() => {
      for (const number of [1, 2, 3])
        for (const { name, tab } of [first, second]) tab.renameNode("node", `${name}${number}`);
    });
    await expect
      .poll(() => second.conflicts)
      .toEqual([buildTitleConflict(`${second.name}3`, `${first.name}3`)]);
  });

  test("an acknowledged write stays after its tab has closed and the server has restarted", async () => {
    const { first, second, server, owner } = await openTabs();
    second.tab.disconnect();
    for (const { name, tab } of [first, second]) tab.renameNode("node", name);
    await first.tab.saved();
    await first.tab.close();
    await server.restart();
    second.tab.reconnect();
    await waitForConvergence(owner, second.tab);
    expect(second.tab.node("node").data.title).toBe(first.name);
    await expect
      .poll(() => second.conflicts)
      .toEqual([buildTitleConflict(second.name, first.name)]);
  });

  test("an agent's write stays, and the offline tab is told", async () => {
    const { A, agent, editOffline } = await openTabs();
    const { node } = await editOffline(async () => {
      A.tab.renameNode("node", "A");
      await agent.propose(buildPlan("rename_node", { sourceNodeIds: ["node"], title: "Agent" }));
    });
    expect(node.data.title).toBe("Agent");
    await expect.poll(() => A.conflicts).toEqual([buildTitleConflict("A", "Agent")]);
  });

  test("a conflict of an edit from the local copy is queued for the first listener, once", async () => {
    const { first, second, server, owner } = await openTabs({ tabOptions: { offline: true } });
    await expect.poll(() => second.tab.status.get().storedLocally).toBe(true);
    second.tab.disconnect();
    for (const { name, tab } of [first, second]) tab.renameNode("node", name);
    await first.tab.saved();
    await second.tab.close();

    for (const expected of [[buildTitleConflict(second.name, first.name)], []]) {
      const tab = createTab(server, second.user, { offline: true });
      await tab.ready;
      await expect.poll(() => tab.status.get().state).toBe("saved");
      await waitForConvergence(owner, tab);
      const conflicts = [];
      tab.onConflict((conflict) => conflicts.push(conflict));
      await owner.read();
      expect(conflicts).toEqual(expected);
      await tab.close();
    }
  });

  test("a sequential overwrite, equal values and equal removals are no conflict", async () => {
    const { A, B, editOffline, syncTabs } = await openTabs();
    for (const { name, tab } of [A, B, A]) {
      tab.renameNode("node", name);
      await syncTabs();
    }
    await editOffline(() => B.tab.renameNode("node", "Offline"));
    const { node } = await editOffline(() => {
      for (const { tab } of [A, B])
        tab.updateData("node", { title: "Equal", points: [1, 1], params: {}, items: [] });
    });
    expect(node.data).toEqual({ title: "Equal", points: [1, 1], params: {}, items: [] });
    expect([A.conflicts, B.conflicts]).toEqual([[], []]);
  });

  test("the loser can write its value again, without a further conflict", async () => {
    const { first, second, editOffline, syncTabs } = await openTabs();
    await editOffline(() => {
      for (const { name, tab } of [first, second]) tab.renameNode("node", name);
    });
    await expect.poll(() => second.conflicts).toHaveLength(1);
    second.tab.renameNode("node", second.conflicts[0].lostValue);
    expect((await syncTabs()).node.data.title).toBe(second.name);
    expect([first.conflicts.length, second.conflicts.length]).toEqual([0, 1]);
  });

  test("a conflict in an edge's label has the edge id", async () => {
    const { first, second, editOffline } = await openTabs();
    const { edge } = await editOffline(() => {
      for (const { name, updateEdge } of [first, second])
        updateEdge((edge) => Object.assign(edge, { label: name }));
    });
    expect(edge.label).toBe(first.name);
    await expect
      .poll(() => second.conflicts)
      .toEqual([
        { edgeId: "edge", path: "label", lostValue: second.name, currentValue: first.name },
      ]);
  });

  test("an edge's target and targetHandle come from one writer", async () => {
    const { first, second, editOffline } = await openTabs();
    const ends = { A: { target: "third" }, B: { target: "other", targetHandle: "in" } };
    const { edge } = await editOffline(() => {
      for (const { name, updateEdge } of [first, second])
        updateEdge((edge) => Object.assign(edge, ends[name]));
    });
    expect({ target: edge.target, targetHandle: edge.targetHandle }).toEqual(ends[first.name]);
    await expect.poll(() => second.conflicts[0]).toMatchObject({ edgeId: "edge" });
    expect(first.conflicts).toEqual([]);
  });

  test("of an item's removal and an edit inside it, the first stays whole", async () => {
    const { first, second, editOffline } = await openTabs();
    const itemsByName = { A: [], B: [{ id: "x", label: "B", weight: 1 }] };
    const { node } = await editOffline(() => {
      for (const { name, tab } of [first, second])
        tab.updateData("node", { items: itemsByName[name] });
    });
    expect(node.data.items).toEqual(itemsByName[first.name]);
    await expect.poll(() => second.conflicts).toHaveLength(1);
    expect(second.conflicts[0].path).toMatch(/^data\.items\.x/);
    expect(second.conflicts[0][first.name === "A" ? "currentValue" : "lostValue"]).toBeUndefined();
    expect(first.conflicts).toEqual([]);
  });

  test("an item's acknowledged removal stays against a late undo of another removal", async () => {
    const { first, second, editOffline } = await openTabs();
    const addedItem = { id: "added", label: "Added" };
    first.tab.updateData("node", { items: [...BASE_DATA.items, addedItem] });
    const { node } = await editOffline(() => {
      for (const { tab } of [first, second]) tab.updateData("node", { items: BASE_DATA.items });
      second.tab.undo();
    });
    expect(node.data.items).toEqual(BASE_DATA.items);
    await expect
      .poll(() => second.conflicts)
      .toEqual([
        { nodeId: "node", path: "data.items.added", lostValue: addedItem, currentValue: undefined },
      ]);
  });

  test("a node's deletion wins, its editor is told, and an undo restores the edit", async () => {
    const { A, B, editOffline, syncTabs } = await openTabs();
    const { node } = await editOffline(() => {
      A.tab.deleteNodes("node");
      B.tab.renameNode("node", "B");
    });
    expect(node).toBeUndefined();
    await expect.poll(() => B.conflicts).toEqual([buildTitleConflict("B", undefined)]);
    A.tab.undo();
    expect((await syncTabs()).node.data).toEqual({ ...BASE_DATA, title: "B" });
    expect(A.conflicts).toEqual([]);
  });

  test("the winner of a conflict is told when an unseen deletion hides its write", async () => {
    const { first, second, editOffline, server, owner } = await openTabs();
    const deletingTab = await openTab(server, owner);
    deletingTab.disconnect();
    deletingTab.deleteNodes("node");
    await editOffline(() => {
      for (const { name, tab } of [first, second]) tab.renameNode("node", name);
    });
    deletingTab.reconnect();
    await expect.poll(() => first.conflicts).toEqual([buildTitleConflict(first.name, undefined)]);
  });

  test("an edge's deletion wins, and its editor is told", async () => {
    const { A, B, editOffline } = await openTabs();
    const { edge } = await editOffline(() => {
      A.tab.deleteEdges("edge");
      B.updateEdge((edge) => Object.assign(edge, { label: "B" }));
    });
    expect(edge).toBeUndefined();
    await expect
      .poll(() => B.conflicts)
      .toEqual([{ edgeId: "edge", path: "label", lostValue: "B", currentValue: undefined }]);
    expect(A.conflicts).toEqual([]);
  });

  test("deleting a node after seeing its edits is no conflict", async () => {
    const { first, second, editOffline } = await openTabs();
    first.tab.moveNode("node", { x: 10, y: 10 });
    await editOffline(() => {
      for (const { name, tab } of [first, second]) tab.renameNode("node", name);
    });
    await editOffline(() => second.tab.deleteNodes("node"));
    expect(first.conflicts).toEqual([]);
    expect(second.conflicts).toEqual([buildTitleConflict(second.name, first.name)]);
  });
});

test("onConflict returns a function that unsubscribes its listener", async () => {
  const { A, B, editOffline } = await openConcurrentTabs(MERGE_ORDERS[0], buildMergeCanvas());
  const conflicts = [];
  B.tab.onConflict((conflict) => conflicts.push(conflict))();
  await editOffline(() => {
    for (const { name, tab } of [A, B]) tab.renameNode("node", name);
  });
  await expect.poll(() => B.conflicts).toHaveLength(1);
  expect(conflicts).toEqual([]);
});

import { isDeepStrictEqual } from "node:util";
import { rebaseCanvasData } from "@gesso/canvas-doc";
import { describe, expect, test } from "vitest";
import {
  buildMergeCanvas,
  MERGE_ORDER_TITLE,
  MERGE_ORDERS,
  openConcurrentTabs,
  runWithClientId,
} from "../support/concurrent-tabs.ts";
import { connectStockClient } from "../support/sockets.ts";

const buildItems = (...ids) => ids.map((id) => ({ id, label: id }));

/** In each case, A and B concurrently change `base`. The result is one of `expected`. */
const DATA_CASES = [
  {
    name: "two keys of an object",
    base: { params: { steps: 20, cfg: 7 } },
    A: { params: { steps: 50, cfg: 7 } },
    B: { params: { steps: 20, cfg: 12 } },
    expected: [{ params: { steps: 50, cfg: 12 } }],
  },
  {
    name: "two keys at depth five",
    base: { a: { b: { c: { d: { x: 0, y: 0 } } } } },
    A: { a: { b: { c: { d: { x: 1, y: 0 } } } } },
    B: { a: { b: { c: { d: { x: 0, y: 2 } } } } },
    expected: [{ a: { b: { c: { d: { x: 1, y: 2 } } } } }],
  },
  {
    name: "two keys of an object in metadata",
    base: { metadata: { job: { state: "queued", tries: 0 } } },
    A: { metadata: { job: { state: "done", tries: 0 } } },
    B: { metadata: { job: { state: "queued", tries: 1 } } },
    expected: [{ metadata: { job: { state: "done", tries: 1 } } }],
  },
  {
    name: "keys that contain path separators",
    base: { files: { "a.png": 0, a: { png: 0 }, "b/c": 0, "%2E": 0, "": 0 } },
    A: { files: { "a.png": 1, a: { png: 0 }, "b/c": 1, "%2E": 0, "": 0 } },
    B: { files: { "a.png": 0, a: { png: 2 }, "b/c": 0, "%2E": 2, "": 2 } },
    expected: [{ files: { "a.png": 1, a: { png: 2 }, "b/c": 1, "%2E": 2, "": 2 } }],
  },
  {
    name: "an object that both create",
    base: {},
    A: { params: { sampler: { eta: 1 } } },
    B: { params: { sampler: { seed: 2 }, cfg: 12 } },
    expected: [{ params: { sampler: { eta: 1, seed: 2 }, cfg: 12 } }],
  },
  {
    name: "a removed key, and a nested null",
    base: { params: { steps: 20, cfg: 7, seed: 1 } },
    A: { params: { cfg: 7, seed: 1 } },
    B: { params: { steps: 20, cfg: 7, seed: null } },
    expected: [{ params: { cfg: 7, seed: null } }],
  },
  {
    name: "a removed object, and a write inside it",
    base: { params: { steps: 20 } },
    A: {},
    B: { params: { steps: 20, cfg: 12 } },
    expected: [{ params: { cfg: 12 } }],
    // `rebaseCanvasData` cannot report a conflict, so it keeps all of an object that was changed.
    expectedAfterRebase: [{ params: { steps: 20, cfg: 12 } }],
    conflictsOfA: [
      { nodeId: "node", path: "data.params", lostValue: undefined, currentValue: { cfg: 12 } },
    ],
  },
  {
    name: "two appends to an id list",
    base: { items: buildItems("x") },
    A: { items: buildItems("x", "a") },
    B: { items: buildItems("x", "b") },
    expected: [{ items: buildItems("x", "a", "b") }, { items: buildItems("x", "b", "a") }],
  },
  {
    name: "two appends to an empty list",
    base: { items: [] },
    A: { items: buildItems("a") },
    B: { items: buildItems("b") },
    expected: [{ items: buildItems("a", "b") }, { items: buildItems("b", "a") }],
  },
  {
    name: "a list that both create",
    base: {},
    A: { tags: ["a"] },
    B: { tags: ["b"] },
    expected: [{ tags: ["a", "b"] }, { tags: ["b", "a"] }],
  },
  {
    name: "the removal of the last item, and an append",
    base: { items: buildItems("x") },
    A: { items: [] },
    B: { items: buildItems("x", "b") },
    expected: [{ items: buildItems("b") }],
  },
  {
    name: "inserts at two indexes, and a removal",
    base: { items: buildItems("x", "y", "z") },
    A: { items: buildItems("a", "x", "y") },
    B: { items: buildItems("x", "b", "y", "z") },
    expected: [{ items: buildItems("a", "x", "b", "y") }],
  },
  {
    name: "a moved item, and an edit inside it",
    base: { items: buildItems("x", "y", "z") },
    A: { items: buildItems("z", "x", "y") },
    B: { items: [...buildItems("x", "y"), { id: "z", label: "Edited" }] },
    expected: [{ items: [{ id: "z", label: "Edited" }, ...buildItems("x", "y")] }],
  },
  {
    name: "two fields of one item, and a set inside it",
    base: { items: [{ id: "x", label: "", tags: ["t"] }] },
    A: { items: [{ id: "x", label: "A", tags: ["a", "t"] }] },
    B: { items: [{ id: "x", label: "", tags: ["t", "b"], done: true }] },
    expected: [{ items: [{ id: "x", label: "A", tags: ["a", "t", "b"], done: true }] }],
  },
  {
    name: "a string that both add to a set, and a removal",
    base: { tags: ["x", "y"] },
    A: { tags: ["y", "new"] },
    B: { tags: ["x", "y", "new"] },
    expected: [{ tags: ["y", "new"] }],
  },
  {
    name: "an atomic array, and a key beside it",
    base: { path: { points: [1, 1], width: 1 } },
    A: { path: { points: [1, 1, 2], width: 1 } },
    B: { path: { points: [1, 1], width: 2 } },
    expected: [{ path: { points: [1, 1, 2], width: 2 } }],
  },
];

const getChangedEntries = (base, data) =>
  Object.keys({ ...base, ...data })
    .filter((key) => !isDeepStrictEqual(base[key], data[key]))
    .map((key) => [key, data[key] ?? null]);
const updateTabData = ({ tab }, base, data) =>
  tab.updateData("node", Object.fromEntries(getChangedEntries(base, data)));
const setStoreData = ({ updateNode }, data) => updateNode((node) => Object.assign(node, { data }));

describe.each(MERGE_ORDERS)(MERGE_ORDER_TITLE, (order) => {
  test.each(DATA_CASES)("a store and updateData merge $name", async ({ base, ...data }) => {
    const { A, B, editOffline } = await openConcurrentTabs(order, buildMergeCanvas(base));
    const { node } = await editOffline(() => {
      setStoreData(A, data.A);
      updateTabData(B, base, data.B);
    });
    expect(node.data).toBeOneOf(data.expected);
    expect([A.conflicts, B.conflicts]).toEqual([data.conflictsOfA ?? [], []]);
    for (const { store } of [A, B]) expect(store.getState().nodes[0].data).toEqual(node.data);
  });

  test("both recreate a removed object, with different keys that it once had", async () => {
    const base = { params: { steps: 20, cfg: 7 } };
    const { A, B, editOffline } = await openConcurrentTabs(order, buildMergeCanvas(base));
    setStoreData(A, {});
    const { node } = await editOffline(() => {
      setStoreData(A, { params: { steps: 50 } });
      setStoreData(B, { params: { cfg: 12 } });
    });
    expect(node.data).toEqual({ params: { steps: 50, cfg: 12 } });
    expect([A.conflicts, B.conflicts]).toEqual([[], []]);
  });

  test("null is a stored value, and does not reset the other fields of its node", async () => {
    const base = { title: "Initial", error: "Timeout", progress: 0.5 };
    const { A, B, editOffline } = await openConcurrentTabs(order, buildMergeCanvas(base));
    const { node } = await editOffline(() => {
      A.updateNode(({ data }) => Object.assign(data, { caption: "Caption" }));
      A.tab.annotate("node", { id: "mark", type: "text-note", text: "Brighter" });
      A.updateNode(({ data }) => Object.assign(data, { error: null }));
      B.updateNode(({ data }) => Object.assign(data, { title: "Title", progress: null }));
    });
    expect(node.data).toEqual({
      caption: "Caption",
      metadata: { annotations: [expect.objectContaining({ id: "mark", text: "Brighter" })] },
      error: null,
      title: "Title",
      progress: null,
    });
  });

  test("a reconnected edge keeps a concurrent label and data", async () => {
    const { A, B, editOffline } = await openConcurrentTabs(order, buildMergeCanvas());
    const { edge } = await editOffline(() => {
      A.updateEdge((edge) => Object.assign(edge, { target: "third", data: { weight: 2 } }));
      B.updateEdge((edge) => Object.assign(edge, { label: "Edited", data: { color: null } }));
    });
    expect(edge).toEqual({
      id: "edge",
      type: "default",
      source: "node",
      target: "third",
      label: "Edited",
      data: { weight: 2, color: null },
    });
    expect([B.tab.edgesOf("third"), B.tab.edgesOf("other")]).toMatchObject([[edge], []]);
  });

  test("the two ends of an edge merge separately", async () => {
    const { A, B, editOffline } = await openConcurrentTabs(order, buildMergeCanvas());
    const [source, target] = [
      { source: "group", sourceHandle: "out" },
      { target: "third", targetHandle: "in" },
    ];
    const { edge } = await editOffline(() => {
      A.updateEdge((edge) => Object.assign(edge, source));
      B.updateEdge((edge) => Object.assign(edge, target));
    });
    expect(edge).toMatchObject({ ...source, ...target });
  });

  test("top-level fields merge by key: parentId, width and style", async () => {
    const canvasData = buildMergeCanvas({}, { style: { opacity: 1 } });
    const { A, B, editOffline } = await openConcurrentTabs(order, canvasData);
    const { node } = await editOffline(() => {
      A.updateNode((node) => Object.assign(node, { parentId: "group", style: { opacity: 0.5 } }));
      B.updateNode((node) => Object.assign(node, { width: 320, style: { opacity: 1, zIndex: 2 } }));
    });
    expect(node).toMatchObject({
      parentId: "group",
      width: 320,
      style: { opacity: 0.5, zIndex: 2 },
    });
  });

  test("an undo reverts only its own key and item, and a redo restores them", async () => {
    const base = { params: { steps: 20, cfg: 7 }, tags: ["x"] };
    const { A, B, editOffline, syncTabs } = await openConcurrentTabs(order, buildMergeCanvas(base));
    const { node } = await editOffline(() => {
      setStoreData(A, { params: { steps: 50, cfg: 7 }, tags: ["a", "x"] });
      setStoreData(B, { params: { steps: 20, cfg: 12 }, tags: ["x", "b"] });
    });
    expect(A.tab.undo()).toEqual([]);
    expect((await syncTabs()).node.data).toEqual({
      params: { steps: 20, cfg: 12 },
      tags: ["x", "b"],
    });
    A.tab.redo();
    expect((await syncTabs()).node).toEqual(node);
  });
});

describe.each(DATA_CASES)("$name", ({ base, expected, ...data }) => {
  const [order] = MERGE_ORDERS;
  const SIDE_PAIRS = [
    ["A", "B"],
    ["B", "A"],
  ];

  test.each(SIDE_PAIRS)("rebaseCanvasData merges %s into %s", (edited, latest) => {
    const versions = [base, data[edited], data[latest]].map((value) => buildMergeCanvas(value));
    expect(rebaseCanvasData(...versions).nodes[0].data).toBeOneOf(
      data.expectedAfterRebase ?? expected,
    );
  });

  test.each(SIDE_PAIRS)("a PUT of %s merges with an offline tab's %s", async (saved, offline) => {
    const { A, owner, editOffline } = await openConcurrentTabs(order, buildMergeCanvas(base));
    const { node } = await editOffline(async () => {
      setStoreData(A, data[offline]);
      const canvasData = buildMergeCanvas(data[saved]);
      await owner.put("", { canvasData, baseCanvasRevision: await owner.revision() });
    });
    expect(node.data).toBeOneOf(expected);
  });
});

test.each([2, 2 ** 32 - 2])(
  "a stock client with id %i writes a whole object, which keeps a concurrent key",
  async (clientId) => {
    const base = { params: { steps: 20, cfg: 7 } };
    const { A, server, editor, syncTabs } = await openConcurrentTabs(
      { firstName: "A", higherIdName: "A" },
      buildMergeCanvas(base),
    );
    const stockClient = await runWithClientId(clientId, () =>
      connectStockClient(server, editor.token),
    );
    stockClient.provider.disconnect();
    A.tab.updateData("node", { params: { steps: 50, cfg: 7 } });
    await syncTabs();
    stockClient.edits.set("node/data.params", { steps: 20, cfg: 12 });
    stockClient.provider.connect();
    await expect.poll(() => A.tab.node("node").data.params).toEqual({ steps: 50, cfg: 12 });

    stockClient.edits.set("node/data.params", { steps: 60 });
    await expect.poll(() => A.tab.node("node").data.params).toEqual({ steps: 60 });
  },
);

import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  applyDraftEdit,
  cloneDoc,
  createReplicaPair,
  getAbsolutePositions,
  getCanvasData,
  syncDocs,
} from "../../../../test/support/replicas.ts";
import { buildFlowNode, buildSubFlowCanvas } from "../../../../test/support/samples.ts";
import {
  applyWrites,
  CanvasDraft,
  getNodeRect,
  includeDescendants,
  loadCanvasData,
  overlapsRect,
  readCanvas,
  setGeometries,
  setNodeParent,
  sortParentsFirst,
  undoChanges,
} from "../index.ts";

const getIds = (nodes) => nodes.map(({ id }) => id).sort();
const setParent = (draft, id, parentId) =>
  setNodeParent(draft, draft.node(id), draft.node(parentId));

describe("a sub-flow", () => {
  test.each(["parentId", "parentNode"])("%s makes a position relative", (key) => {
    const child = buildFlowNode("child", "text", [20, 40], { [key]: "group" });
    const nodes = [child, buildFlowNode("group", "group", [1000, 500, 400, 300])];
    const canvas = readCanvas(loadCanvasData({ nodes }));
    expect(getNodeRect(canvas.node("child"))).toEqual({ x: 1020, y: 540, width: 100, height: 50 });
    expect(canvas.nodesIn({ x: 0, y: 0, width: 200, height: 200 })).toEqual([]);
    expect(canvas.bounds()).toEqual({ x: 1000, y: 500, width: 400, height: 300 });
    expect(getCanvasData(canvas.doc).nodes).toEqual(nodes);
  });

  test("a child that is added while its parent is deleted stays in place, and undo reattaches it", () => {
    const [docA, docB] = createReplicaPair(buildSubFlowCanvas());
    const changes = applyDraftEdit(docA, (draft) => draft.deleteNode("group"));
    const fields = { parentId: "group", extent: "parent" };
    applyDraftEdit(docB, (draft) => draft.createNode(buildFlowNode("new", "text", [5, 6], fields)));
    syncDocs(docA, docB);
    for (const doc of [docA, docB]) {
      const { stackIndex: _, ...node } = readCanvas(doc).node("new");
      expect(node).toEqual(buildFlowNode("new", "text", [1005, 506]));
    }
    applyDraftEdit(docA, (draft) => undoChanges(draft, changes));
    expect(getIds(readCanvas(docA).getChildren("group"))).toEqual(["child", "new"]);
  });

  test("concurrent reparenting makes no cycle, and moves neither node", () => {
    const docs = createReplicaPair(buildSubFlowCanvas());
    const expectedPositions = getAbsolutePositions(readCanvas(docs[0]));
    applyDraftEdit(docs[0], (draft) => setParent(draft, "loose", "outside"));
    applyDraftEdit(docs[1], (draft) => setParent(draft, "outside", "loose"));
    syncDocs(...docs);
    for (const canvas of docs.map(readCanvas)) {
      expect(canvas.node("loose").parentId).toBeUndefined();
      expect(canvas.node("outside").parentId).toBe("loose");
      expect(getAbsolutePositions(canvas)).toEqual(expectedPositions);
    }
  });

  test("a parentId that no node ever had is preserved, and the position is absolute", () => {
    const node = buildFlowNode("a", "text", [1, 2], { parentId: "row-17" });
    expect(readCanvas(loadCanvasData({ nodes: [node] })).node("a")).toMatchObject(node);
  });

  test.each(["parents first", "children first"])(
    "a chain of 100,000 nodes, %s",
    (order) => {
      const depth = 100_000;
      const nodes = Array.from({ length: depth }, (_, index) =>
        buildFlowNode(
          `n${index}`,
          "text",
          [10, 0, 5, 5],
          index ? { parentId: `n${index - 1}` } : {},
        ),
      );
      if (order === "children first") nodes.reverse();
      const canvas = readCanvas(loadCanvasData({ nodes }));
      const lastId = `n${depth - 1}`;
      expect(canvas.node(lastId).positionAbsolute).toEqual({ x: depth * 10, y: 0 });
      expect(sortParentsFirst(canvas.nodes()).at(-1).id).toBe(lastId);

      const draft = new CanvasDraft(canvas);
      setGeometries(draft, [{ id: "n0", position: { x: 10, y: 70 } }]);
      const area = { x: depth * 10, y: 70, width: 1, height: 1 };
      expect(getIds(draft.nodesIn(area))).toEqual([lastId]);
      expect(draft.changes).toHaveLength(1);
      applyWrites(canvas, draft.writes, null);
      expect(getIds(canvas.nodesIn(area))).toEqual([lastId]);

      applyDraftEdit(canvas.doc, (cycleDraft) => cycleDraft.setField("n0", "parentId", lastId));
      expect(includeDescendants(canvas, ["n0"])).toHaveLength(depth);
    },
    120_000,
  );
});

describe("under random edits and merges", () => {
  const IDS = ["a", "b", "c", "d", "e", "f"];
  const idArbitrary = fc.constantFrom(...IDS);
  const coordinateArbitrary = fc.integer({ min: -150, max: 150 });
  const editArbitrary = fc.record({
    type: fc.constantFrom("move", "setParent", "setParent", "setParentId", "delete", "rename"),
    id: idArbitrary,
    otherId: idArbitrary,
    position: fc.record({ x: coordinateArbitrary, y: coordinateArbitrary }),
  });
  const stepArbitrary = fc.record({
    replicaIndex: fc.nat(1),
    type: fc.constantFrom("edit", "edit", "edit", "undo", "sync"),
    edits: fc.array(editArbitrary, { minLength: 1, maxLength: 3 }),
    checksDraft: fc.boolean(),
  });
  const counts = { cycles: 0, orphans: 0, grandchildren: 0 };

  /** Follows stored parents naively. Only the position of a detached node is taken from `canvas`. */
  function computeExpectedNodes(canvas) {
    const getStoredParent = (id) => canvas.getStoredNode(canvas.getStoredNode(id)?.parentId ?? "");
    const getCycleIds = (id) => {
      const ids = [id];
      for (let node = getStoredParent(id); node && ids.length <= IDS.length;) {
        if (node.id === id) return ids;
        ids.push(node.id);
        node = getStoredParent(node.id);
      }
      return [];
    };
    const computeNode = (id) => {
      const { parentId, position } = canvas.getStoredNode(id);
      if (!parentId) return { id, ...position };
      const isOrphan = !getStoredParent(id);
      const cycleIds = getCycleIds(id);
      const rootIds = cycleIds.filter((cycleId) => !canvas.node(cycleId).parentId);
      if (cycleIds.length) expect(rootIds).toHaveLength(1);
      if (isOrphan || rootIds[0] === id) {
        counts[isOrphan ? "orphans" : "cycles"]++;
        return { id, ...canvas.node(id).position };
      }
      const parent = computeNode(parentId);
      if (parent.parentId) counts.grandchildren++;
      return { id, parentId, x: parent.x + position.x, y: parent.y + position.y };
    };
    return IDS.filter((id) => canvas.getStoredNode(id)).map(computeNode);
  }

  function expectConsistentReads(canvas) {
    const expectedNodes = computeExpectedNodes(canvas);
    for (const { id, parentId, x, y } of expectedNodes) {
      const [node, rect] = [canvas.node(id), { x, y, width: 100, height: 50 }];
      expect([node.parentId, getNodeRect(node)]).toEqual([parentId, rect]);
      expect(canvas.node(id)).toBe(node);
      const overlappingIds = getIds(
        expectedNodes.filter((other) => overlapsRect(rect, { ...rect, ...other })),
      );
      expect(canvas.nodesIn(rect).sort((a, b) => a.id.localeCompare(b.id))).toEqual(
        overlappingIds.map((overlappingId) => canvas.node(overlappingId)),
      );
      expect(getIds(canvas.getChildren(id))).toEqual(
        getIds(expectedNodes.filter((other) => other.parentId === id)),
      );
    }
    expect(canvas.getNodeCount()).toBe(expectedNodes.length);
  }

  function applyEdit(draft, { type, id, otherId, position }, checksDraft) {
    if (!draft.node(id)) return;
    const expectedPositions = checksDraft && getAbsolutePositions(draft);
    if (type === "move") {
      const node = draft.node(id);
      for (const { id: movedId } of checksDraft ? includeDescendants(draft, [id]) : []) {
        expectedPositions[movedId][0] += position.x - node.position.x;
        expectedPositions[movedId][1] += position.y - node.position.y;
      }
      draft.setField(id, "position", position);
    } else if (type === "rename") draft.setField(id, "data.title", otherId);
    else if (type === "delete") {
      draft.deleteNode(id);
      delete expectedPositions[id];
    } else if (type === "setParentId")
      draft.setField(id, "parentId", draft.node(otherId)?.id ?? null);
    else if (!getIds(includeDescendants(draft, [id])).includes(otherId))
      setParent(draft, id, otherId);
    if (!checksDraft) return;
    expectConsistentReads(draft);
    if (type !== "setParentId") expect(getAbsolutePositions(draft)).toEqual(expectedPositions);
  }

  test("models and drafts agree with a naive computation, and report every node that changes", async () => {
    const property = fc.property(
      fc.array(stepArbitrary, { minLength: 8, maxLength: 25 }),
      (steps) => {
        const nodes = IDS.map((id, index) => buildFlowNode(id, "text", [index * 30, index * 10]));
        const docs = createReplicaPair({ nodes });
        const undoStacks = [[], []];
        const reportedIds = new Set();
        for (const doc of docs)
          readCanvas(doc).subscribe(({ nodeIds, carriedNodeIds }) => {
            for (const id of nodeIds.union(carriedNodeIds)) reportedIds.add(id);
          });
        for (const { replicaIndex, type, edits, checksDraft } of steps) {
          const canvas = readCanvas(docs[replicaIndex]);
          const previousNodes = canvas.nodes();
          reportedIds.clear();
          if (type === "sync") {
            syncDocs(...docs);
            expect(getCanvasData(docs[0])).toEqual(getCanvasData(docs[1]));
          } else {
            const draft = new CanvasDraft(canvas);
            if (type === "undo") undoChanges(draft, undoStacks[replicaIndex].pop() ?? []);
            else for (const edit of edits) applyEdit(draft, edit, checksDraft);
            if (type === "edit") undoStacks[replicaIndex].push(draft.changes);
            expectConsistentReads(draft);
            const draftNodes = draft.nodes();
            applyWrites(canvas, draft.writes, null);
            expect(canvas.nodes()).toEqual(draftNodes);
          }
          expectConsistentReads(canvas);
          expect(canvas.nodes()).toEqual(readCanvas(cloneDoc(canvas.doc)).nodes());
          for (const node of previousNodes)
            if (!reportedIds.has(node.id)) expect(canvas.node(node.id)).toBe(node);
        }
      },
    );
    await fc.assert(property, { seed: 14, numRuns: 200 });
    for (const count of Object.values(counts)) expect(count).toBeGreaterThan(100);
  }, 60_000);
});

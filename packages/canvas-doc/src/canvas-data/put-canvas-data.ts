import { type CanvasEdge, createRelationEdge, getEdgeRelation } from "../values/edge.ts";
import type { IncrementalTask } from "../values/incremental-task.ts";
import { withErrorPath } from "../values/input-error.ts";
import { hashJson } from "../values/json.ts";
import { getParentId } from "../values/node.ts";
import { isSlot } from "../values/slot.ts";
import { assignStackIndexes } from "../values/z-order.ts";
import type { CanvasDraft } from "../write/draft.ts";
import type { CanvasData } from "./canvas-data.ts";
import { putNode } from "./put-node.ts";

/**
 * Diffs `data` against `draft`, and records the changes that make the nodes and edges equal.
 * Invalid nodes and hidden edges are preserved, because the author of `data` could not read them.
 */
export function* putCanvasDataIncrementally(draft: CanvasDraft, data: CanvasData): IncrementalTask {
  yield* putListIncrementally("nodes", data.nodes, draft.nodes(), {
    put: (node) => putNode(draft, node),
    remove: (id) => draft.deleteNode(id),
  });
  // A later put can reattach a child that was detached, by restoring its parent or ending a cycle.
  for (const node of data.nodes) {
    const storedNode = getParentId(node) === undefined && draft.requireStoredNode(node.id);
    if (storedNode && getParentId(storedNode) !== undefined)
      putNode(draft, { ...node, stackIndex: storedNode.stackIndex });
    yield;
  }
  // Edges are read after the nodes are written, because restoring a node can unhide its edges.
  yield* putListIncrementally("edges", data.edges, draft.edges(), {
    put: (edge) => draft.setEdge(edge.id, edge),
    remove: (id) => draft.setEdge(id, null),
  });
}

function* putListIncrementally<T extends { id: string; stackIndex?: string }>(
  listName: string,
  desiredItems: T[],
  currentItems: T[],
  writer: { put(item: T): void; remove(id: string): void },
): IncrementalTask {
  const ids = desiredItems.map((item) => item.id);
  const desiredIds = new Set(ids);
  for (const { id } of currentItems) {
    if (!desiredIds.has(id)) writer.remove(id);
    yield;
  }
  for (const [position, stackIndex] of assignStackIndexes(ids, currentItems).entries()) {
    const item = desiredItems[position] as T;
    withErrorPath([listName, position], () =>
      writer.put(stackIndex ? { ...item, stackIndex } : item),
    );
    yield;
  }
}

/** Adds a fill edge for each id in a slot's `filledNodeIds` that has none, as in imported data. */
export function addMissingFillEdges(data: CanvasData): CanvasData {
  const toPairKey = (slotId: string, resultId: string): string =>
    JSON.stringify([slotId, resultId]);
  const fillEdges = data.edges.filter((edge) => getEdgeRelation(edge) === "fill");
  const linkedPairKeys = new Set(fillEdges.map((edge) => toPairKey(edge.source, edge.target)));
  const missingEdges = data.nodes
    .filter(isSlot)
    .flatMap(({ id, data: { filledNodeIds } }): CanvasEdge[] => {
      return [...new Set(Array.isArray(filledNodeIds) ? filledNodeIds : [])]
        .filter((resultId): resultId is string => typeof resultId === "string" && resultId !== "")
        .filter((resultId) => !linkedPairKeys.has(toPairKey(id, resultId)))
        .map((resultId) =>
          createRelationEdge(`fill_${hashJson([id, resultId]).slice(0, 20)}`, id, resultId, "fill"),
        );
    });
  return { ...data, edges: [...data.edges, ...missingEdges] };
}

import {
  type CanvasDraft,
  type CanvasEdge,
  type CanvasNode,
  mergeEntity,
  omitAbsolutePosition,
  putNode,
} from "@gesso/canvas-doc";
import type { Edits } from "../editing/edits.ts";
import type { ListDiff } from "./list-diff.ts";

// Each change is a three-way merge with the current value. So only what the host changed is
// written, and the fields that its mapping omits are preserved.

/** Writes all changes except those of geometry, which `PendingGeometry` has removed. */
export function writeNodes(
  edits: Edits,
  draft: CanvasDraft,
  { items, order }: ListDiff<CanvasNode>,
): void {
  // Additions come first and deletions last, so that the parents of a reparented node both exist.
  for (const { id, before, after } of items) {
    if (before || !after || draft.getStoredNode(id) || draft.createNode(after)) continue;
    // The id belongs to a deleted node, which the host's own undo has restored.
    draft.resetNode(after);
    draft.bringToFront(id);
  }
  for (const { id, before, after } of items) {
    const node = before && after && draft.node(id);
    if (!node) continue;
    const { size, stackIndex } = node;
    const mergedNode = mergeEntity<CanvasNode>(
      "node",
      [{ ...before, size, stackIndex }, { ...after, size, stackIndex }, omitAbsolutePosition(node)],
      { winner: "mine", isTextField: (field) => draft.isTextField(id, field) },
    );
    putNode(draft, mergedNode as CanvasNode);
  }
  edits.deleteNodes(items.filter(({ after }) => !after).map(({ id }) => id));
  if (order) edits.reorder(order);
}

export function writeEdges(draft: CanvasDraft, { items }: ListDiff<CanvasEdge>): void {
  for (const { id, before, after } of items) {
    const edge = draft.getStoredEdge(id);
    if (!after) {
      // An edge of a deleted node is already hidden. Lineage and undo need it to remain stored.
      if (draft.edge(id)) draft.setEdge(id, null);
    } else if (!before) draft.setEdge(id, { ...after, stackIndex: edge?.stackIndex });
    else if (edge)
      draft.setEdge(id, mergeEntity("edge", [before, after, edge], { winner: "mine" }) ?? null);
  }
}

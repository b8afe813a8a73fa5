import { pickProperties, withProperties } from "../layout/merge-rules.ts";
import { isEqualJson } from "../values/json.ts";
import { type CanvasNode, getParentId, PARENT_KEYS } from "../values/node.ts";
import { isSlot } from "../values/slot.ts";
import type { CanvasDraft } from "../write/draft.ts";

/** The keys that differ between a detached child as it reads and as it is stored. */
const PLACEMENT_KEYS = ["position", ...PARENT_KEYS, "extent"];

/**
 * Makes the node with the id `input.id` read as `input`. It writes only the values that differ, so
 * that concurrent edits of other values are preserved.
 */
export function putNode(draft: CanvasDraft, input: CanvasNode): void {
  const storedNode = draft.getStoredNode(input.id);
  const desiredNode = omitFilledNodeIds(input, storedNode);
  if (!storedNode) draft.resetNode(desiredNode);
  else if (isEqualJson(storedNode, desiredNode)) return;
  else if (isStillDetached(draft, storedNode, desiredNode))
    draft.updateNode(withProperties(desiredNode, PLACEMENT_KEYS, storedNode));
  else draft.updateNode(desiredNode);
}

/** A detached child that is put as it reads stays a child, so undo of its parent's deletion works. */
function isStillDetached(draft: CanvasDraft, storedNode: CanvasNode, node: CanvasNode): boolean {
  if (getParentId(storedNode) === undefined || getParentId(node) !== undefined) return false;
  return isEqualJson(
    pickProperties(draft.node(node.id), PLACEMENT_KEYS),
    pickProperties(node, PLACEMENT_KEYS),
  );
}

/** Ignores a slot's `filledNodeIds` in `node`, because that list is derived from fill edges. */
function omitFilledNodeIds(node: CanvasNode, currentNode: CanvasNode | undefined): CanvasNode {
  if (!isSlot(node)) return node;
  const { filledNodeIds, ...data } = node.data;
  const storedNodeIds = currentNode ? currentNode.data.filledNodeIds : filledNodeIds && [];
  return {
    ...node,
    data: storedNodeIds === undefined ? data : { ...data, filledNodeIds: storedNodeIds },
  };
}

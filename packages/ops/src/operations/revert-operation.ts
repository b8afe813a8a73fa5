import { isSameActor, undoChanges } from "@gesso/canvas-doc";
import { idSchema } from "@gesso/protocol";
import { defineOperation } from "../plan/operation.ts";
import { isSlotStateField } from "../plan/slot-state.ts";

export const revertOperationOperation = defineOperation({
  name: "revert_operation",
  description:
    "Reverts one earlier operation. Later changes are preserved, and notReverted lists what was skipped.",
  fields: { revertedOperationId: idSchema },
  contract: { sideEffect: "history", tier: "medium", dataClass: "whole_canvas" },
  computeChanges(
    draft,
    _plan,
    { actor, history: { changes = [], actor: author, contract, modifiedNodeIds = [] } = {} },
  ) {
    // Comparing values is not enough: a later event may have restored a node to its original value.
    const isUnmodified = !modifiedNodeIds.some((id) => draft.getStoredNode(id));
    const notReverted = undoChanges(draft, changes);
    const isAuthor = author && isSameActor(author, actor);
    // A revert or restore also adds nodes, but they may have been created by another actor.
    const isInsert =
      contract?.sideEffect === "non_destructive" &&
      changes.some((change) => change.kind === "node") &&
      changes.every(
        (change) => !change.before || (change.kind === "field" && isSlotStateField(change.field)),
      );
    // The actor created these nodes, so the policy does not require the user to select them.
    if (isAuthor && isInsert && isUnmodified && !notReverted.length)
      return { notReverted, targetIds: [] };
    return { notReverted, tier: "high" };
  },
});

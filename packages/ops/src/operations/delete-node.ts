import { targetFields } from "@gesso/protocol";
import { defineOperation } from "../plan/operation.ts";
import { requireTargets } from "../plan/targets.ts";

export const deleteNodeOperation = defineOperation({
  name: "delete_node",
  description: "Deletes one or more nodes. Use it only when asked to delete them.",
  fields: targetFields,
  contract: { sideEffect: "delete", tier: "high", dataClass: "layout" },
  computeChanges(draft, plan) {
    for (const { id } of requireTargets(draft, plan)) draft.deleteNode(id);
    return {};
  },
});

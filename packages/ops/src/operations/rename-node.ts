import { isSlot } from "@gesso/canvas-doc";
import { targetFields, titleSchema } from "@gesso/protocol";
import { defineOperation } from "../plan/operation.ts";
import { getTargetIds, requireTargets } from "../plan/targets.ts";

export const renameNodeOperation = defineOperation({
  name: "rename_node",
  description: "Sets the title of one or more nodes, and the label of a slot that has one.",
  fields: { title: titleSchema, ...targetFields },
  contract: {
    sideEffect: "metadata_only",
    tier: "low",
    approvalMode: "conditional",
    dataClass: "text",
  },
  computeChanges(draft, plan) {
    for (const node of requireTargets(draft, plan)) {
      draft.setField(node.id, "data.title", plan.title);
      // A slot displays `label` in preference to `title`, so a stale label would hide the title.
      if (isSlot(node) && node.data.label) draft.setField(node.id, "data.label", plan.title);
    }
    return { targetIds: getTargetIds(plan) };
  },
});

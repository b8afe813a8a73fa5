import { TEXT_FIELD } from "@gesso/canvas-doc";
import { longTextSchema, targetFields } from "@gesso/protocol";
import { defineOperation } from "../plan/operation.ts";
import { getTargetIds, requireTargets } from "../plan/targets.ts";

export const updateTextOperation = defineOperation({
  name: "update_text",
  description: "Replaces the text of a text node.",
  fields: { text: longTextSchema, ...targetFields },
  contract: { sideEffect: "metadata_only", tier: "medium", dataClass: "text" },
  computeChanges(draft, plan) {
    for (const { id } of requireTargets(draft, plan, ["text", "message"])) {
      draft.setField(id, TEXT_FIELD, plan.text);
    }
    return { targetIds: getTargetIds(plan) };
  },
});

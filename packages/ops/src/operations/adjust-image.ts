import { targetFields } from "@gesso/protocol";
import { z } from "zod";
import { defineOperation } from "../plan/operation.ts";
import { getTargetIds, requireTargets } from "../plan/targets.ts";

const adjustmentValueSchema = z.union(
  [z.number(), z.boolean(), z.string().max(200)],
  "expected a number, a boolean, or a string of at most 200 characters",
);

export const adjustImageOperation = defineOperation({
  name: "adjust_image",
  description:
    "Sets display adjustments of images, such as brightness, contrast or saturation. The media is not changed. An empty object clears the adjustments.",
  fields: { adjustments: z.record(z.string().max(64), adjustmentValueSchema), ...targetFields },
  contract: {
    sideEffect: "metadata_only",
    tier: "low",
    approvalMode: "conditional",
    dataClass: "layout",
  },
  computeChanges(draft, plan) {
    const value = Object.keys(plan.adjustments).length ? plan.adjustments : null;
    for (const { id } of requireTargets(draft, plan, ["image"])) {
      draft.setField(id, "data.metadata.imageAdjustments", value);
    }
    return { targetIds: getTargetIds(plan) };
  },
});

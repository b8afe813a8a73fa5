import { FILL_POLICIES, SLOT_STATUSES, SLOT_TYPES, toDataField } from "@gesso/canvas-doc";
import { acceptedSourcesSchema, createFieldError, idSchema, titleSchema } from "@gesso/protocol";
import { z } from "zod";
import { defineOperation } from "../plan/operation.ts";
import { assertSlot, requireNode } from "../plan/targets.ts";

const DEFAULT_LEASE_MS = 120_000;

export const updateSlotOperation = defineOperation({
  name: "update_slot",
  description:
    "Changes a slot's status, type, fill policy, label or accepted sources. The status generating reads as failed unless it is renewed within leaseMs.",
  fields: {
    targetSlotId: idSchema.describe("The slot to change."),
    status: z.enum(SLOT_STATUSES).optional(),
    slotType: z.enum(SLOT_TYPES).optional(),
    fillPolicy: z.enum(FILL_POLICIES).optional(),
    label: titleSchema.optional(),
    acceptedSources: acceptedSourcesSchema,
    leaseMs: z
      .int()
      .positive()
      .max(3_600_000)
      .optional()
      .describe("How long the status generating lasts, in milliseconds. Two minutes by default."),
  },
  contract: {
    sideEffect: "metadata_only",
    tier: "low",
    approvalMode: "conditional",
    dataClass: "layout",
  },
  computeChanges(draft, plan, { now }) {
    const slot = requireNode(draft, plan.targetSlotId, ["targetSlotId"]);
    assertSlot(slot);
    const updatedKeys = (
      ["status", "slotType", "fillPolicy", "label", "acceptedSources"] as const
    ).filter((key) => key in plan);
    if (!updatedKeys.length)
      throw createFieldError(
        ["status"],
        "or slotType, fillPolicy, label or acceptedSources is required",
      );
    for (const key of updatedKeys) draft.setField(slot.id, toDataField(key), plan[key] ?? null);
    if (plan.status) {
      const leaseExpiresAt =
        plan.status === "generating" ? now + (plan.leaseMs ?? DEFAULT_LEASE_MS) : null;
      draft.setField(slot.id, "data.leaseExpiresAt", leaseExpiresAt);
    }
    return { targetIds: [slot.id] };
  },
});

import { FILL_POLICIES, getDefaultNodeSize, SLOT_TYPES } from "@gesso/canvas-doc";
import { acceptedSourcesSchema, titleSchema } from "@gesso/protocol";
import { z } from "zod";
import { insertPlanNode, newNodeFields } from "../insertion/insert-node.ts";
import { defineOperation } from "../plan/operation.ts";

export const createSlotOperation = defineOperation({
  name: "create_slot",
  description:
    "Adds an empty slot: a frame that marks where a result should go, and in what shape.",
  fields: {
    slotType: z.enum(SLOT_TYPES),
    label: titleSchema.optional(),
    fillPolicy: z.enum(FILL_POLICIES).default("replace-empty"),
    acceptedSources: acceptedSourcesSchema,
    ...newNodeFields,
  },
  contract: { sideEffect: "non_destructive", tier: "low", dataClass: "layout" },
  computeChanges(draft, plan, context) {
    const { slotType, label, fillPolicy, acceptedSources } = plan;
    return insertPlanNode(draft, plan, context, {
      type: "agent-slot",
      size: plan.size ?? getDefaultNodeSize(slotType === "image" ? "agent-slot" : slotType),
      data: { slotType, label, status: "empty", fillPolicy, acceptedSources, filledNodeIds: [] },
    });
  },
});

import { z } from "zod";
import {
  idSchema,
  jsonObjectSchema,
  placementFields,
  placementStrategySchema,
  pointSchema,
} from "./fields.ts";
import { mediaItemsSchema, singleMediaSchema } from "./media.ts";

const evidenceSchema = z
  .looseObject({
    targetSource: z.enum(["selected", "named", "inferred"]).optional(),
    readUntrusted: z.boolean().optional(),
    runId: idSchema.optional(),
    model: idSchema.optional(),
    promptVersion: idSchema.optional(),
    modelCallId: idSchema.optional(),
    toolCallId: idSchema.optional(),
  })
  .describe(
    "How the agent produced this plan. It can raise the plan's risk tier, but never lower it.",
  );

/** The fields that are common to the plans of all operations. */
export const envelopeFields = {
  version: z.literal(1).default(1),
  operationId: idSchema
    .regex(/^\P{Cc}*$/u, "control characters are not allowed")
    .describe("The idempotency key: sending the same plan again changes nothing."),
  projectId: idSchema.optional().describe("The canvas id."),
  baseCanvasRevision: idSchema.optional().describe("The revision that the plan is based on."),
  baseCanvasUpdatedAt: z.iso.datetime({ offset: true }).optional(),
  evidence: evidenceSchema.optional(),
  metadata: jsonObjectSchema
    .optional()
    .describe("Provenance for new nodes: prompt, model, taskId, messageId."),
  onMissingAnchor: z.enum(["fail", "viewport-center"]).optional(),
  viewportCenter: pointSchema
    .optional()
    .describe("Defaults to the centre of metadata.canvasAgentViewport."),
};

/** Host applications set these on any plan, so every operation accepts them, even if unused. */
export const commonPlanFields = {
  ...placementFields,
  placementStrategy: placementStrategySchema,
  targetSlotId: idSchema.optional(),
  preserveOriginal: z.boolean().optional(),
  media: singleMediaSchema.optional().describe("A single result, instead of mediaItems."),
  mediaItems: mediaItemsSchema.optional(),
};

export type PlanEnvelope = z.output<z.ZodObject<typeof envelopeFields>>;
export type PlanEvidence = z.output<typeof evidenceSchema>;

/** A validated and normalized plan. */
export type Plan<Fields extends z.ZodRawShape = z.ZodRawShape> = PlanEnvelope & {
  operation: string;
} & z.output<z.ZodObject<Fields>>;

import type { JsonObject } from "@gesso/canvas-doc";
import { z } from "zod";
import type { ErrorBody } from "../common/errors.ts";
import type { Plan } from "../plans/envelope.ts";
import { approvalRequestSchema } from "./approvals.ts";
import {
  actorSchema,
  createOpaqueObjectSchema,
  stringListSchema,
  timestampSchema,
} from "./fields.ts";
import { OPERATION_STATES, operationResultSchema, policyDecisionSchema } from "./results.ts";

export const logEntrySchema = z.object({
  seq: z.int(),
  at: timestampSchema,
  kind: z.string(),
  person: z.string(),
  agent: z.string().optional(),
  operationId: z.string().optional(),
  nodeIds: stringListSchema,
  hash: z.string(),
  previousHash: z.string(),
  canvasRevision: z.string().optional().describe("Present only if the event changed the content."),
  detail: createOpaqueObjectSchema<JsonObject>(
    "The fields that are specific to the event's `kind`.",
  ),
});
export type LogEntry = z.output<typeof logEntrySchema>;

export const eventPageSchema = z.object({
  events: z.array(logEntrySchema),
  nextCursor: z
    .string()
    .nullable()
    .describe("Pass it as `after`, or as `before` when paging backwards."),
});
export type EventPage = z.output<typeof eventPageSchema>;

export const operationRecordSchema = z.object({
  operationId: z.string(),
  state: z.enum(OPERATION_STATES),
  actor: actorSchema.optional(),
  plan: createOpaqueObjectSchema<Plan>("The normalized plan.").optional(),
  digest: z.string().optional(),
  decision: policyDecisionSchema.optional(),
  approval: approvalRequestSchema
    .extend({
      approver: z.string().optional(),
      decidedAt: timestampSchema.optional(),
      reason: z.string().optional(),
    })
    .optional(),
  result: operationResultSchema.optional(),
  error: createOpaqueObjectSchema<ErrorBody>(
    "The error with which the plan was rejected.",
  ).optional(),
  traceId: z.string().optional(),
  events: z.array(logEntrySchema),
});
export type OperationRecord = z.output<typeof operationRecordSchema>;

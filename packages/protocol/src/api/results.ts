import type { Conflict, SkippedChange } from "@gesso/canvas-doc";
import { z } from "zod";
import type { PolicyDecision } from "../plans/policy.ts";
import { canvasDataSchema } from "./canvas-data.ts";
import {
  changeListSchema,
  createOpaqueObjectSchema,
  revisionFields,
  skippedRootsSchema,
  stringListSchema,
} from "./fields.ts";

export const OPERATION_STATES = [
  "waiting",
  "denied",
  "rejected",
  "expired",
  "cancelled",
  "pending",
  "verified",
  "failed",
  "unknown",
] as const;
export type OperationState = (typeof OPERATION_STATES)[number];

export const policyDecisionSchema = createOpaqueObjectSchema<PolicyDecision>(
  "{outcome, tier, reasons, policyVersion}",
);

export const operationResultSchema = z.object({
  operationId: z.string(),
  createdNodeIds: stringListSchema,
  createdNodeIdsByMediaItemId: z.record(z.string(), z.string()),
  updatedNodeIds: stringListSchema,
  deletedNodeIds: stringListSchema,
  createdEdgeIds: stringListSchema,
  ...revisionFields,
  replayed: z.boolean(),
  notReverted: z
    .array(createOpaqueObjectSchema<SkippedChange>("{kind, id, field?, reason}"))
    .optional(),
  skippedRoots: skippedRootsSchema.optional(),
  dryRun: z.literal(true).optional(),
  shadow: z.literal(true).optional(),
  decision: policyDecisionSchema
    .optional()
    .describe("The policy decision. Present in a dry run and in shadow mode."),
  changes: changeListSchema
    .optional()
    .describe("The changes that would be written. Present in a dry run."),
  canvasData: canvasDataSchema.optional(),
});
export type OperationResult = z.output<typeof operationResultSchema>;

export const MAX_LISTED_CONFLICTS = 100;

export const saveResultSchema = operationResultSchema.extend({
  conflicts: z
    .array(createOpaqueObjectSchema<Conflict>("{nodeId | edgeId, path, lostValue?, currentValue?}"))
    .optional()
    .describe(`With merge: the first ${MAX_LISTED_CONFLICTS} edits that were not saved.`),
  omittedConflictCount: z.int().optional().describe("With merge: the number of further conflicts."),
  canvasData: canvasDataSchema
    .optional()
    .describe(
      "The merged canvas, if the base was stale. It is the content at canvasRevision, so the next save must be derived from it.",
    ),
});
export type SaveResult = z.output<typeof saveResultSchema>;

export const batchResultSchema = z.object({
  results: z.array(operationResultSchema),
  ...revisionFields,
  canvasData: canvasDataSchema.optional(),
});
export type BatchResult = z.output<typeof batchResultSchema>;

export const proposalResultSchema = z.union([operationResultSchema, batchResultSchema]);

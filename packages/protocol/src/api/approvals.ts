import { z } from "zod";
import { RISK_TIERS } from "../plans/policy.ts";
import {
  actorSchema,
  changeListSchema,
  revisionFields,
  stringListSchema,
  timestampSchema,
} from "./fields.ts";
import { OPERATION_STATES, operationResultSchema } from "./results.ts";

export const approvalRequestSchema = z.object({
  id: z.string(),
  digest: z.string(),
  summary: z.string(),
  expiresAt: timestampSchema,
});

export const approvalPendingSchema = z.object({
  operationId: z.string(),
  approval: approvalRequestSchema,
});
export type ApprovalPending = z.output<typeof approvalPendingSchema>;

export const approvalSchema = approvalRequestSchema.extend({
  operationId: z.string(),
  operationIds: stringListSchema.describe(
    "The operation ids of all plans in the batch, which is approved atomically.",
  ),
  nonce: z
    .string()
    .optional()
    .describe("Present only if the caller is authorized to decide this approval."),
  tier: z.enum(RISK_TIERS),
  reasons: stringListSchema,
  policyVersion: z.string(),
  actor: actorSchema,
  tenant: z.string().optional(),
  runId: z.string().optional(),
  targets: stringListSchema,
  changes: changeListSchema.describe("The first 500 changes, for a preview."),
});
export type Approval = z.output<typeof approvalSchema>;

export const approvalListSchema = z.object({ approvals: z.array(approvalSchema) });
export type ApprovalList = z.output<typeof approvalListSchema>;

export const approvalOutcomeSchema = z.object({
  operationId: z.string(),
  state: z.enum(OPERATION_STATES),
  results: z.array(operationResultSchema),
  ...revisionFields,
});
export type ApprovalOutcome = z.output<typeof approvalOutcomeSchema>;

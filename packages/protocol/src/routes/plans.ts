import { z } from "zod";
import {
  approvalListSchema,
  approvalOutcomeSchema,
  approvalPendingSchema,
} from "../api/approvals.ts";
import { operationRecordSchema } from "../api/events.ts";
import { proposalResultSchema } from "../api/results.ts";
import { defineContracts } from "./contract.ts";
import { deferredPlanSchema } from "./inputs.ts";

const MAX_PLANS_PER_BATCH = 100;

export const PLAN_CONTRACTS = defineContracts("plans", [
  {
    operationId: "proposePlans",
    method: "post",
    path: "/api/canvas/:id/agent-operations",
    summary: "Propose a plan or a batch of plans. The agent policy applies to every caller",
    query: z.object({ include: z.literal("canvasData").optional() }),
    body: z.strictObject({
      operationPlan: deferredPlanSchema.optional(),
      operationPlans: z
        .array(deferredPlanSchema)
        .min(1)
        .max(MAX_PLANS_PER_BATCH)
        .optional()
        .describe("A batch, which is applied atomically."),
      dryRun: z.boolean().optional(),
    }),
    responses: { 200: proposalResultSchema, 202: approvalPendingSchema },
  },
  {
    operationId: "getOperation",
    method: "get",
    path: "/api/canvas/:id/operations/:operationId",
    summary: "Get an operation's state, plan, policy decision, approval and result",
    query: z.object({
      wait: z.coerce
        .number<number>()
        .min(0)
        .max(60)
        .default(0)
        .describe("Long-poll timeout in seconds, used while the approval is pending."),
    }),
    responses: { 200: operationRecordSchema },
  },
  {
    operationId: "cancelOperation",
    method: "post",
    path: "/api/canvas/:id/operations/:operationId/cancel",
    summary: "Cancel the caller's own operation while its approval is pending",
    responses: { 200: operationRecordSchema },
  },
]);

export const APPROVAL_CONTRACTS = defineContracts("approvals", [
  {
    operationId: "listApprovals",
    method: "get",
    path: "/api/canvas/:id/approvals",
    summary: "List the pending approvals",
    responses: { 200: approvalListSchema },
  },
  {
    operationId: "decideApproval",
    method: "post",
    path: "/api/canvas/:id/approvals/:approvalId",
    summary: "Approve and apply a pending change, or reject it",
    body: z.strictObject({
      decision: z.enum(["approve", "reject"]),
      digest: z.string(),
      // Agents never receive a nonce. The default gives them `forbidden`, not `invalid_input`.
      nonce: z.string().default(""),
      reason: z.string().max(2000).optional(),
    }),
    responses: { 200: approvalOutcomeSchema },
  },
]);

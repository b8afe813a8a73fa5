import { z } from "zod";
import { approvalPendingSchema } from "../api/approvals.ts";
import { eventPageSchema } from "../api/events.ts";
import { canvasDiffSchema, lineageSchema } from "../api/history.ts";
import { operationResultSchema } from "../api/results.ts";
import { envelopeFields } from "../plans/envelope.ts";
import { defineContracts } from "./contract.ts";
import { pageSizeSchema } from "./inputs.ts";

const logPositionSchema = z.coerce
  .string<string | number>()
  .optional()
  .describe("A revision, a `nextCursor` or a sequence number.");

const revertOptionFields = {
  operationId: envelopeFields.operationId.optional(),
  baseCanvasRevision: envelopeFields.baseCanvasRevision,
  evidence: envelopeFields.evidence,
  dryRun: z.boolean().optional(),
};

export const HISTORY_CONTRACTS = defineContracts("history", [
  {
    operationId: "listEvents",
    method: "get",
    path: "/api/canvas/:id/events",
    summary: "List the events in the log",
    query: z.object({
      after: logPositionSchema,
      before: logPositionSchema,
      order: z.enum(["asc", "desc"]).default("asc"),
      actor: z.string().optional().describe("Return only the events of this person or agent."),
      node: z.string().optional().describe("Return only the events that changed this node."),
      limit: pageSizeSchema,
    }),
    responses: { 200: eventPageSchema },
  },
  {
    operationId: "diffRevisions",
    method: "get",
    path: "/api/canvas/:id/diff",
    summary: "Compare two revisions",
    query: z.object({
      from: z.string(),
      to: z.string().optional().describe("Defaults to the current revision."),
    }),
    responses: { 200: canvasDiffSchema },
  },
  {
    operationId: "getLineage",
    method: "get",
    path: "/api/canvas/:id/nodes/:nodeId/lineage",
    summary: "Get a node's original, sources and revisions, including deleted nodes",
    responses: { 200: lineageSchema },
  },
  {
    operationId: "revertOperation",
    method: "post",
    path: "/api/canvas/:id/operations/:operationId/revert",
    summary: "Revert a single operation, as a new event",
    body: z.strictObject(revertOptionFields),
    responses: { 200: operationResultSchema, 202: approvalPendingSchema },
  },
  {
    operationId: "restoreRevision",
    method: "post",
    path: "/api/canvas/:id/restore",
    summary: "Restore the content of an earlier revision, as a new event",
    body: z.strictObject({ ...revertOptionFields, revision: z.string() }),
    responses: { 200: operationResultSchema, 202: approvalPendingSchema },
  },
]);

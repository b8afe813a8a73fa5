import type { z } from "zod";
import * as access from "../api/access.ts";
import * as approvals from "../api/approvals.ts";
import * as assets from "../api/assets.ts";
import * as canvasData from "../api/canvas-data.ts";
import * as canvases from "../api/canvases.ts";
import { errorBodySchema } from "../api/error.ts";
import * as events from "../api/events.ts";
import * as fields from "../api/fields.ts";
import * as history from "../api/history.ts";
import * as imports from "../api/imports.ts";
import * as nodes from "../api/nodes.ts";
import { livePresenceSchema } from "../api/presence.ts";
import * as results from "../api/results.ts";
import { viewDeliverySchema } from "../view/presence.ts";
import * as inputs from "./inputs.ts";
import { healthStatusSchema } from "./system.ts";

/**
 * The schemas that OpenAPI lists as components, by name. The names are not set with `.meta({id})`,
 * which would add them to zod's global registry and so change the JSON Schema of the agent's tools.
 */
export const API_SCHEMAS = {
  Actor: fields.actorSchema,
  AgentAccess: access.agentAccessSchema,
  Approval: approvals.approvalSchema,
  ApprovalList: approvals.approvalListSchema,
  ApprovalOutcome: approvals.approvalOutcomeSchema,
  ApprovalPending: approvals.approvalPendingSchema,
  ApprovalRequest: approvals.approvalRequestSchema,
  AssetTicket: assets.assetTicketSchema,
  SaveResult: results.saveResultSchema,
  BatchResult: results.batchResultSchema,
  BulkImportResult: imports.bulkImportResultSchema,
  CanvasContent: canvases.canvasContentSchema,
  CanvasData: canvasData.canvasDataSchema,
  CanvasDataInput: inputs.deferredCanvasDataSchema,
  CanvasDiff: history.canvasDiffSchema,
  CanvasEdge: canvasData.canvasEdgeSchema,
  CanvasList: canvases.canvasListSchema,
  TrashList: canvases.trashListSchema,
  CanvasNode: canvasData.canvasNodeSchema,
  CanvasOperationPlan: inputs.deferredPlanSchema,
  CanvasOverview: nodes.canvasOverviewSchema,
  CanvasScene: nodes.canvasSceneSchema,
  CanvasSummary: canvases.canvasSummarySchema,
  CanvasViewOperationPlan: inputs.deferredViewPlanSchema,
  ChangeFeed: canvases.changeFeedSchema,
  Delegation: access.delegationSchema,
  DelegationList: access.delegationListSchema,
  DelegationWithToken: access.delegationWithTokenSchema,
  DeletedResource: fields.deletedResourceSchema,
  ErrorBody: errorBodySchema,
  EventPage: events.eventPageSchema,
  HealthStatus: healthStatusSchema,
  ImportLineResult: imports.importLineResultSchema,
  ImportPending: imports.importPendingSchema,
  ImportResult: imports.importResultSchema,
  Lineage: history.lineageSchema,
  LineageNode: history.lineageNodeSchema,
  LivePresence: livePresenceSchema,
  LogEntry: events.logEntrySchema,
  MemberList: access.memberListSchema,
  NodeLookupResult: nodes.nodeLookupResultSchema,
  NodePage: nodes.nodePageSchema,
  OperationName: inputs.deferredOperationNameSchema,
  OperationRecord: events.operationRecordSchema,
  OperationResult: results.operationResultSchema,
  PolicyDecision: results.policyDecisionSchema,
  ProposalResult: results.proposalResultSchema,
  ShareLink: access.shareLinkSchema,
  ShareLinkList: access.shareLinkListSchema,
  SkippedRoots: fields.skippedRootsSchema,
  UploadedAsset: assets.uploadedAssetSchema,
  ViewDelivery: viewDeliverySchema,
} satisfies Record<string, z.ZodType>;

export type { AgentAccess, Delegation, MemberList, Role, ShareLink } from "./api/access.ts";
export type { Approval, ApprovalList, ApprovalOutcome, ApprovalPending } from "./api/approvals.ts";
export { type AssetTicket, MAX_THUMBNAIL_SIZE_PX, type UploadedAsset } from "./api/assets.ts";
export { canvasDataInputSchema } from "./api/canvas-data.ts";
export type {
  CanvasContent,
  CanvasList,
  CanvasSummary,
  ChangeFeed,
  TrashList,
} from "./api/canvases.ts";
export type { EventPage, LogEntry, OperationRecord } from "./api/events.ts";
export type { CanvasDiff, EntityListDiff, Lineage, LineageNode } from "./api/history.ts";
export type {
  BulkImportResult,
  ImportLineResult,
  ImportPending,
  ImportResult,
} from "./api/imports.ts";
export type { NodeLookupResult, WithRevision } from "./api/nodes.ts";
export type { LivePresence } from "./api/presence.ts";
export {
  type BatchResult,
  MAX_LISTED_CONFLICTS,
  type OperationResult,
  type OperationState,
  type SaveResult,
} from "./api/results.ts";
export {
  formatSkippedRootsHeader,
  parseSkippedRootsHeader,
  SKIPPED_ROOTS_HEADER,
} from "./api/skipped-roots-header.ts";
export { type AssetAddress, formatAssetPath, parseAssetPath } from "./asset-path.ts";
export {
  type CanvasApprovalPart,
  type CanvasClarificationPart,
  type CanvasDataParts,
  type CanvasMediaPart,
  type CanvasOperationPart,
  type CanvasRunPart,
  type ChatMessage,
  type ChatPart,
  type ChatRequest,
  chatRequestSchema,
  type RunState,
} from "./chat.ts";
export { isCanvasId } from "./common/canvas-id.ts";
export {
  createFieldError,
  type ErrorBody,
  type ErrorCode,
  GessoError,
  parseInput,
  toClientError,
  withClientErrors,
} from "./common/errors.ts";
export { toLenientSchema } from "./common/lenient.ts";
export {
  annotationRefSchema,
  type CanvasAgentAnnotationRef,
  type CanvasAgentContext,
  type CanvasAgentFocusPolicy,
  type CanvasAgentNodeRef,
  type CanvasAgentSlotRef,
  CONTEXT_LIMITS,
  FOCUS_POLICIES,
  nodeRefSchema,
  slotRefSchema,
} from "./context/agent-context.ts";
export type { NodeDetail, NodeSummary } from "./context/node-summary.ts";
export { type CanvasOverview, OVERVIEW_DIRECTIONS } from "./context/overview.ts";
export { type CanvasScene, type UserFocusInput, userFocusSchema } from "./context/scene.ts";
export { type NodePage, type NodeQuery, nodeQuerySchema } from "./context/search.ts";
export {
  type AwarenessEntry,
  decodeFrame,
  encodeAwarenessFrame,
  encodeNoticeFrame,
  encodeSyncFrame,
  forEachAwarenessEntry,
  SYNC_STEPS,
} from "./frame-codec.ts";
export {
  CLOSE_CODES,
  type ClientNotice,
  DOCUMENT_FORMAT,
  EPOCH_PARAM,
  FORMAT_PARAM,
  FRAME_TYPES,
  NOTICES_PARAM,
  type PresenceIdentity,
  type RevisionAuthor,
  type ServerNotice,
} from "./frames.ts";
export { CHAT_CONTRACT, type MountedRequest, type MountedRoute } from "./mounted-route.ts";
export {
  commonPlanFields,
  envelopeFields,
  type Plan,
  type PlanEnvelope,
  type PlanEvidence,
} from "./plans/envelope.ts";
export {
  acceptedSourcesSchema,
  idSchema,
  jsonObjectSchema,
  longTextSchema,
  MAX_NODES_PER_PLAN,
  placementFields,
  placementStrategySchema,
  pointSchema,
  sizeSchema,
  targetFields,
  targetPositionSchema,
  titleSchema,
} from "./plans/fields.ts";
export { isSafeUrl, type MediaItem, mediaItemsSchema, singleMediaSchema } from "./plans/media.ts";
export {
  POLICY_OUTCOMES,
  type PolicyDecision,
  RISK_TIERS,
  type RiskTier,
  WRITEBACK_MODES,
} from "./plans/policy.ts";
export { API_CONTRACTS, type ApiContract } from "./routes/api-contracts.ts";
export type { PathParamName, RouteContract, RouteResponse } from "./routes/contract.ts";
export { canvasIdSchema, canvasTitleSchema } from "./routes/inputs.ts";
export { API_SCHEMAS } from "./routes/schema-names.ts";
export { SYSTEM_CONTRACTS } from "./routes/system.ts";
export {
  personNameSchema,
  principalNameSchema,
  type TokenClaims,
  tokenClaimsSchema,
} from "./tokens/claims.ts";
export {
  GESSO_SCOPES,
  parseTokenScopes,
  type ScopeMapping,
  type TokenSubject,
  toTokenSubject,
} from "./tokens/scope.ts";
export {
  formatShareLinkUser,
  hasShareLinkPrefix,
  parseShareLinkName,
} from "./tokens/share-links.ts";
export {
  type CanvasViewportContext,
  createViewDelivery,
  findActiveTab,
  type PresenceState,
  parsePresenceState,
  screenViewportSchema,
  type ViewDelivery,
  viewDeliverySchema,
} from "./view/presence.ts";
export {
  type CanvasViewOperationKind,
  type CanvasViewOperationPlan,
  getViewPlanNodeIds,
  parseViewPlan,
  VIEW_OPERATIONS,
  type ViewPlan,
  viewPlanSchema,
} from "./view/view-plan.ts";

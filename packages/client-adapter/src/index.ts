export {
  type Annotation,
  type CanvasData,
  type CanvasDataInput,
  type CanvasEdge,
  type CanvasNode,
  type Change,
  type Conflict,
  type NodeInput,
  type Point,
  type Rect,
  type Size,
  textField,
  type Viewport,
} from "@gesso/canvas-doc";
export { type CanvasOperationPlan, resolveCanvasViewOperation } from "@gesso/ops";
export type {
  CanvasApprovalPart,
  CanvasClarificationPart,
  CanvasDataParts,
  CanvasMediaPart,
  CanvasOperationPart,
  CanvasRunPart,
  ChatMessage,
  ChatPart,
  ChatRequest,
  RunState,
} from "@gesso/protocol";
export {
  type Approval,
  type CanvasAgentContext,
  type CanvasSummary,
  type CanvasViewOperationPlan,
  GessoError,
  type Lineage,
  type LogEntry,
  type OperationResult,
  type PresenceIdentity,
  type Role,
} from "@gesso/protocol";
export type { AgentPeer } from "./agent/agent-peer.ts";
export { type AgentPresenceConnection, connectAgentPresence } from "./agent/agent-presence.ts";
export {
  type AgentOptions,
  connectAgent,
  withAgent,
} from "./agent/connect-agent.ts";
export { type CanvasOptions, connectCanvas, type LiveCanvas } from "./canvas/connect-canvas.ts";
export {
  type Conversation,
  type ConversationOptions,
  createConversation,
} from "./chat/conversation.ts";
export type { Turn, TurnItem } from "./chat/turn.ts";
export type { Live, Unsubscribe } from "./common/observable.ts";
export type { CanvasStatus, ConnectionState, Revision } from "./connection/status.ts";
export type { CanvasEvent } from "./content/attribution.ts";
export type { CanvasSnapshot } from "./content/content-reader.ts";
export { type NodePreview, previewChanges } from "./content/preview.ts";
export { adoptAssets } from "./editing/adopt-assets.ts";
export type { EditOptions } from "./editing/editing.ts";
export type { Edits, Geometry, NewAnnotation, NewNode } from "./editing/edits.ts";
export type { SharedText } from "./editing/shared-text.ts";
export type { TextPath } from "./editing/text-fields.ts";
export type { DelegationRequest } from "./http/access-calls.ts";
export type { AssetUrlOptions, AssetUrlResolver } from "./http/asset-urls.ts";
export { type AutosaveOptions, createAutosave } from "./http/autosave.ts";
export {
  type CanvasClient,
  createClient,
  type GessoClient,
  type NewCanvas,
} from "./http/client.ts";
export type { EventQuery } from "./http/content-calls.ts";
export type { ExportOptions, ImportOptions } from "./http/file-calls.ts";
export type { Picture, PictureQuery } from "./http/media-calls.ts";
export {
  type ApplyOptions,
  needsApproval,
  type PlanInput,
  type ProposeOptions,
  type RevertOptions,
} from "./http/operation-calls.ts";
export { progressFetch } from "./http/progress-fetch.ts";
export type { Token } from "./http/tokens.ts";
export type {
  CallOptions,
  ClientOptions,
  HttpRequestOptions,
  HttpTransport,
} from "./http/transport.ts";
export type { ViewPlanInput } from "./http/view-calls.ts";
export {
  createMediaInbox,
  type MediaPlacement,
  type OperationPart,
  type StreamedMedia,
} from "./integrations/media-inbox.ts";
export {
  type FieldMapping,
  mapCanvasData,
  mapFields,
  type NodeMapping,
} from "./integrations/node-mapping.ts";
export { bindTextInput, type TextInputOptions } from "./integrations/text-input.ts";
export { clearLocalCopies, type LocalCopyInfo, listLocalCopies } from "./offline/catalog.ts";
export type { Drag } from "./presence/drags.ts";
export type { Peer } from "./presence/peers.ts";
export type { CanvasViewState, ViewSource } from "./view/camera.ts";

export {
  createOpenAiImageProvider,
  type ImageModelOptions,
  type ImageSize,
  imageModelProvider,
} from "./media/image-model.ts";
export type {
  EditRegion,
  MediaFile,
  MediaProvider,
  MediaProviders,
  MediaRequest,
} from "./media/provider.ts";
export {
  createLanguageModel,
  type ModelSettings,
} from "./planners/model/language-model.ts";
export type { AgentRecord } from "./session/log-events.ts";
export { canvasPartWriter, type PartWriter } from "./session/part-writer.ts";
export { openSession, type Session } from "./session/session.ts";
export type { SessionSettings } from "./session/settings.ts";
export {
  gate,
  type IntentCheckResult,
} from "./targeting/gate.ts";
export {
  type Intent,
  intentSchema,
} from "./targeting/intent.ts";
export { type ResolvedTargets, resolveTargets } from "./targeting/resolve-targets.ts";
export { canvasInstructions } from "./tools/registry.ts";
export { canvasToolSet } from "./tools/tool-set.ts";
export type { AgentRouteOptions, RunBudget } from "./transport/chat/options.ts";
export { createMcpServer, type McpOptions } from "./transport/mcp/server.ts";
export { agentRoutes } from "./transport/routes.ts";

import type { OperationIdCandidate } from "./operation-id.ts";

/** The context of one tool call. The runtime supplies every field, and the model none. */
export interface ToolCall {
  id: string;
  modelCallId?: string;
  /** Equal for a call and its retries, and otherwise unique. The operationId derives from it. */
  idempotencyKey: string;
  /** Overrides the operationId lookup, where `idempotencyKey` cannot identify a retry. */
  resolveOperationId?(): Promise<OperationIdCandidate>;
  /** The caller marked this call as a retry. Logged, so that a first attempt can detect it. */
  retry?: boolean;
  signal: AbortSignal;
}

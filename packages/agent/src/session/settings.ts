import type { PlanEvidence, RunState, UserFocusInput } from "@gesso/protocol";
import type { ChatLanguage } from "../i18n/language.ts";
import type { MediaProviders } from "../media/provider.ts";
import type { AgentRecord } from "./log-events.ts";
import type { PartWriter } from "./part-writer.ts";

export type RunProgress = { state: RunState; tool?: string; nodeIds?: string[] };

export interface SessionSettings {
  /** The request's selection, viewport and focus policy. Defaults to the user's live presence. */
  attention?: UserFocusInput;
  media?: MediaProviders;
  /** If set, results are streamed as data parts, and the user's viewport moves to them. */
  parts?: PartWriter;
  /** Stored in every plan's evidence. Tool calls are idempotent within one `runId`. */
  runId?: string;
  /** The model id and prompt version to store in every plan's evidence. */
  planner?: Pick<PlanEvidence, "model" | "promptVersion">;
  /** Stored as `metadata.messageId` on every created node. */
  messageId?: string;
  language?: ChatLanguage;
  /** How long a tool waits for approval before it returns the status `waiting`. Defaults to 0. */
  approvalWaitMs?: number;
  /** The lease duration of a slot's `generating` status. Defaults to 60,000. */
  leaseMs?: number;
  /**
   * Set to true only if this session's tools are the model's sole source of canvas text. Otherwise
   * every plan has `readUntrusted` in its evidence.
   */
  readsOnlyByTools?: boolean;
  /** Called on each state change of a tool call. Throwing on `running` rejects that call. */
  onProgress?(progress: RunProgress): void;
  /** Receives a log record for each tool call, and for the start and end of a chat request. */
  onRecord?(record: AgentRecord): void;
}

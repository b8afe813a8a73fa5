import type {
  CanvasAgentFocusPolicy,
  CanvasRunPart,
  CanvasScene,
  ErrorCode,
  RunState,
  WithRevision,
} from "@gesso/protocol";
import type { Intent, IntentAction, TargetReference } from "../targeting/intent.ts";

// These events are logged, so they contain only ids, counts, durations and fixed names, and never
// user or model text. An error message can contain such text, so only the error code is included.

/** The context of a chat request, and its intent if a command rule matched. */
type RequestLogEvent = {
  kind: "request";
  messageId?: string;
  canvasRevision: string;
  context: Record<"nodes" | "selected" | "slots" | "annotations" | "visible" | "latest", number> & {
    hasViewport: boolean;
    focusPolicy: CanvasAgentFocusPolicy;
  };
  intent?: { action: IntentAction; target: TargetReference["kind"] };
};

export type ChangeStatus = "applied" | "waiting" | "handed_over" | "shadow";

export type ToolCallLogEvent = {
  kind: "tool";
  /** Undefined if the call specified an unknown tool name. */
  tool?: string;
  toolCallId: string;
  modelCallId?: string;
  outcome: ChangeStatus | "ok" | "failed" | "cancelled";
  error?: ErrorCode;
  operationId?: string;
  operation?: string;
  replayed?: boolean;
  nodes?: Partial<Record<"created" | "updated" | "deleted", number>>;
  ms: number;
};

type RunLogEvent = {
  kind: "run";
  state: RunState;
  /** The clarification reason, if the run ended with a question. */
  asked?: string;
  error?: ErrorCode;
  usage?: CanvasRunPart["usage"];
  ms: number;
};

export type AgentLogEvent = RequestLogEvent | ToolCallLogEvent | RunLogEvent;

/** The log record for the start of a chat request, the end of a tool call, or the end of a run. */
export type AgentRecord = AgentLogEvent & { runId: string; canvasId?: string; person?: string };

export function createRequestLogEvent(
  scene: WithRevision<CanvasScene>,
  intent?: Intent,
): RequestLogEvent {
  const { canvasRevision, selected, focusPolicy = "auto" } = scene;
  return {
    kind: "request",
    canvasRevision,
    context: {
      nodes: scene.nodeCount,
      selected: scene.selectedCount,
      slots: selected.filter(({ slot }) => slot).length,
      annotations: selected.reduce((sum, { annotationCount = 0 }) => sum + annotationCount, 0),
      visible: scene.visible.length,
      latest: scene.latest.length,
      hasViewport: !!scene.viewport,
      focusPolicy,
    },
    intent: intent && { action: intent.action, target: intent.target.kind },
  };
}

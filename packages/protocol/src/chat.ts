import { z } from "zod";
import type { ApprovalPending } from "./api/approvals.ts";
import type { OperationResult } from "./api/results.ts";
import type { ErrorBody } from "./common/errors.ts";
import { userFocusSchema } from "./context/scene.ts";
import { idSchema, type PLACEMENTS } from "./plans/fields.ts";
import type { MediaItem } from "./plans/media.ts";
import type { CanvasViewOperationPlan } from "./view/view-plan.ts";

const chatMessageSchema = z.object({
  id: idSchema.optional(),
  role: z.enum(["user", "assistant", "system"]),
  parts: z.array(z.looseObject({ type: z.string() })).optional(),
  content: z.string().optional().describe("Plain text, instead of parts."),
});
/** An AI SDK `UIMessage`, or a plain `{role, content}` object. */
export type ChatMessage = z.input<typeof chatMessageSchema>;

export const chatRequestSchema = z.object({
  id: idSchema.optional().describe("The conversation id."),
  messages: z.array(chatMessageSchema).optional().describe("The previous messages, oldest first."),
  message: z.union([z.string(), chatMessageSchema]).optional().describe("Appended to `messages`."),
  trigger: z.string().optional().describe("`regenerate-message` generates a new response."),
  ...userFocusSchema.shape,
  canvasAgentContext: z
    .unknown()
    .optional()
    .describe("An alternative source of selectedNodeIds, viewport and focusPolicy."),
  contextPayload: z
    .unknown()
    .optional()
    .describe("A host application's payload with a canvasAgentContext, or only canvasImageNodes."),
  approvalWaitMs: z
    .int()
    .min(0)
    .max(300_000)
    .optional()
    .describe("The timeout for an approval, in milliseconds. Two minutes by default."),
});
export type ChatRequest = z.input<typeof chatRequestSchema>;

/** Reports the result of an applied plan. */
export type CanvasOperationPart = OperationResult & {
  projectId: string;
  operation: string;
  anchorNodeId?: string;
  /** Already inserted by the server. Ignore `data-canvasMedia` items that have these ids. */
  handledCanvasMediaItemIds: string[];
  toolCallId: string;
  message: string;
};

/** The media items of one plan, for a client that inserts them itself. */
export type CanvasMediaPart = {
  mediaItems: MediaItem[];
  projectId: string;
  operationId: string;
  operation: string;
  anchorNodeId?: string;
  targetSlotId?: string;
  placement?: (typeof PLACEMENTS)[number];
};

export type CanvasApprovalPart = ApprovalPending & {
  state: "waiting" | "approved" | "rejected" | "closed";
};

export type CanvasClarificationPart = {
  reason: string;
  question: string;
  /** To choose an option, send its `message` and `selectedNodeIds` in the next request. */
  options: { label: string; message: string; selectedNodeIds?: string[] }[];
};

export type RunState =
  "planning" | "running" | "waiting" | "observing" | "done" | "asked" | "failed" | "cancelled";

export type CanvasRunPart = {
  runId: string;
  state: RunState;
  tool?: string;
  error?: ErrorBody;
  /** Cumulative model usage of the run, as reported by the model provider. */
  usage?: { modelCalls: number; inputTokens: number; outputTokens: number };
};

/** Gesso's data parts by name, for the second type argument of the AI SDK's `UIMessage`. */
export type CanvasDataParts = {
  canvasOperation: CanvasOperationPart;
  canvasViewOperation: CanvasViewOperationPlan;
  canvasMedia: CanvasMediaPart;
  canvasApproval: CanvasApprovalPart;
  canvasClarification: CanvasClarificationPart;
  canvasRun: CanvasRunPart;
};

/** A later data part replaces an earlier one of the same `type` and `id`. */
type DataPart = {
  [Name in keyof CanvasDataParts]: {
    type: `data-${Name}`;
    id: string;
    data: CanvasDataParts[Name];
  };
}[keyof CanvasDataParts];

type ToolCall = { toolCallId: string; toolName: string };

/** One chunk of the `/chat` response, in the AI SDK's UI message stream format. */
export type ChatPart =
  | DataPart
  | { type: "start"; messageId: string }
  | { type: "start-step" | "finish-step" }
  | { type: "text-start" | "text-end"; id: string }
  | { type: "text-delta"; id: string; delta: string }
  | ({ type: "tool-input-start" } & ToolCall)
  | { type: "tool-input-delta"; toolCallId: string; inputTextDelta: string }
  | ({ type: "tool-input-available"; input: unknown } & ToolCall)
  | ({ type: "tool-input-error"; input: unknown; errorText: string } & ToolCall)
  | { type: "tool-output-available"; toolCallId: string; output: unknown }
  | { type: "tool-output-error"; toolCallId: string; errorText: string }
  | { type: "error"; errorText: string }
  | { type: "finish"; finishReason: "stop" | "error" };

import { type ErrorCode, GessoError, toClientError } from "@gesso/protocol";
import { getReferencedNodeIds } from "../execution/plan-draft.ts";
import type { ToolCall } from "../execution/tool-call.ts";
import type { Session } from "../session/session.ts";
import { runWithCallLog } from "./call-log.ts";
import { parseToolInput } from "./input.ts";
import type { CanvasTool, ToolOutput } from "./tool.ts";

const DO_NOT_RETRY_HINT = "Do not retry or attempt a workaround: inform the user.";

const RECOVERY_HINTS: Partial<Record<ErrorCode, string>> = {
  invalid_input: "Nothing was changed. Correct the input and retry.",
  node_not_found: "Nothing was changed. Take ids from get_selection or search_nodes.",
  too_large: "Nothing was changed. Reduce the request size.",
  conflict: "Reread with get_nodes, and check that the user's intent still applies.",
  policy_denied: DO_NOT_RETRY_HINT,
  forbidden: DO_NOT_RETRY_HINT,
  approval_rejected: DO_NOT_RETRY_HINT,
  rate_limited: "Wait, then retry the same call.",
  unavailable: "It is safe to retry the same call once.",
};

/** Validates `rawInput`, runs `tool` and logs the call. Every planner and transport uses this. */
export function callTool(
  session: Session,
  tool: CanvasTool,
  rawInput: unknown,
  call: ToolCall,
): Promise<ToolOutput> {
  return runWithCallLog(session.logEvent, tool, call, () =>
    validateAndRunTool(session, tool, rawInput, call),
  );
}

async function validateAndRunTool(
  session: Session,
  tool: CanvasTool,
  rawInput: unknown,
  call: ToolCall,
): Promise<ToolOutput> {
  call.signal.throwIfAborted();
  const input = parseToolInput(tool.fields, rawInput);
  session.onProgress?.({ state: "running", tool: tool.name, nodeIds: getReferencedNodeIds(input) });
  if (tool.effect === "read") session.taintTracker.recordIndirectExposure();
  let output: ToolOutput | undefined;
  try {
    output = await tool.run(input, session, call);
    return output;
  } finally {
    session.onProgress?.({ state: "observing", nodeIds: output?.createdNodeIds as string[] });
  }
}

class ToolError extends GessoError {
  /** The AI SDK sends `toString()` to the model. The default would prefix the class name. */
  override toString(): string {
    return this.message;
  }
}

/** Converts `error` to a client-safe error for the model, with a recovery hint appended. */
export function toToolError(error: unknown, hintOverrides: typeof RECOVERY_HINTS = {}): GessoError {
  const { code, message, details } =
    toClientError(error) ??
    new GessoError("internal", "Internal error in the tool. See the server log for the cause.");
  const text = [stripPlanPathPrefix(message), hintOverrides[code] ?? RECOVERY_HINTS[code]]
    .join(" ")
    .trim();
  const path = details?.path && stripPlanPathPrefix(details.path);
  return new ToolError(code, text, path ? { ...details, path } : details, { cause: error });
}

/** Server error paths start with `operationPlan.`, which is not part of the tool's input. */
function stripPlanPathPrefix(text: string): string {
  return text.replace(/^operationPlan\./, "");
}

import { toClientError } from "@gesso/protocol";
import type { ChangeOutcome } from "../execution/outcome.ts";
import type { ToolCall } from "../execution/tool-call.ts";
import type { AgentLogEvent, ToolCallLogEvent } from "../session/log-events.ts";
import type { CanvasTool, ToolOutput } from "./tool.ts";

/** Calls `runTool` and emits exactly one log event, on success, failure or cancellation. */
export async function runWithCallLog(
  logEvent: (event: AgentLogEvent) => void,
  tool: Pick<CanvasTool, "name" | "tier"> | undefined,
  { id: toolCallId, modelCallId, signal }: Pick<ToolCall, "id" | "modelCallId" | "signal">,
  runTool: () => Promise<ToolOutput>,
): Promise<ToolOutput> {
  const startTimeMs = performance.now();
  let outcomeFields: Omit<ToolCallLogEvent, "kind" | "toolCallId" | "ms"> = {
    outcome: "cancelled",
  };
  try {
    const output = await runTool();
    outcomeFields = tool?.tier ? summarizeChange(output as ChangeOutcome) : { outcome: "ok" };
    return output;
  } catch (error) {
    if (!signal.aborted)
      outcomeFields = { outcome: "failed", error: toClientError(error)?.code ?? "internal" };
    throw error;
  } finally {
    const ms = Math.round(performance.now() - startTimeMs);
    logEvent({ kind: "tool", tool: tool?.name, toolCallId, modelCallId, ...outcomeFields, ms });
  }
}

function summarizeChange({
  status: outcome,
  operationId,
  operation,
  replayed,
  ...result
}: ChangeOutcome) {
  const nodes = result.createdNodeIds && {
    created: result.createdNodeIds.length,
    updated: result.updatedNodeIds?.length,
    deleted: result.deletedNodeIds?.length,
  };
  return { outcome, operationId, operation, replayed, nodes };
}

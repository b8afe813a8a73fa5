import { hashJson } from "@gesso/canvas-doc";
import type { OperationRecord } from "@gesso/protocol";
import {
  createOperationIdSequence,
  isReplayable,
  type OperationIdCandidate,
  type OperationIdSequence,
} from "../../execution/operation-id.ts";
import type { ToolCall } from "../../execution/tool-call.ts";
import type { Session } from "../../session/session.ts";
import { callTool } from "../../tools/call-tool.ts";
import { parseToolInput } from "../../tools/input.ts";
import type { CanvasTool, ToolOutput } from "../../tools/tool.ts";
import { claimUndeliveredResult, RETRY_WINDOW_MS } from "./undelivered-results.ts";

// MCP has no run ids, and a client's requests can reach any server, so retries are detected from
// the operation log. Calls with the same caller, tool and input share one sequence of operationIds.
// Concurrent calls contend for the same id: the log accepts one, and the other resolves again.

/** `id` is the JSON-RPC id. The model sets `retry` if its last attempt received no response. */
type McpRequest = Pick<ToolCall, "id" | "retry" | "signal">;

/** Calls `tool`, or replays the result if `request` is a retry. `session.runId` is per client. */
export function callToolIdempotently(
  session: Session,
  tool: CanvasTool,
  rawInput: unknown,
  request: McpRequest,
): Promise<ToolOutput> {
  const { canvas, access, runId } = session;
  const input = parseToolInput(tool.fields, rawInput);
  const callHash = hashJson([canvas.id, access.person, access.agent, tool.name, input]);
  const resolveCandidate = createOperationIdResolver(
    createOperationIdSequence(canvas, callHash, request.signal),
    session,
    request,
  );
  const idempotencyKey = hashJson([runId, request.id, callHash]);
  const invokeTool = () =>
    callTool(session, tool, rawInput, {
      ...request,
      idempotencyKey,
      resolveOperationId: resolveCandidate,
    });
  return tool.effect === "read"
    ? invokeTool()
    : runSerially(hashJson([runId, callHash]), invokeTool);
}

/** Resolves to another attempt's operationId, or the next unused one. Called again after a race. */
function createOperationIdResolver(
  getCandidate: OperationIdSequence,
  session: Session,
  request: McpRequest,
): () => Promise<OperationIdCandidate> {
  let initialLength: number | undefined;
  return async () => {
    const { unusedCandidate, length } = await findSequenceEnd(getCandidate);
    initialLength ??= length;
    for (let index = length - 1; index >= 0; index--) {
      const candidate = await getCandidate(index);
      const { existingRecord } = candidate;
      // Reusing a pending or recently rejected operation avoids duplicate approval requests.
      if (existingRecord?.state === "waiting") return candidate;
      if (!existingRecord || !isWithinRetryWindow(existingRecord)) break;
      const { runId, toolCallId, retry } = existingRecord.plan?.evidence ?? {};
      const isResent = runId === session.runId && toolCallId === request.id;
      const isConcurrentRetry = retry === true && index >= initialLength;
      const isRetry =
        isResent || isConcurrentRetry || request.retry || existingRecord.state === "rejected";
      // Claim first, so that a result replayed for a `retry` is also marked as delivered.
      if (
        (await tryClaimUndeliveredResult(session, existingRecord, request)) ||
        (isRetry && isReplayable(existingRecord))
      )
        return candidate;
    }
    return unusedCandidate;
  };
}

/**
 * Claims an operation's result if this client never received it. Applies only to created nodes that
 * still exist: any other change is safe to repeat, and may have been undone since.
 */
async function tryClaimUndeliveredResult(
  { canvas, runId }: Session,
  { operationId, plan, result }: OperationRecord,
  { id, signal }: McpRequest,
): Promise<boolean> {
  const { runId: originalRunId, toolCallId: originalRequestId = "" } = plan?.evidence ?? {};
  if (originalRunId !== runId || !result?.createdNodeIds.length) return false;
  if (!claimUndeliveredResult(runId, { operationId, originalRequestId }, id)) return false;
  const { nodes } = await canvas.lookup(result.createdNodeIds.slice(0, 100), { signal });
  return nodes.length > 0;
}

function isWithinRetryWindow({ events }: OperationRecord): boolean {
  const lastEvent = events.at(-1);
  return !!lastEvent && Date.now() - Date.parse(lastEvent.at) < RETRY_WINDOW_MS;
}

/** Finds the first unused index by exponential and binary search, as the length is unbounded. */
async function findSequenceEnd(
  getCandidate: OperationIdSequence,
): Promise<{ unusedCandidate: OperationIdCandidate; length: number }> {
  let [lastUsedIndex, length, unusedCandidate] = [-1, 0, await getCandidate(0)];
  while (unusedCandidate.existingRecord) {
    [lastUsedIndex, length] = [length, 2 * length + 1];
    unusedCandidate = await getCandidate(length);
  }
  while (length - lastUsedIndex > 1) {
    const middleIndex = Math.floor((lastUsedIndex + length) / 2);
    const candidate = await getCandidate(middleIndex);
    if (candidate.existingRecord) lastUsedIndex = middleIndex;
    else [length, unusedCandidate] = [middleIndex, candidate];
  }
  return { unusedCandidate, length };
}

const pendingCalls = new Map<string, Promise<unknown>>();

/** An optimization: a retry in this process waits for the first attempt, saving a provider call. */
async function runSerially<T>(key: string, task: () => Promise<T>): Promise<T> {
  const queuedCall = pendingCalls.get(key)?.then(task, task) ?? task();
  pendingCalls.set(key, queuedCall);
  try {
    return await queuedCall;
  } finally {
    if (pendingCalls.get(key) === queuedCall) pendingCalls.delete(key);
  }
}

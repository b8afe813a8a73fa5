import { hashJson } from "@gesso/canvas-doc";
import { LRUCache } from "lru-cache";

// A client that times out cancels its request and never receives the response. If it repeats the
// call under a new JSON-RPC id, it gets the undelivered result, even without `retry: true`.

export const RETRY_WINDOW_MS = 300_000;

const cacheOptions = { max: 10_000, ttl: RETRY_WINDOW_MS };
const cancelledRequests = new LRUCache<string, true>(cacheOptions);
/** Maps the result of a cancelled request to the id of the request that last claimed it. */
const recipientByResult = new LRUCache<string, string>(cacheOptions);

/** Returns the run id that all calls in one MCP session share. */
export function deriveMcpRunId(token: string, sessionId: string): string {
  return `mcp_${hashJson([token, sessionId]).slice(0, 32)}`;
}

export function normalizeJsonRpcId(jsonRpcId: unknown): string {
  return String(jsonRpcId).slice(0, 256);
}

export function markRequestCancelled(runId: string, requestId: string): void {
  cancelledRequests.set(`${runId}:${requestId}`, true);
}

/** Marks the request as cancelled if `signal` aborts. Returns a function that stops tracking. */
export function trackCancellation(
  runId: string,
  requestId: string,
  signal: AbortSignal,
): () => void {
  const handleAbort = (): void => markRequestCancelled(runId, requestId);
  cancelledRequests.delete(`${runId}:${requestId}`);
  signal.addEventListener("abort", handleAbort);
  return () => signal.removeEventListener("abort", handleAbort);
}

/** Assigns a result to `requestId` and returns true, unless an uncancelled request has it. */
export function claimUndeliveredResult(
  runId: string,
  { operationId, originalRequestId }: { operationId: string; originalRequestId: string },
  requestId: string,
): boolean {
  const resultKey = `${runId}:${operationId}`;
  const recipientId = recipientByResult.get(resultKey) ?? originalRequestId;
  if (recipientId !== requestId && !cancelledRequests.has(`${runId}:${recipientId}`)) return false;
  recipientByResult.set(resultKey, requestId);
  return true;
}

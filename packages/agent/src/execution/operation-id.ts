import { hashJson } from "@gesso/canvas-doc";
import type { CanvasClient } from "@gesso/client-adapter";
import type { OperationRecord } from "@gesso/protocol";

/** An operationId for a tool call, with its log record if an earlier attempt already used it. */
export type OperationIdCandidate = { operationId: string; existingRecord?: OperationRecord };

/** Looks up the operationId at `index` in a deterministic sequence. Ids are consumed in order. */
export type OperationIdSequence = (index: number) => Promise<OperationIdCandidate>;

export function createOperationIdSequence(
  canvas: CanvasClient,
  idempotencyKey: string,
  signal: AbortSignal,
): OperationIdSequence {
  return async (index) => {
    const operationId = `op_${hashJson([idempotencyKey, index]).slice(0, 24)}`;
    const existingRecord = await canvas.operation(operationId, { signal }).catch((error) => {
      if (error.code !== "not_found") throw error;
      return undefined;
    });
    return { operationId, existingRecord };
  };
}

/** Whether a retry replays this record. A denied, cancelled or expired plan is submitted again. */
export function isReplayable({ result, state }: OperationRecord): boolean {
  return !!result || state === "waiting" || state === "rejected";
}

/** Returns the first unused or replayable id in a sequence that belongs to a single tool call. */
export async function resolveOperationId(
  getCandidate: OperationIdSequence,
): Promise<OperationIdCandidate> {
  for (let index = 0; ; index++) {
    const candidate = await getCandidate(index);
    if (!candidate.existingRecord || isReplayable(candidate.existingRecord)) return candidate;
  }
}

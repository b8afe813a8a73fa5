import type { CanvasModel } from "@gesso/canvas-doc";
import type { EvaluatedPlan } from "@gesso/ops";
import { createFieldError } from "@gesso/protocol";
import { createCanvasMemoryError, getCanvasMemory } from "../../memory/canvas-memory.ts";
import { estimateValueMemory, HEAP_BYTES } from "../../memory/estimates.ts";
import { createNodeLimitError, hasNodeCapacity } from "../../yjs/node-limit.ts";

/** Throws if the net node count that `batch` adds would take `canvas` past `maxNodes`. */
export function assertPlansWithinNodeLimit(
  canvas: CanvasModel,
  batch: EvaluatedPlan[],
  maxNodes: number,
): void {
  let addedCount = 0;
  for (const { effect } of batch)
    addedCount += effect.createdNodeIds.length - effect.deletedNodeIds.length;
  if (!hasNodeCapacity(canvas, addedCount, maxNodes)) throw createNodeLimitError(maxNodes);
}

/** Throws if `batch` grows `canvas`, and its estimated memory would then exceed `maxBytes`. */
export function assertPlansWithinMemoryLimit(
  canvas: CanvasModel,
  batch: EvaluatedPlan[],
  maxBytes: number,
): void {
  const estimateEntry = (value: unknown): number =>
    value === undefined || value === null ? 0 : HEAP_BYTES.struct + estimateValueMemory(value);
  let addedBytes = 0;
  for (const { changes } of batch)
    for (const { before, after } of changes)
      addedBytes += estimateEntry(after) - estimateEntry(before);
  if (addedBytes > 0 && getCanvasMemory(canvas.doc) + addedBytes > maxBytes)
    throw createCanvasMemoryError(maxBytes);
}

/**
 * Returns a check that throws once the plans of one batch write more than `maxBytes`. A plan's
 * text is copied to every node that it creates or targets, so a small request can write much more.
 */
export function createWriteLimiter(maxBytes: number): (evaluatedPlan: EvaluatedPlan) => void {
  let remainingBytes = maxBytes;
  return ({ operation, changes }) => {
    // Whole-canvas operations are already bounded by the request body or the log.
    if (operation.contract.dataClass === "whole_canvas") return;
    for (const { after } of changes) {
      remainingBytes -= Buffer.byteLength(JSON.stringify(after));
      if (remainingBytes >= 0) continue;
      const problem = `would exceed the limit of ${maxBytes} written bytes per request: target fewer nodes, or shorten its text`;
      throw createFieldError([], problem, "too_large");
    }
  };
}

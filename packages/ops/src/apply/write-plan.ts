import {
  applyWrites,
  type CanvasModel,
  createEmptyEffect,
  type IncrementalTask,
  isEqualJson,
  type PlanOrigin,
  type Receipt,
} from "@gesso/canvas-doc";
import { createFieldError, type GessoError } from "@gesso/protocol";
import type { OperationContext } from "../plan/operation.ts";
import type { EvaluatedPlan } from "./evaluate-plan.ts";

/**
 * Writes `evaluatedPlan` and its receipt in one transaction, tagged with a `PlanOrigin`.
 *
 * @param mayBeDuplicated True on a replica, since another may apply the same plan concurrently.
 */
export function writePlan(
  canvas: CanvasModel,
  evaluatedPlan: EvaluatedPlan,
  { actor, now }: OperationContext,
  mayBeDuplicated = false,
): void {
  const { plan, operation, digest, changes, writes } = evaluatedPlan;
  const { operationId } = plan;
  const origin: PlanOrigin = { origin: actor.agent ? "agent" : "user", actor, operationId };
  const isWholeCanvas = operation.contract.dataClass === "whole_canvas";
  // Only the server runs whole-canvas operations, so replicas need no receipt to detect a replay,
  // and the receipt need not list up to 100,000 ids.
  if (isWholeCanvas && !changes.length) return;
  const effect = isWholeCanvas ? createEmptyEffect() : evaluatedPlan.effect;
  const receipt: Receipt = { ...origin, operation: operation.name, digest, at: now, effect };
  applyWrites(canvas, writes, origin, { receipt: structuredClone(receipt), mayBeDuplicated });
}

/** Checks the postcondition of every operation: all that it changed reads back as in its draft. */
export function* verifyPlanIncrementally(
  canvas: CanvasModel,
  { expected, changes }: EvaluatedPlan,
): IncrementalTask<boolean> {
  for (const [id, node] of expected.nodes) {
    if (!isEqualJson(canvas.getStoredNode(id), node)) return false;
    yield;
  }
  for (const [id, edge] of expected.edges) {
    if (!isEqualJson(canvas.getStoredEdge(id), edge)) return false;
    yield;
  }
  const settings = { viewport: canvas.viewport(), extras: canvas.getExtras() };
  return Object.entries(settings).every(([kind, value]) => {
    const change = changes.findLast((candidate) => candidate.kind === kind);
    return !change || isEqualJson(value ?? null, change.after);
  });
}

export function createReusedIdError(operationId: string): GessoError {
  const problem = `"${operationId}" was already used for a different plan: use a new operationId`;
  return createFieldError(["operationId"], problem, "operation_id_reused");
}

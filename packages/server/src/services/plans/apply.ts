import {
  type Actor,
  CanvasDraft,
  type CanvasModel,
  type FieldPath,
  type IncrementalTask,
  listCustomRoots,
  type Receipt,
  summarizeSkippedRoots,
  withErrorPath,
  withErrorPathIncrementally,
} from "@gesso/canvas-doc";
import {
  type EvaluatedPlan,
  evaluatePlanIncrementally,
  verifyPlanIncrementally,
  writePlan,
} from "@gesso/ops";
import type { OperationResult, Plan, PolicyDecision } from "@gesso/protocol";
import { runTimeSliced } from "../../common/time-slicing.ts";
import { toOperationResult } from "../../events/operation-row.ts";
import { formatRevision } from "../../events/revision.ts";
import type { Commit } from "../../rooms/commit.ts";
import { loadOperationHistory } from "./operation-history.ts";

/** A plan with its path in the request body, for error messages. */
export type PlanWithPath = { plan: Plan; path: FieldPath };

/** The actor and trace that a plan's events are attributed to. */
export type PlanSource = { actor: Actor; traceId?: string };

/** Evaluates `plans` in order on one draft, so each sees earlier changes. Writes nothing. */
export async function evaluatePlans(
  commit: Commit,
  plans: PlanWithPath[],
  actor: Actor,
  checkPlan?: (evaluatedPlan: EvaluatedPlan) => void,
): Promise<EvaluatedPlan[]> {
  const canvas = await commit.getIndexedDocument();
  const draft = new CanvasDraft(canvas);
  const evaluatedPlans: EvaluatedPlan[] = [];
  for (const { plan, path } of plans) {
    const context = { actor, now: commit.now, history: await loadOperationHistory(commit, plan) };
    const evaluatedPlan = await runTimeSliced(
      withErrorPathIncrementally(path, evaluatePlanIncrementally(draft, plan, context)),
    );
    if (plan.operation === "restore_revision" || plan.operation === "import_canvas")
      evaluatedPlan.skippedRoots = summarizeSkippedRoots([
        ...listCustomRoots(canvas.doc),
        ...(context.history?.customRoots ?? []),
      ]);
    withErrorPath(path, () => checkPlan?.(evaluatedPlan));
    evaluatedPlans.push(evaluatedPlan);
  }
  return evaluatedPlans;
}

/** Writes `evaluatedPlan` to the document, verifies it by read-back, and appends its event. */
export function* applyPlanIncrementally(
  commit: Commit,
  canvas: CanvasModel,
  evaluatedPlan: EvaluatedPlan,
  { actor, traceId }: PlanSource,
  authorization: { decision?: PolicyDecision; approvalId?: string; countedNodeIds?: string[] },
): IncrementalTask<OperationResult> {
  const { plan, digest, changes, effect, notReverted, skippedRoots } = evaluatedPlan;
  const writeResult = yield* commit.writeIncrementally(canvas, () =>
    writePlan(canvas, evaluatedPlan, { actor, now: commit.now }),
  );
  if (!(yield* verifyPlanIncrementally(canvas, evaluatedPlan)))
    throw new Error(`Read-back verification failed for operation "${plan.operationId}".`);
  const detail = {
    plan: omitCanvasData(plan),
    digest,
    state: "verified" as const,
    verification: "read_back" as const,
    traceId,
    ...authorization,
    result: { ...effect, notReverted, skippedRoots },
    revision: writeResult ? undefined : formatRevision(commit.record.revision),
    changes,
  };
  return toOperationResult(
    commit.appendEvent({
      kind: "plan",
      ...actor,
      operationId: plan.operationId,
      detail,
      ...writeResult,
    }),
  );
}

/** Appends the event of a plan whose changes already arrived in a replica's Yjs updates. */
export function logPlanFromReceipt(
  commit: Commit,
  canvas: CanvasModel,
  plan: Plan,
  { digest, effect }: Receipt,
  { actor, traceId }: PlanSource,
): OperationResult {
  const hasNodeEntry = (id: string): boolean => {
    const { created, edits } = canvas.getNodeEntries(id);
    return created !== undefined || edits.has("deleted");
  };
  // Any editor can forge a receipt, so it is trusted only if the nodes that it created exist.
  const isCorroborated =
    effect.createdNodeIds.length > 0 && effect.createdNodeIds.every(hasNodeEntry);
  const detail = {
    plan: omitCanvasData(plan),
    digest,
    state: isCorroborated ? ("verified" as const) : ("unknown" as const),
    verification: "receipt" as const,
    traceId,
    result: effect,
    revision: formatRevision(commit.record.revision),
    changes: [],
  };
  return toOperationResult(
    commit.appendEvent({ kind: "plan", ...actor, operationId: plan.operationId, detail }),
  );
}

/** Removes `canvasData` from a plan for the log. The plan's digest still covers it. */
export function omitCanvasData({ canvasData: _, ...plan }: Plan): Plan {
  return plan;
}

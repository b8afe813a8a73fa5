import {
  type Actor,
  CanvasDraft,
  type Change,
  copyJson,
  type FieldPath,
  type NamedTextPredicate,
  type PlanEffect,
  readCanvas,
  runToCompletion,
  withErrorPath,
} from "@gesso/canvas-doc";
import { withClientErrors } from "@gesso/protocol";
import type * as Y from "yjs";
import type { CanvasOperationPlan } from "../operations/registry.ts";
import { type EvaluatedPlan, evaluatePlanIncrementally } from "./evaluate-plan.ts";
import { computePlanDigest, parsePlan } from "./parse-plan.ts";
import { createReusedIdError, writePlan } from "./write-plan.ts";

export interface ApplyPlanOptions {
  /** The actor that the receipt records. Defaults to a local agent. */
  actor?: Actor;
  /** Unix time in milliseconds, for receipts, annotations and slot leases. */
  now?: number;
  /** Computes the result without writing to the document. */
  dryRun?: boolean;
}

interface ApplyPlanHooks {
  isNamedText?: NamedTextPredicate;
  /** Receives the evaluated changes. If it throws, nothing is written. */
  beforeWrite?(draft: CanvasDraft): void;
}

export type ApplyPlanResult = PlanEffect & {
  operationId: string;
  /** True if the replica already had a receipt for this plan, so nothing was written. */
  replayed: boolean;
  changes: Change[];
};

const DEFAULT_ACTOR: Actor = { person: "local", agent: "agent" };

/**
 * Applies a plan to a replica atomically, in one Yjs transaction, without a server. No policy is
 * evaluated, because the holder of a writable replica can already write anything.
 *
 * @param doc The replica to write to.
 * @param plan The plan. Applying it again is idempotent, by its `operationId`.
 * @param options The actor, the time, and whether this is a dry run.
 * @throws GessoError if the plan is invalid.
 */
export function applyPlan(
  doc: Y.Doc,
  plan: CanvasOperationPlan,
  options: ApplyPlanOptions = {},
): ApplyPlanResult {
  return applyPlanWithHooks(doc, plan, options);
}

/**
 * Applies a batch atomically: if any plan is rejected, none is written.
 *
 * @param doc The replica to write to.
 * @param plans The plans, each evaluated against the result of the previous ones.
 * @param options As for `applyPlan`.
 */
export function applyPlans(
  doc: Y.Doc,
  plans: CanvasOperationPlan[],
  options: ApplyPlanOptions = {},
): ApplyPlanResult[] {
  return withClientErrors(() =>
    applyBatch(doc, plans, options, (index) => ["operationPlans", index]),
  );
}

/** Like `applyPlan`, for a replica that names text fields, and checks limits before it writes. */
export function applyPlanWithHooks(
  doc: Y.Doc,
  plan: CanvasOperationPlan,
  options: ApplyPlanOptions & ApplyPlanHooks,
): ApplyPlanResult {
  return withClientErrors(() => applyBatch(doc, [plan], options, () => []))[0] as ApplyPlanResult;
}

function applyBatch(
  doc: Y.Doc,
  inputs: CanvasOperationPlan[],
  options: ApplyPlanOptions & ApplyPlanHooks,
  getErrorPath: (index: number) => FieldPath,
): ApplyPlanResult[] {
  const { actor = DEFAULT_ACTOR, now = Date.now(), dryRun } = options;
  const canvas = readCanvas(doc);
  const draft = new CanvasDraft(canvas, options.isNamedText);
  const context = { actor: copyJson(actor), now };
  const pendingPlans = new Map<string, EvaluatedPlan>();
  const results = inputs.map((input, index) =>
    withErrorPath(getErrorPath(index), (): ApplyPlanResult => {
      const plan = parsePlan(input);
      const { operationId } = plan;
      const previousPlan = pendingPlans.get(operationId) ?? canvas.getReceipt(operationId);
      if (previousPlan && previousPlan.digest !== computePlanDigest(plan))
        throw createReusedIdError(operationId);
      if (previousPlan) return { operationId, ...previousPlan.effect, replayed: true, changes: [] };
      const evaluatedPlan = runToCompletion(evaluatePlanIncrementally(draft, plan, context));
      pendingPlans.set(operationId, evaluatedPlan);
      return {
        operationId,
        ...evaluatedPlan.effect,
        replayed: false,
        changes: evaluatedPlan.changes,
      };
    }),
  );
  options.beforeWrite?.(draft);
  if (!dryRun)
    for (const evaluatedPlan of pendingPlans.values())
      writePlan(canvas, evaluatedPlan, context, true);
  return results;
}

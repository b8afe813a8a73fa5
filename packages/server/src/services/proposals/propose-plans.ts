import { omitCreatedValues } from "@gesso/canvas-doc";
import {
  computePlanDigest,
  type EvaluatedPlan,
  getStrictestDecision,
  type Policy,
} from "@gesso/ops";
import {
  type ApprovalPending,
  GessoError,
  type OperationResult,
  type PolicyDecision,
  toClientError,
} from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import type { Limits } from "../../common/limits.ts";
import { runTimeSliced } from "../../common/time-slicing.ts";
import { getEventActor } from "../../events/event.ts";
import { formatRevision } from "../../events/revision.ts";
import type { Commit } from "../../rooms/commit.ts";
import type { Room } from "../../rooms/room.ts";
import { closeStaleApprovals } from "../approvals/close-approvals.ts";
import { getRepeatedPendingResult, requestApproval } from "../approvals/request-approval.ts";
import {
  applyPlanIncrementally,
  evaluatePlans,
  omitCanvasData,
  type PlanSource,
  type PlanWithPath,
} from "../plans/apply.ts";
import { checkIdempotency, type IdempotencyStatus } from "../plans/idempotency.ts";
import {
  assertPlansWithinMemoryLimit,
  assertPlansWithinNodeLimit,
  createWriteLimiter,
} from "../plans/plan-limits.ts";
import { computePolicyDecisions, type PlanWithDecision } from "../plans/policy-decisions.ts";

interface ProposalDependencies {
  policy: Policy;
  limits: Limits;
}

interface PlanProposal {
  /** The policy applies only if `caller.agent` is set. */
  caller: Caller;
  /** Applied atomically. */
  plans: PlanWithPath[];
  dryRun?: boolean;
  traceId?: string;
}

export type ProposalResult = { results: OperationResult[] } | ApprovalPending;

/**
 * The path of every plan: check idempotency, evaluate, apply the policy, and then request approval
 * or write. A client error is logged as a `plan_refused` event, except in a dry run.
 */
export async function proposePlans(
  commit: Commit,
  room: Room,
  dependencies: ProposalDependencies,
  proposal: PlanProposal,
): Promise<ProposalResult> {
  const { caller, plans, dryRun = false, traceId } = proposal;
  const { policy, limits } = dependencies;
  const source = { actor: getEventActor(caller), traceId };
  const isAgent = caller.agent !== undefined;
  await closeStaleApprovals(commit, policy);

  const statuses: IdempotencyStatus[] = [];
  let newPlans = plans;
  let decisions: PolicyDecision[] = [];
  try {
    for (const planWithPath of plans)
      statuses.push(await checkIdempotency(commit, planWithPath, source, dryRun));
    newPlans = plans.filter((_, index) => !statuses[index]?.result);
    const pendingApproval = statuses.find((status) => status.pendingApproval)?.pendingApproval;
    if (pendingApproval) return await getRepeatedPendingResult(commit, pendingApproval, newPlans);
    const toProposalResult = (results: OperationResult[]): ProposalResult => ({
      results: statuses.map(({ result }) => result ?? (results.shift() as OperationResult)),
    });
    if (!newPlans.length) return toProposalResult([]);

    const evaluatedPlans = await evaluatePlans(
      commit,
      newPlans,
      source.actor,
      createWriteLimiter(limits.updateBytes),
    );
    assertPlansWithinNodeLimit(await commit.getDocument(), evaluatedPlans, limits.nodes);
    assertPlansWithinMemoryLimit(
      await commit.getDocument(),
      evaluatedPlans,
      limits.canvasMemoryBytes,
    );
    const batch = newPlans.map((planWithPath, index) => ({
      ...planWithPath,
      evaluatedPlan: evaluatedPlans[index] as EvaluatedPlan,
    }));
    const plansWithDecisions = await computePolicyDecisions(
      commit,
      room.presence,
      policy,
      caller,
      batch,
    );
    decisions = plansWithDecisions.map(({ decision }) => decision);
    const { outcome, reasons } = getStrictestDecision(decisions);
    if (outcome === "deny")
      throw new GessoError("policy_denied", `Not allowed: ${reasons.at(-1)}.`, { reasons });
    if (outcome === "conflict") {
      throw new GessoError(
        "conflict",
        `Not applied: ${reasons.at(-1)}. Read the canvas again and send a new plan.`,
        {
          reasons,
          ...formatRevision(commit.record.revision),
        },
      );
    }

    if (dryRun)
      return toProposalResult(
        plansWithDecisions.map((planWithDecision) => ({
          ...createUnappliedResult(commit, planWithDecision),
          dryRun,
          changes: omitCreatedValues(planWithDecision.evaluatedPlan.changes),
        })),
      );
    // An autosave with no changes must not append an event.
    if (
      evaluatedPlans.every(
        ({ plan, changes }) => plan.operation === "save_canvas" && !changes.length,
      )
    ) {
      return toProposalResult(
        plansWithDecisions.map((planWithDecision) =>
          createUnappliedResult(commit, planWithDecision),
        ),
      );
    }
    if (isAgent && policy.canvasAgentWritebackMode === "operation_shadow") {
      return toProposalResult(
        plansWithDecisions.map((planWithDecision) =>
          logShadowPlan(commit, planWithDecision, source),
        ),
      );
    }
    if (outcome === "approval_required")
      return await requestApproval(commit, dependencies, caller, plansWithDecisions, source);
    const canvas = await commit.getIndexedDocument();
    const results: OperationResult[] = [];
    for (const { evaluatedPlan, ...authorization } of plansWithDecisions)
      results.push(
        await runTimeSliced(
          applyPlanIncrementally(commit, canvas, evaluatedPlan, source, authorization),
        ),
      );
    return toProposalResult(results);
  } catch (error) {
    const clientError = toClientError(error);
    if (clientError && !dryRun)
      await logRejectedPlans(commit, newPlans, decisions, clientError, source);
    throw error;
  }
}

function createUnappliedResult(
  commit: Commit,
  { evaluatedPlan, decision }: PlanWithDecision,
): OperationResult {
  const { plan, effect, notReverted, skippedRoots } = evaluatedPlan;
  const revision = formatRevision(commit.record.revision);
  return {
    operationId: plan.operationId,
    ...effect,
    notReverted,
    skippedRoots,
    ...revision,
    replayed: false,
    decision,
  };
}

function logShadowPlan(
  commit: Commit,
  planWithDecision: PlanWithDecision,
  { actor, traceId }: PlanSource,
): OperationResult {
  const {
    evaluatedPlan: { plan, digest },
    decision,
  } = planWithDecision;
  const detail = {
    plan: omitCanvasData(plan),
    digest,
    state: "cancelled" as const,
    decision,
    traceId,
  };
  commit.appendEvent({ kind: "plan_shadowed", ...actor, operationId: plan.operationId, detail });
  return { ...createUnappliedResult(commit, planWithDecision), shadow: true };
}

async function logRejectedPlans(
  commit: Commit,
  plans: PlanWithPath[],
  decisions: PolicyDecision[],
  clientError: GessoError,
  { actor, traceId }: PlanSource,
): Promise<void> {
  for (const [index, { plan }] of plans.entries()) {
    const { operationId } = plan;
    const existingOperation = await commit.getOperation(operationId);
    const digest = computePlanDigest(plan);
    // A rejection must not overwrite the state of another plan that uses this operationId.
    const isIdInUse =
      existingOperation &&
      (existingOperation.digest !== digest ||
        !["expired", "cancelled"].includes(existingOperation.state));
    const state = isIdInUse
      ? undefined
      : clientError.code === "policy_denied"
        ? ("denied" as const)
        : ("failed" as const);
    const rejectionDetail = {
      plan: omitCanvasData(plan),
      digest,
      decision: decisions[index],
      error: clientError.toJSON(),
    };
    commit.appendEvent({
      kind: "plan_refused",
      ...actor,
      operationId,
      detail: { ...rejectionDetail, state, traceId },
    });
  }
}

import type { PolicyDecision } from "@gesso/protocol";
import { POLICY_OUTCOMES, RISK_TIERS, type RiskTier } from "@gesso/protocol";
import type { EvaluatedPlan } from "../apply/evaluate-plan.ts";
import { isSlotStateField } from "../plan/slot-state.ts";
import type { NodeField } from "./replaced-values.ts";
import { getDisabledReason, type Policy } from "./settings.ts";

export interface ProposedPlan {
  evaluatedPlan: EvaluatedPlan;
  /** The affected nodes that changed since the plan's base. Unset if it has no base. */
  changedSinceBase: string[] | undefined;
  /** A value that the plan replaces, and that a person wrote after its base or it has no base. */
  unseenValue?: NodeField;
}

interface PolicyCaller {
  /** The ids of the nodes that the user has selected, read from the user's own presence state. */
  selection: ReadonlySet<string>;
  /** The operation names that the agent's delegation allows. `undefined` allows all. */
  operations?: readonly string[];
  /** The affected nodes that the agent created and no person has changed, according to the log. */
  ownNodeIds: ReadonlySet<string>;
  /** The `getCountedNodeIds` of the user's plans that were recently applied without approval. */
  recentlyChangedIds: readonly string[];
}

/** Returns one decision for each plan in `batch`. Node counts are summed over the whole batch. */
export function evaluatePolicy(
  policy: Policy,
  batch: ProposedPlan[],
  caller: PolicyCaller,
): PolicyDecision[] {
  const { ownNodeIds } = caller;
  const isOwnEdit = (plan: EvaluatedPlan): boolean =>
    isEditPlan(plan) && plan.affectedIds.every((id) => ownNodeIds.has(id));
  const plans = batch
    .map(({ evaluatedPlan }) => evaluatedPlan)
    .filter(
      (plan) => !isOwnEdit(plan) || (policy.minimumTiers[plan.operation.name] ?? "low") !== "low",
    );
  const affectedNodeIds = new Set(
    plans.flatMap((plan) => [...plan.affectedIds, ...plan.effect.createdNodeIds]),
  );
  const { size: changedCount } = new Set([
    ...caller.recentlyChangedIds,
    ...plans.flatMap((plan) => getCountedNodeIds(plan, ownNodeIds)),
  ]);
  const movedIds = new Set(plans.filter(isMovePlan).flatMap((plan) => plan.affectedIds));

  return batch.map(({ evaluatedPlan, changedSinceBase, unseenValue }) => {
    const { name } = evaluatedPlan.operation;
    const isExempt = isOwnEdit(evaluatedPlan);
    const isMultipleMove = isMovePlan(evaluatedPlan) && movedIds.size > 1;
    const baseTier = isExempt ? "low" : isMultipleMove ? "high" : evaluatedPlan.tier;
    const reasons = [`${name} is ${baseTier} risk${isExempt ? " on the agent's own nodes" : ""}`];
    let tier = baseTier;
    const raiseTier = (newTier: RiskTier, reason: string): void => {
      if (RISK_TIERS.indexOf(newTier) <= RISK_TIERS.indexOf(tier)) return;
      tier = newTier;
      reasons.push(reason);
    };
    const createDecision = (
      outcome: PolicyDecision["outcome"],
      ...extraReasons: string[]
    ): PolicyDecision => {
      return {
        outcome,
        tier,
        reasons: [...reasons, ...extraReasons],
        policyVersion: policy.version,
      };
    };

    const disabledReason = getDisabledReason(policy, name);
    if (disabledReason) return createDecision("deny", disabledReason);
    if (caller.operations && !caller.operations.includes(name)) {
      return createDecision("deny", `the delegation does not include ${name}`);
    }

    const minimumTier = policy.minimumTiers[name] ?? "low";
    raiseTier(minimumTier, `the operator made it ${minimumTier} risk`);
    const windowReason =
      changedCount > policy.bulkThreshold && getCountedNodeIds(evaluatedPlan, ownNodeIds).length
        ? `with recent requests, it changes ${changedCount} of people's nodes`
        : undefined;
    if (tier !== "low") {
      const bulkReason =
        affectedNodeIds.size > policy.bulkThreshold
          ? `it touches ${affectedNodeIds.size} nodes`
          : undefined;
      const escalationReason = bulkReason ?? getEscalationReason(evaluatedPlan, caller);
      if (escalationReason)
        raiseTier(RISK_TIERS[RISK_TIERS.indexOf(tier) + 1] ?? tier, escalationReason);
    }
    // An edge's id is derived from the `operationId`, so it can be that of an imported edge.
    if (
      evaluatedPlan.tier === "low" &&
      evaluatedPlan.changes.some(({ kind, before }) => kind === "edge" && before)
    )
      raiseTier("high", "it replaces an edge");
    if (windowReason) raiseTier("high", windowReason);

    if (unseenValue) {
      const { id, field } = unseenValue;
      raiseTier("medium", "it replaces a person's value");
      const reason = `the plan has no base that includes ${field} of the node ${id}`;
      return createDecision("approval_required", reason);
    }
    if (tier === "low") return createDecision("allow");
    const conflictReason = changedSinceBase?.length ? formatConflictReason(changedSinceBase) : "";
    // A plan whose base tier is high must be made again if its targets changed, not just approved.
    if (conflictReason)
      return createDecision(baseTier === "high" ? "conflict" : "approval_required", conflictReason);
    if (tier !== "medium") return createDecision("approval_required");
    return changedSinceBase
      ? createDecision("allow")
      : createDecision("approval_required", "it has no base revision");
  });
}

export function formatConflictReason(ids: string[]): string {
  const overflowText = ids.length > 5 ? ` and ${ids.length - 5} more` : "";
  return `the node ${ids.slice(0, 5).join(", ")}${overflowText} changed since the plan's base`;
}

function isMovePlan({ operation }: EvaluatedPlan): boolean {
  return operation.contract.sideEffect === "batch_layout";
}

/** Matches a plan that rewords, adjusts or moves nodes. It neither deletes nor replaces media. */
export function isEditPlan(evaluatedPlan: EvaluatedPlan): boolean {
  const { sideEffect, approvalMode } = evaluatedPlan.operation.contract;
  return isMovePlan(evaluatedPlan) || (sideEffect === "metadata_only" && approvalMode !== "none");
}

/** Returns the ids of the people's nodes that a plan edits, which count towards `bulkThreshold`. */
export function getCountedNodeIds(
  evaluatedPlan: EvaluatedPlan,
  ownNodeIds: ReadonlySet<string>,
): string[] {
  const { changes, affectedIds } = evaluatedPlan;
  const changesContent = changes.some(
    (change) => change.kind !== "field" || !isSlotStateField(change.field),
  );
  return isEditPlan(evaluatedPlan) && changesContent
    ? affectedIds.filter((id) => !ownNodeIds.has(id))
    : [];
}

function getEscalationReason(
  { plan: { evidence }, targetIds }: EvaluatedPlan,
  caller: PolicyCaller,
): string | undefined {
  if (evidence?.readUntrusted) return "the run read untrusted content";
  const hasExplicitTargets =
    evidence?.targetSource === "selected" || evidence?.targetSource === "named";
  if (hasExplicitTargets || targetIds.every((id) => caller.selection.has(id))) return undefined;
  return "the person neither selected nor named its targets";
}

/** Returns the decision for a whole batch: the strictest outcome, then the highest tier. */
export function getStrictestDecision(decisions: PolicyDecision[]): PolicyDecision {
  return decisions.reduce((strictestDecision, decision) => {
    const order =
      POLICY_OUTCOMES.indexOf(decision.outcome) -
      POLICY_OUTCOMES.indexOf(strictestDecision.outcome);
    return (order ||
      RISK_TIERS.indexOf(decision.tier) - RISK_TIERS.indexOf(strictestDecision.tier)) > 0
      ? decision
      : strictestDecision;
  });
}

import { withErrorPath } from "@gesso/canvas-doc";
import {
  type EvaluatedPlan,
  evaluatePolicy,
  formatConflictReason,
  getCountedNodeIds,
  isEditPlan,
  listReplacedValues,
  type Policy,
  type ProposedPlan,
} from "@gesso/ops";
import type { PolicyDecision } from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import { getEventActor } from "../../events/event.ts";
import { getRecentlyChangedIds } from "../../events/recent-changes.ts";
import type { Commit } from "../../rooms/commit.ts";
import type { RoomPresence } from "../../rooms/presence.ts";
import type { PlanWithPath } from "./apply.ts";
import { resolveBaseSequence } from "./base-revision.ts";
import { findOwnNodeIds } from "./own-nodes.ts";
import { UnseenWriteFinder } from "./unseen-writes.ts";

export interface PlanWithDecision {
  evaluatedPlan: EvaluatedPlan;
  decision: PolicyDecision;
  /** Added to the sliding window if the plan is applied without approval. Never empty. */
  countedNodeIds?: string[];
}

/** Returns a decision for each plan. A caller with no agent is checked only for conflicts. */
export async function computePolicyDecisions(
  commit: Commit,
  presence: RoomPresence,
  policy: Policy,
  caller: Caller,
  batch: (PlanWithPath & { evaluatedPlan: EvaluatedPlan })[],
): Promise<PlanWithDecision[]> {
  const policyInputs: (ProposedPlan & { baseSeq?: number })[] = [];
  for (const { plan, path, evaluatedPlan } of batch) {
    const baseSeq = await resolveBaseSequence(commit, plan).catch((error) =>
      withErrorPath(path, () => {
        throw error;
      }),
    );
    const needsConflictCheck =
      evaluatedPlan.tier !== "low" || plan.operation in policy.minimumTiers;
    // A revert needs no base revision: it compares each current value with the one that it undoes.
    const defaultChangedIds = plan.operation === "revert_operation" ? [] : undefined;
    const changedSinceBase =
      baseSeq !== undefined && needsConflictCheck
        ? await commit.getNodesChangedSince(baseSeq, evaluatedPlan.affectedIds)
        : defaultChangedIds;
    policyInputs.push({ evaluatedPlan, changedSinceBase, baseSeq });
  }
  if (caller.agent === undefined)
    return policyInputs.map((policyInput) => ({
      evaluatedPlan: policyInput.evaluatedPlan,
      decision: createPersonDecision(policyInput, policy.version),
    }));

  const actor = getEventActor(caller);
  const plans = batch.map(({ evaluatedPlan }) => evaluatedPlan);
  const editedIds = new Set(plans.filter(isEditPlan).flatMap(({ affectedIds }) => affectedIds));
  const ownNodeIds = (await findOwnNodeIds(commit, actor, [...editedIds])).union(
    new Set(plans.flatMap(({ effect }) => effect.createdNodeIds)),
  );
  const unseenWriteFinder = new UnseenWriteFinder(commit, actor);
  const replacedValues = listReplacedValues(plans);
  for (const [index, policyInput] of policyInputs.entries()) {
    // A higher tier is checked by node, in `changedSinceBase`, which includes every field.
    if (policyInput.evaluatedPlan.tier !== "low") continue;
    const values = replacedValues[index]?.filter(({ id }) => !ownNodeIds.has(id)) ?? [];
    policyInput.unseenValue = await unseenWriteFinder.findUnseenValue(
      values,
      policyInput.baseSeq ?? 0,
    );
  }

  const { state } = commit.record;
  const decisions = evaluatePolicy(policy, policyInputs, {
    selection: getSelectedNodeIds(presence, caller.person),
    operations: state.delegations.find(({ id }) => id === caller.delegationId)?.operations,
    ownNodeIds,
    recentlyChangedIds: getRecentlyChangedIds(state, caller.person, commit.now),
  });
  return plans.map((evaluatedPlan, index) => {
    const countedNodeIds = getCountedNodeIds(evaluatedPlan, ownNodeIds);
    const decision = decisions[index] as PolicyDecision;
    return { evaluatedPlan, decision, ...(countedNodeIds.length > 0 && { countedNodeIds }) };
  });
}

function createPersonDecision(
  { evaluatedPlan: { tier }, changedSinceBase = [] }: ProposedPlan,
  policyVersion: string,
): PolicyDecision {
  return changedSinceBase.length
    ? {
        outcome: "conflict",
        tier,
        reasons: [formatConflictReason(changedSinceBase)],
        policyVersion,
      }
    : { outcome: "allow", tier, reasons: ["a person did it directly"], policyVersion };
}

function getSelectedNodeIds(presence: RoomPresence, person: string): Set<string> {
  const tabs = [...presence.getTabStates(person).values()];
  const selectedIds = tabs.flatMap(({ selectedNodeIds }) =>
    Array.isArray(selectedNodeIds) ? selectedNodeIds : [],
  );
  return new Set(selectedIds.filter((id) => typeof id === "string"));
}

import {
  type CanvasDraft,
  type CanvasEdge,
  type CanvasNode,
  type Change,
  createEmptyEffect,
  type DocumentWrite,
  getEdgeRelation,
  type IncrementalTask,
  type PlanEffect,
  type SkippedChange,
  type SkippedRoots,
} from "@gesso/canvas-doc";
import type { Plan, RiskTier } from "@gesso/protocol";
import { getPlanOperation } from "../operations/registry.ts";
import type { Operation, OperationContext } from "../plan/operation.ts";
import { computePlanDigest } from "./parse-plan.ts";

/** A plan with its computed changes. They are not written yet, and writing them cannot fail. */
export interface EvaluatedPlan {
  plan: Plan;
  operation: Operation;
  digest: string;
  changes: Change[];
  writes: DocumentWrite[];
  /** Each changed node and edge as it must read after the write, by id. */
  expected: {
    nodes: Map<string, CanvasNode | undefined>;
    edges: Map<string, CanvasEdge | undefined>;
  };
  effect: PlanEffect;
  notReverted?: SkippedChange[];
  /** Set by the server for a restore or an import. A draft has no access to custom roots. */
  skippedRoots?: SkippedRoots;
  /** The risk tier before the policy raises it. */
  tier: RiskTier;
  /** The ids of the existing nodes that the plan references. */
  targetIds: string[];
  /** `targetIds`, plus the ids of all other existing nodes that the plan changes or carries. */
  affectedIds: string[];
}

/**
 * Evaluates `plan` on top of the changes already in `draft`, so a batch shares one draft. If this
 * throws, `draft` may contain partial changes and must be discarded.
 *
 * @throws GessoError or InputError if the plan is invalid. `toClientError` converts both.
 */
export function* evaluatePlanIncrementally(
  draft: CanvasDraft,
  plan: Plan,
  context: OperationContext,
): IncrementalTask<EvaluatedPlan> {
  const operation = getPlanOperation(plan);
  const [startIndex, firstWriteIndex] = [draft.changes.length, draft.writes.length];
  const outcomeOrTask = operation.computeChanges(draft, plan, context);
  const outcome = "next" in outcomeOrTask ? yield* outcomeOrTask : outcomeOrTask;
  const changes = draft.changes.slice(startIndex);
  const expected: EvaluatedPlan["expected"] = { nodes: new Map(), edges: new Map() };
  for (const change of changes) {
    if (change.kind === "edge") expected.edges.set(change.id, draft.getStoredEdge(change.id));
    else if ("id" in change) expected.nodes.set(change.id, draft.getStoredNode(change.id));
  }
  const effect = computeEffect(changes, outcome.createdNodeIdsByMediaItemId);
  const changedIds = [...effect.updatedNodeIds, ...effect.deletedNodeIds];
  const { targetIds = changedIds, tier = operation.contract.tier, notReverted } = outcome;
  const affectedIds = [...new Set([...targetIds, ...changedIds, ...(outcome.carriedIds ?? [])])];
  return {
    plan,
    operation,
    digest: computePlanDigest(plan),
    changes,
    writes: draft.writes.slice(firstWriteIndex),
    expected,
    effect,
    notReverted,
    tier,
    targetIds,
    affectedIds,
  };
}

function computeEffect(
  changes: Change[],
  createdNodeIdsByMediaItemId: Record<string, string> = {},
): PlanEffect {
  const effect = { ...createEmptyEffect(), createdNodeIdsByMediaItemId };
  const updatedIds = new Set<string>();
  for (const change of changes) {
    if (change.kind === "viewport" || change.kind === "extras") continue;
    if (change.kind === "edge") {
      const edge = change.after ?? change.before;
      if (!change.before) effect.createdEdgeIds.push(change.id);
      if (edge && getEdgeRelation(edge) === "fill") updatedIds.add(edge.source);
    } else if (change.kind === "node" && !change.before) effect.createdNodeIds.push(change.id);
    else if (change.kind === "node" && !change.after) effect.deletedNodeIds.push(change.id);
    else updatedIds.add(change.id);
  }
  for (const id of [...effect.createdNodeIds, ...effect.deletedNodeIds]) updatedIds.delete(id);
  return { ...effect, updatedNodeIds: [...updatedIds] };
}

import { withErrorPath } from "@gesso/canvas-doc";
import { parsePlan } from "@gesso/ops";
import {
  type ApprovalPending,
  type BatchResult,
  createFieldError,
  type OperationResult,
} from "@gesso/protocol";
import { type Caller, DEFAULT_AGENT_NAME } from "../../auth/caller.ts";
import { serializeCanvas } from "../../documents/load-canvas.ts";
import { formatRevision } from "../../events/revision.ts";
import type { ServiceDependencies } from "../dependencies.ts";
import type { PlanWithPath } from "../plans/apply.ts";
import { proposePlans } from "./propose-plans.ts";

interface PlanSubmission {
  /** Exactly one of `operationPlan` and `operationPlans` must be set. Neither is validated yet. */
  operationPlan?: unknown;
  operationPlans?: unknown[];
  dryRun?: boolean;
  include?: "canvasData";
  traceId: string;
}

/** Validates and proposes a plan or a batch. The policy applies even to a person's own token. */
export function submitAgentPlans(
  dependencies: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  submission: PlanSubmission,
): Promise<OperationResult | BatchResult | ApprovalPending> {
  const { dryRun, include, traceId } = submission;
  return dependencies.rooms.runInTransaction(caller, canvasId, "propose", async (commit, room) => {
    const proposalResult = await proposePlans(commit, room, dependencies, {
      caller: { ...caller, agent: caller.agent ?? DEFAULT_AGENT_NAME },
      plans: parseSubmittedPlans(submission, canvasId),
      dryRun,
      traceId,
    });
    if ("approval" in proposalResult) return proposalResult;
    const canvasData = include && (await serializeCanvas(await commit.getDocument(), commit.now));
    const result = submission.operationPlans
      ? { ...proposalResult, ...formatRevision(commit.record.revision) }
      : (proposalResult.results[0] as OperationResult);
    return { ...result, canvasData };
  });
}

function parseSubmittedPlans(
  { operationPlan, operationPlans }: PlanSubmission,
  canvasId: string,
): PlanWithPath[] {
  if (!operationPlans === (operationPlan === undefined)) {
    throw createFieldError(["operationPlan"], "or operationPlans is required, but not both");
  }
  const operationIds = new Set<string>();
  return (operationPlans ?? [operationPlan]).map((input, index) => {
    const path = operationPlans ? ["operationPlans", index] : ["operationPlan"];
    return withErrorPath(path, () => {
      const plan = parsePlan(input);
      if ((plan.projectId ?? canvasId) !== canvasId)
        throw createFieldError(["projectId"], `must be "${canvasId}", the canvas id in the URL`);
      if (operationIds.has(plan.operationId))
        throw createFieldError(
          ["operationId"],
          `"${plan.operationId}" occurs more than once in this batch`,
        );
      operationIds.add(plan.operationId);
      return { plan, path };
    });
  });
}

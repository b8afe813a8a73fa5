import { randomBytes } from "node:crypto";
import { type CanvasView, hashJson, omitCreatedValues } from "@gesso/canvas-doc";
import {
  type EvaluatedPlan,
  getStrictestDecision,
  type Policy,
  summarizeChanges,
} from "@gesso/ops";
import { type ApprovalPending, GessoError } from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import type { Limits } from "../../common/limits.ts";
import type { PendingApproval, StoredApprovalRequest } from "../../events/canvas-metadata.ts";
import type { Commit } from "../../rooms/commit.ts";
import type { PlanSource, PlanWithPath } from "../plans/apply.ts";
import type { PlanWithDecision } from "../plans/policy-decisions.ts";
import { loadApprovalRequest } from "./request-events.ts";

/** Maximum changes or targets listed in a response. The digest covers all of them. */
export const MAX_LISTED_ITEMS = 500;

/** Hashes the plans of `batch` with the current content that they would overwrite. */
export function computeApprovalDigest(canvas: CanvasView, batch: EvaluatedPlan[]): string {
  return hashJson(
    batch.map(({ digest, affectedIds, changes }) => ({
      digest,
      // `positionAbsolute` is derived from the parent, and earlier releases did not hash it.
      nodes: affectedIds.map((id) => {
        const node = canvas.node(id);
        return node && { ...node, positionAbsolute: undefined };
      }),
      others: changes.filter(
        ({ kind, before }) =>
          before && (kind === "edge" || kind === "viewport" || kind === "extras"),
      ),
    })),
  );
}

/** Appends an `approval_requested` event for each plan. The document is not changed. */
export async function requestApproval(
  commit: Commit,
  { policy, limits }: { policy: Policy; limits: Limits },
  caller: Caller,
  plansWithDecisions: PlanWithDecision[],
  { actor, traceId }: PlanSource,
): Promise<ApprovalPending> {
  if (commit.record.state.approvals.length >= limits.approvals) {
    throw new GessoError(
      "rate_limited",
      `Limit of ${limits.approvals} pending approvals per canvas reached. Retry after one is decided.`,
    );
  }
  const canvas = await commit.getIndexedDocument();
  const batch = plansWithDecisions.map(({ evaluatedPlan }) => evaluatedPlan);
  const changes = batch.flatMap((evaluatedPlan) => evaluatedPlan.changes);
  const targets = [...new Set(batch.flatMap(({ affectedIds }) => affectedIds))];
  const operationIds = batch.map(({ plan }) => plan.operationId);
  const blockingDecisions = plansWithDecisions
    .map(({ decision }) => decision)
    .filter(({ outcome }) => outcome !== "allow");
  const replacesCanvas = batch.some(({ plan }) => "revision" in plan || "canvasData" in plan);
  const approvalRequest: StoredApprovalRequest = {
    id: `approval_${commit.record.head.seq + 1}_${randomBytes(8).toString("hex")}`,
    operationId: operationIds[0] as string,
    operationIds,
    digest: computeApprovalDigest(canvas, batch),
    summary: summarizeChanges(canvas, changes),
    expiresAt: new Date(commit.now + policy.approvalTtlMs).toISOString(),
    tier: getStrictestDecision(blockingDecisions).tier,
    reasons: [...new Set(blockingDecisions.flatMap(({ reasons }) => reasons))],
    policyVersion: policy.version,
    actor,
    tenant: caller.tenant,
    runId: batch[0]?.plan.evidence?.runId,
    delegationId: caller.delegationId,
    targets: targets.slice(0, MAX_LISTED_ITEMS),
    watched: replacesCanvas ? "all" : targets,
    changes: omitCreatedValues(changes.slice(0, MAX_LISTED_ITEMS)),
  };
  plansWithDecisions.forEach(({ evaluatedPlan: { plan, digest }, decision }, index) => {
    const requestDetail = {
      plan,
      digest,
      decision,
      traceId,
      approvalId: approvalRequest.id,
      terms: index ? undefined : approvalRequest,
    };
    const { operationId } = plan;
    commit.appendEvent({
      kind: "approval_requested",
      ...actor,
      operationId,
      detail: { ...requestDetail, state: "waiting" },
    });
  });
  return toPendingResult(approvalRequest);
}

/** Returns the original response for a retry of `plans` whose approval is still pending. */
export async function getRepeatedPendingResult(
  commit: Commit,
  pendingApproval: PendingApproval,
  plans: PlanWithPath[],
): Promise<ApprovalPending> {
  if (plans.every(({ plan }) => pendingApproval.operationIds.includes(plan.operationId))) {
    return toPendingResult(await loadApprovalRequest(commit, pendingApproval));
  }
  const message = `Approval is already pending for ${pendingApproval.operationIds.join(", ")}. Send the other plans in a separate request.`;
  throw new GessoError("conflict", message);
}

function toPendingResult({
  operationId,
  id,
  digest,
  summary,
  expiresAt,
}: StoredApprovalRequest): ApprovalPending {
  return { operationId, approval: { id, digest, summary, expiresAt } };
}

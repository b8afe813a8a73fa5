import { createHmac, timingSafeEqual } from "node:crypto";
import type { EvaluatedPlan, Policy } from "@gesso/ops";
import {
  type Approval,
  type ApprovalOutcome,
  GessoError,
  type OperationResult,
  type Role,
  toClientError,
} from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import { getRole, isAuthorized } from "../../auth/permissions.ts";
import { runTimeSliced } from "../../common/time-slicing.ts";
import type { PendingApproval, StoredApprovalRequest } from "../../events/canvas-metadata.ts";
import { getEventActor } from "../../events/event.ts";
import { formatRevision } from "../../events/revision.ts";
import type { Commit } from "../../rooms/commit.ts";
import { applyPlanIncrementally, evaluatePlans } from "../plans/apply.ts";
import { closeApproval, closeStaleApprovals } from "./close-approvals.ts";
import { computeApprovalDigest } from "./request-approval.ts";
import {
  type ApprovalRequestedEvent,
  findFirstRequestEvent,
  loadApprovalRequest,
  loadRequestEvents,
} from "./request-events.ts";

interface ApprovalDependencies {
  policy: Policy;
  /** The key from which approval nonces are derived. */
  secret: string;
}

export interface ApprovalDecisionRequest {
  decision: "approve" | "reject";
  digest: string;
  nonce: string;
  reason?: string;
}

/** The nonce is derived and never stored, so that an agent cannot read it from an event. */
function computeNonce(secret: string, { id, digest }: StoredApprovalRequest): string {
  return createHmac("sha256", secret).update(`approval ${id} ${digest}`).digest("base64url");
}

function canDecideApproval(
  commit: Commit,
  caller: Caller,
  { tier }: StoredApprovalRequest,
): boolean {
  const { state } = commit.record;
  return (
    isAuthorized(caller, state, "approve") && (tier !== "critical" || state.owner === caller.person)
  );
}

export async function listApprovals(
  commit: Commit,
  { policy, secret }: ApprovalDependencies,
  caller: Caller,
): Promise<Approval[]> {
  await closeStaleApprovals(commit, policy);
  const approvals: Approval[] = [];
  for (const pendingApproval of commit.record.state.approvals) {
    const approvalRequest = await loadApprovalRequest(commit, pendingApproval);
    const { watched: _watched, delegationId: _delegationId, ...publicFields } = approvalRequest;
    approvals.push({
      ...publicFields,
      nonce: canDecideApproval(commit, caller, approvalRequest)
        ? computeNonce(secret, approvalRequest)
        : undefined,
    });
  }
  return approvals;
}

/** Records a person's decision. Approving applies the plans in the same commit, exactly once. */
export async function decideApproval(
  commit: Commit,
  { policy, secret }: ApprovalDependencies,
  caller: Caller,
  approvalId: string,
  { decision, digest, nonce, reason }: ApprovalDecisionRequest,
): Promise<ApprovalOutcome> {
  await closeStaleApprovals(commit, policy);
  const pendingApproval = commit.record.state.approvals.find(({ id }) => id === approvalId);
  if (!pendingApproval) throw await createNotPendingError(commit, approvalId);
  const requestEvents = await loadRequestEvents(commit, pendingApproval);
  const approvalRequest = requestEvents[0]?.detail.terms as StoredApprovalRequest;
  if (!canDecideApproval(commit, caller, approvalRequest))
    throw new GessoError(
      "forbidden",
      'Only the canvas owner may decide an approval of tier "critical".',
    );
  for (const [path, actual, expected] of [
    ["digest", digest, approvalRequest.digest],
    ["nonce", nonce, computeNonce(secret, approvalRequest)],
  ] as const) {
    if (isEqualInConstantTime(actual, expected)) continue;
    throw new GessoError(
      "approval_mismatch",
      `${path} does not match approval "${approvalId}", which is still pending. List the approvals again.`,
      { path },
    );
  }

  const approvedPlans =
    decision === "approve"
      ? await reevaluatePlans(commit, pendingApproval, requestEvents, approvalRequest)
      : [];
  const role = getRole(commit.record.state, caller.person) as Role;
  for (const { operationId, detail } of requestEvents) {
    const state = decision === "approve" ? ("pending" as const) : ("rejected" as const);
    const decisionDetail = { approvalId, approvalDigest: digest, decision, role, reason, state };
    commit.appendEvent({
      kind: "approval_decided",
      ...getEventActor(caller),
      operationId,
      detail: { ...decisionDetail, digest: detail.digest, traceId: detail.traceId },
    });
  }
  const canvas = await commit.getDocument();
  const results: OperationResult[] = [];
  for (const [index, evaluatedPlan] of approvedPlans.entries()) {
    const { traceId, decision: policyDecision } = (requestEvents[index] as ApprovalRequestedEvent)
      .detail;
    const source = { actor: approvalRequest.actor, traceId };
    const authorization = { decision: policyDecision, approvalId };
    results.push(
      await runTimeSliced(
        applyPlanIncrementally(commit, canvas, evaluatedPlan, source, authorization),
      ),
    );
  }
  const state = decision === "approve" ? "verified" : "rejected";
  return {
    operationId: approvalRequest.operationId,
    state,
    results,
    ...formatRevision(commit.record.revision),
  };
}

/**
 * Evaluates the plans against the current canvas. New nodes may be placed differently, but the
 * approval is cancelled unless the overwritten content is exactly what the approver saw.
 */
async function reevaluatePlans(
  commit: Commit,
  pendingApproval: PendingApproval,
  requestEvents: ApprovalRequestedEvent[],
  approvalRequest: StoredApprovalRequest,
): Promise<EvaluatedPlan[]> {
  const canvas = await commit.getIndexedDocument();
  let reason = "a target changed while it waited";
  try {
    const batch = await evaluatePlans(
      commit,
      requestEvents.map(({ detail: { plan } }) => ({ plan, path: [] })),
      approvalRequest.actor,
    );
    const hasReceipt = approvalRequest.operationIds.some((id) => canvas.getReceipt(id));
    if (!hasReceipt && computeApprovalDigest(canvas, batch) === approvalRequest.digest)
      return batch;
  } catch (error) {
    const clientError = toClientError(error);
    if (!clientError) throw error;
    reason = clientError.message.replace(/\.$/, "");
  }
  await closeApproval(commit, pendingApproval, "cancelled", reason);
  throw createApprovalClosedError("cancelled", reason);
}

async function createNotPendingError(commit: Commit, approvalId: string): Promise<GessoError> {
  const requestEvent = await findFirstRequestEvent(commit, approvalId);
  const closingEvent =
    requestEvent?.operationId &&
    (await commit.getOperationEvents(requestEvent.operationId, requestEvent.seq)).find(
      ({ detail }) => {
        return "approvalId" in detail && detail.approvalId === approvalId;
      },
    );
  if (closingEvent && closingEvent.kind === "approval_closed")
    return createApprovalClosedError(closingEvent.detail.state, closingEvent.detail.reason);
  if (closingEvent && closingEvent.kind === "approval_decided") {
    return createApprovalClosedError(
      closingEvent.detail.decision === "approve" ? "verified" : "rejected",
      `${closingEvent.person} has decided it`,
    );
  }
  return new GessoError(
    "not_found",
    `Approval "${approvalId.slice(0, 256)}" was not found on this canvas.`,
  );
}

function createApprovalClosedError(state: string | undefined, reason: string): GessoError {
  return new GessoError("approval_closed", `This approval is closed: ${reason}.`, { state });
}

function isEqualInConstantTime(actual: string, expected: string): boolean {
  const actualBytes = Buffer.from(actual);
  const expectedBytes = Buffer.from(expected);
  return actualBytes.length === expectedBytes.length && timingSafeEqual(actualBytes, expectedBytes);
}

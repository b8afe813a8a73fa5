import { hasSameSettings, type Policy } from "@gesso/ops";
import { isAuthorized } from "../../auth/permissions.ts";
import type { PendingApproval } from "../../events/canvas-metadata.ts";
import { getEventActor } from "../../events/event.ts";
import type { Commit } from "../../rooms/commit.ts";
import { loadRequestEvents } from "./request-events.ts";

/** Closes every pending approval that has expired or been invalidated. */
export async function closeStaleApprovals(commit: Commit, policy: Policy): Promise<void> {
  for (const pendingApproval of commit.record.state.approvals) {
    const proposer = { ...pendingApproval.actor, readOnly: false, service: false };
    if (pendingApproval.voided)
      await closeApproval(commit, pendingApproval, "cancelled", pendingApproval.voided);
    else if (Date.parse(pendingApproval.expiresAt) <= commit.now) {
      await expireApproval(commit, pendingApproval);
    } else if (!hasSameSettings(policy, pendingApproval.policyVersion)) {
      await closeApproval(
        commit,
        pendingApproval,
        "cancelled",
        "the policy changed while it waited",
      );
    } else if (!isAuthorized(proposer, commit.record.state, "propose")) {
      await closeApproval(
        commit,
        pendingApproval,
        "cancelled",
        "its person may no longer edit the canvas",
      );
    }
  }
}

export function expireApproval(commit: Commit, pendingApproval: PendingApproval): Promise<void> {
  return closeApproval(commit, pendingApproval, "expired", "nobody decided in time");
}

export async function closeApproval(
  commit: Commit,
  pendingApproval: PendingApproval,
  state: "expired" | "cancelled",
  reason: string,
  closedBy = pendingApproval.actor,
): Promise<void> {
  for (const { operationId, detail } of await loadRequestEvents(commit, pendingApproval)) {
    const { digest, traceId, approvalId } = detail;
    const closingDetail = { digest, traceId, approvalId, state, reason };
    commit.appendEvent({
      kind: "approval_closed",
      ...getEventActor(closedBy),
      operationId,
      detail: closingDetail,
    });
  }
}

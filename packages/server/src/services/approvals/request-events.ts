import type { PendingApproval, StoredApprovalRequest } from "../../events/canvas-metadata.ts";
import type { TypedEvent } from "../../events/event.ts";
import type { Commit } from "../../rooms/commit.ts";

export type ApprovalRequestedEvent = TypedEvent<"approval_requested">;

/** Loads the `approval_requested` events of an approval, one per plan. */
export async function loadRequestEvents(
  commit: Commit,
  { seq, operationIds }: PendingApproval,
): Promise<ApprovalRequestedEvent[]> {
  const range = { after: seq - 1, until: seq - 1 + operationIds.length };
  return (await commit.getEventsInRange(range)) as ApprovalRequestedEvent[];
}

/** Finds the event that stores the approval request, by the sequence number in `approvalId`. */
export async function findFirstRequestEvent(
  commit: Commit,
  approvalId: string,
): Promise<ApprovalRequestedEvent | undefined> {
  const seq = Number(/^approval_(\d{1,15})_/.exec(approvalId)?.[1] ?? 0);
  const [event] = await commit.getEventsInRange({ after: seq - 1, until: seq });
  return event?.kind === "approval_requested" && event.detail.approvalId === approvalId
    ? event
    : undefined;
}

export async function loadApprovalRequest(
  commit: Commit,
  { id }: PendingApproval,
): Promise<StoredApprovalRequest> {
  return (await findFirstRequestEvent(commit, id))?.detail.terms as StoredApprovalRequest;
}

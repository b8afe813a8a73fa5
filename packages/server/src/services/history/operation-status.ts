import { createFieldError, type OperationRecord } from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import { findPendingApproval } from "../../events/canvas-record.ts";
import { getEventActor } from "../../events/event.ts";
import { closeApproval, closeStaleApprovals } from "../approvals/close-approvals.ts";
import { waitForDecision } from "../approvals/wait-for-decision.ts";
import type { ServiceDependencies } from "../dependencies.ts";
import { loadOperationRecord } from "./operation-record.ts";

/**
 * Returns an operation's record. If its approval is pending, first waits until it is decided,
 * `timeoutMs` has elapsed or `signal` aborts.
 */
export function pollOperation(
  { rooms, policy }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  operationId: string,
  { timeoutMs, signal }: { timeoutMs: number; signal: AbortSignal },
): Promise<OperationRecord> {
  const loadRecord = (): Promise<OperationRecord> =>
    rooms.runInTransaction(caller, canvasId, "readHistory", async (commit) => {
      await closeStaleApprovals(commit, policy);
      return loadOperationRecord(commit, operationId);
    });
  return rooms.withRoom(caller, canvasId, "readHistory", async (room) => {
    const record = await loadRecord();
    if (record.state !== "waiting" || !timeoutMs) return record;
    await waitForDecision(room, operationId, timeoutMs, signal);
    return loadRecord();
  });
}

/** Cancels the pending approval of the caller's own operation. Does nothing if none is pending. */
export function cancelOperation(
  { rooms }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  operationId: string,
): Promise<OperationRecord> {
  return rooms.runInTransaction(caller, canvasId, "propose", async (commit) => {
    const approval = findPendingApproval(commit.record, operationId);
    if (approval) {
      const { person, agent } = approval.actor;
      if (person !== caller.person || (caller.agent ?? agent) !== agent) {
        const problem = `"${operationId}" was proposed by another caller. Reject its approval instead`;
        throw createFieldError(["operationId"], problem, "forbidden");
      }
      await closeApproval(commit, approval, "cancelled", "it was withdrawn", getEventActor(caller));
    }
    return loadOperationRecord(commit, operationId);
  });
}

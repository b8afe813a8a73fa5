import type { ApprovalList, ApprovalOutcome } from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import type { ServiceDependencies } from "../dependencies.ts";
import { type ApprovalDecisionRequest, decideApproval, listApprovals } from "./decide-approval.ts";

export function getPendingApprovals(
  dependencies: ServiceDependencies,
  caller: Caller,
  canvasId: string,
): Promise<ApprovalList> {
  return dependencies.rooms.runInTransaction(caller, canvasId, "readHistory", async (commit) => ({
    approvals: await listApprovals(commit, dependencies, caller),
  }));
}

export function submitApprovalDecision(
  dependencies: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  approvalId: string,
  request: ApprovalDecisionRequest,
): Promise<ApprovalOutcome> {
  return dependencies.rooms.runInTransaction(caller, canvasId, "approve", (commit) =>
    decideApproval(commit, dependencies, caller, approvalId, request),
  );
}

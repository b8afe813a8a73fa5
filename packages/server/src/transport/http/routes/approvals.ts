import {
  getPendingApprovals,
  submitApprovalDecision,
} from "../../../services/approvals/review-approvals.ts";
import type { RouteHandlers } from "./handler.ts";

export const approvalHandlers: RouteHandlers<"approvals"> = {
  listApprovals: async ({ caller, params }, dependencies) => ({
    status: 200,
    data: await getPendingApprovals(dependencies, caller, params.id),
  }),
  decideApproval: async ({ caller, params, body }, dependencies) => ({
    status: 200,
    data: await submitApprovalDecision(dependencies, caller, params.id, params.approvalId, body),
  }),
};

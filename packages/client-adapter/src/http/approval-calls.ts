import type { CanvasApi } from "./api.ts";
import type { CallOptions } from "./transport.ts";

type ApprovalReference = { id: string; digest: string; nonce?: string };

export function createApprovalCalls(api: CanvasApi) {
  const sendDecision = (
    decision: "approve" | "reject",
    { id: approvalId, digest, nonce }: ApprovalReference,
    reason?: string,
  ) =>
    api.fetchData("POST", "/approvals/:approvalId", {
      params: { approvalId },
      json: { decision, digest, nonce, reason },
    });
  return {
    /** Lists the pending approvals. */
    approvals: async (call?: CallOptions) =>
      (await api.fetchData("GET", "/approvals", { ...call })).approvals,
    /**
     * Approves a pending change, which applies it.
     * @param approval An item from `approvals()`.
     */
    approve: (approval: ApprovalReference) => sendDecision("approve", approval),
    /**
     * Rejects a pending change.
     * @param approval An item from `approvals()`.
     * @param reason Logged, and returned to the agent.
     */
    reject: (approval: ApprovalReference, reason?: string) =>
      sendDecision("reject", approval, reason),
  };
}

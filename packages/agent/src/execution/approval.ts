import { type ApprovalPending, GessoError, type OperationResult } from "@gesso/protocol";
import type { Session } from "../session/session.ts";

/**
 * Waits up to `session.approvalWaitMs` for a decision. On timeout, returns undefined and leaves the
 * approval pending. If `signal` aborts, cancels the approval and throws.
 */
export async function waitForApproval(
  session: Session,
  pendingApproval: ApprovalPending,
  signal: AbortSignal,
): Promise<OperationResult | undefined> {
  const { canvas, parts, approvalWaitMs = 0 } = session;
  const { operationId } = pendingApproval;
  const writeApprovalPart = (state: "waiting" | "approved" | "rejected" | "closed"): void =>
    parts?.("canvasApproval", operationId, { ...pendingApproval, state });
  writeApprovalPart("waiting");
  session.onProgress?.({ state: "waiting" });
  const timeoutSignal = approvalWaitMs
    ? AbortSignal.timeout(Math.ceil(approvalWaitMs))
    : AbortSignal.abort();
  try {
    const combinedSignal = AbortSignal.any([signal, timeoutSignal]);
    const result = await canvas.outcome(operationId, { signal: combinedSignal });
    writeApprovalPart("approved");
    return result;
  } catch (error) {
    if (signal.aborted) await canvas.cancel(operationId);
    else if (timeoutSignal.aborted && !(error instanceof GessoError)) {
      session.requestState.pendingOperationIds.add(operationId);
      return undefined;
    }
    writeApprovalPart(
      error instanceof GessoError && error.code === "approval_rejected" ? "rejected" : "closed",
    );
    throw error;
  }
}

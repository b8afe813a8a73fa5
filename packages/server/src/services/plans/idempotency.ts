import { withErrorPath } from "@gesso/canvas-doc";
import { computePlanDigest, createReusedIdError } from "@gesso/ops";
import { GessoError, type OperationResult } from "@gesso/protocol";
import type { PendingApproval } from "../../events/canvas-metadata.ts";
import { findPendingApproval } from "../../events/canvas-record.ts";
import { formatRevision } from "../../events/revision.ts";
import type { Commit } from "../../rooms/commit.ts";
import { logPlanFromReceipt, type PlanSource, type PlanWithPath } from "./apply.ts";

/** The previous use of an operationId. If neither field is set, the plan must be evaluated. */
export type IdempotencyStatus = { result?: OperationResult; pendingApproval?: PendingApproval };

/** Looks up the plan's operationId in the log, and then in the document's receipts. */
export async function checkIdempotency(
  commit: Commit,
  { plan, path }: PlanWithPath,
  source: PlanSource,
  dryRun: boolean,
): Promise<IdempotencyStatus> {
  const { operationId } = plan;
  const row = await commit.getOperation(operationId);
  const receipt = row?.result ? undefined : (await commit.getDocument()).getReceipt(operationId);
  const previousUse = row ?? receipt;
  if (!previousUse) return {};
  const digest = computePlanDigest(plan);
  withErrorPath(path, () => {
    if (previousUse.digest !== digest) throw createReusedIdError(operationId);
  });
  if (row?.result) return { result: { ...row.result, replayed: true } };
  if (row?.state === "rejected") {
    throw new GessoError(
      "approval_rejected",
      `The approval of operation "${operationId}" was rejected. Do not retry it.`,
    );
  }
  if (row?.state === "waiting")
    return { pendingApproval: findPendingApproval(commit.record, operationId) };
  // An expired or cancelled approval made no decision, so the same plan may be proposed again.
  if (receipt?.digest !== digest) return {};
  const result = dryRun
    ? { operationId, ...receipt.effect, ...formatRevision(commit.record.revision) }
    : logPlanFromReceipt(commit, await commit.getDocument(), plan, receipt, source);
  return { result: { ...result, replayed: true } };
}

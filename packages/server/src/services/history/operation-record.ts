import { type JsonObject, omitCreatedValues } from "@gesso/canvas-doc";
import type { LogEntry, OperationRecord } from "@gesso/protocol";
import { getEventActor, type LogEvent } from "../../events/event.ts";
import { toOperationResult } from "../../events/operation-row.ts";
import { formatRevision } from "../../events/revision.ts";
import type { Commit } from "../../rooms/commit.ts";
import { MAX_LISTED_ITEMS } from "../approvals/request-approval.ts";
import { findFirstRequestEvent } from "../approvals/request-events.ts";
import { omitCanvasData } from "../plans/apply.ts";
import { createOperationNotFoundError } from "../plans/operation-history.ts";

/** Converts `event` for the API: omits its Yjs update and truncates its list of changes. */
export function toLogEntry(event: LogEvent): LogEntry {
  const { seq, kind, person, agent, operationId, nodeIds, hash, previousHash, detail } = event;
  const { canvasRevision, canvasUpdatedAt: at } = formatRevision(event);
  const publicDetail = {
    ...detail,
    ...("plan" in detail && { plan: omitCanvasData(detail.plan) }),
    ...("changes" in detail && {
      changes: omitCreatedValues(detail.changes.slice(0, MAX_LISTED_ITEMS)),
      changeCount: detail.changes.length,
    }),
  };
  const revision = event.changesContent ? { canvasRevision } : {};
  return {
    seq,
    at,
    kind,
    person,
    agent,
    operationId,
    nodeIds,
    hash,
    previousHash,
    ...revision,
    detail: publicDetail as JsonObject,
  };
}

/** Folds the events of `operationId` into its plan, policy decision, approval and result. */
export async function loadOperationRecord(
  commit: Commit,
  operationId: string,
): Promise<OperationRecord> {
  const events = await commit.getOperationEvents(operationId);
  const row = await commit.getOperation(operationId);
  if (!events.length && !row) throw createOperationNotFoundError(operationId);
  let record: Omit<OperationRecord, "events"> = { operationId, state: "unknown", ...row };
  for (const event of events) {
    if (!("state" in event.detail) || !event.detail.state) continue;
    const { state, digest, traceId } = event.detail;
    const { approval } = record;
    if ("plan" in event.detail) {
      // Each proposal resets the record. If it was approved, `approval` is restored below.
      const { plan, decision } = event.detail;
      record = {
        operationId,
        state,
        actor: getEventActor(event),
        plan: omitCanvasData(plan),
        digest,
        decision,
        traceId,
      };
    }
    record.state = state;
    if (event.kind === "plan_refused") record.error = event.detail.error;
    else if (event.kind === "plan") {
      record.result = toOperationResult(event);
      if (event.detail.approvalId) record.approval = approval;
    } else if (event.kind === "approval_requested")
      record.approval = await loadApprovalSummary(commit, event.detail.approvalId);
    else if (approval && event.kind === "approval_closed")
      record.approval = { ...approval, reason: event.detail.reason };
    else if (approval && event.kind === "approval_decided") {
      const decidedAt = formatRevision(event).canvasUpdatedAt;
      record.approval = {
        ...approval,
        approver: event.person,
        decidedAt,
        reason: event.detail.reason,
      };
    }
  }
  return { ...record, events: events.map(toLogEntry) };
}

async function loadApprovalSummary(
  commit: Commit,
  approvalId: string,
): Promise<OperationRecord["approval"]> {
  const approvalRequest = (await findFirstRequestEvent(commit, approvalId))?.detail.terms;
  return (
    approvalRequest && {
      id: approvalRequest.id,
      digest: approvalRequest.digest,
      summary: approvalRequest.summary,
      expiresAt: approvalRequest.expiresAt,
    }
  );
}

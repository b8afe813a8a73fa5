import { getRectCenter, hashJson } from "@gesso/canvas-doc";
import { needsApproval, type PlanInput } from "@gesso/client-adapter";
import { ALL_OPERATIONS } from "@gesso/ops";
import {
  type ApprovalPending,
  GessoError,
  type OperationRecord,
  type OperationResult,
  type PlanEvidence,
  toClientError,
} from "@gesso/protocol";
import type { Session } from "../session/session.ts";
import { waitForApproval } from "./approval.ts";
import {
  createOperationIdSequence,
  type OperationIdCandidate,
  resolveOperationId,
} from "./operation-id.ts";
import { type ChangeOutcome, deferMediaToClient, publishResult } from "./outcome.ts";
import { getReferencedNodeIds, type PlanDraft } from "./plan-draft.ts";
import type { ToolCall } from "./tool-call.ts";

const MEDIA_INSERT_OPERATIONS = ["insert_beside", "append_revision", "fill_slot"];
const PLACEMENT_OPERATIONS = [...MEDIA_INSERT_OPERATIONS, "create_text_node", "create_slot"];
const FIELD_CHECKED_OPERATIONS = ["rename_node", "update_note", "update_slot"];
const APPROVAL_REQUIRED_OPERATIONS = new Set<string>(
  ALL_OPERATIONS.filter(({ contract }) => contract.approvalMode === "required").map(
    ({ name }) => name,
  ),
);

/**
 * Submits a tool call's plan idempotently: resolves the operationId, builds and sends the plan,
 * waits for any approval, and streams the result.
 *
 * @param prepareDraft Builds the plan. It may call a paid provider, so a replayed call skips it.
 */
export async function submitPlan(
  session: Session,
  call: ToolCall,
  prepareDraft: () => PlanDraft | Promise<PlanDraft>,
): Promise<ChangeOutcome> {
  const resolveCandidate =
    call.resolveOperationId ??
    (() =>
      resolveOperationId(
        createOperationIdSequence(session.canvas, call.idempotencyKey, call.signal),
      ));
  let draft: PlanDraft | undefined;
  for (;;) {
    const candidate = await resolveCandidate();
    draft =
      (candidate.existingRecord?.plan as PlanDraft | undefined) ?? draft ?? (await prepareDraft());
    try {
      return await executePlan(session, call, candidate, draft);
    } catch (error) {
      // Another server used this operationId concurrently, possibly for the same call.
      if (toClientError(error)?.code !== "operation_id_reused") throw error;
    }
  }
}

async function executePlan(
  session: Session,
  call: ToolCall,
  { operationId, existingRecord }: OperationIdCandidate,
  draft: PlanDraft,
): Promise<ChangeOutcome> {
  const isInsertedByClient =
    MEDIA_INSERT_OPERATIONS.includes(draft.operation) && doesClientInsertMedia(session);
  if (isInsertedByClient && session.access.writebackMode === "legacy_canvas_media") {
    return deferMediaToClient(session, operationId, draft);
  }
  const response = existingRecord
    ? replayResponse(existingRecord)
    : await sendPlan(session, call, operationId, draft);
  const result = needsApproval(response)
    ? await waitForApproval(session, response, call.signal)
    : response;
  if (!result) return { status: "waiting", operationId };
  if (result.shadow && isInsertedByClient) return deferMediaToClient(session, operationId, draft);
  return publishResult(session, call, draft, result);
}

/** True in the shadow and legacy write-back modes, where the stream's consumer inserts media. */
export function doesClientInsertMedia({ parts, access }: Session): boolean {
  return !!parts && access.writebackMode !== "operation_authoritative";
}

export function deriveMediaItemId(call: ToolCall, index: number): string {
  return `media_${hashJson([call.idempotencyKey, index]).slice(0, 20)}`;
}

function replayResponse({ operationId, state, result, approval }: OperationRecord): PlanResponse {
  if (result) return { ...result, replayed: true };
  if (approval && state === "waiting") return { operationId, approval };
  throw new GessoError(
    "approval_rejected",
    `An approver already rejected operation "${operationId}".`,
  );
}

type PlanResponse = OperationResult | ApprovalPending;

async function sendPlan(
  session: Session,
  call: ToolCall,
  operationId: string,
  draft: PlanDraft,
): Promise<PlanResponse> {
  const { canvas, readSet, messageId } = session;
  const targetNodeIds = getReferencedNodeIds(draft);
  const envelope = {
    operationId,
    evidence: buildEvidence(session, call, draft.operation, targetNodeIds),
  };
  const needsPlacement = PLACEMENT_OPERATIONS.includes(draft.operation);
  const visibleArea = needsPlacement ? await session.getVisibleArea(call.signal) : undefined;
  const placementFields = needsPlacement && {
    viewportCenter: visibleArea && getRectCenter(visibleArea),
    metadata: { ...draft.metadata, messageId },
  };
  // The request takes no signal: a cancelled run needs the response to cancel its pending approval.
  call.signal.throwIfAborted();
  if (draft.operation === "revert_operation") {
    return canvas.revert(draft.revertedOperationId as string, envelope);
  }
  if (draft.operation === "restore_revision") {
    return canvas.restore(draft.revision as string, envelope);
  }
  // No read tool returns adjustments, so the model has never seen those that a person set.
  const baseCanvasRevision =
    draft.operation === "adjust_image"
      ? undefined
      : readSet.getBaseRevision(
          targetNodeIds,
          call.modelCallId,
          FIELD_CHECKED_OPERATIONS.includes(draft.operation),
        );
  return canvas.propose({
    ...draft,
    ...placementFields,
    ...envelope,
    baseCanvasRevision,
  } as PlanInput);
}

function buildEvidence(
  session: Session,
  call: ToolCall,
  operation: string,
  targetNodeIds: string[],
): PlanEvidence {
  const { requestState, taintTracker } = session;
  return {
    targetSource: requestState.getTargetSource(targetNodeIds),
    readUntrusted: APPROVAL_REQUIRED_OPERATIONS.has(operation)
      ? taintTracker.isTaintedByOtherNodes(targetNodeIds)
      : taintTracker.isTainted(),
    runId: session.runId,
    ...session.planner,
    modelCallId: call.modelCallId,
    retry: call.retry || undefined,
    toolCallId: call.id.slice(0, 256) || undefined,
  };
}

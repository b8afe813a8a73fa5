import type { CanvasMediaPart, OperationResult } from "@gesso/protocol";
import { getAppliedMessage } from "../i18n/replies.ts";
import type { ChangeStatus } from "../session/log-events.ts";
import type { Session } from "../session/session.ts";
import { getReferencedNodeIds, type PlanDraft } from "./plan-draft.ts";
import type { ToolCall } from "./tool-call.ts";
import { sendViewOperation, writeViewPart } from "./view-operation.ts";

/** The output of a tool that modifies the canvas. */
export type ChangeOutcome = Partial<OperationResult> & {
  /** `handed_over`: the client must insert the media. `shadow`: logged, but not applied. */
  status: ChangeStatus;
  operationId: string;
  operation?: string;
  placeholder?: true;
  /** Excludes the names of the roots, which are untrusted text. */
  skippedRootCount?: number;
};

const FOCUS_RESULT_VIEW = { operation: "focus_latest_result", zoom: 1, padding: 120 } as const;

/** Updates the read set, streams `result` as data parts, and moves the user's viewport to it. */
export async function publishResult(
  session: Session,
  call: ToolCall,
  draft: PlanDraft,
  result: OperationResult,
): Promise<ChangeOutcome> {
  const { operationId, createdNodeIds, updatedNodeIds, deletedNodeIds, canvasRevision } = result;
  const { operation } = draft;
  const { parts, readSet, language = "en" } = session;
  if (result.shadow) {
    session.requestState.caveats.add("shadow");
    return { status: "shadow", operationId };
  }
  // Another writer may have changed other fields of these nodes since the model read them.
  readSet.recordWrite(updatedNodeIds);
  readSet.recordRead(canvasRevision, createdNodeIds);

  parts?.("canvasOperation", operationId, {
    ...result,
    projectId: session.canvas.id,
    operation,
    anchorNodeId: getAnchorNodeId(draft),
    handledCanvasMediaItemIds: (draft.mediaItems ?? []).map(({ mediaItemId }) => mediaItemId),
    toolCallId: call.id,
    message: getAppliedMessage(operation)[language],
  });
  writeMediaPart(session, operationId, draft);
  if (parts && session.access.steer) await focusResult(session, draft, result);
  return {
    status: "applied",
    operationId,
    operation,
    createdNodeIds,
    updatedNodeIds,
    deletedNodeIds,
    canvasRevision,
    replayed: result.replayed,
    notReverted: result.notReverted,
    skippedRootCount: result.skippedRoots?.count,
    placeholder: recordPlaceholderCaveat(session, draft),
  };
}

/** Focuses the viewport on all results of this request, including the source node of each edit. */
async function focusResult(
  session: Session,
  draft: PlanDraft,
  result: OperationResult,
): Promise<void> {
  const isEdit = draft.operation === "append_revision" || draft.operation === "replace_node_media";
  const resultNodeIds = [...result.createdNodeIds, ...(isEdit ? getReferencedNodeIds(draft) : [])];
  if (!resultNodeIds.length) return;
  const nodeIds = session.requestState.addFocusedNodes(resultNodeIds);
  // The plan is already committed, so a failed view operation must not fail the tool call.
  await sendViewOperation(session, { ...FOCUS_RESULT_VIEW, nodeIds }).catch(() => {});
}

/** Streams the media without an operation part, so that the client inserts the nodes. */
export function deferMediaToClient(
  session: Session,
  operationId: string,
  draft: PlanDraft,
): ChangeOutcome {
  writeMediaPart(session, operationId, draft);
  if (session.access.steer) writeViewPart(session, FOCUS_RESULT_VIEW);
  return {
    status: "handed_over",
    operationId,
    placeholder: recordPlaceholderCaveat(session, draft),
  };
}

function recordPlaceholderCaveat(
  { requestState }: Session,
  { mediaItems }: PlanDraft,
): true | undefined {
  if (!mediaItems?.some(({ metadata }) => metadata?.placeholder === true)) return undefined;
  requestState.caveats.add("placeholder");
  return true;
}

function getAnchorNodeId({
  anchorNodeId,
  targetSlotId,
  sourceNodeIds,
}: PlanDraft): string | undefined {
  return [anchorNodeId, targetSlotId, sourceNodeIds].flat().find((id) => typeof id === "string");
}

function writeMediaPart(session: Session, operationId: string, draft: PlanDraft): void {
  if (!draft.mediaItems) return;
  session.parts?.("canvasMedia", operationId, {
    mediaItems: draft.mediaItems.map((item) => ({
      sourceNodeIds: draft.sourceNodeIds as string[] | undefined,
      ...item,
      metadata: { messageId: session.messageId, ...draft.metadata, ...item.metadata },
    })),
    projectId: session.canvas.id,
    operationId,
    operation: draft.operation,
    anchorNodeId: getAnchorNodeId(draft),
    targetSlotId: draft.targetSlotId as string | undefined,
    placement: draft.placement as CanvasMediaPart["placement"],
  });
}

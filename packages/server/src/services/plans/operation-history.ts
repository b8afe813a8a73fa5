import { listCustomRoots } from "@gesso/canvas-doc";
import { getPlanOperation, type OperationContext } from "@gesso/ops";
import { createFieldError, GessoError, type Plan } from "@gesso/protocol";
import { loadCanvasAtSequence, serializeCanvas } from "../../documents/load-canvas.ts";
import { getEventActor } from "../../events/event.ts";
import type { Commit } from "../../rooms/commit.ts";
import { requireRevision } from "../../storage/scan.ts";
import { loadLoggedChanges } from "./logged-changes.ts";

/** Loads the history that a revert or restore needs, since operations perform no I/O. */
export async function loadOperationHistory(
  commit: Commit,
  plan: Plan,
): Promise<OperationContext["history"]> {
  const { revertedOperationId, revision } = plan;
  if (typeof revision === "string") {
    const { seq } = await requireRevision(commit.log, commit.storedRecord, revision, "revision");
    const canvas = await loadCanvasAtSequence(commit.log, commit.storedRecord.key, seq);
    // With `now` at 0 no lease has expired, so slots are restored as they were stored.
    return {
      canvasData: await serializeCanvas(canvas, 0),
      customRoots: listCustomRoots(canvas.doc),
    };
  }
  if (typeof revertedOperationId !== "string") return undefined;
  const events = await commit.getOperationEvents(revertedOperationId);
  const planEvent = events.find((event) => event.kind === "plan");
  if (!events.length) throw createOperationNotFoundError(revertedOperationId);
  if (planEvent?.detail.verification === "read_back") {
    const { plan: revertedPlan, result } = planEvent.detail;
    const modifiedNodeIds = await commit.getNodesChangedSince(planEvent.seq, result.createdNodeIds);
    return {
      changes: await loadLoggedChanges(commit, planEvent),
      actor: getEventActor(planEvent),
      contract: getPlanOperation(revertedPlan).contract,
      modifiedNodeIds,
    };
  }
  const reason = planEvent
    ? "was applied on another replica, so its changes are not in the log"
    : "was never applied";
  throw createFieldError(["operationId"], `"${revertedOperationId}" ${reason}`, "conflict");
}

export function createOperationNotFoundError(operationId: string): GessoError {
  return new GessoError(
    "not_found",
    `Operation "${operationId.slice(0, 256)}" was not found on this canvas.`,
  );
}

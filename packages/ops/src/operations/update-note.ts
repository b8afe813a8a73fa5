import {
  type CanvasDraft,
  type CanvasNode,
  getAnnotations,
  getNoteAnnotationId,
  NOTE_FIELD,
} from "@gesso/canvas-doc";
import { longTextSchema, targetFields } from "@gesso/protocol";
import { defineOperation } from "../plan/operation.ts";
import { getTargetIds, requireTargets } from "../plan/targets.ts";

export const updateNoteOperation = defineOperation({
  name: "update_note",
  description: "Sets the note of one or more nodes. An empty note removes it.",
  fields: { note: longTextSchema, ...targetFields },
  contract: {
    sideEffect: "metadata_only",
    tier: "low",
    approvalMode: "conditional",
    dataClass: "text",
  },
  computeChanges(draft, plan, { now }) {
    for (const node of requireTargets(draft, plan)) setNodeNote(draft, node, plan.note, now);
    return { targetIds: getTargetIds(plan) };
  },
});

/** Sets `data.note` and mirrors it in an annotation, so that annotation-based edits include it. */
export function setNodeNote(draft: CanvasDraft, node: CanvasNode, note: string, now: number): void {
  const id = getNoteAnnotationId(node.id);
  const hasAnnotation = getAnnotations(node).some((candidate) => candidate.id === id);
  // An existing annotation takes its text from the note.
  draft.setField(node.id, NOTE_FIELD, note || null);
  if (!note) draft.setAnnotation(node.id, id, null);
  else if (!hasAnnotation) {
    const createdAt = new Date(now).toISOString();
    draft.setAnnotation(node.id, id, {
      id,
      sourceNodeId: node.id,
      type: "text-note",
      createdAt,
      text: note,
    });
  }
}

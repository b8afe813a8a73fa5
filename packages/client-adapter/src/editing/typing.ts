import {
  type CanvasDraft,
  type CanvasView,
  type Field,
  getAnnotations,
  getNoteAnnotationId,
  type Json,
  NOTE_FIELD,
  readField,
  withField,
} from "@gesso/canvas-doc";
import { setNodeNote } from "@gesso/ops";
import { isTextWrite } from "./local-writer.ts";

/** What undo must restore about a text field besides its characters. */
export interface TextFieldState {
  id: string;
  field: Field;
  /** What the field holds without characters: an empty string, or the value that typing replaced. */
  emptyValue: Json | undefined;
  hasNoteAnnotation: boolean;
}

/** Returns whether `draft` changes only the characters of texts. */
export function isTyping({ writes }: CanvasDraft): boolean {
  const textKeys = new Set(writes.filter(isTextWrite).map(({ id, field }) => `${id}/${field}`));
  // Typing into a removed field also deletes the entry that removed it.
  return writes.every(
    (write) =>
      write.type === "text" ||
      (write.type === "edit" &&
        write.value === undefined &&
        textKeys.has(`${write.id}/${write.field}`)),
  );
}

export function readTextFieldState(
  canvas: CanvasView,
  { id, field }: Pick<TextFieldState, "id" | "field">,
): TextFieldState {
  const node = canvas.getStoredNode(id);
  const value = readField(node, field);
  const hasNoteAnnotation =
    field === NOTE_FIELD &&
    !!node &&
    getAnnotations(node).some((annotation) => annotation.id === getNoteAnnotationId(id));
  return { id, field, emptyValue: typeof value === "string" ? "" : value, hasNoteAnnotation };
}

/** Completes the undo of typing, after the characters have been reverted. */
export function restoreTextFieldState(draft: CanvasDraft, state: TextFieldState): void {
  const { id, field, emptyValue, hasNoteAnnotation } = state;
  const node = draft.getStoredNode(id);
  const value = readField(node, field);
  const text = value ?? "";
  if (!node || typeof text !== "string") return;
  draft.isRestoring = true;
  if (field === NOTE_FIELD && (text ? hasNoteAnnotation : !hasNoteAnnotation))
    setNodeNote(draft, node, text, Date.now());
  if (value === "") draft.updateNode(withField(draft.requireStoredNode(id), field, emptyValue));
}

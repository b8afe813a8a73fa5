import {
  type CanvasDraft,
  type CanvasModel,
  type Change,
  isEqualJson,
  type SkippedChange,
  undoChanges,
} from "@gesso/canvas-doc";
import { type Live, ObservableValue } from "../common/observable.ts";
import { type TextUndoItem, TextUndoManager } from "../yjs/text-undo-manager.ts";
import { isTextWrite, type LocalWriter } from "./local-writer.ts";
import { readTextFieldState, restoreTextFieldState, type TextFieldState } from "./typing.ts";

const MAX_UNDO_STEPS = 500;

type TypingStep = { textItem: TextUndoItem; fieldStates: TextFieldState[] };
type UndoStep = { changes: Change[] } | TypingStep;

/** Undo and redo of local edits. A value that another client has since changed is not reverted. */
export function createUndoHistory(model: CanvasModel, writer: LocalWriter) {
  const stacks = { undo: [] as UndoStep[], redo: [] as UndoStep[] };
  const state = new ObservableValue({ canUndo: false, canRedo: false }, isEqualJson);
  const publishState = (): void =>
    state.set({ canUndo: stacks.undo.length > 0, canRedo: stacks.redo.length > 0 });
  /** The fields that the pending keystroke changes, as they are before it. */
  let typedFieldStates: TextFieldState[] = [];
  const textUndoManager = new TextUndoManager(model, (textItem) => {
    const lastStep = stacks.undo.at(-1);
    const isExtended = lastStep && "textItem" in lastStep && lastStep.textItem === textItem;
    const step = isExtended ? lastStep : { textItem, fieldStates: [] };
    if (!isExtended) pushStep(step);
    for (const fieldState of typedFieldStates) {
      const { id, field } = fieldState;
      if (!step.fieldStates.some((other) => other.id === id && other.field === field))
        step.fieldStates.push(fieldState);
    }
  });

  function pushStep(step: UndoStep): void {
    if (stacks.undo.push(step) > MAX_UNDO_STEPS) stacks.undo.shift();
    stacks.redo = [];
  }
  model.doc.on("afterAllTransactions", publishState);

  /** Reverts the top step of `sourceStack`, and pushes its inverse onto `targetStack`. */
  function revertLastStep(sourceStack: UndoStep[], targetStack: UndoStep[]): SkippedChange[] {
    const step = sourceStack.at(-1);
    if (!step) return [];
    writer.assertWritable();
    textUndoManager.stopCapturing();
    let skippedChanges: SkippedChange[] = [];
    if ("changes" in step) {
      skippedChanges = writer.writeDraft(
        (draft) => undoChanges(draft, step.changes),
        ({ changes }) => void targetStack.push({ changes }),
      );
    } else revertTyping(step, targetStack);
    sourceStack.splice(sourceStack.lastIndexOf(step), 1);
    publishState();
    return skippedChanges;
  }

  function revertTyping(step: TypingStep, targetStack: UndoStep[]): void {
    const fieldStates = step.fieldStates.map((fieldState) => readTextFieldState(model, fieldState));
    const textItem = textUndoManager.revertItem(step.textItem);
    if (!textItem) return;
    targetStack.push({ textItem, fieldStates });
    writer.writeDraft((draft) => {
      for (const fieldState of step.fieldStates) restoreTextFieldState(draft, fieldState);
    });
  }

  return {
    state: state as Live<{ canUndo: boolean; canRedo: boolean }>,
    recordChanges(changes: Change[]): void {
      textUndoManager.stopCapturing();
      if (changes.length) pushStep({ changes });
    },
    /** Must precede the transaction that writes `draft` with `TYPING_ORIGIN`. */
    recordTyping({ writes }: CanvasDraft): void {
      typedFieldStates = writes
        .filter(isTextWrite)
        .map((write) => readTextFieldState(model, write));
    },
    /** Reverts the latest local step. Returns the changes that it skipped, each with a reason. */
    undo: (): SkippedChange[] => revertLastStep(stacks.undo, stacks.redo),
    redo: (): SkippedChange[] => revertLastStep(stacks.redo, stacks.undo),
  };
}

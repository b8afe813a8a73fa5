import type { LiveCanvas } from "../canvas/connect-canvas.ts";
import type { Unsubscribe } from "../common/observable.ts";
import type { TextPath } from "../editing/text-fields.ts";

export type TextInputElement = HTMLTextAreaElement | HTMLInputElement;

export interface TextInputOptions {
  /** The path of the string under the node's `data`. Defaults to `"text"`. */
  path?: TextPath;
  /** Called when an edit is rejected. The field is then reset to the node's text. */
  onError?(error: unknown): void;
}

/**
 * Binds a text field to a node's text in both directions. Remote edits preserve the selection and
 * do not interrupt IME composition. Undo reverts only local typing.
 *
 * @param canvas The canvas that contains the node.
 * @param nodeId The node whose text is edited.
 * @param field An uncontrolled `<textarea>` or `<input>`.
 * @returns A function that removes the binding.
 */
export function bindTextInput(
  canvas: LiveCanvas,
  nodeId: string,
  field: TextInputElement,
  { path, onError = console.error }: TextInputOptions = {},
): Unsubscribe {
  const text = canvas.text(nodeId, path);
  const markSelection = () =>
    [field.selectionStart, field.selectionEnd].map((index) => text.mark(index ?? 0));
  let selectionMarks = markSelection();
  /** Set during IME composition. `start` is the index in `initialValue` at which it began. */
  let composition: { initialValue: string; start: number; releaseView(): void } | undefined;

  /** The first keystroke takes two transactions. Rendering between them would revert `field`. */
  let isWriting = false;

  const captureSelection = (): void => {
    if (!composition) selectionMarks = markSelection();
  };
  function renderText(): void {
    if (isWriting || composition || field.value === text.get()) return;
    const [start = 0, end = 0] = selectionMarks.map((getIndex) => getIndex());
    const { selectionDirection, scrollTop } = field;
    field.value = text.get();
    field.setSelectionRange(start, end, selectionDirection ?? undefined);
    field.scrollTop = scrollTop;
  }
  function runEdit(edit: () => void): void {
    try {
      isWriting = true;
      edit();
    } catch (error) {
      onError(error);
    } finally {
      isWriting = false;
    }
    renderText();
  }

  const listeners = {
    input() {
      if (!composition) runEdit(() => text.set(field.value, field.selectionEnd ?? undefined));
    },
    compositionstart() {
      captureSelection();
      composition ??= {
        initialValue: field.value,
        start: field.selectionStart ?? 0,
        releaseView: canvas.view.hold(),
      };
    },
    compositionend() {
      if (!composition) return;
      const { initialValue, start, releaseView } = composition;
      const currentText = text.get();
      const caret = field.selectionEnd ?? 0;
      const [selectionStart = 0, selectionEnd = 0] = selectionMarks.map((getIndex) => getIndex());
      composition = undefined;
      if (currentText !== initialValue) {
        // A remote edit arrived during composition. Insert `composedText` at the mapped selection.
        const composedText = field.value.slice(start, caret);
        field.value =
          currentText.slice(0, selectionStart) + composedText + currentText.slice(selectionEnd);
        field.setSelectionRange(
          selectionStart + composedText.length,
          selectionStart + composedText.length,
        );
      }
      listeners.input();
      releaseView();
    },
    keydown(event: Event) {
      const { key, ctrlKey, metaKey, shiftKey, altKey } = event as KeyboardEvent;
      const lowerCaseKey = key.toLowerCase();
      if (
        composition ||
        altKey ||
        !(ctrlKey || metaKey) ||
        (lowerCaseKey !== "z" && lowerCaseKey !== "y")
      )
        return;
      event.preventDefault();
      event.stopPropagation();
      runEdit(lowerCaseKey === "y" || shiftKey ? canvas.redo : canvas.undo);
    },
  };

  field.value = text.get();
  for (const [type, listener] of Object.entries(listeners)) field.addEventListener(type, listener);
  canvas.doc.on("beforeAllTransactions", captureSelection);
  const unsubscribe = canvas.subscribeToNode(nodeId, renderText);
  return () => {
    listeners.compositionend();
    unsubscribe();
    canvas.doc.off("beforeAllTransactions", captureSelection);
    for (const [type, listener] of Object.entries(listeners))
      field.removeEventListener(type, listener);
  };
}

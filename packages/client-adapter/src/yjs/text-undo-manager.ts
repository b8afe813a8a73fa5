import type { CanvasModel } from "@gesso/canvas-doc";
import * as Y from "yjs";
import { TYPING_ORIGIN } from "./origins.ts";

/** A run of consecutive keystrokes, undone as one step. */
export type TextUndoItem = Y.UndoManager["undoStack"][number];

/**
 * Undoes local typing by character, which preserves what others typed into the same text. It takes
 * items off the stacks of `Y.UndoManager`, so that the caller can interleave them with other steps.
 */
export class TextUndoManager {
  readonly #undoManager: Y.UndoManager;

  /** @param onCapture Called with the item that a keystroke has started or extended. */
  constructor(model: CanvasModel, onCapture: (item: TextUndoItem) => void) {
    this.#undoManager = new Y.UndoManager([model.roots.texts, model.roots.fieldTexts], {
      trackedOrigins: new Set([TYPING_ORIGIN]),
    });
    for (const eventName of ["stack-item-added", "stack-item-updated"] as const) {
      this.#undoManager.on(eventName, ({ stackItem }) => {
        if (!this.#undoManager.undoing) onCapture(stackItem);
      });
    }
  }

  /** Makes the next keystroke start a new item. */
  stopCapturing(): void {
    this.#undoManager.stopCapturing();
    this.#undoManager.undoStack = [];
  }

  /** Reverts `item`, and returns its inverse, or `undefined` if that changed nothing. */
  revertItem(item: TextUndoItem): TextUndoItem | undefined {
    this.#undoManager.undoStack = [item];
    this.#undoManager.undo();
    return this.#undoManager.redoStack.pop();
  }
}

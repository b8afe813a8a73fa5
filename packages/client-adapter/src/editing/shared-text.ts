import {
  type CanvasDraft,
  type CanvasModel,
  type CanvasNode,
  diffText,
  type Field,
  getContainerKind,
  InputError,
  isObject,
  NOTE_FIELD,
  parseFieldPath,
  readField,
  readString,
  resolveFieldPath,
  type TextEdit,
} from "@gesso/canvas-doc";
import { setNodeNote } from "@gesso/ops";
import { createFieldError, withClientErrors } from "@gesso/protocol";
import { simpleDiffStringWithCursor } from "lib0/diff";
import * as Y from "yjs";
import { isTextWrite } from "./local-writer.ts";
import type { TextFieldRegistry } from "./text-fields.ts";

export interface SharedText {
  /** Returns the text, or an empty string if the path holds none. */
  get(): string;
  /**
   * Writes the difference between the current text and `value`.
   *
   * @param caret The caret index in `value`. It disambiguates edits among repeated characters.
   */
  set(value: string, caret?: number): void;
  /** Returns a function that maps `index` to its current value after later edits. */
  mark(index: number): () => number;
}

interface SharedTextContext {
  model: CanvasModel;
  textFields: TextFieldRegistry;
  writeTyping(buildDraft: (draft: CanvasDraft) => void): void;
}

/** @param keys The path of the string under the `data` of the node `id`. */
export function createSharedText(
  { model, textFields, writeTyping }: SharedTextContext,
  id: string,
  keys: readonly string[],
): SharedText {
  textFields.add(keys, id);
  // Resolved on each call, because the node may not have loaded yet.
  const getField = (): Field => resolveFieldPath(model.getStoredNode(id), "data", keys);
  const getText = (): string => readString(model.getStoredNode(id), getField());
  const getYText = (): Y.Text | undefined => model.entries.getText(id, getField());
  return {
    get: getText,
    set(input, caret) {
      if (typeof input !== "string")
        throw createFieldError(["value"], `must be a string, but has type ${typeof input}`);
      const node = model.getStoredNode(id);
      if (node) withClientErrors(() => assertTextPath(node, keys));
      const [field, previousValue, value] = [getField(), getText(), input.toWellFormed()];
      if (previousValue === value) return;
      // `field` differs from `keys` if it contains the hash of a long item id.
      textFields.add(parseFieldPath(field).slice(1), id);
      writeTyping((draft) => {
        if (field === NOTE_FIELD)
          setNodeNote(draft, draft.requireStoredNode(id), value, Date.now());
        else draft.setField(id, field, value);
        const write = draft.writes.filter(isTextWrite).find((other) => other.field === field);
        if (write && caret !== undefined)
          write.textEdits = [diffAtCaret(previousValue, value, caret)];
      });
    },
    mark(index) {
      const text = getYText();
      // Left association keeps the caret after the user's own text when a peer inserts there.
      const relativePosition = text && Y.createRelativePositionFromTypeIndex(text, index, -1);
      const textAtMark = getText();
      return () => {
        const absolutePosition =
          relativePosition &&
          Y.createAbsolutePositionFromRelativePosition(relativePosition, model.doc);
        if (absolutePosition && absolutePosition.type === getYText()) return absolutePosition.index;
        // The field had no `Y.Text`, and `mark` must not create one, so a diff maps the index.
        return mapIndex(index, diffText(textAtMark, getText()));
      };
    },
  };
}

/** Throws unless `keys` lead through objects and list items to a string, null or no value. */
function assertTextPath(node: CanvasNode, keys: readonly string[]): void {
  let field = "data";
  for (const [index, key] of keys.entries()) {
    const parent = readField(node, field) ?? {};
    const fail = (problem: string): never => {
      throw new InputError(["data", ...keys.slice(0, index)], `of node "${node.id}" ${problem}`);
    };
    if (!getContainerKind(parent, field))
      fail(`must be an object, or a list of objects with unique ids, to hold the text "${key}"`);
    field = resolveFieldPath(node, "data", keys.slice(0, index + 1));
    if (Array.isArray(parent) && !isObject(readField(node, field)))
      fail(`has no item with the id "${key}"`);
  }
  const value = readField(node, field) ?? "";
  if (typeof value === "string") return;
  throw new InputError(
    ["data", ...keys],
    `of node "${node.id}" must be a string to be edited as text, but has type ${Array.isArray(value) ? "array" : typeof value}`,
  );
}

function diffAtCaret(before: string, after: string, caret: number): TextEdit {
  const insertedLength = Math.max(0, after.length - before.length);
  return simpleDiffStringWithCursor(before, after, Math.max(0, caret - insertedLength));
}

function mapIndex(index: number, edits: readonly TextEdit[]): number {
  let mappedIndex = index;
  for (const edit of edits) {
    if (index > edit.index)
      mappedIndex += edit.insert.length - Math.min(edit.remove, index - edit.index);
  }
  return mappedIndex;
}

import { simpleDiffString } from "lib0/diff";
import { findCommonTokens } from "./token-diff.ts";

/** Replaces `remove` code units at `index` of the original text with `insert`. */
export type TextEdit = { index: number; remove: number; insert: string };

/** Whitespace, and the scripts that are written without spaces, in which each character is a word. */
const SEPARATORS = String.raw`\s\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef`;
const SEPARATOR_PATTERN = new RegExp(`[${SEPARATORS}]`);
const MAX_WORD_LENGTH = 64;
const WORD_PATTERN = new RegExp(`[^${SEPARATORS}]{1,${MAX_WORD_LENGTH}}|[^]`, "gu");

/**
 * Returns the edits that turn `before` into `after`, in ascending order. They leave unchanged words
 * alone, so that concurrent edits of those stay in position. A changed word is replaced as a whole,
 * because two concurrent replacements that each reuse some of its letters would corrupt both.
 */
export function diffText(before: string, after: string): TextEdit[] {
  if (before === after) return [];
  const edit = trimEdit(before, { index: 0, remove: before.length, insert: after });
  const isReplacement = edit.remove > 0 && edit.insert !== "";
  const edits = isReplacement
    ? splitEdit(before, edit)
        .map((part) => trimEdit(before, part))
        .filter(({ remove, insert }) => remove || insert)
    : [edit];
  let minIndex = 0;
  return edits.map((part, rank) => {
    const alignedEdit = alignToLine(
      before,
      part,
      minIndex,
      edits[rank + 1]?.index ?? before.length,
    );
    minIndex = alignedEdit.index + alignedEdit.remove;
    return alignedEdit;
  });
}

/** Shifts an insertion or a removal of lines to the start of a line, if the result is the same. */
function alignToLine(text: string, edit: TextEdit, minIndex: number, maxIndex: number): TextEdit {
  const { index, remove, insert } = edit;
  const lines = remove ? text.slice(index, index + remove) : insert;
  if ((remove && insert) || !index || text[index - 1] === "\n" || !lines.includes("\n"))
    return edit;
  const prefix = text.slice(text.lastIndexOf("\n", index - 1) + 1, index);
  if (index - prefix.length >= minIndex && lines.endsWith(`\n${prefix}`))
    return {
      index: index - prefix.length,
      remove,
      insert: (prefix + insert).slice(0, insert.length),
    };
  const suffix = lines.slice(0, lines.indexOf("\n") + 1);
  if (index + remove + suffix.length <= maxIndex && text.startsWith(suffix, index + remove))
    return { index: index + suffix.length, remove, insert: (insert + suffix).slice(suffix.length) };
  return edit;
}

/** Shrinks `edit` to the range that differs, aligned to words where the text allows that. */
function trimEdit(text: string, edit: TextEdit): TextEdit {
  const removedText = text.slice(edit.index, edit.index + edit.remove);
  let { index: start, remove, insert } = simpleDiffString(removedText, edit.insert);
  const insertLength = insert.length;
  if (remove && insertLength) {
    const wordStart = findWordBoundary([removedText, edit.insert], [start, start], -1);
    const wordEnd = findWordBoundary(
      [removedText, edit.insert],
      [start + remove, start + insertLength],
      1,
    );
    start -= wordStart;
    remove += wordStart + wordEnd;
    insert = edit.insert.slice(start, start + wordStart + insertLength + wordEnd);
  } else {
    // Inserting "b " into "a bc" has the same result as inserting " b" two characters later.
    const [longerText, length] = remove ? [removedText, remove] : [edit.insert, insertLength];
    const shift = findWordBoundary([longerText], [start], -1);
    const isEquivalent =
      longerText.slice(start - shift, start) ===
      longerText.slice(start + length - shift, start + length);
    if (isEquivalent) start -= shift;
    insert = edit.insert.slice(start, start + insertLength);
  }
  return { index: edit.index + start, remove, insert };
}

/** Returns the distance from `indexes` to a word boundary in all `texts`, or 0 if none is near. */
function findWordBoundary(texts: string[], indexes: number[], direction: 1 | -1): number {
  const isSeparator = (character = " "): boolean => SEPARATOR_PATTERN.test(character);
  for (let distance = 0; distance < MAX_WORD_LENGTH; distance++) {
    const isBoundary = texts.every((text, textIndex) => {
      const index = (indexes[textIndex] as number) + distance * direction;
      return isSeparator(text[index - 1]) || isSeparator(text[index]);
    });
    if (isBoundary) return distance;
  }
  return 0;
}

/** Splits `edit` around the words that it retains. */
function splitEdit(text: string, edit: TextEdit): TextEdit[] {
  const removedWords = text.slice(edit.index, edit.index + edit.remove).match(WORD_PATTERN) ?? [];
  const insertedWords = edit.insert.match(WORD_PATTERN) ?? [];
  const edits: TextEdit[] = [];
  let { index } = edit;
  let [removedStart, insertedStart] = [0, 0];
  let retainedText = "";
  function addMatch(removedEnd: number, insertedEnd: number, length: number): void {
    if (removedEnd > removedStart || insertedEnd > insertedStart) {
      const remove = removedWords.slice(removedStart, removedEnd).join("").length;
      const insert = insertedWords.slice(insertedStart, insertedEnd).join("");
      const previousEdit = edits.at(-1);
      // A single retained space would interleave the words of two concurrent rewrites.
      if (previousEdit && retainedText === " ") {
        previousEdit.remove += 1 + remove;
        previousEdit.insert += ` ${insert}`;
      } else edits.push({ index, remove, insert });
      index += remove;
      retainedText = "";
    }
    const matchedText = removedWords.slice(removedEnd, removedEnd + length).join("");
    retainedText += matchedText;
    index += matchedText.length;
    [removedStart, insertedStart] = [removedEnd + length, insertedEnd + length];
  }
  findCommonTokens(removedWords, insertedWords, addMatch);
  addMatch(removedWords.length, insertedWords.length, 0);
  return edits;
}

/** Applies the edits of both `first` and `second` to `base`. An edit that both made applies once. */
export function mergeTexts(base: string, first: string, second: string): string {
  const editsByContent = new Map(
    [...diffText(base, first), ...diffText(base, second)].map((edit) => [
      `${edit.index} ${edit.remove} ${edit.insert}`,
      edit,
    ]),
  );
  let mergedText = "";
  let baseIndex = 0;
  for (const { index, remove, insert } of [...editsByContent.values()].sort(
    (a, b) => a.index - b.index,
  )) {
    mergedText += base.slice(baseIndex, Math.max(index, baseIndex)) + insert;
    baseIndex = Math.max(baseIndex, index + remove);
  }
  return mergedText + base.slice(baseIndex);
}

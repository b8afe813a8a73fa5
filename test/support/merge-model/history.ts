import { diffViews, isReordered, isWithin } from "./cells.ts";

const MAX_LOG_ENTRIES = 16;

export const getEntityKey = ({ nodeId, edgeId }) => (nodeId ? `node:${nodeId}` : `edge:${edgeId}`);
export const formatValue = (value) => JSON.stringify(value) ?? "undefined";
export const formatSequence = (key, sequence) => String(sequence).replaceAll(`${key}.`, "");

/**
 * Records each edit with what its author had seen, and each reported conflict. An edit has one
 * write for each cell that it changes.
 */
export class History {
  step = 0;
  /** The edits that the server has acknowledged, in that order. */
  acknowledgedEdits = [];
  /** The acknowledged writes, by cell key. */
  writesByKey = new Map();
  conflicts = [];

  /**
   * Creates an unacknowledged edit from the author's views `before` and `after` it.
   *
   * @param seenEdits The edits that had reached the author.
   * @param fields The `author` and the edit's `name`. A `PUT` also has `baseEdits`, which its copy
   * was derived from, the `seenView` of a 409, and the `rejectedKeys` of deleted nodes and edges.
   */
  createEdit({ seenEdits, before, after, writes = diffViews(before, after), ...fields }) {
    const edit = { ...fields, step: this.step, seenEdits: new Set(seenEdits), before, after };
    edit.writes = writes.map((write) => ({ ...write, edit }));
    edit.reorderedKeys = [...after.sequences.keys()].filter((key) =>
      isReordered(before, after, key),
    );
    return edit;
  }

  /** @param session Identifies the connection that received the acknowledgement. */
  acknowledgeEdit(edit, session) {
    Object.assign(edit, { session, acknowledgedStep: this.step });
    this.acknowledgedEdits.push(edit);
    for (const write of edit.writes) {
      if (!edit.rejectedKeys?.some((key) => isWithin(write.key, key)))
        this.writesByKey.getOrInsert(write.key, []).push(write);
    }
  }

  addConflict(author, conflict) {
    const entityKey = getEntityKey(conflict);
    const key = conflict.path ? `${entityKey}.${conflict.path}` : entityKey;
    this.conflicts.push({ ...conflict, author, key, step: this.step });
  }

  /** Formats the last edits and conflicts up to `lastStep` in the field that contains `cellKey`. */
  formatLog(cellKey, lastStep) {
    const fieldKey = cellKey.split(".").slice(0, 3).join(".");
    const isRelated = ({ key }) => isWithin(key, fieldKey) || isWithin(fieldKey, key);
    const editEntries = this.acknowledgedEdits.flatMap((edit) => {
      const changes = [
        ...edit.writes.filter(isRelated).map(({ key, value }) => `${key}=${formatValue(value)}`),
        ...edit.reorderedKeys
          .filter((key) => key === fieldKey)
          .map((key) => `order ${edit.after.sequences.get(key)}`),
      ];
      if (!changes.length) return [];
      const seenSteps = [...(edit.baseEdits ?? edit.seenEdits)].map((seenEdit) =>
        seenEdit.author === edit.author ? 0 : (seenEdit.acknowledgedStep ?? 0),
      );
      const timing = `at step ${edit.step}, having seen step ${Math.max(0, ...seenSteps)}`;
      const message = `${edit.author} ${edit.name} (${timing}): ${formatSequence(fieldKey, changes)}`;
      return { step: edit.acknowledgedStep, message };
    });
    const conflictEntries = this.conflicts
      .filter(isRelated)
      .map(({ step, author, key, lostValue, currentValue }) => ({
        step,
        message: `${author} receives a conflict at ${key}: ${formatValue({ lostValue, currentValue })}`,
      }));
    return [...editEntries, ...conflictEntries]
      .filter(({ step }) => step <= lastStep)
      .sort((first, second) => first.step - second.step)
      .slice(-MAX_LOG_ENTRIES)
      .map(({ step, message }) => `  ${step}: ${message}`)
      .join("\n");
  }
}

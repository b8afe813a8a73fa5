import { isDeepStrictEqual } from "node:util";
import { getCellValue, hasSameOrder, isEntityKey, isWithin, PAIRED_FIELDS } from "./cells.ts";
import { formatSequence, formatValue } from "./history.ts";

const hasSeen = (edit, otherEdit) => edit === otherEdit || edit.seenEdits.has(otherEdit);
const areConcurrent = (edit, otherEdit) => !hasSeen(edit, otherEdit) && !hasSeen(otherEdit, edit);
const areRelated = (key, otherKey) => isWithin(key, otherKey) || isWithin(otherKey, key);

/** Also true if the author of `edit` saw an equal value from another write. */
const hasSeenValue = (edit, write) =>
  hasSeen(edit, write.edit) ||
  isDeepStrictEqual(getCellValue(edit.seenView ?? edit.before, write.key), write.value);

/** Returns the `writes` to one cell that no other write has replaced after seeing them. */
const getLatestWrites = (writes) =>
  writes.filter((write) => !writes.some(({ edit }) => edit.seenEdits.has(write.edit)));

const describeWrite = ({ value, edit }) =>
  `${formatValue(value)} (${edit.author}, step ${edit.step})`;

/** Returns the key of the cell that `conflict` names. Both fields of a pair are one cell. */
function getConflictKey({ key, path }) {
  const pairName = Object.keys(PAIRED_FIELDS).find((name) => PAIRED_FIELDS[name] === path);
  return pairName ? key.replace(path, pairName) : key;
}

/** Returns true if `conflict` tells the author of `write` that it was lost. */
function reportsWrite(conflict, write) {
  const key = getConflictKey(conflict);
  if (conflict.author !== write.edit.author || conflict.step < write.edit.step) return false;
  if (!areRelated(key, write.key)) return false;
  if (key !== write.key || write.kind !== "register")
    return conflict.currentValue === undefined || conflict.lostValue === undefined;
  const isPair = Object.entries(PAIRED_FIELDS).flat().includes(conflict.path);
  return isPair || isDeepStrictEqual(conflict.lostValue, write.value);
}

/**
 * Checks that an acknowledged write stays until someone who has seen it replaces it, or its author
 * is told. It knows only the `History` and the server's canvas, and has no merge algorithm.
 */
export class Oracle {
  #history;
  #previousView = { cells: new Map() };
  #violations = new Map();
  /** The writes that were missing at some step. Each needs a conflict by the end of the run. */
  #missingWrites = new Map();

  constructor(history) {
    this.#history = history;
  }

  /** Keeps only the first violation of each `type` for the cell `key`. */
  addViolation(type, key, message, step = this.#history.step) {
    this.#violations.getOrInsert(`${type} ${key}`, { type, key, message, step });
  }

  /**
   * Checks the server's canvas after a step.
   *
   * @param liveSessions The sessions that are connected. Only they are told of a deleted node.
   */
  checkView(view, liveSessions) {
    const { writesByKey } = this.#history;
    for (const [key, { value }] of view.cells) {
      if (!writesByKey.has(key))
        this.addViolation("unwritten value", key, `nobody wrote ${formatValue(value)}`);
    }
    for (const [key, writes] of writesByKey) {
      const [{ kind, containerKeys }] = writes;
      const latestWrites = getLatestWrites(writes);
      const removedKey = containerKeys.find((containerKey) => !view.cells.has(containerKey));
      if (removedKey) this.#checkHiddenCell(latestWrites, removedKey, liveSessions);
      else if (kind === "character") this.#checkCharacter(latestWrites, getCellValue(view, key));
      else this.#checkCell(latestWrites, getCellValue(view, key));
    }
    for (const [key, sequence] of view.sequences) this.#checkOrder(key, sequence);
    this.#previousView = view;
  }

  /** Checks the conflicts, and returns all violations of the run in step order. */
  collectViolations() {
    const { conflicts } = this.#history;
    for (const [write, { step, reason, removedKey }] of this.#missingWrites) {
      const isReported = conflicts.some(
        (conflict) =>
          reportsWrite(conflict, write) ||
          (removedKey && reportsWrite(conflict, { ...write, key: removedKey, kind: "container" })),
      );
      if (isReported) continue;
      const message = `${describeWrite(write)} ${reason}, and its author received no conflict`;
      this.addViolation("lost write", write.key, message, step);
    }
    for (const conflict of conflicts) {
      if (this.#hasCause(conflict)) continue;
      const message = `${conflict.author} wrote nothing there that a concurrent write contradicts`;
      this.addViolation("false conflict", getConflictKey(conflict), message, conflict.step);
    }
    return [...this.#violations.values()].sort((first, second) => first.step - second.step);
  }

  #requireConflict(write, reason, removedKey) {
    if (!write.isImplied)
      this.#missingWrites.getOrInsert(write, { step: this.#history.step, reason, removedKey });
  }

  #checkCell(latestWrites, value) {
    const [{ key, kind }] = latestWrites;
    if (kind !== "register" && value > 1) {
      this.addViolation("duplicate", key, `it occurs ${value} times`);
      return;
    }
    const winners = latestWrites.filter((write) => isDeepStrictEqual(write.value, value));
    // A concurrent edit can defeat the removal of an item, or a deletion by `PUT`.
    const isRetained =
      kind === "container" &&
      value &&
      latestWrites.some(
        (removal) =>
          (!isEntityKey(key) || removal.edit.isSave) && this.#hasConcurrentInnerEdit(removal),
      );
    // The server writes a winner again, which is concurrent with a write that saw only the first.
    const isUnchanged = isDeepStrictEqual(value, getCellValue(this.#previousView, key));
    if (!winners.length && !isRetained && isUnchanged && latestWrites.length > 1) {
      for (const write of latestWrites)
        this.#requireConflict(write, `did not replace ${formatValue(value)}`);
      return;
    }
    if (!winners.length && !isRetained) {
      const isRemoved = latestWrites.every((write) => write.value === undefined);
      const message = `it is ${formatValue(value)}, expected ${latestWrites.map(describeWrite).join(" or ")}`;
      this.addViolation(isRemoved ? "lost removal" : "lost write", key, message);
      return;
    }
    for (const write of latestWrites) {
      const isExcused = ({ edit }) =>
        hasSeenValue(edit, write) ||
        this.#isRevert(write, edit) ||
        this.#isPartOfObjectRemoval(write, edit);
      if (!winners.includes(write) && !winners.some(isExcused))
        this.#requireConflict(write, `was replaced by ${formatValue(value)}`);
    }
  }

  /** Each undo of a concurrent removal inserts its own copy, so a count can exceed 1. */
  #checkCharacter(latestWrites, count = 0) {
    const counts = latestWrites.map(({ value = 0 }) => value);
    const [minCount, maxCount] = [Math.min(...counts), counts.reduce((sum, next) => sum + next)];
    if (count >= minCount && count <= maxCount) return;
    const type = count < minCount ? "lost write" : maxCount ? "duplicate" : "lost removal";
    const message = `it occurs ${count} times, expected ${latestWrites.map(describeWrite).join(" or ")}`;
    this.addViolation(type, latestWrites[0].key, message);
  }

  /** Checks a cell in the container `removedKey`, which is absent from the canvas. */
  #checkHiddenCell(latestWrites, removedKey, liveSessions) {
    const removals = this.#history.writesByKey.get(removedKey).filter(({ value }) => !value);
    for (const write of latestWrites) {
      if (write.value === undefined) continue;
      if (removals.some(({ edit }) => hasSeenValue(edit, write))) continue;
      if (!isEntityKey(removedKey) || liveSessions.has(write.edit.session))
        this.#requireConflict(write, `was removed with ${removedKey}`, removedKey);
    }
  }

  /** The order that an author saw or wrote must stay, unless there is a reorder that they missed. */
  #checkOrder(key, sequence) {
    const { acknowledgedEdits, writesByKey } = this.#history;
    const reorders = acknowledgedEdits.filter(({ reorderedKeys }) => reorderedKeys.includes(key));
    const edit = acknowledgedEdits.findLast(
      ({ reorderedKeys, writes }) =>
        reorderedKeys.includes(key) || writes.some((write) => isWithin(write.key, key)),
    );
    const hasSeenOrder = (other) => edit === other || (edit.baseEdits ?? edit.seenEdits).has(other);
    if (!edit || !reorders.every(hasSeenOrder)) return;
    const expected = edit.after.sequences
      .get(key)
      ?.filter((elementKey) =>
        writesByKey.get(elementKey)?.every((write) => hasSeenOrder(write.edit)),
      );
    if (hasSameOrder(expected, sequence)) return;
    const message = `the order is ${formatSequence(key, sequence)}, expected ${formatSequence(key, expected)} (${edit.author}, step ${edit.step})`;
    this.addViolation("lost order", key, message);
  }

  /** Returns true if `write` removes a key of an object whose removal `otherEdit` never saw. */
  #isPartOfObjectRemoval({ key, value }, otherEdit) {
    const removesObject = (edit) =>
      !hasSeen(otherEdit, edit) &&
      [...edit.before.objectKeys.difference(edit.after.objectKeys)].some((objectKey) =>
        isWithin(key, objectKey),
      );
    return value === undefined && this.#history.acknowledgedEdits.some(removesObject);
  }

  /** Returns true if `write` only cancels its author's own writes, which `otherEdit` never saw. */
  #isRevert({ key, value, edit }, otherEdit) {
    const firstUnseenWrite = this.#history.writesByKey
      .get(key)
      .find((write) => write.edit.author === edit.author && !hasSeen(otherEdit, write.edit));
    return (
      firstUnseenWrite && isDeepStrictEqual(getCellValue(firstUnseenWrite.edit.before, key), value)
    );
  }

  #hasConcurrentInnerEdit({ key, edit }) {
    return this.#history.acknowledgedEdits.some(
      (other) =>
        areConcurrent(edit, other) &&
        (other.writes.some((write) => write.containerKeys.includes(key)) ||
          other.reorderedKeys.some((listKey) => areRelated(key, listKey))),
    );
  }

  /** Returns true if a write that `conflict` reports has a concurrent write that contradicts it. */
  #hasCause(conflict) {
    const { acknowledgedEdits } = this.#history;
    const key = getConflictKey(conflict);
    const allWrites = acknowledgedEdits.flatMap(({ writes }) => writes);
    const contradicts = (write, other) =>
      areConcurrent(write.edit, other.edit) &&
      (write.key === other.key
        ? write.kind !== "character" && !isDeepStrictEqual(write.value, other.value)
        : write.containerKeys.includes(other.key) && !other.value);
    const hasLostWrite = allWrites.some(
      (write) =>
        reportsWrite(conflict, write) &&
        (allWrites.some((other) => contradicts(write, other)) ||
          (write.kind === "container" && !write.value && this.#hasConcurrentInnerEdit(write))),
    );
    if (hasLostWrite) return true;

    const entityKey = key.split(".")[0];
    const writesKey = (edit, isMatch) => edit.writes.some(isMatch);
    /** The conflicts that no single cell explains, for an `edit` and a concurrent `other` edit. */
    const causes = [
      // An object was removed or created, and the other edit wrote inside it or did the opposite.
      (edit, other) =>
        edit.before.objectKeys.has(key) !== edit.after.objectKeys.has(key) &&
        edit.after.objectKeys.has(key) !== other.after.objectKeys.has(key) &&
        (other.before.objectKeys.has(key) !== other.after.objectKeys.has(key) ||
          writesKey(other, (write) => isWithin(write.key, key))),
      // A list was reordered, and also reordered or shortened by the other edit.
      (edit, other) =>
        edit.reorderedKeys.some(
          (listKey) =>
            areRelated(key, listKey) &&
            (other.reorderedKeys.includes(listKey) ||
              writesKey(other, (write) => !write.value && isWithin(key, write.key))),
        ),
      // Both restored one node or edge, each as it had last seen it.
      (...edits) =>
        edits.every((edit) => writesKey(edit, (write) => write.key === entityKey && write.value)),
    ];
    return acknowledgedEdits
      .filter(({ author }) => author === conflict.author)
      .some((edit) =>
        acknowledgedEdits.some(
          (other) => areConcurrent(edit, other) && causes.some((isCause) => isCause(edit, other)),
        ),
      );
  }
}

import { isDeepStrictEqual } from "node:util";

/*
 * The oracle's view of a canvas: a flat map of cells, each of which must merge independently.
 * A key is a dotted path, such as `node:a.data.params.steps`.
 *
 * | kind        | is                                            | value                    |
 * | ----------- | --------------------------------------------- | ------------------------ |
 * | `container` | a node, an edge or an item of an id list      | its number of copies     |
 * | `member`    | a string of a set                             | its number of copies     |
 * | `character` | a character of a text                         | its number of copies     |
 * | `register`  | a scalar, an atomic array or a pair of fields | the value                |
 */

const TEXT_KEYS = ["text", "note", "prompt"];
/** Maps the first field of each atomic pair to the second. */
export const PAIRED_FIELDS = {
  position: "parentId",
  source: "sourceHandle",
  target: "targetHandle",
};
export const ANNOTATION_ID_PREFIX = "mark";

/** Returns true if `key` is `ancestorKey` or is below it. */
export const isWithin = (key, ancestorKey) =>
  key === ancestorKey || key.startsWith(`${ancestorKey}.`);

/** Returns true if `key` is the key of a node or an edge. */
export const isEntityKey = (key) => !key.includes(".");

/** Returns `cells`, each list, set and text in `sequences`, and the existing objects and texts. */
export function flattenCanvas({ nodes, edges }) {
  const [cells, sequences, objectKeys, textKeys] = [new Map(), new Map(), new Set(), new Set()];
  const countCopy = (key, kind, containerKeys) =>
    cells.set(key, { kind, containerKeys, value: (cells.get(key)?.value ?? 0) + 1 });

  function addValue(key, value, containerKeys) {
    if (value?.constructor === Object) {
      objectKeys.add(key);
      for (const [name, child] of Object.entries(value))
        addValue(`${key}.${name}`, child, containerKeys);
    } else if (value !== undefined) cells.set(key, { kind: "register", containerKeys, value });
  }
  function addSequence(key, kind, ids, containerKeys) {
    const elementKeys = ids.map((id) => `${key}.${id}`);
    sequences.set(key, elementKeys);
    for (const elementKey of elementKeys) countCopy(elementKey, kind, containerKeys);
  }
  function addEntity(key, entity, pairNames) {
    countCopy(key, "container", []);
    for (const name of pairNames)
      addValue(`${key}.${name}`, [entity[name], entity[PAIRED_FIELDS[name]]], [key]);
    for (const name of ["label", "style"]) addValue(`${key}.${name}`, entity[name], [key]);

    if (entity.data?.tags) objectKeys.add(`${key}.data.tags`);
    const { items = [], tags = [], metadata, ...data } = entity.data ?? {};
    for (const [name, value] of Object.entries(data)) {
      if (!TEXT_KEYS.includes(name)) addValue(`${key}.data.${name}`, value, [key]);
      else {
        textKeys.add(`${key}.data.${name}`);
        addSequence(`${key}.data.${name}`, "character", [...value], [key]);
      }
    }
    addSequence(`${key}.data.tags`, "member", tags, [key]);
    const itemIds = items.map(({ id }) => id);
    addSequence(`${key}.data.items`, "container", itemIds, [key]);
    for (const { id, ...fields } of items) {
      const itemKey = `${key}.data.items.${id}`;
      addValue(itemKey, fields, [key, itemKey]);
    }
    // The filter excludes the annotation that mirrors the note.
    for (const { id } of metadata?.annotations ?? []) {
      if (id.startsWith(ANNOTATION_ID_PREFIX))
        countCopy(`${key}.data.metadata.annotations.${id}`, "member", [key]);
    }
  }

  for (const node of nodes) addEntity(`node:${node.id}`, node, ["position"]);
  for (const edge of edges) addEntity(`edge:${edge.id}`, edge, ["source", "target"]);
  return { cells, sequences, objectKeys, textKeys };
}

export const getCellValue = (view, key) => view.cells.get(key)?.value;

/** Returns the keys of the cells that differ between two results of `flattenCanvas`. */
export const getChangedKeys = (before, after) =>
  [...new Set([...before.cells.keys(), ...after.cells.keys()])].filter(
    (key) => !isDeepStrictEqual(getCellValue(before, key), getCellValue(after, key)),
  );

/** Returns true if the elements that occur once in both sequences have the same order. */
export function hasSameOrder(first = [], second = []) {
  const occursOnce = (sequence, key) => sequence.filter((other) => other === key).length === 1;
  const isCommon = (key) => occursOnce(first, key) && occursOnce(second, key);
  return isDeepStrictEqual(first.filter(isCommon), second.filter(isCommon));
}

/**
 * Returns true if an edit moved elements of the sequence `key`. In a list or a set, an insertion
 * before the end counts too, because it must move neighbors that were appended concurrently.
 */
export function isReordered(before, after, key) {
  const [oldKeys, newKeys] = [before.sequences.get(key) ?? [], after.sequences.get(key)];
  const hasInnerInsertion = newKeys
    .slice(0, newKeys.findLastIndex((elementKey) => oldKeys.includes(elementKey)) + 1)
    .some(
      (elementKey) =>
        !oldKeys.includes(elementKey) && after.cells.get(elementKey).kind !== "character",
    );
  return hasInnerInsertion || !hasSameOrder(oldKeys, newKeys);
}

/**
 * Returns the cell writes that turn `before` into `after`. A removed container hides its cells, and
 * does not write them. A write `isImplied` if it is a side effect of removing an object or of
 * restoring a container, so that a concurrent write can replace it without a conflict.
 */
export function diffViews(before, after) {
  return getChangedKeys(before, after).flatMap((key) => {
    const { kind, containerKeys } = after.cells.get(key) ?? before.cells.get(key);
    if (!containerKeys.every((containerKey) => after.cells.has(containerKey))) return [];
    const isImplied =
      containerKeys.some((containerKey) => !before.cells.has(containerKey)) ||
      [...before.objectKeys].some(
        (objectKey) => isWithin(key, objectKey) && !after.objectKeys.has(objectKey),
      );
    return { key, kind, containerKeys, value: getCellValue(after, key), isImplied };
  });
}

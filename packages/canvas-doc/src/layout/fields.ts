import { getOwnProperty, hashJson, isObject, type Json, type JsonObject } from "../values/json.ts";

/**
 * The path of a value within a node or an edge, as segments joined by dots. A segment is an escaped
 * object key, or `%@` and the escaped key of a list item. The empty path is the node or edge itself.
 */
export type Field = string;

export const ROOT_FIELD = "";
export const TEXT_FIELD = "data.text";
export const NOTE_FIELD = "data.note";
export const METADATA_FIELD = "data.metadata";
export const ANNOTATIONS_FIELD = "data.metadata.annotations";
/** True once the node or edge is deleted. */
export const DELETED_FIELD = "deleted";
/** Holds the `Tombstone` of a deleted node or edge. */
export const TOMBSTONE_FIELD = "%tombstone";
/** Below a list item, holds its fractional index. */
export const ORDER_SEGMENT = "%order";

const ITEM_PREFIX = "%@";
/** Precedes a top-level key that would otherwise read as `ROOT_FIELD` or `DELETED_FIELD`. */
const LITERAL_PREFIX = "%=";
/** A longer item key is hashed, because each entry of the item repeats it. */
const MAX_ITEM_KEY_LENGTH = 256;
const STRING_KEY_LENGTH = 24;
const MAX_CACHED_STRING_KEYS = 50_000;

/** Each lookup in a list computes the keys of its items. */
const keysByStringItem = new Map<string, string>();

function escapeKey(key: string): string {
  return key.replace(
    /[/.%]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

export function toKeyField(parent: Field, key: string): Field {
  if (parent) return `${parent}.${escapeKey(key)}`;
  return key === ROOT_FIELD || key === DELETED_FIELD ? LITERAL_PREFIX + key : escapeKey(key);
}

export function toItemField(list: Field, itemKey: string): Field {
  return `${list}.${ITEM_PREFIX}${escapeKey(itemKey)}`;
}

export function toDataField(key: string): Field {
  return toKeyField("data", key);
}

export function toMetadataField(key: string): Field {
  return toKeyField(METADATA_FIELD, key);
}

export function splitField(field: Field): string[] {
  return field ? field.split(".") : [];
}

export function isItemSegment(segment: string): boolean {
  return segment.startsWith(ITEM_PREFIX);
}

export function isItemField(field: Field): boolean {
  return field.startsWith(ITEM_PREFIX, field.lastIndexOf(".") + 1);
}

/** Returns the object key or the item key that `segment` names. */
export function parseSegment(segment: string): string {
  if (!segment.includes("%")) return segment;
  return segment.replace(/^%[@=]/, "").replace(/%(?:2F|2E|25)/gi, decodeURIComponent);
}

/** Returns the keys from the root of a node or edge to `field`. */
export function parseFieldPath(field: Field): string[] {
  return splitField(field).map(parseSegment);
}

/** Returns the fields that contain `field`, innermost first. The last is `ROOT_FIELD`. */
export function getAncestorFields(field: Field): Field[] {
  const ancestors: Field[] = [];
  for (let index = field.lastIndexOf("."); index > 0; index = field.lastIndexOf(".", index - 1))
    ancestors.push(field.slice(0, index));
  return field ? [...ancestors, ROOT_FIELD] : [];
}

/** Returns whether `field` is `ancestor` or lies within it. */
export function isWithinField(field: Field, ancestor: Field): boolean {
  return !ancestor || field === ancestor || field.startsWith(`${ancestor}.`);
}

/** Returns the path from `ancestor` to `field`, which must lie within it. */
export function getRelativeField(field: Field, ancestor: Field): Field {
  return ancestor ? field.slice(ancestor.length + 1) : field;
}

/** Returns what identifies a list item: the hash of a string, or an object's string `id`. */
export function getItemKey(item: Json | undefined): string | undefined {
  if (typeof item === "string") return hashStringItem(item);
  const id = getOwnProperty(item, "id");
  return typeof id === "string" ? toIdKey(id) : undefined;
}

/** Returns the key of the list item whose `id` is `id`. */
export function toIdKey(id: string): string {
  return id.length > MAX_ITEM_KEY_LENGTH ? hashJson([id]) : id;
}

/** Yjs never forgets a map key, so a key must not contain a string that can be removed. */
function hashStringItem(item: string): string {
  const computeKey = (): string => hashJson([item]).slice(0, STRING_KEY_LENGTH);
  if (item.length > MAX_ITEM_KEY_LENGTH) return computeKey();
  if (keysByStringItem.size >= MAX_CACHED_STRING_KEYS) keysByStringItem.clear();
  const key = keysByStringItem.get(item) ?? computeKey();
  keysByStringItem.set(item, key);
  return key;
}

/** Returns the value of `field` within `root`, or undefined if it is absent. */
export function readField(root: unknown, field: Field): Json | undefined {
  return splitField(field).reduce(readSegment, root as Json | undefined);
}

/** Returns the value of `field` within `root` if it is a string, and otherwise an empty one. */
export function readString(root: unknown, field: Field): string {
  const value = readField(root, field);
  return typeof value === "string" ? value : "";
}

function readSegment(parent: Json | undefined, segment: string): Json | undefined {
  const key = parseSegment(segment);
  if (!isItemSegment(segment)) return getOwnProperty(parent, key);
  return Array.isArray(parent) ? parent.find((item) => getItemKey(item) === key) : undefined;
}

/**
 * Returns a copy of `root` in which `field` has `value`, or is removed if `value` is undefined.
 * Missing parents are created. A new list item is inserted at `itemIndex`, by default last.
 */
export function withField<T extends object>(
  root: T,
  field: Field,
  value: Json | undefined,
  itemIndex = Infinity,
): T {
  const replaceChild = (parent: Json | undefined, segments: string[]): Json | undefined => {
    const [segment, ...remainingSegments] = segments;
    if (segment === undefined) return value;
    const previousChild = readSegment(parent, segment);
    const child = replaceChild(previousChild, remainingSegments);
    if (child === previousChild) return parent;
    if (isItemSegment(segment)) {
      const list = Array.isArray(parent) ? parent : [];
      const items = child === undefined ? [] : [child];
      return previousChild === undefined
        ? list.toSpliced(itemIndex, 0, ...items)
        : list.toSpliced(list.indexOf(previousChild), 1, ...items);
    }
    const key = parseSegment(segment);
    const object: JsonObject = { ...(isObject(parent) && parent), [key]: child };
    if (child === undefined) delete object[key];
    return object;
  };
  return replaceChild(root as Json, splitField(field)) as T;
}

/** Returns the field that `path` names below `parent`. In a list of `root`, a key names an item. */
export function resolveFieldPath(root: unknown, parent: Field, path: readonly string[]): Field {
  return path.reduce(
    (field, key) =>
      Array.isArray(readField(root, field))
        ? toItemField(field, toIdKey(key))
        : toKeyField(field, key),
    parent,
  );
}

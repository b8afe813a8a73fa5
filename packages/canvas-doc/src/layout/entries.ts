import { generateNKeysBetween } from "fractional-indexing";
import { getNoteAnnotationId } from "../values/annotation.ts";
import { type CanvasEdge, parseEdge } from "../values/edge.ts";
import { catchInputError, type InputError } from "../values/input-error.ts";
import {
  getOwnProperty,
  isObject,
  type Json,
  type JsonObject,
  MAX_JSON_DEPTH,
  sanitizeJson,
} from "../values/json.ts";
import { type CanvasNode, parseNode, requireObject, textField } from "../values/node.ts";
import { compareStrings, isStackIndex } from "../values/z-order.ts";
import { decodeEntry, type EntryValue } from "./entry-value.ts";
import {
  ANNOTATIONS_FIELD,
  DELETED_FIELD,
  type Field,
  getItemKey,
  isItemSegment,
  NOTE_FIELD,
  ORDER_SEGMENT,
  parseSegment,
  ROOT_FIELD,
  readField,
  splitField,
  TOMBSTONE_FIELD,
  toIdKey,
  toItemField,
  withField,
} from "./fields.ts";
import {
  type EntityKind,
  getContainerKind,
  getFollowersByLeader,
  IMPLICIT_CONTAINER_FIELDS,
  withProperties,
} from "./merge-rules.ts";

/** The raw, unvalidated values that the document stores for one node or edge. */
export interface Entries {
  created: unknown;
  edits: ReadonlyMap<Field, unknown>;
  /** The content of each `Y.Text`. */
  texts: ReadonlyMap<Field, string>;
}

/** The resolved value, its validation error, or undefined if the node or edge is absent. */
export type ReadResult<T> = T | InputError | undefined;

/** An item of a resolved list. `stackIndex` is unset if the item was added without an order. */
export type ListItem = { key: string | undefined; value: Json; stackIndex?: string };

/** The entries of one field, and those below it by segment. */
interface EntryTree {
  field: Field;
  entry?: EntryValue;
  text?: string;
  children?: Map<string, EntryTree>;
}

export function isAbsent(entries: Entries): boolean {
  return entries.created === undefined || entries.edits.get(DELETED_FIELD) === true;
}

export function resolveNode(id: string, entries: Entries): ReadResult<CanvasNode> {
  if (isAbsent(entries)) return undefined;
  return catchInputError(() => {
    const node = resolveEntries("node", entries);
    node.id = id;
    const note = entries.texts.get(NOTE_FIELD)?.toWellFormed();
    return parseNode(note === undefined ? node : withNoteAnnotationText(node, id, note));
  });
}

export function resolveEdge(id: string, entries: Entries): ReadResult<CanvasEdge> {
  if (isAbsent(entries)) return undefined;
  return catchInputError(() => parseEdge({ ...resolveEntries("edge", entries), id }));
}

/** The annotation that mirrors a note takes its text from the note, which merges by character. */
export function withNoteAnnotationText<T extends object>(node: T, id: string, note: string): T {
  const field = getNoteAnnotationField(id);
  return isObject(readField(node, field)) ? withField(node, `${field}.text`, note) : node;
}

export function getNoteAnnotationField(nodeId: string): Field {
  return toAnnotationField(getNoteAnnotationId(nodeId));
}

export function toAnnotationField(annotationId: string): Field {
  return toItemField(ANNOTATIONS_FIELD, toIdKey(annotationId));
}

/**
 * Applies `entries` to a deep copy of `entries.created`. A deeper entry applies on top of its
 * ancestors' entries, so it survives a concurrent write of its parent.
 *
 * @param itemsByList Receives the items of each list that has entries.
 */
export function resolveEntries(
  kind: EntityKind,
  entries: Entries,
  itemsByList?: Map<Field, ListItem[]>,
): JsonObject {
  let value = requireObject(sanitizeJson(entries.created));
  if (!entries.edits.size && !entries.texts.size) return value;
  const tree = buildEntryTree(entries);
  resolveObject(value, tree, itemsByList);
  for (const [leader, followerKeys] of getFollowersByLeader(kind)) {
    const followers = tree.children?.get(leader)?.entry?.followers;
    if (followers) value = withProperties(value, followerKeys, followers);
  }
  return value;
}

function buildEntryTree({ edits, texts }: Entries): EntryTree {
  const root: EntryTree = { field: ROOT_FIELD };
  // Sorted, so that the key order of the result is the same on all replicas.
  for (const field of [...edits.keys(), ...texts.keys()].sort()) {
    const segments = splitField(field);
    if (field === DELETED_FIELD || field === TOMBSTONE_FIELD) continue;
    if (segments.length >= MAX_JSON_DEPTH) continue;
    let tree = root;
    for (const segment of segments) {
      tree.children ??= new Map();
      const child = tree.children.get(segment) ?? {
        field: tree === root ? segment : `${tree.field}.${segment}`,
      };
      tree.children.set(segment, child);
      tree = child;
    }
    if (edits.has(field)) tree.entry ??= decodeEntry(edits.get(field));
    tree.text = texts.get(field);
  }
  return root;
}

function resolveValue(
  inheritedValue: Json | undefined,
  tree: EntryTree,
  itemsByList: Map<Field, ListItem[]> | undefined,
): Json | undefined {
  const { entry, text, children } = tree;
  // A wrapped entry removes a text field. Characters that were typed concurrently stay on top.
  if (text || (text === "" && !entry?.isWrapped)) return text.toWellFormed();
  // A plain `null` entry does not remove an inherited null: format 2 wrote one to restore it.
  const keepsNull = inheritedValue === null && entry?.value === undefined && !entry?.isWrapped;
  let value = entry && !keepsNull ? entry.value : inheritedValue;
  // A scalar outranks concurrent writes below it. Format 2 applied `metadata` keys on top of one.
  const isScalar = entry?.value !== undefined && !getContainerKind(entry.value, tree.field);
  if (!children || (isScalar && !IMPLICIT_CONTAINER_FIELDS.includes(tree.field))) return value;
  if (children.keys().some(isItemSegment)) {
    const items = resolveList(Array.isArray(value) ? value : [], tree, itemsByList);
    itemsByList?.set(tree.field, items);
    if (Array.isArray(value) || items.length) value = items.map((item) => item.value);
  }
  const object = isObject(value) ? value : {};
  resolveObject(object, tree, itemsByList);
  return Object.keys(object).length ? object : value;
}

function resolveObject(
  object: JsonObject,
  tree: EntryTree,
  itemsByList: Map<Field, ListItem[]> | undefined,
): void {
  for (const [segment, child] of tree.children ?? []) {
    const key = parseSegment(segment);
    if (isItemSegment(segment) || segment === ORDER_SEGMENT || key === "__proto__") continue;
    const value = resolveValue(getOwnProperty(object, key), child, itemsByList);
    if (value === undefined) delete object[key];
    else object[key] = value;
  }
}

/** Returns the items of a list that has no entries. Each has the fractional index of its rank. */
export function toListItems(list: Json[]): ListItem[] {
  const stackIndexes = generateNKeysBetween(null, null, list.length);
  return list.map((value, index) => ({
    key: getItemKey(value),
    value,
    stackIndex: stackIndexes[index],
  }));
}

function resolveList(
  inheritedList: Json[],
  tree: EntryTree,
  itemsByList: Map<Field, ListItem[]> | undefined,
): ListItem[] {
  const items = new Set<ListItem>();
  const itemsByKey = new Map<string | undefined, ListItem>();
  for (const item of toListItems(inheritedList)) {
    if (itemsByKey.has(item.key)) item.key = undefined;
    itemsByKey.set(item.key, item);
    items.add(item);
  }
  for (const [segment, child] of tree.children ?? []) {
    if (!isItemSegment(segment)) continue;
    const key = parseSegment(segment);
    const item = itemsByKey.get(key) ?? { key, value: null };
    const storedValue = child.entry ? child.entry.value : item.value;
    // Unlike an object, a removed item is not recreated in part by the entries below it.
    if (isObject(storedValue)) {
      resolveObject(storedValue, child, itemsByList);
      if (getItemKey(storedValue) !== key) storedValue.id = key;
    } else if (getItemKey(storedValue) !== key) {
      items.delete(item);
      continue;
    }
    item.value = storedValue as Json;
    const stackIndex = child.children?.get(ORDER_SEGMENT)?.entry?.value;
    if (isStackIndex(stackIndex)) item.stackIndex = stackIndex;
    items.add(item);
  }
  return [...items].sort(compareListItems);
}

/** Items without an order, such as the annotations that a stock client adds, are last. */
function compareListItems(a: ListItem, b: ListItem): number {
  const getSortKey = ({ stackIndex, value }: ListItem): string =>
    stackIndex ?? `~${(isObject(value) && textField(value, "createdAt")) || ""}`;
  return compareStrings(getSortKey(a), getSortKey(b)) || compareStrings(a.key ?? "", b.key ?? "");
}

import { ANNOTATIONS_FIELD, DELETED_FIELD, type Field, ROOT_FIELD, TEXT_FIELD } from "./fields.ts";
import type { EntityRef } from "./merge-rules.ts";
import type { RootName } from "./roots.ts";

/**
 * A node or edge is stored as entries: its `created` value, an `edit` for each field that has been
 * overridden since, and a `text` for each field that merges by character.
 */
export type EntryRef = EntityRef & { type: "created" | "edit" | "text"; field: Field };

/** The roots whose keys `parseEntryKey` can parse. */
export const ENTRY_ROOTS = [
  "nodes",
  "edits",
  "annotations",
  "texts",
  "fieldTexts",
  "edges",
  "edgeEdits",
  "removedEdges",
] as const satisfies RootName[];
export type EntryRoot = (typeof ENTRY_ROOTS)[number];

const ANNOTATION_PREFIX = `${ANNOTATIONS_FIELD}.%@`;

export function isAnnotationField(field: Field): boolean {
  return field.startsWith(ANNOTATION_PREFIX) && !field.includes(".", ANNOTATION_PREFIX.length);
}

/** Returns the root and the key under which an entry is stored. */
export function formatEntryKey({ kind, id, type, field }: EntryRef): [EntryRoot, key: string] {
  if (type === "created") return [kind === "node" ? "nodes" : "edges", id];
  if (type === "text")
    return field === TEXT_FIELD ? ["texts", id] : ["fieldTexts", `${id}/${field}`];
  if (kind === "edge")
    return field === DELETED_FIELD ? ["removedEdges", id] : ["edgeEdits", `${id}/${field}`];
  return isAnnotationField(field)
    ? ["annotations", `${id}/${field.slice(ANNOTATION_PREFIX.length)}`]
    : ["edits", `${id}/${field}`];
}

export function parseEntryKey(root: EntryRoot, key: string): EntryRef {
  if (root === "nodes") return { kind: "node", id: key, type: "created", field: ROOT_FIELD };
  if (root === "edges") return { kind: "edge", id: key, type: "created", field: ROOT_FIELD };
  if (root === "texts") return { kind: "node", id: key, type: "text", field: TEXT_FIELD };
  if (root === "removedEdges") return { kind: "edge", id: key, type: "edit", field: DELETED_FIELD };
  // An id may contain slashes, and a field cannot.
  const slashIndex = key.lastIndexOf("/");
  const subkey = key.slice(slashIndex + 1);
  return {
    kind: root === "edgeEdits" ? "edge" : "node",
    id: key.slice(0, Math.max(slashIndex, 0)),
    type: root === "fieldTexts" ? "text" : "edit",
    field: root === "annotations" ? ANNOTATION_PREFIX + subkey : subkey,
  };
}

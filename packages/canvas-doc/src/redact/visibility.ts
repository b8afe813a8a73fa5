import * as Y from "yjs";
import type { Entries } from "../layout/entries.ts";
import type { EntryRef } from "../layout/entry-keys.ts";
import { DELETED_FIELD, type Field, ROOT_FIELD, TOMBSTONE_FIELD } from "../layout/fields.ts";
import type { EntityRef } from "../layout/merge-rules.ts";
import type { CanvasModel } from "../read/model.ts";

/** An edge is `detached` if it exists, and one of its ends does not. */
export type Visibility = "visible" | "detached" | "deleted";

/** What lineage and undo read of a detached edge. */
export const EDGE_SKELETON_FIELDS = ["id", "type", "source", "target", "data.relation"];

export function formatEntityKey({ kind, id }: EntityRef): string {
  return `${kind}/${id}`;
}

export function getVisibility(canvas: CanvasModel, { kind, id }: EntityRef): Visibility {
  const { entries } = canvas;
  if (
    entries.getValue({ kind, id, type: "created", field: ROOT_FIELD }) === undefined ||
    entries.getValue({ kind, id, type: "edit", field: DELETED_FIELD }) === true
  )
    return "deleted";
  const edge = kind === "edge" && canvas.getStoredEdge(id);
  const isPresent = (nodeId: string): boolean =>
    getVisibility(canvas, { kind: "node", id: nodeId }) === "visible";
  return !edge || (isPresent(edge.source) && isPresent(edge.target)) ? "visible" : "detached";
}

/** Returns whether readers need `entry` even while its node or edge has `visibility`. */
export function isEntryInUse({ field }: EntryRef, visibility: Visibility): boolean {
  if (visibility === "visible" || field === DELETED_FIELD || field === TOMBSTONE_FIELD) return true;
  return visibility === "detached" && EDGE_SKELETON_FIELDS.includes(field);
}

/**
 * Like `canvas.getEntries`, but every text is empty, which avoids joining its characters.
 *
 * @param readValue Returns the stored value of an entry, or undefined if it has none.
 */
export function readEntryLayout(
  { kind, id }: EntityRef,
  entryRefs: Iterable<EntryRef>,
  readValue: (entry: EntryRef) => unknown,
): Entries {
  const created = readValue({ kind, id, type: "created", field: ROOT_FIELD });
  const entries = { created, edits: new Map<Field, unknown>(), texts: new Map<Field, string>() };
  for (const entry of entryRefs) {
    const value = readValue(entry);
    if (entry.type === "edit" && value !== undefined) entries.edits.set(entry.field, value);
    else if (entry.type === "text" && value instanceof Y.Text) entries.texts.set(entry.field, "");
  }
  return entries;
}

export function readCurrentLayout({ entries }: CanvasModel, entity: EntityRef): Entries {
  return readEntryLayout(entity, entries.list(entity), (entry) => entries.getValue(entry));
}

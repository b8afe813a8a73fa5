import * as Y from "yjs";
import { type Entries, isAbsent, resolveEdge } from "../layout/entries.ts";
import type { EntryRef } from "../layout/entry-keys.ts";
import { EntryMasks } from "../layout/entry-masks.ts";
import { DELETED_FIELD, type Field, getAncestorFields, ROOT_FIELD } from "../layout/fields.ts";
import { type EntityRef, findLeader } from "../layout/merge-rules.ts";
import { createStoredPlaceholder } from "../layout/placeholders.ts";
import type { CanvasModel } from "../read/model.ts";
import { InputError } from "../values/input-error.ts";
import { getCopyClientId, getReconcilerClientId } from "../yjs/client-ids.ts";
import { getItemValue, getMapItem, getPreviousMapItem, setMapValue } from "../yjs/map-items.ts";
import { copyTextItems } from "../yjs/replace-content.ts";
import type { StateVector } from "../yjs/structs.ts";
import { writeWithClientId } from "../yjs/transaction.ts";
import {
  formatEntityKey,
  getVisibility,
  isEntryInUse,
  readCurrentLayout,
  readEntryLayout,
  type Visibility,
} from "./visibility.ts";

/** Longer texts are copied in pieces of several characters, which bounds the items of one write. */
const MAX_COPIED_PIECES = 4096;

/** A node or edge, with its entries before a write. */
type ChangedEntity = { entity: EntityRef; previousEntries: Entries };

/**
 * Runs `write`, and then writes again each value that it made part of the canvas, and that a
 * redacted replica may lack. Yjs ignores new content for a known id, so a value needs a new one.
 * Returns true if it wrote anything.
 *
 * @param unredactedKeys The hidden nodes and edges that no replica has in redacted form. It adds
 * those that `write` hides, and does not copy them when they return, which preserves text undo.
 */
export function runAndRepublish(
  canvas: CanvasModel,
  unredactedKeys: Set<string>,
  write: () => void,
): boolean {
  const republisher = new Republisher(canvas, unredactedKeys);
  const onTransaction = (transaction: Y.Transaction): void => republisher.observe(transaction);
  canvas.doc.on("afterTransaction", onTransaction);
  try {
    write();
  } finally {
    canvas.doc.off("afterTransaction", onTransaction);
  }
  return republisher.republish();
}

class Republisher {
  readonly #canvas: CanvasModel;
  readonly #unredactedKeys: Set<string>;
  readonly #changedEntities = new Map<string, ChangedEntity>();
  readonly #values: { entry: EntryRef; value: unknown }[] = [];
  readonly #texts: Y.Text[] = [];
  #stateBefore: StateVector | undefined;

  constructor(canvas: CanvasModel, unredactedKeys: Set<string>) {
    this.#canvas = canvas;
    this.#unredactedKeys = unredactedKeys;
  }

  /** Must be called from the `afterTransaction` event, before Yjs discards deleted content. */
  observe(transaction: Y.Transaction): void {
    const { entries: index } = this.#canvas;
    this.#stateBefore ??= transaction.beforeState;
    const readPreviousValue = (entry: EntryRef): unknown => {
      const { map, key } = index.locate(entry);
      const item = getPreviousMapItem(transaction, map, key);
      return item && getItemValue(item);
    };
    const changedEntries: EntryRef[] = [];
    index.visitChanged(transaction, (entry) => changedEntries.push(entry));
    if (!changedEntries.some((entry) => this.#canExpose(entry))) return;
    for (const [key, entries] of Map.groupBy(changedEntries, formatEntityKey)) {
      if (this.#changedEntities.has(key) || !entries.some((entry) => this.#canExpose(entry)))
        continue;
      const entity = entries[0] as EntityRef;
      const entryRefs = [...index.list(entity), ...entries];
      const previousEntries = readEntryLayout(entity, entryRefs, readPreviousValue);
      this.#changedEntities.set(key, { entity, previousEntries });
    }
  }

  republish(): boolean {
    for (const { entity, previousEntries } of this.#changedEntities.values()) {
      this.#checkEntity(entity, previousEntries);
      if (entity.kind === "node") this.#checkEdges(entity, previousEntries);
    }
    if (!this.#values.length && !this.#texts.length) return false;
    const { doc, entries: index } = this.#canvas;
    const textLength = this.#texts.reduce((sum, { length }) => sum + length, 1);
    doc.transact((transaction) => {
      writeWithClientId(doc, getReconcilerClientId(doc), () => {
        for (const { entry, value } of this.#values) {
          const { map, key } = index.locate(entry);
          setMapValue(map, key, value);
        }
      });
      const pieceLength = Math.ceil(textLength / MAX_COPIED_PIECES);
      writeWithClientId(doc, getCopyClientId(doc), () => {
        for (const text of this.#texts)
          copyTextItems(transaction, text, (item) => this.#existedBefore(item), pieceLength);
      });
    });
    return true;
  }

  /** Typing and moving are the most frequent writes, and they override no less than before. */
  #canExpose(entry: EntryRef): boolean {
    if (entry.type === "text") return !this.#canvas.entries.getText(entry.id, entry.field);
    return entry.kind === "edge" || !findLeader(entry.kind, entry.field);
  }

  /** Checks the unchanged edges of a node that was deleted, or that has returned. */
  #checkEdges(node: EntityRef, previousEntries: Entries): void {
    const canvas = this.#canvas;
    if (isAbsent(previousEntries) === (getVisibility(canvas, node) === "deleted")) return;
    for (const id of canvas.getEdgeIds(node.id)) {
      const entity = { kind: "edge", id } as const;
      // `republish` iterates over this map, and so visits the added edge too.
      this.#changedEntities.getOrInsertComputed(formatEntityKey(entity), () => ({
        entity,
        previousEntries: readCurrentLayout(canvas, entity),
      }));
    }
  }

  #checkEntity(entity: EntityRef, previousEntries: Entries): void {
    const { created, edits, texts } = previousEntries;
    if (created === undefined && !edits.size && !texts.size) return;
    const canvas = this.#canvas;
    const key = formatEntityKey(entity);
    const previousVisibility = this.#getPreviousVisibility(entity, previousEntries);
    const visibility = getVisibility(canvas, entity);
    const mayBeRedacted = !this.#unredactedKeys.has(key);
    if (visibility === "visible") this.#unredactedKeys.delete(key);
    else if (previousVisibility === "visible") this.#unredactedKeys.add(key);

    const previousMasks = new EntryMasks(entity, previousEntries);
    const layout = readCurrentLayout(canvas, entity);
    const masks = new EntryMasks(entity, layout);
    const isExposed = (entry: EntryRef): boolean => {
      const { type, field } = entry;
      // A detached edge counts too, because a redaction keeps more of it than of a deleted one.
      const isNeeded =
        isEntryInUse(entry, visibility) || (visibility === "detached" && field === ROOT_FIELD);
      const hasReturned = isNeeded && visibility !== previousVisibility;
      if (mayBeRedacted && hasReturned && !isEntryInUse(entry, previousVisibility)) return true;
      if (masks.isShadowed(field)) return false;
      if (previousMasks.isShadowed(field)) return true;
      return type !== "text" && hasLostOverride(previousMasks, masks, field);
    };
    const createdEntry = { ...entity, type: "created", field: ROOT_FIELD } as const;
    for (const entry of [createdEntry, ...canvas.entries.list(entity)]) {
      const { map, key: mapKey } = canvas.entries.locate(entry);
      const item = getMapItem(map, mapKey);
      if (!item || item.deleted || entry.field === DELETED_FIELD) continue;
      const storedValue = getItemValue(item);
      const isStale = this.#existedBefore(item) && isExposed(entry);
      if (storedValue instanceof Y.Text) {
        if (isStale) this.#texts.push(storedValue);
        continue;
      }
      // An offline undo can restore a `created` value whose overrides a compaction has deleted.
      const isRestored = entry.type === "created" && previousVisibility === "deleted";
      if (!(isStale || isRestored) || !(item.content instanceof Y.ContentAny)) continue;
      const value = masks.removeExposedPlaceholders(entry.field);
      if (!isStale && value === storedValue) continue;
      const hasOnlyOverrides = value === storedValue;
      this.#values.push({
        entry,
        value: hasOnlyOverrides
          ? masks.redactStoredValue(entry.field, createStoredPlaceholder)
          : (value ?? {}),
      });
    }
  }

  #getPreviousVisibility({ kind, id }: EntityRef, previousEntries: Entries): Visibility {
    if (isAbsent(previousEntries)) return "deleted";
    const edge = kind === "edge" && resolveEdge(id, previousEntries);
    if (!edge || edge instanceof InputError) return "visible";
    const wasPresent = (nodeId: string): boolean => {
      const node = { kind: "node", id: nodeId } as const;
      const change = this.#changedEntities.get(formatEntityKey(node));
      return change
        ? !isAbsent(change.previousEntries)
        : getVisibility(this.#canvas, node) === "visible";
    };
    return wasPresent(edge.source) && wasPresent(edge.target) ? "visible" : "detached";
  }

  #existedBefore({ id }: Y.Item): boolean {
    return id.clock < (this.#stateBefore?.get(id.client) ?? 0);
  }
}

/** Returns whether a part of the stored value of `field` was overridden, and no longer is. */
function hasLostOverride(previousMasks: EntryMasks, masks: EntryMasks, field: Field): boolean {
  const previousFields = previousMasks.listOverriddenFields(field);
  if (!previousFields.length) return false;
  const fields = new Set(masks.listOverriddenFields(field));
  return previousFields.some(
    (previous) => ![previous, ...getAncestorFields(previous)].some((path) => fields.has(path)),
  );
}

import type * as Y from "yjs";
import type { Entries } from "../layout/entries.ts";
import type { EntryRef } from "../layout/entry-keys.ts";
import { isWrappedEntry } from "../layout/entry-value.ts";
import { type Field, getAncestorFields, ROOT_FIELD, readField } from "../layout/fields.ts";
import { isFormat2Entry, toFormat2Edit } from "../layout/format-2.ts";
import type { EntityRef } from "../layout/merge-rules.ts";
import { alignPlaceholders } from "../layout/placeholders.ts";
import type { MergeSides } from "../merge/three-way-merge.ts";
import type { CanvasModel } from "../read/model.ts";
import { isEqualJson } from "../values/json.ts";
import { readStoredValue } from "../write/entry-writer.ts";
import { getSeedClientId } from "../write/shared-text.ts";
import { isSeedClientId } from "../yjs/client-ids.ts";
import {
  getItemValue,
  getPreviousMapItem,
  getSuccessor,
  isNewItem,
  wasLiveBefore,
} from "../yjs/map-items.ts";
import { getTextItems, joinTextItems } from "../yjs/text-items.ts";

// These functions run inside the transaction that integrates a client's update. Until it ends, the
// items that it deleted still have their content, so the state before it can be read.

/** What the server knows about the client that sent an update. */
export interface UpdateSender {
  /** Returns whether the client had an item when it wrote the update. This is an estimate. */
  hasSeen(id: Y.ID): boolean;
  /** True if the client deletes the entries that it has seen below a value that it replaces. */
  deletesSeenEntries: boolean;
  /** True for a client of release 0.1.0, which cannot read all the entries that it has received. */
  readsFormat2: boolean;
}

/** An entry that an update wrote. For typing, `item` is the container of the text. */
export interface IncomingEntry extends EntryRef {
  item: Y.Item;
}

type MutableEntries = { created: unknown; edits: Map<Field, unknown>; texts: Map<Field, string> };

export interface EntryVersions {
  /** The entries that the sender had seen, those that it intended, and those that were stored. */
  sides: MergeSides<Entries>;
  /** The texts that the sender edited by character, which Yjs has merged already. */
  typedFields: Field[];
  /** The texts to which the sender added a second seed, and so a second copy of their content. */
  reseededFields: Field[];
}

/** Returns the value that the sender left under the key, even if a concurrent write outranks it. */
export function getIncomingValue(item: Y.Item): unknown {
  return item.deleted && !item.right ? undefined : getItemValue(item);
}

export function readPreviousEntries(
  transaction: Y.Transaction,
  canvas: CanvasModel,
  entity: EntityRef,
): Entries {
  const entries = createEntries();
  for (const entry of listEntries(canvas, entity)) {
    const { map, key } = canvas.entries.locate(entry);
    const item = getPreviousMapItem(transaction, map, key);
    if (!item) continue;
    const text = entry.type === "text" && canvas.entries.getText(entry.id, entry.field);
    if (text) {
      const items = getTextItems(text).filter((textItem) => wasLiveBefore(transaction, textItem));
      entries.texts.set(entry.field, joinTextItems(items));
    } else if (entry.type !== "text") setEntry(entries, entry, getItemValue(item));
  }
  return entries;
}

/**
 * Reconstructs the inputs of a three-way merge for `mergedFields`, which the sender wrote as whole
 * values without regard to the entries and texts within them.
 */
export function readEntryVersions(
  transaction: Y.Transaction,
  canvas: CanvasModel,
  entity: EntityRef,
  incomingEntries: readonly IncomingEntry[],
  mergedFields: ReadonlySet<Field>,
  sender: UpdateSender,
): EntryVersions {
  // A client replaces a whole node only when it uploads the offline edits of an earlier release.
  const hasSeen = (id: Y.ID): boolean =>
    (!sender.deletesSeenEntries || mergedFields.has(ROOT_FIELD)) && sender.hasSeen(id);
  const latest = readPreviousEntries(transaction, canvas, entity);
  const [base, mine] = [createEntries(), createEntries()];
  const versions: EntryVersions = {
    sides: [base, mine, latest],
    typedFields: [],
    reseededFields: [],
  };
  const incomingItems = new Map<Field, Y.Item>();
  for (const entry of incomingEntries) {
    if (entry.type === "text") continue;
    incomingItems.set(entry.field, entry.item);
    const storedValue = entry.type === "created" ? latest.created : latest.edits.get(entry.field);
    setEntry(mine, entry, alignPlaceholders(getIncomingValue(entry.item), storedValue));
  }
  const findWrittenAncestor = (field: Field): Field | undefined =>
    [field, ...getAncestorFields(field)].find(
      (key) => mergedFields.has(key) && incomingItems.has(key),
    );
  /** Edits override a node's `created` value, so writing it replaces only those that it changes. */
  const isReplaced = (field: Field): boolean =>
    entity.kind === "edge" ||
    findWrittenAncestor(field) !== ROOT_FIELD ||
    !isEqualJson(readField(latest.created, field), readField(mine.created, field));

  const isReadable = (entry: EntryRef): boolean => !sender.readsFormat2 || isFormat2Entry(entry);

  const storedEntries = listEntries(canvas, entity);
  for (const entry of storedEntries) {
    const { map, key } = canvas.entries.locate(entry);
    const item = entry.type !== "text" && getPreviousMapItem(transaction, map, key);
    if (!item || !isReadable(entry)) continue;
    const value =
      sender.readsFormat2 && entry.type === "edit"
        ? toFormat2Edit(getItemValue(item))
        : getItemValue(item);
    const isOverwritten = incomingItems.has(entry.field);
    const isCovered = findWrittenAncestor(entry.field) !== undefined;
    const isSeen = isOverwritten
      ? getSuccessor(item)
      : item.deleted || (hasSeen(item.id) && isReplaced(entry.field));
    if (isSeen || !isCovered) setEntry(base, entry, value);
    if (!isOverwritten && !isCovered && !item.deleted) setEntry(mine, entry, value);
  }

  const textEntries = [...storedEntries, ...incomingEntries].filter(
    (entry) => entry.type === "text" && isReadable(entry),
  );
  for (const field of new Set(textEntries.map((entry) => entry.field))) addTextVersions(field);
  return versions;

  function addTextVersions(field: Field): void {
    const text = canvas.entries.getText(entity.id, field);
    if (!text?._item) return;
    const items = getTextItems(text);
    const newItems = items.filter((item) => isNewItem(transaction, item));
    const insertedItems = newItems.filter((item) => !item.deleted);
    const seedItems = newItems.filter((item) => isSeedClientId(item.id.client));
    const writtenAncestor = findWrittenAncestor(field);
    if (seedItems.length || !latest.texts.has(field)) {
      const seed = recoverSeed(field, seedItems);
      // A seed that the sender had just written as a whole value is itself one of its edits.
      const isOwnSeed = [field, ...getAncestorFields(field)].some((key) => incomingItems.has(key));
      if (!isOwnSeed || seed !== readStoredValue(mine, field)) base.texts.set(field, seed);
      mine.texts.set(field, joinTextItems(insertedItems));
      if (latest.texts.has(field)) versions.reseededFields.push(field);
      return;
    }
    const valueId =
      writtenAncestor === undefined ? undefined : incomingItems.get(writtenAncestor)?.id;
    const isTyped =
      isWrappedEntry(incomingItems.get(field) && mine.edits.get(field)) ||
      newItems.some(({ id }) => id.client !== valueId?.client || id.clock > valueId.clock);
    const seenItems = items.filter(
      (item) => wasLiveBefore(transaction, item) && (item.deleted || hasSeen(item.id)),
    );
    if (isTyped || (hasSeen(text._item.id) && isReplaced(field)))
      base.texts.set(field, joinTextItems(seenItems));
    if (!isTyped) return;
    versions.typedFields.push(field);
    const intendedItems = items.filter(
      (item) => !item.deleted && (isNewItem(transaction, item) || hasSeen(item.id)),
    );
    mine.texts.set(field, joinTextItems(intendedItems));
  }

  /** An update omits the characters that its sender deleted, but the seed's id is its hash. */
  function recoverSeed(field: Field, seedItems: Y.Item[]): string {
    const clientId = seedItems[0]?.id.client;
    if (clientId === undefined) return "";
    const candidates = [latest, mine, base].map((entries) => readStoredValue(entries, field));
    const seed = [...new Set([...candidates, readField(latest.created, field)])].find(
      (candidate) =>
        typeof candidate === "string" &&
        getSeedClientId(canvas, entity.id, field, candidate) === clientId,
    );
    return (seed as string | undefined) ?? joinTextItems(seedItems);
  }
}

function listEntries(canvas: CanvasModel, { kind, id }: EntityRef): EntryRef[] {
  return [{ kind, id, type: "created", field: ROOT_FIELD }, ...canvas.entries.list({ kind, id })];
}

function createEntries(): MutableEntries {
  return { created: undefined, edits: new Map(), texts: new Map() };
}

function setEntry(entries: MutableEntries, { type, field }: EntryRef, value: unknown): void {
  if (type === "created") entries.created = value;
  else if (value !== undefined) entries.edits.set(field, value);
}

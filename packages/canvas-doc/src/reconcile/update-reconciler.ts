import * as Y from "yjs";
import { isAbsent } from "../layout/entries.ts";
import type { EntryRef } from "../layout/entry-keys.ts";
import { decodeEntry, isWrappedEntry, type Tombstone } from "../layout/entry-value.ts";
import {
  DELETED_FIELD,
  type Field,
  getAncestorFields,
  isItemField,
  isWithinField,
  readField,
  TOMBSTONE_FIELD,
} from "../layout/fields.ts";
import {
  type EntityRef,
  findLeader,
  getContainerKind,
  isBuiltInTextField,
  isEmptyContainer,
} from "../layout/merge-rules.ts";
import type { CanvasModel } from "../read/model.ts";
import type { Point } from "../values/geometry.ts";
import { catchInputError, InputError } from "../values/input-error.ts";
import {
  getOwnProperty,
  isEqualJson,
  isObject,
  type Json,
  MAX_JSON_DEPTH,
} from "../values/json.ts";
import { type CanvasNode, getDeclaredLength, getParentId } from "../values/node.ts";
import { applyWrites, withSeenClocks } from "../write/apply-writes.ts";
import { CanvasDraft } from "../write/draft.ts";
import type { EntryWrite } from "../write/entry-writer.ts";
import { ensureSharedText } from "../write/shared-text.ts";
import { getReconcilerClientId, isReconcilerClientId, isSeedClientId } from "../yjs/client-ids.ts";
import { getItemValue, getPreviousMapItem, getSuccessor } from "../yjs/map-items.ts";
import type { Struct } from "../yjs/structs.ts";
import { deleteTextItems } from "../yjs/text-items.ts";
import { getChangedMapKeys, writeWithClientId } from "../yjs/transaction.ts";
import {
  type EntryVersions,
  getIncomingValue,
  type IncomingEntry,
  readEntryVersions,
  readPreviousEntries,
  type UpdateSender,
} from "./entry-versions.ts";
import { mergeIncomingFields, resolveValidEntity } from "./merge-incoming.ts";

/** What one transaction wrote to one node or edge. */
interface IncomingEntity extends EntityRef {
  entries: IncomingEntry[];
  sender: UpdateSender;
  /** The fields whose whole-value writes need a three-way merge. */
  mergedFields?: Set<Field>;
  /** The fields that have a stored entry below them. */
  parentFields?: Set<Field>;
}

/**
 * Completes the updates of clients on the server, where Yjs alone would lose a write:
 *
 * - A stored value that a concurrent write outranks is written again, so the first write stays.
 * - A whole value, as a stock client writes it, is merged with the entries and texts within it.
 * - Texts that were seeded differently are merged, and the text of a duplicated plan is removed.
 * - A node that was deleted without a tombstone gets one.
 *
 * Call `addUpdate` and then `prepare` within the transaction that integrates, and `write` after it.
 */
export class UpdateReconciler {
  readonly #canvas: CanvasModel;
  readonly #updates: { structs: readonly Struct[]; sender: UpdateSender }[] = [];
  readonly #directWrites: EntryWrite[] = [];
  readonly #merges: { entity: IncomingEntity; fields: Set<Field>; versions: EntryVersions }[] = [];
  /** Texts from which the transaction's new items are removed: all, or those of one client id. */
  readonly #duplicates: { text: Y.Text; clientId?: number }[] = [];
  #stateBefore = new Map<number, number>();

  constructor(canvas: CanvasModel) {
    this.#canvas = canvas;
  }

  /** @param structs The integrated structs of one update. */
  addUpdate(structs: readonly Struct[], sender: UpdateSender): void {
    this.#updates.push({ structs, sender });
  }

  prepare(transaction: Y.Transaction): void {
    this.#stateBefore = transaction.beforeState;
    const hasOnlyMoves = this.#updates.every(({ structs }) => structs.every(isUncontestedMove));
    for (const entity of hasOnlyMoves ? [] : this.#collectEntities(transaction)) {
      for (const entry of entity.entries) this.#inspectEntry(transaction, entity, entry);
      const { entries, mergedFields: fields, sender } = entity;
      // After a restore from backup, clients upload writes that were reconciled already.
      if (!fields || entries.some(({ item }) => isReconcilerClientId(item.id.client))) continue;
      const versions = readEntryVersions(
        transaction,
        this.#canvas,
        entity,
        entries,
        fields,
        sender,
      );
      this.#merges.push({ entity, fields, versions });
    }
    for (const id of getChangedMapKeys(transaction, this.#canvas.roots.nodes))
      if (!this.#canvas.roots.nodes.has(id)) this.#addMissingTombstone(transaction, id);
  }

  /** Returns true if it may have changed the document. */
  write(): boolean {
    if (!this.#directWrites.length && !this.#merges.length && !this.#duplicates.length)
      return false;
    const canvas = this.#canvas;
    writeWithClientId(canvas.doc, getReconcilerClientId(canvas.doc), () => {
      canvas.doc.transact(() => {
        applyWrites(canvas, this.#directWrites, null);
        for (const { entity, fields, versions } of this.#merges)
          this.#prepareTexts(entity, fields, versions);
        for (const { text, clientId } of this.#duplicates) {
          deleteTextItems(
            text,
            ({ client, clock }) =>
              client === (clientId ?? client) && clock >= (this.#stateBefore.get(client) ?? 0),
          );
        }
      });
      const draft = new CanvasDraft(canvas);
      draft.isRestoring = true;
      // If a merge is not a valid node, the entries stay as Yjs has merged them.
      for (const { entity, fields, versions } of this.#merges)
        catchInputError(() => mergeIncomingFields(draft, entity, fields, versions));
      applyWrites(canvas, draft.writes, null);
    });
    return true;
  }

  /** Groups the last item that each writer left under each key by node or edge. */
  #collectEntities(transaction: Y.Transaction): IncomingEntity[] {
    const { entries: index, roots } = this.#canvas;
    const entities = {
      node: new Map<string, IncomingEntity>(),
      edge: new Map<string, IncomingEntity>(),
    };
    const textsByClientId = new Map<number, Y.Text>();
    const duplicatedClientIds: unknown[] = [];
    for (const { structs, sender } of this.#updates) {
      for (const struct of structs) {
        if (!(struct instanceof Y.Item) || !struct.parent) continue;
        let item: Y.Item | null = struct;
        if (struct.parent instanceof Y.Text) {
          textsByClientId.set(struct.id.client, struct.parent);
          item = isSeedClientId(struct.id.client) ? struct.parent._item : null;
        } else if (getSuccessor(struct)) continue;
        const entry = item && index.identify(item);
        if (item && entry) {
          const { kind, id, type, field } = entry;
          // A first creation needs no reconciliation, and an import has very many.
          if (type === "created" && !item.left && !item.right) continue;
          const entity = entities[kind].getOrInsertComputed(id, () => ({
            kind,
            id,
            entries: [],
            sender,
          }));
          entity.entries.push({ kind, id, type, field, item });
        } else if ((struct.parent as unknown) === roots.receipts && struct.parentSub !== null) {
          if (getPreviousMapItem(transaction, roots.receipts, struct.parentSub))
            duplicatedClientIds.push(getOwnProperty(getItemValue(struct), "textClientIds"));
        }
      }
    }
    for (const clientId of duplicatedClientIds.flat() as number[]) {
      const text = textsByClientId.get(clientId);
      if (text) this.#duplicates.push({ text, clientId });
    }
    return [...entities.node.values(), ...entities.edge.values()];
  }

  #inspectEntry(transaction: Y.Transaction, entity: IncomingEntity, entry: IncomingEntry): void {
    const { kind, id, type, field, item } = entry;
    const entryRef = { kind, id, type, field };
    const markForMerge = (): void => {
      entity.mergedFields ??= new Set();
      entity.mergedFields.add(entry.field);
    };
    if (entry.type === "text") {
      if (isSeedClientId(item.id.client)) markForMerge();
      return;
    }
    const map = item.parent as Y.Map<unknown>;
    const key = item.parentSub as string;
    const previousItem = getPreviousMapItem(transaction, map, key);
    const previousValue = previousItem && getItemValue(previousItem);
    const isConcurrent = !!previousItem && !getSuccessor(previousItem);
    if (
      isConcurrent &&
      previousItem.content instanceof Y.ContentAny &&
      !isEqualJson(map.get(key), previousValue)
    )
      this.#directWrites.push({ ...entryRef, value: previousValue as Json });
    const value = getIncomingValue(item);
    if (value === undefined) return;
    if (entry.field === DELETED_FIELD && entry.kind === "node") {
      if (this.#canvas.roots.nodes.has(entry.id)) this.#addMissingTombstone(transaction, entry.id);
    } else if (this.#needsMerge(entity, entryRef, value, previousValue, isConcurrent))
      markForMerge();
  }

  #needsMerge(
    entity: IncomingEntity,
    { kind, id, type, field }: EntryRef,
    value: unknown,
    previousValue: unknown,
    isConcurrent: boolean,
  ): boolean {
    const { entries: index, roots } = this.#canvas;
    const leader = findLeader(kind, field);
    if (leader) {
      if (isConcurrent || isWrappedEntry(value)) return false;
      const created = leader === "size" && roots.nodes.get(id);
      const hasDeclaredSize =
        isObject(created) && getDeclaredLength(created, "width") !== undefined;
      return leader !== field || isWrappedEntry(previousValue) || hasDeclaredSize;
    }
    if (type === "created" && (previousValue === undefined || isEqualJson(value, previousValue)))
      return false;
    // With the node, that client deletes even the entries that it cannot read.
    if (type === "created" && entity.sender.readsFormat2) return true;
    if (isConcurrent && type === "edit") {
      const [incoming, stored] = [value, previousValue].map(decodeValidValue);
      const incomingKind = getContainerKind(incoming, field);
      // The value that the sender replaced is discarded by now, so a merge would take `created` as
      // its base, and misread what was removed since. These two cases are correct without one.
      if (stored === undefined && isItemField(field)) return false;
      if (isEmptyContainer(incoming) && entity.sender.deletesSeenEntries)
        return stored !== undefined && getContainerKind(stored, field) !== incomingKind;
      if (incomingKind && !isEmptyContainer(incoming)) return true;
    } else if (isConcurrent) return true;
    const isText = kind === "node" && (isBuiltInTextField(field) || index.getText(id, field));
    if (isText) return !isWrappedEntry(value);
    entity.parentFields ??= new Set(
      index
        .list(entity)
        .filter((storedEntry) => index.getValue(storedEntry) !== undefined)
        .flatMap((storedEntry) => getAncestorFields(storedEntry.field)),
    );
    if (!entity.parentFields.has(field)) return false;
    const isRemoval = type === "edit" && decodeValidValue(value) === undefined;
    if (!isRemoval || !entity.sender.deletesSeenEntries) return true;
    // The entries that remain are concurrent, and stay on top. Only a list item needs restoring.
    return entity.parentFields
      .values()
      .some((key) => isItemField(key) && isWithinField(key, field));
  }

  /** Seeds a `Y.Text` from the stored value, as a replica that typed concurrently has done too. */
  #prepareTexts(entity: EntityRef, fields: Set<Field>, versions: EntryVersions): void {
    const { kind, id } = entity;
    for (const field of versions.reseededFields)
      this.#duplicates.push({ text: this.#canvas.entries.getText(id, field) as Y.Text });
    const textFields = kind === "node" ? [...fields].filter(isBuiltInTextField) : [];
    if (!textFields.length) return;
    const [, mine, latest] = versions.sides.map((entries) => resolveValidEntity(entity, entries));
    for (const field of textFields) {
      const seed = readField(latest, field) ?? "";
      if (mine && latest && typeof seed === "string")
        ensureSharedText(this.#canvas, id, field, seed);
    }
  }

  #addMissingTombstone(transaction: Y.Transaction, id: string): void {
    const canvas = this.#canvas;
    const entry = { kind: "node", id, type: "edit", field: TOMBSTONE_FIELD } as const;
    const isDeleted =
      isAbsent(canvas.getNodeEntries(id)) ||
      canvas.entries.getValue({ ...entry, field: DELETED_FIELD }) === true;
    if (!isDeleted || canvas.entries.getValue(entry) !== undefined) return;
    let position: Point | undefined;
    let nodeId: string | undefined = id;
    for (let depth = 0; nodeId !== undefined && depth < MAX_JSON_DEPTH; depth++) {
      const entity = { kind: "node", id: nodeId } as const;
      const node = resolveValidEntity(entity, readPreviousEntries(transaction, canvas, entity)) as
        | CanvasNode
        | undefined;
      if (!node) break;
      position = {
        x: node.position.x + (position?.x ?? 0),
        y: node.position.y + (position?.y ?? 0),
      };
      nodeId = getParentId(node);
    }
    if (!position) return;
    const value: Tombstone = withSeenClocks(
      canvas,
      entry,
      { position },
      this.#updates.at(-1)?.sender.hasSeen,
    );
    this.#directWrites.push({ ...entry, value: { seen: {}, ...value } });
  }
}

/** Most updates are moves. One needs nothing if it follows the last entry, and that has no parent. */
function isUncontestedMove(struct: Struct): boolean {
  if (!(struct instanceof Y.Item) || !struct.parentSub?.endsWith("/position")) return false;
  const { left, right } = struct;
  if (right && !getSuccessor(struct)) return false;
  return !left || (getSuccessor(left) === struct && !isWrappedEntry(getItemValue(left)));
}

/** Returns the value of a stored entry, or undefined if it is a removal or is invalid. */
function decodeValidValue(storedValue: unknown): Json | undefined {
  const value = catchInputError(() => decodeEntry(storedValue).value);
  return value instanceof InputError ? undefined : value;
}

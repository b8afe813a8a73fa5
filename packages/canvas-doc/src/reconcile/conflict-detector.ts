import * as Y from "yjs";
import { getNoteAnnotationField, isAbsent } from "../layout/entries.ts";
import type { EntryRef } from "../layout/entry-keys.ts";
import { decodeEntry, decodeTombstone } from "../layout/entry-value.ts";
import {
  DELETED_FIELD,
  type Field,
  getAncestorFields,
  isWithinField,
  ORDER_SEGMENT,
  ROOT_FIELD,
  readField,
  TOMBSTONE_FIELD,
} from "../layout/fields.ts";
import {
  type EntityRef,
  getChildren,
  getContainerKind,
  getFollowersByLeader,
  isBuiltInTextField,
} from "../layout/merge-rules.ts";
import { toConflict } from "../merge/three-way-merge.ts";
import type { CanvasModel } from "../read/model.ts";
import type { Conflict } from "../values/conflict.ts";
import { catchInputError } from "../values/input-error.ts";
import { isEqualJson, type Json } from "../values/json.ts";
import { getParentId } from "../values/node.ts";
import { isReconcilerClientId } from "../yjs/client-ids.ts";
import { getItemValue, getMapItem, getPreviousMapItem, getSuccessor } from "../yjs/map-items.ts";
import { getTextItems } from "../yjs/text-items.ts";

/** Maps each Yjs client id of a user's writes to its first clock that is not acknowledged. */
export type OwnClocks = ReadonlyMap<number, number>;

export type LostWrite = EntityRef & { field: Field; lostValue: Json | undefined; item?: Y.Item };

/** Finds the writes of a replica's user that the transactions of others have made lose. */
export class ConflictDetector {
  readonly #canvas: CanvasModel;
  readonly #ownClocks: OwnClocks;
  readonly #reportedItems = new WeakSet<Y.Item>();
  /** Maps an item in which the server wrote the user's value again to the item that it replaced. */
  readonly #rewrittenItems = new WeakMap<Y.Item, Y.Item>();
  #lostWrites: LostWrite[] = [];

  constructor(canvas: CanvasModel, ownClocks: OwnClocks) {
    this.#canvas = canvas;
    this.#ownClocks = ownClocks;
  }

  /** Must be called from the `afterTransaction` event, before Yjs discards deleted content. */
  findLostWrites(transaction: Y.Transaction): LostWrite[] {
    this.#lostWrites = [];
    const changedEntries: EntryRef[] = [];
    this.#canvas.entries.visitChanged(transaction, (entry) => changedEntries.push(entry));
    for (const entries of Map.groupBy(changedEntries, ({ kind, id }) => kind + id).values()) {
      // An entry that a peer wrote can be any value, such as one that is nested too deeply.
      catchInputError(() => {
        for (const entry of entries) this.#checkOverwrite(transaction, entry);
        this.#checkRemainingEntries(entries);
      });
    }
    for (const { kind, id, field } of changedEntries)
      if (kind === "node" && field === "position") this.#checkCycle(id);
    return this.#lostWrites;
  }

  /** Adds the value that the field has now. Returns undefined if that is the lost value again. */
  describeConflict({ field, lostValue, item, ...entity }: LostWrite): Conflict | undefined {
    // A parent that would close a cycle is stored, but does not take effect.
    const current = field === "parentId" ? this.#canvas.node(entity.id) : this.#readEntity(entity);
    const currentValue = readField(current, field);
    if (!isEqualJson(lostValue, currentValue))
      return toConflict(entity, { field, lostValue, currentValue });
    // The write has not lost after all, as when its node was restored, so it can still lose later.
    if (item) this.#reportedItems.delete(item);
    return undefined;
  }

  /**
   * A replica that has seen an item writes its successor. An item that is displaced without one
   * lost to a concurrent write, and so did one after which the server wrote the earlier value
   * again. The server does that for every write that it has acknowledged, so those cannot lose.
   */
  #checkOverwrite(transaction: Y.Transaction, entry: EntryRef): void {
    const { map, key } = this.#canvas.entries.locate(entry);
    const item = entry.type !== "text" && getPreviousMapItem(transaction, map, key);
    if (!item || item.right === null || !this.#isOwnItem(item)) return;
    const currentItem = getMapItem(map, key) as Y.Item;
    const isSameValue = isEqualJson(getItemValue(item), map.get(key));
    if (isSameValue && isReconcilerClientId(currentItem.id.client)) {
      this.#rewrittenItems.set(currentItem, item);
      return;
    }
    const successor = getSuccessor(item);
    if (successor && !isReconcilerClientId(successor.id.client)) return;
    if (!this.#isUnacknowledged(item)) return;
    if (!isSameValue) this.#report(entry, item);
    if (this.#reportedItems.has(item) || entry.type !== "edit" || isInternalField(entry)) return;
    // The field has the lost value for now, but a later update of a handshake can still change it.
    const { kind, id, field } = entry;
    const { value: lostValue } = decodeEntry(getItemValue(item));
    const isText = isBuiltInTextField(field) || this.#canvas.entries.getText(id, field);
    if (field !== DELETED_FIELD && !isText && !getContainerKind(lostValue, field))
      this.#lostWrites.push({ kind, id, field, lostValue });
  }

  /** Checks the user's entries that are still stored, but that `changedEntries` may override. */
  #checkRemainingEntries(changedEntries: EntryRef[]): void {
    const { entries: index } = this.#canvas;
    const entity = changedEntries[0] as EntityRef;
    const ownEntries = index.list(entity).flatMap((entry) => {
      const item = this.#findOwnItem(entry);
      return item ? { entry, item } : [];
    });
    if (!ownEntries.length) return;
    const storedEntries = index.read(entity);
    const changedFields = new Set(changedEntries.map(({ field }) => field));
    const changedAncestors = new Set([...changedFields].flatMap(getAncestorFields));
    for (const { type, field } of changedEntries) if (type === "text") changedAncestors.add(field);
    for (const { entry, item } of ownEntries) {
      if (isAbsent(storedEntries)) {
        if (this.#isUnseenByDeleter(entity, item)) this.#report(entry, item);
      } else if (entry.type === "edit" && changedAncestors.has(entry.field)) {
        // A writer that had seen this scalar or removal would have replaced it before writing below.
        const { value } = decodeEntry(getItemValue(item));
        if (!getContainerKind(value, entry.field)) this.#report(entry, item);
      } else if (
        this.#isUnacknowledged(item) &&
        getAncestorFields(entry.field).some((field) => changedFields.has(field)) &&
        readField(this.#readEntity(entity), entry.field) === undefined
      )
        this.#report(entry, item);
    }
  }

  /** Reports the user's reparenting of the node at which a cycle above the node `id` is broken. */
  #checkCycle(id: string): void {
    const canvas = this.#canvas;
    const entry = { kind: "node", id, type: "edit", field: "position" } as const;
    if (!decodeEntry(canvas.entries.getValue(entry)).parentPosition) return;
    let root = canvas.node(id);
    while (root?.positionAbsolute) root = canvas.node(getParentId(root) as string);
    const lostValue = root && getParentId(canvas.requireStoredNode(root.id));
    const item =
      root && lostValue && canvas.node(lostValue) && this.#findOwnItem({ ...entry, id: root.id });
    if (!root || !item || this.#reportedItems.has(item)) return;
    this.#reportedItems.add(item);
    this.#lostWrites.push({ kind: "node", id: root.id, field: "parentId", lostValue });
  }

  /** For a text, returns the last item that the user inserted. */
  #findOwnItem(entry: EntryRef): Y.Item | undefined {
    const { map, key } = this.#canvas.entries.locate(entry);
    const value = map.get(key);
    const items = value instanceof Y.Text ? getTextItems(value) : [getMapItem(map, key) as Y.Item];
    return items
      .filter((item) => !item.deleted && this.#isOwnItem(item))
      .sort(
        (a, b) =>
          Number(this.#isUnacknowledged(a)) - Number(this.#isUnacknowledged(b)) ||
          a.id.clock - b.id.clock,
      )
      .at(-1);
  }

  #isOwnItem(item: Y.Item): boolean {
    return this.#ownClocks.has(item.id.client) || this.#rewrittenItems.has(item);
  }

  #isUnacknowledged({ lastId }: Y.Item): boolean {
    return lastId.clock >= (this.#ownClocks.get(lastId.client) ?? Infinity);
  }

  #isUnseenByDeleter({ kind, id }: EntityRef, item: Y.Item): boolean {
    const { map, key } = this.#canvas.entries.locate({
      kind,
      id,
      type: "edit",
      field: TOMBSTONE_FIELD,
    });
    const tombstone = decodeTombstone(map.get(key));
    if (!tombstone) return this.#isUnacknowledged(item);
    if (this.#ownClocks.has(getMapItem(map, key)?.id.client ?? -1)) return false;
    if (item.lastId.clock < (tombstone.seen?.[item.id.client] ?? 0)) return false;
    const replacedItem = this.#rewrittenItems.get(item);
    return !replacedItem || this.#isUnseenByDeleter({ kind, id }, replacedItem);
  }

  #readEntity({ kind, id }: EntityRef): object | undefined {
    return kind === "node" ? this.#canvas.getStoredNode(id) : this.#canvas.getStoredEdge(id);
  }

  #report(entry: EntryRef, item: Y.Item): void {
    const { kind, id, type, field } = entry;
    if (isInternalField(entry) || this.#reportedItems.has(item)) return;
    const previousCount = this.#lostWrites.length;
    const current = this.#readEntity(entry) as Json | undefined;
    if (type === "text")
      this.#compare(
        entry,
        field,
        this.#canvas.entries.getText(id, field)?.toString(),
        readField(current, field),
      );
    else if (field === DELETED_FIELD) this.#compare(entry, ROOT_FIELD, undefined, current);
    else {
      const { value, followers } = decodeEntry(getItemValue(item));
      this.#compare(entry, field, value, readField(current, field));
      const created = this.#canvas.getEntries(entry).created;
      for (const key of (followers && getFollowersByLeader(kind).get(field)) || []) {
        if (current || !isEqualJson(followers?.[key], readField(created, key)))
          this.#compare(entry, key, followers?.[key], readField(current, key));
      }
    }
    for (const lostWrite of this.#lostWrites.slice(previousCount)) {
      lostWrite.item = item;
      this.#reportedItems.add(item);
    }
  }

  /** Reports each part of `lostValue` that `currentValue` lacks. */
  #compare(
    entity: EntityRef,
    field: Field,
    lostValue: Json | undefined,
    currentValue: Json | undefined,
  ): void {
    if (isEqualJson(lostValue, currentValue)) return;
    const kind = getContainerKind(lostValue, field);
    if (kind && kind === getContainerKind(currentValue, field)) {
      const currentChildren = getChildren(currentValue, field);
      for (const [childField, child] of getChildren(lostValue, field))
        this.#compare(entity, childField, child, currentChildren.get(childField));
      return;
    }
    // The server merges a string that was written as a whole into the field's text.
    const isMergedText =
      typeof currentValue === "string" &&
      (typeof lostValue === "string" || lostValue === undefined) &&
      entity.kind === "node" &&
      (isBuiltInTextField(field) || this.#canvas.entries.getText(entity.id, field));
    if (!isMergedText)
      this.#lostWrites.push({ kind: entity.kind, id: entity.id, field, lostValue });
  }
}

function isInternalField({ id, field }: EntryRef): boolean {
  return (
    field === TOMBSTONE_FIELD ||
    field.endsWith(ORDER_SEGMENT) ||
    isWithinField(field, getNoteAnnotationField(id))
  );
}

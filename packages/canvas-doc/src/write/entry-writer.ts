import { type Entries, type ListItem, resolveEntries, toListItems } from "../layout/entries.ts";
import type { EntryRef } from "../layout/entry-keys.ts";
import {
  decodeEntry,
  type EntryValue,
  encodeEntry,
  type Tombstone,
} from "../layout/entry-value.ts";
import {
  DELETED_FIELD,
  type Field,
  getAncestorFields,
  getItemKey,
  getRelativeField,
  isWithinField,
  ORDER_SEGMENT,
  ROOT_FIELD,
  readField,
  TOMBSTONE_FIELD,
  toItemField,
} from "../layout/fields.ts";
import {
  type ContainerKind,
  createEmptyContainer,
  type EntityRef,
  findLeader,
  getContainerKind,
  getFollowersByLeader,
  IMPLICIT_CONTAINER_FIELDS,
  isEmptyContainer,
  pickProperties,
  zipChildren,
} from "../layout/merge-rules.ts";
import type { TextEdit } from "../merge/text-diff.ts";
import { Multimap } from "../read/multimap.ts";
import type { Point } from "../values/geometry.ts";
import {
  assertWithinValueLimit,
  isEqualJson,
  isWithinValueLimit,
  type Json,
  type JsonObject,
} from "../values/json.ts";
import { assignStackIndexes } from "../values/z-order.ts";

type OptionalJson = Json | undefined;

/** Sets an entry, or deletes it if `value` is undefined. */
export type EntryWrite = EntryRef & {
  value: OptionalJson;
  /** The content that a new `Y.Text` starts from. */
  seed?: string;
  /** The edits that turn a text into `value`. By default they are computed when it is written. */
  textEdits?: TextEdit[];
};

/** A new container with more children than this is one entry, and the server merges it if needed. */
const MAX_SEPARATE_CHILDREN = 256;

/** Returns the value of `field` as its own entry, an ancestor's entry or `created` stores it. */
export function readStoredValue({ created, edits }: Entries, field: Field): OptionalJson {
  const owner = [field, ...getAncestorFields(field)].find((candidate) => edits.has(candidate));
  if (owner === undefined) return readField(created, field);
  return readField(decodeEntry(edits.get(owner)).value, getRelativeField(field, owner));
}

/**
 * The diff that every writer uses. It turns one change of a node or an edge into writes of the
 * smallest entries that express it, so that it conflicts with as few concurrent changes as possible.
 */
export class EntryWriter {
  readonly writes: EntryWrite[] = [];
  /** The entries after `writes`. */
  readonly entries: { created: unknown; edits: Map<Field, unknown>; texts: Map<Field, string> };
  readonly #entity: EntityRef;
  readonly #initialEntries: Entries;
  readonly #isTextField: (field: Field) => boolean;
  #fieldsByAncestor: Multimap | undefined;
  #itemsByList: Map<Field, ListItem[]> | undefined;

  /** @param isTextField Selects the fields that get a `Y.Text` if they do not have one yet. */
  constructor(entity: EntityRef, entries: Entries, isTextField: (field: Field) => boolean) {
    const { created, edits, texts } = entries;
    this.entries = { created, edits: new Map(edits), texts: new Map(texts) };
    this.#entity = entity;
    this.#initialEntries = entries;
    this.#isTextField = (field) => texts.has(field) || isTextField(field);
  }

  /** Stores `created`. Entries that were written while the entity existed apply to it again. */
  restore(created: JsonObject): void {
    this.#writeCreated(created);
    this.#deleteEntry(DELETED_FIELD);
    this.#deleteEntry(TOMBSTONE_FIELD);
  }

  /** Stores `created`, and discards the entries that an earlier entity with the id has left. */
  reset(created: JsonObject): void {
    this.#writeCreated(created);
    this.#clearDescendants(ROOT_FIELD);
    this.#rewriteTexts(ROOT_FIELD, created);
  }

  /** Edits stay for undo. `deleted` keeps a duplicate of the creating plan from recreating it. */
  delete({ position, digest }: Tombstone): void {
    this.#writeCreated(undefined);
    this.#writeEdit(DELETED_FIELD, true);
    this.#writeEdit(TOMBSTONE_FIELD, { ...(position && { position }), ...(digest && { digest }) });
  }

  /** @param parentPosition The absolute position of the parent of `after`, if it has one. */
  update(before: JsonObject, after: JsonObject, parentPosition?: Point): void {
    const { kind } = this.#entity;
    for (const [leader, followerKeys] of getFollowersByLeader(kind)) {
      if ([leader, ...followerKeys].every((key) => isEqualJson(before[key], after[key]))) continue;
      const followers = pickProperties(after, followerKeys);
      const hasOwnFollowers =
        decodeEntry(this.entries.edits.get(leader)).followers ||
        !isEqualJson(followers, pickProperties(this.entries.created, followerKeys));
      for (const key of followerKeys) this.#deleteEntry(key);
      this.#clearDescendants(leader);
      this.#setEntry(leader, {
        value: after[leader],
        ...(hasOwnFollowers && { followers }),
        ...(leader === "position" && { parentPosition }),
      });
    }
    for (const child of zipChildren(before, after, ROOT_FIELD))
      if (!findLeader(kind, child[0])) this.#diff(...child);
  }

  #diff(field: Field, before: OptionalJson, after: OptionalJson): void {
    if (isEqualJson(before, after)) return;
    const beforeKind = getContainerKind(before, field);
    const afterKind = getContainerKind(after, field);
    const isImplicit =
      IMPLICIT_CONTAINER_FIELDS.includes(field) &&
      (before === undefined || after === undefined) &&
      !this.entries.edits.has(field) &&
      readStoredValue(this.entries, field) === undefined;
    const kind = isImplicit || beforeKind === afterKind ? (afterKind ?? beforeKind) : undefined;
    if (!kind || !this.#diffChildren(field, kind, before, after))
      this.#replace(field, before, after);
    // A container that only its children's entries imply would disappear with the last of them.
    else if (
      isEmptyContainer(after) &&
      getContainerKind(readStoredValue(this.entries, field), field) !== kind
    )
      this.#setEntry(field, { value: after });
  }

  /**
   * Returns false, and writes nothing, if entries cannot address the items of the list `before`, or
   * if one list has strings and the other has objects.
   */
  #diffChildren(
    field: Field,
    kind: ContainerKind,
    before: OptionalJson,
    after: OptionalJson,
  ): boolean {
    const items = kind === "list" && before ? this.#getListItems(field, before as Json[]) : [];
    if (items.some(({ key }) => key === undefined)) return false;
    const newItem = kind === "list" ? (after as Json[] | undefined)?.[0] : undefined;
    if (newItem !== undefined && items.some(({ value }) => typeof value !== typeof newItem))
      return false;
    for (const [childField, oldChild, newChild] of zipChildren(before, after, field)) {
      if (kind === "object" || (oldChild !== undefined && newChild !== undefined))
        this.#diff(childField, oldChild, newChild);
      else if (typeof oldChild === "string") this.#removeStringItem(childField);
      else this.#replace(childField, oldChild, newChild, true);
    }
    if (kind === "list") this.#writeOrder(field, items, (after ?? []) as Json[]);
    return true;
  }

  /** Editing a string removes it and adds another, which must not leave an entry each time. */
  #removeStringItem(field: Field): void {
    this.#clearDescendants(field);
    this.#deleteEntry(field);
    if (readStoredValue(this.entries, field) !== undefined) this.#writeEdit(field, null);
  }

  /** Deletes the deeper entries that this replica has seen. Concurrent ones stay on top. */
  #replace(field: Field, before: OptionalJson, after: OptionalJson, isItem = false): void {
    this.#clearDescendants(field);
    const hasString = typeof before === "string" || typeof after === "string";
    if (this.entries.texts.has(field) || (hasString && !isItem && this.#isTextField(field)))
      this.#writeText(field, after, typeof before === "string" ? before : "");
    else {
      // Two replicas can create one container concurrently. Separate children survive that.
      const kind = getContainerKind(after, field);
      const isSingleEntry =
        !kind ||
        ((isItem || Object.keys(after as object).length > MAX_SEPARATE_CHILDREN) &&
          isWithinValueLimit(after));
      this.#setEntry(field, { value: isSingleEntry ? after : createEmptyContainer(kind) });
      if (!isSingleEntry) this.#diffChildren(field, kind, undefined, after);
    }
    if (typeof before === "object" || typeof after === "object") this.#rewriteTexts(field, after);
  }

  /** Makes each `Y.Text` below `field` agree with `value`, because it overrides other entries. */
  #rewriteTexts(field: Field, value: OptionalJson): void {
    for (const textField of this.#initialEntries.texts.keys()) {
      if (textField !== field && isWithinField(textField, field))
        this.#writeText(textField, readField(value, getRelativeField(textField, field)));
    }
  }

  /** A `Y.Text` is emptied and never deleted, because that would discard concurrent typing. */
  #writeText(field: Field, value: OptionalJson, seed = ""): void {
    const text = typeof value === "string" ? value : "";
    if (this.entries.texts.get(field) !== text) {
      this.entries.texts.set(field, text);
      this.writes.push({ ...this.#entity, type: "text", field, value: text, seed });
    }
    if (typeof value !== "string") this.#setEntry(field, { value, isWrapped: true });
    else if (decodeEntry(this.entries.edits.get(field)).isWrapped) this.#deleteEntry(field);
  }

  #writeOrder(field: Field, items: ListItem[], list: Json[]): void {
    const orderedItems = items.flatMap(({ key, stackIndex }) =>
      stackIndex ? { id: key as string, stackIndex } : [],
    );
    const currentIndexes = new Map(orderedItems.map(({ id, stackIndex }) => [id, stackIndex]));
    const keys = list.map((item) => getItemKey(item) as string);
    for (const [index, stackIndex] of assignStackIndexes(keys, orderedItems).entries()) {
      const key = keys[index] as string;
      if (stackIndex !== currentIndexes.get(key))
        this.#writeEdit(`${toItemField(field, key)}.${ORDER_SEGMENT}`, stackIndex);
    }
  }

  #getListItems(field: Field, list: Json[]): ListItem[] {
    if (!this.#itemsByList) {
      this.#itemsByList = new Map();
      resolveEntries(this.#entity.kind, this.#initialEntries, this.#itemsByList);
    }
    return this.#itemsByList.get(field) ?? toListItems(list);
  }

  #clearDescendants(field: Field): void {
    if (!this.#initialEntries.edits.size) return;
    if (!this.#fieldsByAncestor) {
      this.#fieldsByAncestor = new Multimap();
      for (const editedField of this.#initialEntries.edits.keys())
        for (const ancestor of getAncestorFields(editedField))
          this.#fieldsByAncestor.add(ancestor, editedField);
    }
    for (const descendant of this.#fieldsByAncestor.get(field)) this.#deleteEntry(descendant);
  }

  #setEntry(field: Field, entry: Partial<EntryValue> & Pick<EntryValue, "value">): void {
    this.entries.edits.delete(field);
    // A plain `null` does not remove an inherited null.
    const removesNull = entry.value === undefined && readStoredValue(this.entries, field) === null;
    this.#writeEdit(field, encodeEntry({ isWrapped: removesNull, ...entry }));
  }

  #deleteEntry(field: Field): void {
    if (this.entries.edits.has(field)) this.#writeEdit(field, undefined);
  }

  #writeEdit(field: Field, value: OptionalJson): void {
    assertWithinValueLimit(value);
    if (value === undefined) this.entries.edits.delete(field);
    else this.entries.edits.set(field, value);
    this.writes.push({ ...this.#entity, type: "edit", field, value });
  }

  #writeCreated(value: JsonObject | undefined): void {
    assertWithinValueLimit(value);
    this.entries.created = value;
    const { kind, id } = this.#entity;
    this.writes.push({ kind, id, type: "created", field: ROOT_FIELD, value });
  }
}

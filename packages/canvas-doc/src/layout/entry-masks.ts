import { catchInputError, InputError } from "../values/input-error.ts";
import { isObject, type Json, MAX_JSON_DEPTH, sanitizeJson } from "../values/json.ts";
import { type Entries, getNoteAnnotationField } from "./entries.ts";
import { decodeEntry, type EntryValue, encodeEntry } from "./entry-value.ts";
import {
  DELETED_FIELD,
  type Field,
  getAncestorFields,
  getItemKey,
  isItemField,
  NOTE_FIELD,
  ORDER_SEGMENT,
  ROOT_FIELD,
  TOMBSTONE_FIELD,
  toItemField,
  toKeyField,
} from "./fields.ts";
import {
  type EntityRef,
  findLeader,
  getContainerKind,
  IMPLICIT_CONTAINER_FIELDS,
} from "./merge-rules.ts";
import { type PlaceholderFactory, readPlaceholder, wrapPlaceholder } from "./placeholders.ts";

/** These are never masked: writers and the server read their stored values, which are not content. */
const STRUCTURAL_FIELDS = ["id", "type", "stackIndex", DELETED_FIELD, TOMBSTONE_FIELD];

/** Finds the stored values of one node or edge that have no effect on its resolved value. */
export class EntryMasks {
  readonly #entity: EntityRef;
  readonly #entries: Entries;
  /** The fields whose text overrides their own entry, and all below it. */
  readonly #textFields: Set<Field>;
  /** The fields that have an entry or a text below them. */
  readonly #parentFields: Set<Field>;
  readonly #decodedEdits = new Map<Field, EntryValue | undefined>();

  /** Only the keys of `entries.texts` are read. */
  constructor(entity: EntityRef, entries: Entries) {
    this.#entity = entity;
    this.#entries = entries;
    const textFields = [...entries.texts.keys()].filter(
      (field) => !isItemField(field) && !this.#decodeEdit(field)?.isWrapped,
    );
    if (entries.texts.has(NOTE_FIELD)) textFields.push(`${getNoteAnnotationField(entity.id)}.text`);
    this.#textFields = new Set(textFields);
    this.#parentFields = new Set(
      [...entries.edits.keys(), ...textFields].flatMap(getAncestorFields),
    );
  }

  /** Returns whether a text, a scalar or a removed list item above `field` outranks its entries. */
  isShadowed(field: Field): boolean {
    // An order is not content, and applies to a string item too.
    if (field.endsWith(`.${ORDER_SEGMENT}`)) return false;
    return getAncestorFields(field).some((ancestor) => {
      if (ancestor === ROOT_FIELD) return false;
      if (this.#textFields.has(ancestor)) return true;
      const entry = this.#decodeEdit(ancestor);
      if (!entry) return false;
      if (isItemField(ancestor)) return !isObject(entry.value);
      if (isObject(entry.value) || IMPLICIT_CONTAINER_FIELDS.includes(ancestor)) return false;
      return entry.value !== undefined && !getContainerKind(entry.value, ancestor);
    });
  }

  /** Returns the fields within the stored value of `field` that a deeper entry or a text overrides. */
  listOverriddenFields(field: Field): Field[] {
    const fields: Field[] = [];
    this.#mapStoredValue(field, (value, overriddenField) => {
      fields.push(overriddenField);
      return value;
    });
    return fields;
  }

  /** Returns the stored value of `field`, with a placeholder for each overridden part. */
  redactStoredValue(field: Field, createPlaceholder: PlaceholderFactory): unknown {
    return this.#mapStoredValue(field, (value, overriddenField) =>
      wrapPlaceholder(createPlaceholder(value), value, overriddenField),
    );
  }

  /** Returns the stored value of `field`, without the placeholders that nothing overrides. */
  removeExposedPlaceholders(field: Field): unknown {
    return this.#mapStoredValue(field, (value) => value, true);
  }

  /** Returns the stored value itself if nothing in it is replaced, or if it is invalid. */
  #mapStoredValue(
    field: Field,
    replaceOverridden: (value: Json, field: Field) => Json,
    removesPlaceholders = false,
  ): unknown {
    const { created, edits } = this.#entries;
    const storedValue = field === ROOT_FIELD ? created : edits.get(field);
    const mapValue = (value: Json, path: Field): Json | undefined => {
      const isOverridden = this.#textFields.has(path) || (path !== field && edits.has(path));
      // An inherited `null` decides whether a `null` entry removes its field.
      if (isOverridden) return value === null ? null : replaceOverridden(value, path);
      if (removesPlaceholders && readPlaceholder(value)) return undefined;
      if (!removesPlaceholders && !this.#parentFields.has(path)) return value;
      return this.#mapChildren(value, path, mapValue);
    };
    if (storedValue === undefined || this.#isStructural(field)) return storedValue;
    if (!removesPlaceholders && !this.#parentFields.has(field) && !this.#textFields.has(field))
      return storedValue;
    const result = catchInputError(() => {
      const entry = field === ROOT_FIELD ? undefined : decodeEntry(storedValue);
      const value = entry ? entry.value : sanitizeJson(storedValue);
      const mappedValue = value === undefined ? undefined : mapValue(value, field);
      if (mappedValue === value) return storedValue;
      return entry ? encodeEntry({ ...entry, value: mappedValue }) : mappedValue;
    });
    return result instanceof InputError ? storedValue : result;
  }

  /** Maps the children that an entry can address. Returns `value` itself if none changes. */
  #mapChildren(
    value: Json,
    field: Field,
    mapValue: (value: Json, field: Field) => Json | undefined,
  ): Json {
    if (typeof value !== "object" || value === null) return value;
    const seenItemKeys = new Set<string | undefined>([undefined]);
    let hasChanged = false;
    const children = Object.entries(value).flatMap(([key, child]) => {
      let childField: Field | undefined;
      if (Array.isArray(value)) {
        const itemKey = getItemKey(child);
        if (!seenItemKeys.has(itemKey)) childField = toItemField(field, itemKey as string);
        seenItemKeys.add(itemKey);
      } else if (key !== "id" || !isItemField(field)) childField = toKeyField(field, key);
      const mappedChild =
        childField === undefined || child === undefined || this.#isStructural(childField)
          ? child
          : mapValue(child, childField);
      hasChanged ||= mappedChild !== child;
      return mappedChild === undefined ? [] : [[key, mappedChild] as const];
    });
    if (!hasChanged) return value;
    return Array.isArray(value) ? children.map(([, child]) => child) : Object.fromEntries(children);
  }

  #isStructural(field: Field): boolean {
    return (
      STRUCTURAL_FIELDS.includes(field) ||
      findLeader(this.#entity.kind, field) !== undefined ||
      (field.length > MAX_JSON_DEPTH - 2 && getAncestorFields(field).length >= MAX_JSON_DEPTH)
    );
  }

  #decodeEdit(field: Field): EntryValue | undefined {
    const { edits } = this.#entries;
    if (!edits.has(field)) return undefined;
    if (!this.#decodedEdits.has(field)) {
      const entry = catchInputError(() => decodeEntry(edits.get(field)));
      this.#decodedEdits.set(field, entry instanceof InputError ? undefined : entry);
    }
    return this.#decodedEdits.get(field);
  }
}

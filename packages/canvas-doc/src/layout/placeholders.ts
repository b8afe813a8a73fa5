import { getOwnProperty, hashJson, isObject, type Json } from "../values/json.ts";
import { type Field, getItemKey, isItemField } from "./fields.ts";

/** The ASCII substitute character. It replaces a value, or one character of a text. */
export const PLACEHOLDER = "\u001a";
const WRAPPER_KEY = "$redacted";
const CHECKSUM_LENGTH = 4;
const PLACEHOLDER_PATTERN = new RegExp(`^${PLACEHOLDER}([0-9a-f]{${CHECKSUM_LENGTH}})?$`);

/** Returns what replaces `value`, which a deeper entry overrides. */
export type PlaceholderFactory = (value: Json) => string;

/**
 * A stored placeholder has a 16-bit checksum of `value`. An older replica still has that value, and
 * the server must tell whether a whole node from it changes the value or only repeats it.
 */
export const createStoredPlaceholder: PlaceholderFactory = (value) =>
  readPlaceholder(value) ?? PLACEHOLDER + hashJson([value]).slice(0, CHECKSUM_LENGTH);

/** Returns what replaces `value` at `field`. A list item keeps its key, and `data` stays an object. */
export function wrapPlaceholder(placeholder: string, value: Json, field: Field): Json {
  if (isItemField(field)) return { id: getItemKey(value) as string, [WRAPPER_KEY]: placeholder };
  return field === "data" ? { [WRAPPER_KEY]: placeholder } : placeholder;
}

/** Returns the placeholder that `value` is, or undefined for any other value. */
export function readPlaceholder(value: unknown): string | undefined {
  const candidate = getOwnProperty(value, WRAPPER_KEY) ?? value;
  return typeof candidate === "string" && PLACEHOLDER_PATTERN.test(candidate)
    ? candidate
    : undefined;
}

/** Returns `incoming`, with the part of `stored` wherever the two differ only by a placeholder. */
export function alignPlaceholders(incoming: unknown, stored: unknown): unknown {
  if (incoming === undefined || stored === undefined) return incoming;
  if (readPlaceholder(incoming)) return stored;
  const placeholder = readPlaceholder(stored);
  if (placeholder)
    return placeholder === createStoredPlaceholder(incoming as Json) ? stored : incoming;
  if (Array.isArray(incoming) && Array.isArray(stored)) {
    if (!incoming.some(isObject) && !stored.some(isObject)) return incoming;
    const storedItems = new Map(stored.map((item) => [getItemKey(item), item]));
    storedItems.delete(undefined);
    return incoming.map((item) => alignPlaceholders(item, storedItems.get(getItemKey(item))));
  }
  // A peer can store a shared type, whose properties are cyclic.
  if (!isObject(incoming) || Object.getPrototypeOf(incoming) !== Object.prototype) return incoming;
  return Object.fromEntries(
    Object.entries(incoming).map(([key, child]) => [
      key,
      alignPlaceholders(child, getOwnProperty(stored, key)),
    ]),
  );
}

import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { stringify } from "safe-stable-stringify";
import * as Y from "yjs";
import { InputError } from "./input-error.ts";
import { estimateMaxEncodedBytes, measureEncodedBytes } from "./value-size.ts";

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

export const MAX_VALUE_BYTES = 1024 * 1024;
export const MAX_JSON_DEPTH = 64;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Returns `value` if it is a non-array object, and otherwise an empty object. */
export function toJsonObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** Returns `object[key]`, ignoring inherited properties such as `constructor` and `toString`. */
export function getOwnProperty(object: unknown, key: string): Json | undefined {
  return isObject(object) && Object.hasOwn(object, key) ? object[key] : undefined;
}

/**
 * Deep-copies `value` into a form that every replica decodes identically. Replaces lone surrogates.
 *
 * @throws InputError for a `__proto__` key, a non-finite number, a non-JSON value or deep nesting.
 */
export function copyJson<T>(value: T): T {
  return copyValue(value, [], true) as T;
}

/** Deep-copies a value that a peer wrote, dropping the non-JSON parts that `copyJson` rejects. */
export function sanitizeJson(value: unknown): Json | undefined {
  return copyValue(value, [], false);
}

function copyValue(value: unknown, path: (string | number)[], isStrict: boolean): Json | undefined {
  if (value === null || value === undefined || typeof value === "boolean") return value;
  if (typeof value === "string") return value.toWellFormed();
  // Adding zero normalizes -0 to 0, as a JSON round trip does.
  if (typeof value === "number" && Number.isFinite(value)) return value + 0;
  if (path.length >= MAX_JSON_DEPTH) {
    throw new InputError(path.slice(0, 6), `is nested deeper than ${MAX_JSON_DEPTH} levels`);
  }
  if (Array.isArray(value)) {
    return Array.from(value, (item, index) => copyChild(item, path, index, isStrict) ?? null);
  }
  if (value instanceof Y.AbstractType || value instanceof Y.Doc)
    throw new InputError([...path], "must be plain JSON, not a Yjs shared type");
  if (isPlainObject(value)) {
    const result: JsonObject = {};
    for (const key of Object.keys(value)) {
      if (key === "__proto__") {
        if (isStrict) throw new InputError([...path, key], "is a reserved key: rename it");
        continue;
      }
      const item = copyChild(value[key], path, key, isStrict);
      if (item !== undefined) result[key.isWellFormed() ? key : key.toWellFormed()] = item;
    }
    return result;
  }
  if (!isStrict) return undefined;
  const problem = typeof value === "number" ? "must be a finite number" : "must be plain JSON";
  throw new InputError([...path], problem);
}

function copyChild(
  value: unknown,
  path: (string | number)[],
  pathSegment: string | number,
  isStrict: boolean,
): Json | undefined {
  path.push(pathSegment);
  const copy = copyValue(value, path, isStrict);
  path.pop();
  return copy;
}

/**
 * Also accepts cross-realm objects, and those whose prototype a peer's `__proto__` key replaced.
 */
function isPlainObject(value: unknown): value is JsonObject {
  if (!isObject(value)) return false;
  return (
    Object.getPrototypeOf(value) === Object.prototype ||
    Object.prototype.toString.call(value) === "[object Object]"
  );
}

export function isWithinValueLimit(value: unknown): boolean {
  return (
    estimateMaxEncodedBytes(value) <= MAX_VALUE_BYTES ||
    measureEncodedBytes(value) <= MAX_VALUE_BYTES
  );
}

/**
 * Concurrent edits can merge into a value that exceeds the limit. It must stay editable, so a
 * `value` that is no larger than the `previousValue` which it replaces is always accepted.
 */
export function assertWithinValueLimit(value: unknown, previousValue?: unknown): void {
  if (isWithinValueLimit(value)) return;
  const bytes = measureEncodedBytes(value);
  if (bytes <= measureEncodedBytes(previousValue)) return;
  throw new InputError(
    [],
    `is ${bytes} bytes, which exceeds the limit of ${MAX_VALUE_BYTES}: upload media as an asset and store its URL`,
    true,
  );
}

/**
 * Returns a validated copy of `value`. Every value must pass through here before a `Y.Map` write.
 */
export function toStorable<T>(value: T): T {
  const copy = copyJson(value);
  assertWithinValueLimit(copy);
  return copy;
}

/** Deep equality with JSON semantics: key order and `undefined` properties are ignored. */
export function isEqualJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) {
    return (
      Array.isArray(b) &&
      a.length === b.length &&
      a.every((item, index) => isEqualJson(item ?? null, b[index] ?? null))
    );
  }
  if (!isObject(a) || !isObject(b)) return false;
  for (const key of Object.keys(a)) if (!isEqualJson(a[key], getOwnProperty(b, key))) return false;
  for (const key of Object.keys(b))
    if (b[key] !== undefined && !Object.hasOwn(a, key)) return false;
  return true;
}

/** Returns the hex SHA-256 of `value` as JSON with sorted keys. */
export function hashJson(value: object): string {
  return bytesToHex(sha256(utf8ToBytes(stringify(value))));
}

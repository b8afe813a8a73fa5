import { type Json, sanitizeJson } from "../values/json.ts";
import { type EntryRef, formatEntryKey } from "./entry-keys.ts";
import { encodeEntry, isWrappedEntry } from "./entry-value.ts";

// How a client of release 0.1.0 reads a document. It receives every entry, but ignores some.

const FORMAT_2_FIELD_PATTERN = /^(position|size|stackIndex|deleted|data\.(metadata\.)?[^.]*)$/;

export function isFormat2Entry(entry: EntryRef): boolean {
  const [root] = formatEntryKey(entry);
  if (root === "edits") return FORMAT_2_FIELD_PATTERN.test(entry.field);
  return root !== "edgeEdits" && root !== "fieldTexts";
}

/** Returns an edit that resolves to what that client reads: it takes a wrapper for the value. */
export function toFormat2Edit(storedValue: unknown): unknown {
  if (!isWrappedEntry(storedValue)) return storedValue;
  return encodeEntry({ value: sanitizeJson(storedValue) as Json, isWrapped: false });
}

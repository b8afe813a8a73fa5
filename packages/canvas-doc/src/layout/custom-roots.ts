import type * as Y from "yjs";
import { listNonEmptyRoots } from "../yjs/non-empty-roots.ts";
import { ROOT_NAMES } from "./roots.ts";

/** With these limits, the escaped list fits in the 4 KiB that proxies allow for response headers. */
const MAX_LISTED_NAMES = 10;
const MAX_NAME_LENGTH = 40;

/** Roots that a host added to the `Y.Doc`. They are stored and synced, but are not in `canvasData`. */
export type SkippedRoots = {
  count: number;
  /** The first 10 names in sorted order, each truncated to 40 characters. Any editor can set them. */
  names: string[];
};

/** Returns the names of the non-empty roots of `doc` that are not part of the canvas layout. */
export function listCustomRoots(doc: Y.Doc): string[] {
  return listNonEmptyRoots(doc).filter((name) => !(ROOT_NAMES as readonly string[]).includes(name));
}

/** Returns the `skippedRoots` field of a response, or undefined if `customRoots` is empty. */
export function summarizeSkippedRoots(customRoots: string[]): SkippedRoots | undefined {
  const names = [...new Set(customRoots)].sort();
  if (!names.length) return undefined;
  return { count: names.length, names: names.slice(0, MAX_LISTED_NAMES).map(truncateName) };
}

function truncateName(name: string): string {
  if (name.length <= MAX_NAME_LENGTH) return name;
  // The `u` flag matches only a lone surrogate, which the slice can leave at the end.
  return `${name.slice(0, MAX_NAME_LENGTH - 1).replace(/\p{Cs}$/u, "")}…`;
}

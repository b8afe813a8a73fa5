import type { Point } from "../values/geometry.ts";
import { catchInputError, InputError } from "../values/input-error.ts";
import {
  getOwnProperty,
  isObject,
  type Json,
  type JsonObject,
  sanitizeJson,
} from "../values/json.ts";
import { MAX_COORDINATE, requireNumbers, textField } from "../values/node.ts";

/** The key under which an entry holds what its plain form cannot express. */
const WRAPPER_KEY = "$gesso";

/**
 * The content of one entry. In plain form an entry is its value, and `null` removes the field. In
 * wrapped form it is `{$gesso: {value?, followers?, parentPosition?}}`.
 */
export interface EntryValue {
  /** Undefined if the entry removes its field. */
  value: Json | undefined;
  isWrapped: boolean;
  /** For the leader of a group, the values of its followers. By default they are as created. */
  followers?: JsonObject;
  /** For a child's position, the absolute position that its parent had when it was written. */
  parentPosition?: Point;
}

/** What the author of a deletion knew about the node or edge. */
export type Tombstone = {
  /** The absolute position of a node, which its remaining children are relative to. */
  position?: Point;
  /** Maps a Yjs client id to the first clock of it that the author had not seen in the entries. */
  seen?: Record<string, number>;
  /** Identifies the edited value that was deleted, and so whose edits the remaining entries are. */
  digest?: string;
};

export function isWrappedEntry(storedValue: unknown): boolean {
  return isObject(getOwnProperty(storedValue, WRAPPER_KEY));
}

export function decodeEntry(storedValue: unknown): EntryValue {
  const json = sanitizeJson(storedValue);
  const wrapper = getOwnProperty(json, WRAPPER_KEY);
  if (!isObject(wrapper)) return { value: json ?? undefined, isWrapped: false };
  const { [WRAPPER_KEY]: _, ...inlineValue } = json as JsonObject;
  return {
    value: Object.keys(inlineValue).length ? inlineValue : wrapper.value,
    isWrapped: true,
    followers: isObject(wrapper.followers) ? wrapper.followers : undefined,
    parentPosition: toValidPoint(wrapper.parentPosition),
  };
}

/** Uses the plain form unless `entry.isWrapped` is set, or the plain form would be ambiguous. */
export function encodeEntry({ value, isWrapped, followers, parentPosition }: EntryValue): Json {
  const hasWrapperKey = getOwnProperty(value, WRAPPER_KEY) !== undefined;
  if (!isWrapped && !followers && !hasWrapperKey && value !== null) return value ?? null;
  const wrapper = { ...(followers && { followers }), ...(parentPosition && { parentPosition }) };
  // A position or size stays inline, so that a client which ignores followers can still read it.
  if (followers && isObject(value) && !hasWrapperKey) return { ...value, [WRAPPER_KEY]: wrapper };
  return { [WRAPPER_KEY]: { ...wrapper, ...(value !== undefined && { value }) } };
}

export function decodeTombstone(storedValue: unknown): Tombstone | undefined {
  if (!isObject(storedValue)) return undefined;
  const seen = isObject(storedValue.seen) ? (storedValue.seen as Tombstone["seen"]) : undefined;
  const digest = textField(storedValue, "digest");
  return { position: toValidPoint(storedValue.position), seen, digest };
}

function toValidPoint(value: unknown): Point | undefined {
  if (value === undefined) return undefined;
  const result = catchInputError(() => requireNumbers(value, [], ["x", "y"], -MAX_COORDINATE));
  return result instanceof InputError ? undefined : (value as Point);
}

import type { Struct, UpdateContents } from "@gesso/canvas-doc";
import { GessoError } from "@gesso/protocol";
import * as Y from "yjs";

/**
 * Yjs encodes and deletes recursively. A value that barely fits the call stack when it is decoded
 * could overflow it later, while the server encodes a snapshot or a browser loads the canvas.
 */
const MAX_NESTING_DEPTH = 256;
/** The minimum size of one nesting level, in JSON and in both value encodings of Yjs. */
const MIN_BYTES_PER_LEVEL = 2;

function createNestingDepthError(): GessoError {
  return new GessoError(
    "too_large",
    `A value may be nested at most ${MAX_NESTING_DEPTH} levels deep. Flatten the value.`,
  );
}

/** Returns false if an input of `byteLength` bytes is too short to need a depth check. */
export function canExceedNestingDepth(byteLength: number): boolean {
  return byteLength >= MAX_NESTING_DEPTH * MIN_BYTES_PER_LEVEL;
}

export function assertStructValueDepth(struct: Struct): void {
  if (!(struct instanceof Y.Item)) return;
  const { content } = struct;
  if (content instanceof Y.ContentType || content instanceof Y.ContentString) return;
  if (content instanceof Y.ContentFormat) assertValueDepth(content.value);
  else if (content instanceof Y.ContentDoc) assertValueDepth(content.opts);
  else content.getContent().forEach(assertValueDepth);
}

export function assertValueDepth(value: unknown): void {
  if (exceedsDepth(value, MAX_NESTING_DEPTH)) throw createNestingDepthError();
}

/** Call after integrating `structs` into `doc`: shared types can be nested across many updates. */
export function assertSharedTypeDepth(doc: Y.Doc, { structs }: UpdateContents): void {
  for (const struct of structs) {
    if (!(struct instanceof Y.Item && struct.content instanceof Y.ContentType)) continue;
    if (struct.id.clock >= Y.getState(doc.store, struct.id.client)) continue;
    let item: unknown = Y.getItem(doc.store, struct.id);
    for (let depth = 0; item instanceof Y.Item; depth++) {
      if (depth === MAX_NESTING_DEPTH) throw createNestingDepthError();
      item = (item.parent as Y.AbstractType<unknown> | null)?._item;
    }
  }
}

function exceedsDepth(value: unknown, maxDepth: number): boolean {
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return false;
  if (maxDepth === 0) return true;
  // `for...in` includes inherited keys: lib0 decodes a `__proto__` key as the object's prototype.
  for (const key in value) if (exceedsDepth(value[key as keyof object], maxDepth - 1)) return true;
  return false;
}

import {
  assertWithinValueLimit,
  decodeUpdateContents,
  getEndClock,
  MAX_VALUE_BYTES,
  type Struct,
  type UpdateContents,
} from "@gesso/canvas-doc";
import { GessoError } from "@gesso/protocol";
import * as Y from "yjs";
import { scanUpdate } from "../memory/scan-update.ts";
import { assertStructValueDepth, canExceedNestingDepth } from "./nesting-depth.ts";

/** A client's update that has been decoded and validated. */
export interface DecodedUpdate extends UpdateContents {
  bytes: Uint8Array;
}

/**
 * Decodes and validates all of `bytes` before any of it reaches a document, because
 * `Y.applyUpdate` applies the first part of a truncated update before it throws.
 */
export function decodeClientUpdate(bytes: Uint8Array): DecodedUpdate {
  const { structs, deletes } = decodeOrThrow(bytes);
  if (!structs.every(isEncodable)) throw createMalformedUpdateError(bytes);
  if (canExceedNestingDepth(bytes.length)) structs.forEach(assertStructValueDepth);
  if (bytes.length > MAX_VALUE_BYTES) structs.forEach(assertStructValueSize);
  return { bytes, structs, deletes };
}

function assertStructValueSize(struct: Struct): void {
  if (!(struct instanceof Y.Item) || struct.content instanceof Y.ContentType) return;
  const { content } = struct;
  const values = content instanceof Y.ContentString ? [content.str] : content.getContent();
  values.forEach(assertWithinValueLimit);
}

/** Beyond the safe integer range, lib0 writes numbers that it cannot decode, or loops forever. */
function isEncodable(struct: Struct): boolean {
  return (
    struct.length >= 1 &&
    Number.isSafeInteger(struct.id.client) &&
    Number.isSafeInteger(getEndClock(struct))
  );
}

/** Returns the estimated memory of `bytes` once decoded. Throws if that exceeds `maxBytes`. */
export function estimateClientUpdate(bytes: Uint8Array, maxBytes: number): number {
  try {
    return scanUpdate(bytes, maxBytes);
  } catch (cause) {
    throw cause instanceof GessoError ? cause : createMalformedUpdateError(bytes, cause);
  }
}

function decodeOrThrow(bytes: Uint8Array): UpdateContents {
  try {
    return decodeUpdateContents(bytes);
  } catch (cause) {
    throw createMalformedUpdateError(bytes, cause);
  }
}

function createMalformedUpdateError(bytes: Uint8Array, cause?: unknown): GessoError {
  const message = `The Yjs update of ${bytes.length} bytes is truncated or malformed. Send a complete v1 update.`;
  return new GessoError("invalid_input", message, undefined, { cause });
}

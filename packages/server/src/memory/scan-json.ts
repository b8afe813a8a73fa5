import { assertWithinMemoryLimit, HEAP_BYTES } from "./estimates.ts";

const SLICE_BYTES = 256 * 1024;
const [QUOTE, BACKSLASH, NEWLINE] = Buffer.from('"\\\n');

/** The estimate for each byte outside a string. A container includes its first value's slot. */
const SYNTAX_BYTES = new Uint16Array(256);
for (const [character, bytes] of Object.entries({
  "{": HEAP_BYTES.container - HEAP_BYTES.scalar,
  "[": HEAP_BYTES.container - HEAP_BYTES.scalar,
  ",": HEAP_BYTES.scalar,
  ":": HEAP_BYTES.key,
}))
  SYNTAX_BYTES[character.charCodeAt(0)] = bytes;

/**
 * Returns the estimated memory of UTF-8 JSON or JSON Lines without parsing it. Throws as soon as
 * that exceeds `maxBytes`.
 */
export function* scanJsonIncrementally(
  json: Uint8Array,
  maxBytes: number,
): Generator<undefined, number> {
  const state = { estimatedBytes: json.length, isInString: false, isEscaped: false };
  for (let offset = 0; offset < json.length; offset += SLICE_BYTES) {
    if (offset) yield;
    scanSlice(json.subarray(offset, offset + SLICE_BYTES), state);
    assertWithinMemoryLimit("Request body", state.estimatedBytes, maxBytes);
  }
  return state.estimatedBytes;
}

function scanSlice(
  slice: Uint8Array,
  state: { estimatedBytes: number; isInString: boolean; isEscaped: boolean },
): void {
  for (let index = 0; index < slice.length; index++) {
    const byte = slice[index] as number;
    // An unterminated string in one line of JSON Lines must not hide the next line's values.
    if (byte === NEWLINE) state.isInString = state.isEscaped = false;
    else if (state.isEscaped) state.isEscaped = false;
    else if (byte === QUOTE) state.isInString = !state.isInString;
    else if (state.isInString) state.isEscaped = byte === BACKSLASH;
    else state.estimatedBytes += SYNTAX_BYTES[byte] as number;
  }
}

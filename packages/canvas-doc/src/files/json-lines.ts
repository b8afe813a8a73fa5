import { concatBytes } from "@noble/hashes/utils.js";

export type JsonLine = { number: number; bytes: Uint8Array };

const NEWLINE = 0x0a;
const SPACE = 0x20;

/** Yields the non-blank lines of `chunks`, undecoded, so that invalid UTF-8 fails only one line. */
export async function* splitJsonLines(
  chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
): AsyncGenerator<JsonLine> {
  let lineNumber = 0;
  let parts: Uint8Array[] = [];
  const flushLine = (): JsonLine[] => {
    const bytes = parts.length === 1 ? (parts[0] as Uint8Array) : concatBytes(...parts);
    parts = [];
    lineNumber++;
    return bytes.some((byte) => byte > SPACE) ? [{ number: lineNumber, bytes }] : [];
  };
  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      parts.push(chunk.subarray(start, end));
      start = end + 1;
      for (const line of flushLine()) yield line;
    }
    parts.push(chunk.subarray(start));
  }
  yield* flushLine();
}

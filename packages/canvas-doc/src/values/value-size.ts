import { type AnyEncodable, encode, writeAny } from "lib0/encoding";

/** The most that `writeAny` needs for a type tag with a number or a length prefix. */
const MAX_HEADER_BYTES = 9;
const MAX_UTF8_BYTES_PER_CODE_UNIT = 3;

/** Returns the size of `value` in a Yjs update. */
export function measureEncodedBytes(value: unknown): number {
  return encode((encoder) => writeAny(encoder, value as AnyEncodable)).length;
}

/** Returns an upper bound for `measureEncodedBytes(value)`, without the cost of encoding. */
export function estimateMaxEncodedBytes(value: unknown): number {
  if (typeof value === "string")
    return value.length * MAX_UTF8_BYTES_PER_CODE_UNIT + MAX_HEADER_BYTES;
  if (typeof value !== "object" || value === null) return MAX_HEADER_BYTES;
  if (value instanceof Uint8Array) return value.length + MAX_HEADER_BYTES;
  let bytes = MAX_HEADER_BYTES;
  for (const key of Object.keys(value))
    bytes += estimateMaxEncodedBytes(key) + estimateMaxEncodedBytes(value[key as keyof object]);
  return bytes;
}

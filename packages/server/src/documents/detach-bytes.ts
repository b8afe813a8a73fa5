/**
 * Returns `bytes` in an allocation of their own. Call it on anything that is cached: a small `Buffer`
 * is a slice of Node's pool, and would retain all 64 KiB of it, including frames that were already sent.
 */
export function detachBytes(bytes: Uint8Array): Uint8Array {
  if (bytes.byteLength === bytes.buffer.byteLength) return bytes;
  const copy = Buffer.allocUnsafeSlow(bytes.byteLength);
  copy.set(bytes);
  return copy;
}

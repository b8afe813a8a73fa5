import { GessoError } from "@gesso/protocol";

/** Estimated heap bytes of each part of decoded content. Text adds its length. */
export const HEAP_BYTES = {
  scalar: 16,
  key: 32,
  /** An object, an array or a byte array. */
  container: 128,
  struct: 256,
  sharedType: 512,
  subdocument: 4096,
  client: 256,
  deleteRange: 48,
};

/** Throws `too_large` if `estimatedBytes` exceeds `maxBytes`. `subject` starts the message. */
export function assertWithinMemoryLimit(
  subject: string,
  estimatedBytes: number,
  maxBytes: number,
): void {
  if (estimatedBytes <= maxBytes) return;
  const message = `${subject} has too many values: its estimated memory exceeds the canvasMemoryBytes limit of ${maxBytes} bytes. Send less content.`;
  throw new GessoError("too_large", message);
}

export function estimateValueMemory(value: unknown): number {
  if (typeof value === "string") return HEAP_BYTES.scalar + value.length;
  if (typeof value !== "object" || value === null) return HEAP_BYTES.scalar;
  let bytes = HEAP_BYTES.container;
  if (value instanceof Uint8Array) return bytes + value.length;
  if (Array.isArray(value)) for (const item of value) bytes += estimateValueMemory(item);
  else
    for (const key of Object.keys(value))
      bytes +=
        HEAP_BYTES.key + key.length + estimateValueMemory((value as Record<string, unknown>)[key]);
  return bytes;
}

import type { CanvasDataParts } from "@gesso/protocol";

/** Writes a canvas data part. It replaces any earlier part with the same `name` and `id`. */
export type PartWriter = <Name extends keyof CanvasDataParts>(
  name: Name,
  id: string,
  data: CanvasDataParts[Name],
) => void;

/**
 * Creates the `parts` option of `openSession`.
 *
 * @param writer The writer of an AI SDK UI message stream.
 */
export function canvasPartWriter(writer: {
  write(chunk: { type: `data-${string}`; id: string; data: unknown }): void;
}): PartWriter {
  return (name, id, data) => writer.write({ type: `data-${name}`, id, data });
}

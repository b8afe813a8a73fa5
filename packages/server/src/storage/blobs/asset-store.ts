import { createHash } from "node:crypto";
import type { Readable } from "node:stream";
import { GessoError } from "@gesso/protocol";
import { type CanvasRecord, formatCanvasKey } from "../../events/canvas-record.ts";

/** `start` and `end` are both inclusive, as in an HTTP Range header. */
export type ByteRange = { start: number; end: number };

export type StoredFile = { name: string; bytes: number };

/**
 * Blob storage with one scope for each canvas. Scopes and names contain only lowercase letters,
 * digits and dots. Names are content-addressed, so concurrent puts of one name are equivalent.
 */
export interface AssetStore {
  /** Stores `body` atomically. The file is durable when the promise resolves. */
  put(scope: string, file: StoredFile, body: Readable): Promise<void>;
  /** Returns the size in bytes, or undefined if the file does not exist. */
  size(scope: string, name: string): Promise<number | undefined>;
  /** Returns undefined if the file does not exist. `range` must be within the file. */
  get(scope: string, name: string, range?: ByteRange): Promise<Readable | undefined>;
  /** Iterates over the files in `scope`, in no particular order. */
  list(scope: string): AsyncIterable<StoredFile>;
  removeAll(scope: string): Promise<void>;
}

/** Includes the epoch, so that a canvas recreated with the same id starts without assets. */
export function getAssetScope({ state }: CanvasRecord): string {
  const key = formatCanvasKey(state.tenant, state.id);
  return createHash("sha256").update(`${key}\n${state.epoch}`).digest("hex").slice(0, 32);
}

/** The default for a host application that stores media elsewhere. It rejects uploads. */
export const disabledAssetStore: AssetStore = {
  async put(_scope, _file, body) {
    body.destroy();
    throw new GessoError(
      "forbidden",
      "Uploads are disabled: startServer was called without the `assets` option.",
    );
  },
  size: async () => undefined,
  get: async () => undefined,
  async *list() {},
  async removeAll() {},
};

import { type IncrementalTask, mapIncrementally, type StateVector } from "@gesso/canvas-doc";
import { encodeSyncFrame, SYNC_STEPS } from "@gesso/protocol";
import * as Y from "yjs";
import { runTimeSliced } from "../common/time-slicing.ts";
import type { LogReader } from "../storage/log-store.ts";
import { detachBytes } from "./detach-bytes.ts";
import { type DocumentSnapshot, loadSnapshot } from "./snapshot.ts";

const FULL_CHUNK_COST = 256 * 1024;

/** An update with its encoded sync frame. `update` is a view into `frame`. */
export type FramedUpdate = { frame: Uint8Array; update: Uint8Array; stateVector: StateVector };

export function frameUpdate(update: Uint8Array, stateVector: StateVector): FramedUpdate {
  const frame = detachBytes(encodeSyncFrame(SYNC_STEPS.update, update));
  return { frame, update: frame.subarray(frame.length - update.length), stateVector };
}

/** Returns whether `stateVector` covers a struct that `otherState` lacks. */
export function isAheadOf(stateVector: StateVector, otherState: StateVector): boolean {
  return stateVector.entries().some(([client, clock]) => clock > (otherState.get(client) ?? 0));
}

export function selectMissingFrames(
  updates: readonly FramedUpdate[],
  clientState: StateVector,
): Uint8Array[] {
  return updates
    .filter(({ stateVector }) => isAheadOf(stateVector, clientState))
    .map(({ frame }) => frame);
}

export function frameSnapshotIncrementally(
  snapshot: DocumentSnapshot,
): IncrementalTask<FramedUpdate[]> {
  return mapIncrementally(snapshot.chunks, ({ update, stateVector }) =>
    frameUpdate(update, Y.decodeStateVector(stateVector)),
  );
}

/**
 * Caches a stored snapshot's chunks behind a `WeakRef`, and reloads them on demand. Concurrent
 * handshakes share one copy, and an idle room's memory does not grow with the snapshot's size.
 */
export class ChunkCache {
  readonly seq: number;
  readonly stateVectors: StateVector[];
  /** The estimated cost of loading or encoding the snapshot, in bytes. */
  readonly loadCost: number;
  readonly #checksums: string;
  #cachedUpdates: WeakRef<FramedUpdate[]>;
  #pendingLoad: Promise<FramedUpdate[]> | undefined;
  readonly #log: LogReader;
  readonly #key: string;

  constructor(
    log: LogReader,
    key: string,
    snapshot: DocumentSnapshot,
    framedUpdates: FramedUpdate[],
  ) {
    this.#log = log;
    this.#key = key;
    this.seq = snapshot.seq;
    this.#checksums = joinChecksums(snapshot);
    this.stateVectors = framedUpdates.map(({ stateVector }) => stateVector);
    // Every chunk but the last two reached a limit. A small one has many overwritten values.
    const getMinimumCost = (index: number): number =>
      index < framedUpdates.length - 2 ? FULL_CHUNK_COST : 0;
    this.loadCost = framedUpdates.reduce(
      (sum, { update }, index) => sum + Math.max(update.length, getMinimumCost(index)),
      0,
    );
    this.#cachedUpdates = new WeakRef(framedUpdates);
  }

  async getFramedUpdates(): Promise<FramedUpdate[]> {
    const cachedUpdates = this.#cachedUpdates.deref();
    if (cachedUpdates) return cachedUpdates;
    this.#pendingLoad ??= this.#loadChunks().finally(() => {
      this.#pendingLoad = undefined;
    });
    return this.#pendingLoad;
  }

  async #loadChunks(): Promise<FramedUpdate[]> {
    const snapshot = await loadSnapshot(this.#log, this.#key, {
      seq: this.seq,
      chunkCount: this.stateVectors.length,
    });
    // The checksums also detect a canvas that was recreated with the same key.
    if (!snapshot || joinChecksums(snapshot) !== this.#checksums) {
      throw new Error(
        `The snapshot of canvas "${this.#key}" at sequence ${this.seq} was deleted or replaced. Reload the canvas.`,
      );
    }
    const framedUpdates = await runTimeSliced(frameSnapshotIncrementally(snapshot));
    this.#cachedUpdates = new WeakRef(framedUpdates);
    return framedUpdates;
  }
}

function joinChecksums({ chunks }: DocumentSnapshot): string {
  return chunks.map(({ checksum }) => checksum).join();
}

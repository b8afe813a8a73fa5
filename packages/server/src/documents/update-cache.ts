import type { IncrementalTask, StateVector, UpdateContents } from "@gesso/canvas-doc";
import { encodeSyncFrame, SYNC_STEPS } from "@gesso/protocol";
import * as Y from "yjs";
import { runTimeSliced } from "../common/time-slicing.ts";
import type { LogReader } from "../storage/log-store.ts";
import { splitRangeBySpan } from "../storage/scan.ts";
import { DocumentSummary, summarizeUpdate, type UpdateSummary } from "../yjs/document-summary.ts";
import { hasPendingUpdates } from "../yjs/integrate.ts";
import {
  ChunkCache,
  type FramedUpdate,
  frameSnapshotIncrementally,
  frameUpdate,
  isAheadOf,
  selectMissingFrames,
} from "./chunk-cache.ts";
import { detachBytes } from "./detach-bytes.ts";
import { type DocumentSnapshot, loadLatestValidSnapshot } from "./snapshot.ts";

/** The fixed cost of applying one update, as the number of content bytes that take as long. */
const UPDATE_OVERHEAD_BYTES = 256;
/** Limits for one call of `Y.mergeUpdates`, whose running time is superlinear in its input. */
const MERGE_LIMITS = { updateCount: 64, bytes: 128 * 1024 };
const UPDATES_PER_STEP = 8 * MERGE_LIMITS.updateCount;
const OVERSIZED_UPDATE_BYTES = 1024 * 1024;
/** The load cost of one transaction. Its overhead grows with the client ids, so it takes a batch. */
const LOAD_COST_PER_STEP = 256 * 1024;

/** `seq` is the sequence number of the last event that `update` includes. */
type SequencedUpdate = { seq: number; update: Uint8Array };

/**
 * The committed content of a canvas in encoded form: a snapshot and the tail of updates after it.
 * It serves the sync handshake and detects redundant client updates without a `Y.Doc`.
 */
export class UpdateCache {
  /** The estimated cost, in bytes, of loading the updates after the snapshot. */
  tailCost = 0;
  readonly #log: LogReader;
  readonly #key: string;
  #chunkCache: ChunkCache;
  #mergedUpdates: (FramedUpdate & SequencedUpdate)[] = [];
  /** Commits only append here. Merging is deferred until a handshake needs the updates. */
  #unmergedUpdates: SequencedUpdate[] = [];
  /** Covers the snapshot and `#mergedUpdates`. */
  readonly #summary = new DocumentSummary();
  #step2Frame: Uint8Array | undefined;
  #lastOversizedSeq = 0;

  private constructor(log: LogReader, key: string) {
    this.#log = log;
    this.#key = key;
    this.#chunkCache = new ChunkCache(log, key, { seq: 0, chunks: [] }, []);
  }

  /** Loads the content of canvas `key` up to and including sequence number `until`. */
  static async load(log: LogReader, key: string, until: number): Promise<UpdateCache> {
    const cache = new UpdateCache(log, key);
    const snapshot = await loadLatestValidSnapshot(log, key, until);
    await cache.replaceSnapshot(snapshot);
    for await (const range of splitRangeBySpan({ after: snapshot.seq, until })) {
      for (const { seq, update } of await log.listUpdates(key, range)) cache.addUpdate(seq, update);
    }
    return cache;
  }

  addUpdate(seq: number, update: Uint8Array): void {
    this.#unmergedUpdates.push({ seq, update: detachBytes(update) });
    this.tailCost += getLoadCost(update);
    if (update.length > OVERSIZED_UPDATE_BYTES) this.#lastOversizedSeq = seq;
  }

  /** True if the tail has an update so large that its frame could time out on a slow connection. */
  get hasOversizedUpdate(): boolean {
    return this.#lastOversizedSeq > this.#chunkCache.seq;
  }

  get snapshotCost(): number {
    return this.#chunkCache.loadCost;
  }

  /** Switches to a newer `snapshot`, and drops the cached updates that it includes. */
  async replaceSnapshot(snapshot: DocumentSnapshot): Promise<void> {
    const framedUpdates = await runTimeSliced(frameSnapshotIncrementally(snapshot));
    for (const { stateVector } of framedUpdates) this.#summary.mergeStateVector(stateVector);
    // The last chunk holds the whole delete set and no structs.
    const lastChunk = framedUpdates.at(-1);
    if (lastChunk) this.#addDeletes([summarizeUpdate(lastChunk.update)]);
    this.#chunkCache = new ChunkCache(this.#log, this.#key, snapshot, framedUpdates);
    this.#mergedUpdates = this.#mergedUpdates.filter(({ seq }) => seq > snapshot.seq);
    this.#unmergedUpdates = this.#unmergedUpdates.filter(({ seq }) => seq > snapshot.seq);
    this.tailCost = [...this.#mergedUpdates, ...this.#unmergedUpdates].reduce(
      (sum, { update }) => sum + getLoadCost(update),
      0,
    );
  }

  /** Applies all content to `doc` in time slices. Do not call `addUpdate` until it resolves. */
  async applyToDocument(doc: Y.Doc): Promise<void> {
    const chunks = await this.#chunkCache.getFramedUpdates();
    const updates = [...chunks, ...this.#mergedUpdates, ...this.#unmergedUpdates].map(
      ({ update }) => update,
    );
    await runTimeSliced(applyUpdatesIncrementally(doc, updates));
    if (!hasPendingUpdates(doc)) return;
    const seq = (this.#unmergedUpdates.at(-1) ?? this.#mergedUpdates.at(-1) ?? this.#chunkCache)
      .seq;
    throw new Error(
      `Cannot load canvas "${this.#key}" at sequence ${seq}: Yjs updates have missing dependencies. Run \`gesso verify\`.`,
    );
  }

  /** Merges the tail in advance, so that a handshake does not block the event loop to do it. */
  *mergeUpdatesIncrementally(): IncrementalTask {
    while (this.#unmergedUpdates.length > UPDATES_PER_STEP)
      yield this.#mergePendingUpdates(UPDATES_PER_STEP);
    this.#mergePendingUpdates();
  }

  createStep1Frame(): Uint8Array {
    this.#mergePendingUpdates();
    return encodeSyncFrame(SYNC_STEPS.step1, this.#summary.encodeStateVector());
  }

  /**
   * Calls `send` with the frames that a client at `clientState` lacks. They are current at the time
   * of that call, so live updates can follow without a gap. `step2Frame` must be sent last.
   */
  async sendMissingUpdates(
    clientState: StateVector,
    send: (updateFrames: Uint8Array[], step2Frame: Uint8Array) => void,
  ): Promise<void> {
    const chunkCache = this.#chunkCache;
    const chunks = chunkCache.stateVectors.some((state) => isAheadOf(state, clientState))
      ? await chunkCache.getFramedUpdates()
      : [];
    if (chunkCache !== this.#chunkCache) return this.sendMissingUpdates(clientState, send);
    const step2Frame = this.getStep2Frame();
    send(selectMissingFrames([...chunks, ...this.#mergedUpdates], clientState), step2Frame);
  }

  /** A state vector does not reflect deletes, so sync step 2 carries the whole delete set. */
  getStep2Frame(): Uint8Array {
    this.#mergePendingUpdates();
    this.#step2Frame ??= detachBytes(
      encodeSyncFrame(SYNC_STEPS.step2, this.#summary.encodeDeleteSet()),
    );
    return this.#step2Frame;
  }

  /** Returns true if applying `update` would not change the document. */
  containsUpdate(update: UpdateContents): boolean {
    if (!update.structs.length && !update.deletes.clients.size) return true;
    this.#mergePendingUpdates();
    return this.#summary.containsUpdate(update);
  }

  /** Moves at most `limit` updates from `#unmergedUpdates` to `#mergedUpdates` and `#summary`. */
  #mergePendingUpdates(limit = Infinity): void {
    if (!this.#unmergedUpdates.length) return;
    // Decode before removing: a corrupt update must fail every handshake, and never be skipped.
    const mergedGroups = Array.from(groupUpdates(this.#unmergedUpdates.slice(0, limit)), (group) =>
      this.#mergeGroup(group),
    );
    this.#unmergedUpdates.splice(0, limit);
    for (const { seq, update, stateVector } of mergedGroups) {
      this.#mergedUpdates.push({ seq, ...frameUpdate(update, stateVector) });
      this.#summary.mergeStateVector(stateVector);
    }
    this.#addDeletes(mergedGroups);
  }

  #mergeGroup(group: SequencedUpdate[]): SequencedUpdate & UpdateSummary {
    const seq = group.at(-1)?.seq ?? 0;
    try {
      const mergedUpdate = Y.mergeUpdates(group.map(({ update }) => update));
      return { seq, update: mergedUpdate, ...summarizeUpdate(mergedUpdate) };
    } catch (cause) {
      const message = `Canvas "${this.#key}" has a corrupt Yjs update at or before sequence ${seq}. Run \`gesso verify\`.`;
      throw new Error(message, { cause });
    }
  }

  #addDeletes(summaries: UpdateSummary[]): void {
    this.#summary.mergeDeleteSets(summaries.map(({ deletes }) => deletes));
    this.#step2Frame = undefined;
  }
}

function* applyUpdatesIncrementally(doc: Y.Doc, updates: Uint8Array[]): IncrementalTask {
  const remainingUpdates = updates.toReversed();
  while (remainingUpdates.length) {
    doc.transact(() => {
      for (let loadCost = 0; loadCost < LOAD_COST_PER_STEP && remainingUpdates.length;) {
        const update = remainingUpdates.pop() as Uint8Array;
        Y.applyUpdate(doc, update);
        loadCost += getLoadCost(update);
      }
    });
    yield;
  }
}

/** Splits `updates` into consecutive groups within `MERGE_LIMITS`. */
function* groupUpdates(updates: SequencedUpdate[]): Generator<SequencedUpdate[]> {
  let group: SequencedUpdate[] = [];
  let groupBytes = 0;
  for (const entry of updates) {
    if (
      group.length === MERGE_LIMITS.updateCount ||
      (group.length && groupBytes + entry.update.length > MERGE_LIMITS.bytes)
    ) {
      yield group;
      [group, groupBytes] = [[], 0];
    }
    group.push(entry);
    groupBytes += entry.update.length;
  }
  yield group;
}

function getLoadCost(update: Uint8Array): number {
  return update.length + UPDATE_OVERHEAD_BYTES;
}

import type { CanvasRecord } from "../events/canvas-record.ts";
import type { InitialEvent, LogEvent, LogHead } from "../events/event.ts";
import type { OperationRow } from "../events/operation-row.ts";

/** The sequence numbers from `after` (exclusive) to `until` (inclusive). */
export type SequenceRange = { after: number; until: number };

interface EventFilter {
  operationId?: string;
  /** Matches an event's `person` or `agent`. */
  actor?: string;
  nodeId?: string;
}

export interface LogEventQuery extends SequenceRange, EventFilter {
  limit: number;
  backwards?: boolean;
  withUpdates?: boolean;
  /** Returns `{}` as each `detail`, which can be as large as the canvas. */
  omitDetails?: boolean;
}

/** Describes a snapshot: a cache of the content at event `seq`, as chunks in causal order. */
export interface SnapshotHeader {
  seq: number;
  chunkCount: number;
}

export interface SnapshotChunk {
  update: Uint8Array;
  /** The encoded end clock of each client in the chunk. Stored in the column `ends`. */
  stateVector: Uint8Array;
  /** The CRC-32 of `update` followed by `stateVector`. */
  checksum: number;
}

/** Except in `getCanvas`, `key` can also be an epoch key: see `formatEpochKey`. */
export interface LogReader {
  getCanvas(key: string): Promise<CanvasRecord | undefined>;
  listEvents(key: string, query: LogEventQuery): Promise<LogEvent[]>;
  /** Returns only the Yjs updates of the events in `range`, oldest first. */
  listUpdates(key: string, range: SequenceRange): Promise<{ seq: number; update: Uint8Array }[]>;
  /** Returns the distinct node ids changed in `range`. A complete span is read from an index. */
  listChangedNodeIds(key: string, range: SequenceRange): Promise<string[]>;
  getOperation(key: string, operationId: string): Promise<OperationRow | undefined>;
  /** Returns rows ordered by operation id, starting after the id `after`. */
  listOperations(key: string, after: string, limit: number): Promise<OperationRow[]>;
  /** Returns the latest snapshot whose sequence number is at most `until`. */
  getLatestSnapshot(key: string, until: number): Promise<SnapshotHeader | undefined>;
  getSnapshotChunk(key: string, seq: number, index: number): Promise<SnapshotChunk | undefined>;
}

/** The data that one commit stores atomically. */
export interface AppendBatch {
  events: LogEvent[];
  operations: OperationRow[];
  /** The record after `events` are applied. */
  record: CanvasRecord;
  stateChanged: boolean;
  /** Replaces all events up to and including `checkpoint.seq`, and deletes every snapshot. */
  checkpoint?: LogEvent;
  /**
   * Moves the canvas into or out of the trash. The change feed reports a move into it as a deletion.
   * The commit throws `already_exists` if another canvas has this key.
   */
  newKey?: string;
}

export interface CanvasQuery {
  /** Restricts the result to a tenant, and optionally a member. By default, all canvases match. */
  within?: { tenant: string | undefined; user?: string };
  /** Matches only trashed or only live canvases. By default, both match. */
  isTrashed?: boolean;
  /** The canvas key after which the page starts. */
  after?: string;
  limit: number;
}

export interface FeedEntry {
  cursor: string;
  canvasId: string;
  /** Unix time in milliseconds. */
  at: number;
  /** Undefined if the canvas was deleted. */
  record?: CanvasRecord;
}

/** One run of one server. The id `""` stands for the cursors issued before format 3. */
export type FeedGeneration = { id: string; lastPosition: number };

export type LogHeadWithEpoch = LogHead & { epoch: string };

export interface LogStore extends LogReader, AsyncDisposable {
  /** Creates a log with `event`. Returns false, and stores nothing, if `record.key` exists. */
  createCanvas(record: CanvasRecord, event: InitialEvent): Promise<boolean>;
  /**
   * Acquires the canvas's write lock and stores the batch that `prepareBatch` returns. The batch is
   * durable when the promise resolves. After a rejection, it may or may not have been stored.
   *
   * @param cachedRecord The caller's latest known record of the canvas.
   * @param prepareBatch Receives the events that other servers appended since `cachedRecord`, and a
   * reader that is valid while the lock is held.
   */
  commit(
    cachedRecord: CanvasRecord,
    prepareBatch: (missedEvents: LogEvent[], log: LogReader) => Promise<AppendBatch | undefined>,
  ): Promise<void>;
  /**
   * Deletes the log and all derived data. The change feed keeps a tombstone with the id. Returns
   * false if no canvas matches `key`, which must be an epoch key while a server uses the store.
   */
  deleteCanvas(key: string): Promise<boolean>;
  /** Returns records ordered by key. */
  listCanvases(query: CanvasQuery): Promise<CanvasRecord[]>;
  /** Returns one entry for each canvas of `tenant`, ordered by its last change. */
  readChangeFeed(
    tenant: string | undefined,
    after: string | undefined,
    limit: number,
  ): Promise<FeedEntry[]>;
  /** Returns the highest feed position that each generation has returned in a cursor. */
  listFeedGenerations(): Promise<FeedGeneration[]>;
  /** Inserts `generation`, or raises its stored `lastPosition`. */
  saveFeedGeneration(generation: FeedGeneration): Promise<void>;
  /** Returns the tombstones in the change feed. `tenant` is `""` for a canvas without a tenant. */
  listDeletedCanvases(): Promise<{ tenant: string; id: string }[]>;
  /** Returns the log head for each of `keys`. Implemented only by a store that servers can share. */
  getHeads?(keys: string[]): Promise<Map<string, LogHeadWithEpoch>>;
  /** Stores a snapshot at `record.head`. Readers see it only after all `chunks` are stored. */
  saveSnapshot(record: CanvasRecord, chunks: SnapshotChunk[]): Promise<void>;
  /** Rejects with a `StorageUnwritableError` if the disk is full or the database is read-only. */
  checkWritable(): Promise<void>;
  close(): Promise<void>;
}

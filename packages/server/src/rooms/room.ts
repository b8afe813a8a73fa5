import { EventEmitter } from "node:events";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { type CanvasModel, runToCompletion, type StateVector } from "@gesso/canvas-doc";
import { GessoError } from "@gesso/protocol";
import type { Logger } from "pino";
import * as Y from "yjs";
import { createCanvasNotFoundError, StorageUnwritableError } from "../common/errors.ts";
import type { Limits } from "../common/limits.ts";
import type { Metrics } from "../common/metrics.ts";
import { runTimeSliced } from "../common/time-slicing.ts";
import { getCurrentMeter, runMetered, type WorkMeter } from "../common/work-meter.ts";
import { selectMissingFrames } from "../documents/chunk-cache.ts";
import { buildCanvasModel } from "../documents/load-canvas.ts";
import { RedactedSync } from "../documents/redacted-sync.ts";
import { beginSnapshot, loadLatestValidSnapshot } from "../documents/snapshot.ts";
import type { UpdateCache } from "../documents/update-cache.ts";
import { applyEventToRecord, type CanvasRecord } from "../events/canvas-record.ts";
import type { LogEvent } from "../events/event.ts";
import { continuesChain } from "../events/hash-chain.ts";
import type { LogStore } from "../storage/log-store.ts";
import type { StoreMonitor } from "../storage/store-monitor.ts";
import { applyClientUpdates, type ClientUpdate } from "./client-updates.ts";
import { Commit } from "./commit.ts";
import { CommitBroadcast } from "./commit-broadcast.ts";
import { RoomPresence } from "./presence.ts";
import { executeTask, type RoomTask } from "./task.ts";

export interface RoomDependencies {
  store: LogStore;
  storeMonitor: StoreMonitor;
  limits: Limits;
  logger: Logger;
  metrics: Metrics;
}

/**
 * Runs at the end of every commit, under the write lock, and may append events to `commit`. If it
 * throws, the commit fails.
 */
export type CommitHook = (commit: Commit) => Promise<void>;

/** Events are emitted only for durable changes. A listener does not keep the room loaded. */
interface RoomEvents {
  /** This server appended events to the log. `record` is the result. */
  append: [record: CanvasRecord];
  /** `room.record.state` was changed, by this server or by another. */
  metadataChange: [];
  close: [];
}

/** A client connection. The room stays loaded while it has at least one. */
export interface RoomConnection {
  /** `sender` is set if the broadcast contains only the updates of that connection. */
  onBroadcast(broadcast: CommitBroadcast, sender: RoomConnection | undefined): void;
  /** Called once `clientUpdate.outcome` is final. */
  onUpdateSettled(clientUpdate: ClientUpdate): void;
  close(reason: GessoError): void;
}

/** Thrown before a commit writes anything, so it is neither logged nor counted as a failure. */
class CanvasCompactedError extends GessoError {
  constructor(canvasId: string) {
    super(
      "unavailable",
      `Canvas "${canvasId}" was compacted, and is being reloaded. Retry the request.`,
    );
  }
}

type QueuedUpdate = ClientUpdate & { sender: RoomConnection };

/** These limits bound how long one commit can block the event loop. */
const MAX_BATCH_UPDATES = 2000;
const MAX_BATCH_TASKS = 64;
const MAX_BATCH_DELAY_MS = 2;

/**
 * A snapshot is due when the load cost of the updates since the last one reaches both `minCost`
 * and `costRatio` times that snapshot's cost. The ratio keeps the total size of all snapshots
 * within a constant factor of the log size.
 */
const SNAPSHOT_THRESHOLDS = {
  busy: { minCost: 1024 * 1024, costRatio: 1 / 2 },
  idle: { minCost: 32 * 1024, costRatio: 1 / 8 },
};

/**
 * One canvas in memory, with the queue that serializes its reads and writes. `#commitBatch` is the
 * path of every change.
 */
export class Room extends EventEmitter<RoomEvents> {
  /** The last committed record. */
  record: CanvasRecord;
  readonly updateCache: UpdateCache;
  readonly presence: RoomPresence;
  readonly connections = new Set<RoomConnection>();
  closeReason: GessoError | undefined;

  readonly #dependencies: RoomDependencies;
  readonly #commitHooks: readonly CommitHook[];
  readonly #queuedUpdates: QueuedUpdate[] = [];
  readonly #queuedTasks: RoomTask[] = [];
  readonly #redactedSync = new RedactedSync();
  #queueLoop: Promise<void> | undefined;
  /** Built by the first write or query, and evicted when idle. Initial sync does not need it. */
  #document: CanvasModel | undefined;
  #wasDocumentUsed = false;
  /** Never rejects: a snapshot is only a cache, and the next commit retries it. */
  #pendingSnapshot: Promise<void> | undefined;

  constructor(
    record: CanvasRecord,
    updateCache: UpdateCache,
    dependencies: RoomDependencies,
    commitHooks: readonly CommitHook[],
  ) {
    super();
    // Every long-polling request adds a listener, so a high count is not a leak.
    this.setMaxListeners(0);
    this.record = record;
    this.updateCache = updateCache;
    this.presence = new RoomPresence(dependencies.limits.presenceBytes);
    this.#dependencies = dependencies;
    this.#commitHooks = commitHooks;
  }

  /** Queues a Yjs update. Its outcome is reported to `clientUpdate.sender`. */
  submitUpdate(clientUpdate: QueuedUpdate): void {
    if (this.closeReason) return;
    this.#queuedUpdates.push(clientUpdate);
    this.#startQueue();
  }

  /** Queues `run`. The promise settles with its result or error once the commit is durable. */
  runTask<T>(run: (commit: Commit) => T | Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      if (this.closeReason) throw this.closeReason;
      this.#queuedTasks.push({ run, resolve, reject, meter: getCurrentMeter() });
      this.#startQueue();
    });
  }

  /** The queue serves all callers, so it must not inherit the meter of the first. */
  #startQueue(): void {
    this.#queueLoop ??= runMetered(undefined, () => this.#processQueue());
  }

  async #processQueue(): Promise<void> {
    do {
      await this.#waitForBatch();
      if (this.#dependencies.storeMonitor.isUnwritable) await this.#disconnectWriters();
      if (this.closeReason) break;
      await this.#commitBatch(
        this.#queuedUpdates.splice(0, MAX_BATCH_UPDATES),
        this.#queuedTasks.splice(0, MAX_BATCH_TASKS),
      );
    } while (this.#queuedUpdates.length || this.#queuedTasks.length);
    this.#queueLoop = undefined;
  }

  /** A commit that the store rejects closes the room, and so would disconnect readers too. */
  async #disconnectWriters(): Promise<void> {
    const writeError = await this.#dependencies.storeMonitor.getWriteError();
    if (!writeError) return;
    const writers = new Set<RoomConnection>();
    const updates = this.#queuedUpdates.splice(0);
    for (const { sender, update, isSkipped } of updates)
      if (!isSkipped && !this.updateCache.containsUpdate(update)) writers.add(sender);
    for (const queuedUpdate of updates)
      if (!writers.has(queuedUpdate.sender)) this.#queuedUpdates.push(queuedUpdate);
    for (const writer of writers) writer.close(writeError);
  }

  /**
   * A commit costs one fsync and one frame per connection, regardless of its size. It therefore
   * starts after the first event loop iteration that queues no update, or `MAX_BATCH_DELAY_MS`.
   */
  async #waitForBatch(): Promise<void> {
    const deadline = performance.now() + MAX_BATCH_DELAY_MS;
    let queuedCount: number;
    do {
      queuedCount = this.#queuedUpdates.length;
      await yieldToEventLoop();
    } while (this.#queuedUpdates.length > queuedCount && performance.now() < deadline);
  }

  async #commitBatch(updates: QueuedUpdate[], tasks: RoomTask[]): Promise<void> {
    const { store, metrics } = this.#dependencies;
    const settleCallbacks: (() => void)[] = [];
    const startTimeMs = performance.now();
    let commit: Commit | undefined;
    try {
      // 1. Take the canvas's write lock.
      await store.commit(this.record, async (remoteEvents, log) => {
        // 2. Apply the events that other servers have committed.
        this.#applyRemoteEvents(remoteEvents);
        // 3. Apply the batch in memory: client updates, then tasks, then commit hooks.
        const { unredactedKeys } = this.#redactedSync;
        commit = new Commit(this.record, log, () => this.#loadDocument(), unredactedKeys);
        await this.#applyUpdates(commit, updates);
        for (const task of tasks) settleCallbacks.push(await executeTask(task, commit));
        for (const hook of this.#commitHooks) await hook(commit);
        // 4. Append the new events to the log. They are durable when `store.commit` resolves.
        return commit.toAppendBatch();
      });
      // 5. Publish them to other servers and to this room's connections.
      if (commit?.events.length) {
        metrics.recordCommit(commit.events.length, startTimeMs);
        this.emit("append", commit.record);
        const sender = tasks.length || commit.hasRepublished ? undefined : findSoleSender(updates);
        this.#publish(
          commit.events,
          commit.record,
          commit.getUpdate(),
          sender,
          (updates[0] ?? tasks[0])?.meter,
        );
      }
    } catch (error) {
      return this.#handleCommitFailure(error, updates, tasks);
    }
    // 6. Acknowledge the updates and settle the tasks.
    for (const clientUpdate of updates) clientUpdate.sender.onUpdateSettled(clientUpdate);
    for (const settle of settleCallbacks) settle();
  }

  /** The first sender is charged for loading the document, and each person for their own updates. */
  #applyUpdates(commit: Commit, updates: QueuedUpdate[]): Promise<void> {
    const { limits } = this.#dependencies;
    return runMetered(updates[0]?.meter, () =>
      applyClientUpdates(commit, this.updateCache, updates, limits),
    );
  }

  /** `writerMeter` is charged for a snapshot that these events make due. */
  #publish(
    events: LogEvent[],
    record: CanvasRecord,
    update?: Uint8Array,
    sender?: RoomConnection,
    writerMeter?: WorkMeter,
  ): void {
    if (record.state.trashed) this.close(createCanvasNotFoundError(record.state.id));
    if (!events.length || this.closeReason) return;
    const hasMetadataChanged = record.state !== this.record.state;
    const canvas = this.#document;
    const redactUpdate = (bytes: Uint8Array): Uint8Array => {
      this.#wasDocumentUsed = true;
      return this.#redactedSync.redactUpdate(canvas as CanvasModel, bytes);
    };
    const broadcast = new CommitBroadcast(
      events,
      record,
      hasMetadataChanged,
      update,
      canvas && redactUpdate,
    );
    // On a shared store, another server may serve a viewer at any time.
    if (this.#dependencies.store.getHeads && (hasViewer(record) || events.some(isViewerGrant)))
      this.#redactedSync.unredactedKeys.clear();
    this.record = record;
    if (update) this.updateCache.addUpdate(record.head.seq, update);
    for (const connection of this.connections) connection.onBroadcast(broadcast, sender);
    if (hasMetadataChanged) this.emit("metadataChange");
    if (update && this.#document) runMetered(writerMeter, () => this.#startSnapshotIfDue("busy"));
  }

  /**
   * The document may be ahead of the log, and Yjs has no rollback. The room is therefore closed,
   * and its clients resync with a new one.
   */
  #handleCommitFailure(cause: unknown, updates: QueuedUpdate[], tasks: RoomTask[]): void {
    // The canvas was deleted, possibly by another server. The error must not be retryable, or a
    // client could upload its content into a new canvas with the same id.
    const isDeleted = cause instanceof GessoError && cause.code === "not_found";
    if (isDeleted || cause instanceof CanvasCompactedError) {
      for (const task of tasks) task.reject(cause);
      this.close(cause);
      return;
    }
    this.#dependencies.metrics.commitFailures.inc();
    if (cause instanceof StorageUnwritableError) {
      this.#dependencies.storeMonitor.isUnwritable = true;
      this.#dependencies.logger.error({ err: cause, canvas: this.record.key }, "commit rejected");
      for (const task of tasks) task.reject(cause);
      this.close(cause);
      return;
    }
    const message = "The commit could not be confirmed. Retry with the same operationId.";
    const taskError = new GessoError("unavailable", message, { state: "unknown" }, { cause });
    for (const clientUpdate of updates) {
      if (clientUpdate.outcome === "apply_failed")
        clientUpdate.sender.onUpdateSettled(clientUpdate);
    }
    for (const task of tasks) task.reject(taskError);
    this.closeOnError(cause);
  }

  /**
   * Applies other servers' events without taking the write lock. Returns false, and applies
   * nothing, if the queue is running or `remoteEvents` does not continue from `record.head`.
   */
  tryApplyRemoteEvents(remoteEvents: LogEvent[]): boolean {
    if (this.#queueLoop || !continuesChain(this.record.head, remoteEvents)) return false;
    try {
      this.#applyRemoteEvents(remoteEvents);
    } catch (error) {
      this.#handleCommitFailure(error, [], []);
    }
    return true;
  }

  #applyRemoteEvents(remoteEvents: LogEvent[]): void {
    // The document and the cached updates still hold what the compaction has deleted.
    if (remoteEvents.some(({ kind }) => kind === "compacted"))
      throw new CanvasCompactedError(this.record.state.id);
    const updates = remoteEvents.flatMap((event) => event.update ?? []);
    const update = updates.length ? Y.mergeUpdates(updates) : undefined;
    if (update && this.#document) Y.applyUpdate(this.#document.doc, update);
    this.#publish(remoteEvents, remoteEvents.reduce(applyEventToRecord, this.record), update);
  }

  /** Like `updateCache.sendMissingUpdates`, for a client that may read only the present content. */
  async sendRedactedUpdates(
    clientState: StateVector,
    send: (updateFrames: Uint8Array[], step2Frame: Uint8Array) => void,
  ): Promise<void> {
    const redactedSync = this.#redactedSync;
    const { seq, chunks } =
      redactedSync.getCachedSnapshot(this.record.revision.seq) ??
      (await this.runTask(async (commit) =>
        redactedSync.encodeSnapshot(await commit.getDocument(), commit.record.revision.seq),
      ));
    // A later task of the same commit may have written. The next commit has not started yet.
    const laterChunks =
      seq === this.record.revision.seq
        ? []
        : runToCompletion(
            redactedSync.encodeChunksIncrementally(this.#document as CanvasModel, chunks),
          );
    const frames = selectMissingFrames([...chunks, ...laterChunks], clientState);
    send(frames, this.updateCache.getStep2Frame());
  }

  /** Must be called within a commit, so that `updateCache` does not change during the load. */
  async #loadDocument(): Promise<CanvasModel> {
    this.#wasDocumentUsed = true;
    this.#document ??= await buildCanvasModel(this.updateCache).catch((error) => {
      this.closeOnError(error);
      throw this.closeReason;
    });
    return this.#document;
  }

  /** Releases the document if no commit has used it since the previous call. */
  async evictDocumentIfIdle(): Promise<void> {
    if (this.#wasDocumentUsed || !this.#document) {
      this.#wasDocumentUsed = false;
      return;
    }
    this.#startSnapshotIfDue("idle");
    await this.waitUntilIdle();
    this.#document = undefined;
  }

  /** Does, in time slices, the work that would block the event loop during an initial sync. */
  async prepareInitialSync(): Promise<void> {
    // A snapshot splits an oversized update into chunks that a slow client can receive in time.
    if (this.updateCache.hasOversizedUpdate) {
      this.#startSnapshotIfDue("busy");
      await this.#pendingSnapshot;
    }
    await runTimeSliced(this.updateCache.mergeUpdatesIncrementally());
  }

  #startSnapshotIfDue(activity: keyof typeof SNAPSHOT_THRESHOLDS): void {
    const { minCost, costRatio } = SNAPSHOT_THRESHOLDS[activity];
    const { tailCost, snapshotCost, hasOversizedUpdate } = this.updateCache;
    if (!hasOversizedUpdate && tailCost < Math.max(minCost, snapshotCost * costRatio)) return;
    this.#pendingSnapshot ??= this.#saveSnapshot()
      .catch((error) => {
        if (this.closeReason) return;
        this.#dependencies.logger.warn({ err: error, canvas: this.record.key }, "snapshot failed");
      })
      .finally(() => {
        this.#pendingSnapshot = undefined;
      });
  }

  async #saveSnapshot(): Promise<void> {
    const { store } = this.#dependencies;
    const { doc } = await this.runTask((commit) => commit.getDocument());
    const finishSnapshot = await beginSnapshot(doc);
    // Within a task the document equals the log up to `record.head`, and the task resolves only
    // after that event is durable.
    const { record, chunks } = await this.runTask(({ record }) => ({
      record,
      chunks: finishSnapshot(),
    }));
    await store.saveSnapshot(record, chunks);
    // Another server may have saved different chunks for this sequence number first. The cache
    // reloads chunks from the store later, so it must use the stored ones.
    const storedSnapshot = await loadLatestValidSnapshot(store, record.key, record.head.seq);
    if (storedSnapshot.seq === record.head.seq && !this.closeReason)
      await this.updateCache.replaceSnapshot(storedSnapshot);
  }

  /** Resolves when the queue is empty and no snapshot is in progress. */
  async waitUntilIdle(): Promise<void> {
    while (this.#queueLoop || this.#pendingSnapshot)
      await (this.#queueLoop ?? this.#pendingSnapshot);
  }

  /** Saves a snapshot if one is due, commits the queued work, and then closes with `reason`. */
  async drainAndClose(reason: GessoError): Promise<void> {
    // Otherwise the next server would replay and cache every update since the last snapshot.
    if (this.#document) this.#startSnapshotIfDue("idle");
    await this.#pendingSnapshot;
    await this.runTask(() => {});
    this.close(reason);
    await this.waitUntilIdle();
  }

  /** Logs an internal error and closes with a retryable one. A retry loads a new room. */
  closeOnError(cause: unknown): void {
    this.#dependencies.logger.error(
      { err: cause, canvas: this.record.key },
      "room closed after an internal error",
    );
    const message = `Canvas "${this.record.state.id}" is being reloaded. Retry the request.`;
    this.close(new GessoError("unavailable", message));
  }

  /** Discards queued updates, rejects queued tasks and closes all connections with `reason`. */
  close(reason: GessoError): void {
    if (this.closeReason) return;
    this.closeReason = reason;
    this.emit("close");
    this.presence.close();
    this.#queuedUpdates.length = 0;
    for (const task of this.#queuedTasks.splice(0)) task.reject(reason);
    for (const connection of [...this.connections]) connection.close(reason);
  }
}

function hasViewer({ state }: CanvasRecord): boolean {
  return state.members.some(({ role }) => role === "viewer");
}

function isViewerGrant(event: LogEvent): boolean {
  return event.kind === "member" && event.detail.role === "viewer";
}

/** Returns the connection that sent all of `updates`, unless one was not stored as sent. */
function findSoleSender(updates: QueuedUpdate[]): RoomConnection | undefined {
  const firstSender = updates[0]?.sender;
  const isSoleSender = updates.every(
    ({ sender, outcome, isReconciled }) =>
      sender === firstSender && outcome !== "missing_dependencies" && !isReconciled,
  );
  return isSoleSender ? firstSender : undefined;
}

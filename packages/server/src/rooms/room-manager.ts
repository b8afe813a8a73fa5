import { GessoError } from "@gesso/protocol";
import type { Caller } from "../auth/caller.ts";
import {
  authorize,
  type CanvasAction,
  isWriteAction,
  resolveCanvasKey,
} from "../auth/permissions.ts";
import { createCanvasNotFoundError, toResponseError } from "../common/errors.ts";
import { UpdateCache } from "../documents/update-cache.ts";
import { type CanvasRecord, formatCanvasKey } from "../events/canvas-record.ts";
import { formatEpochKey } from "../storage/keys.ts";
import { pinEpochs } from "../storage/pin-epochs.ts";
import type { Commit } from "./commit.ts";
import { type CommitHook, Room, type RoomDependencies } from "./room.ts";

/** How a higher layer takes part in the lifecycle of rooms without being imported by them. */
export interface RoomHooks {
  /** Runs before any caller receives `room`. If it throws, the room is closed. */
  afterLoad?(room: Room): void | Promise<void>;
  /** Runs before a caller is authorized for a room that was already loaded or loading. */
  beforeAccess?(room: Room): Promise<void>;
  beforeAppend?: CommitHook;
  /** Runs after the canvas `key` is deleted from the store, even if its room is not loaded. */
  afterDelete?(key: string): void;
}

interface RoomManagerOptions extends RoomDependencies {
  /** Interval of the idle check. An unused room is unloaded within two intervals. */
  idleMs: number;
  hooks: readonly RoomHooks[];
}

interface RoomEntry {
  roomPromise: Promise<Room>;
  /** Number of `withRoom` calls in progress. */
  referenceCount: number;
  /** Whether the room was used since the last idle check. */
  wasUsed: boolean;
}

/** The room registry. Concurrent requests share one load, and idle rooms are unloaded. */
export class RoomManager {
  readonly #entries = new Map<string, RoomEntry>();
  readonly #options: RoomManagerOptions;
  #isClosed = false;

  constructor(options: RoomManagerOptions) {
    this.#options = options;
  }

  get size(): number {
    return this.#entries.size;
  }

  /** Authorizes `caller` for `action` and returns the stored record, without loading the room. */
  async getAuthorizedRecord(
    caller: Caller,
    canvasId: string,
    action: CanvasAction,
  ): Promise<CanvasRecord> {
    const record = await this.#options.store.getCanvas(resolveCanvasKey(caller, canvasId));
    if (!record) throw createCanvasNotFoundError(canvasId);
    authorizeAndPin(caller, record, action);
    return record;
  }

  /** Authorizes `caller` for `action` and keeps the room loaded while `callback` runs. */
  async withRoom<T>(
    caller: Caller,
    canvasId: string,
    action: CanvasAction,
    callback: (room: Room) => T | Promise<T>,
  ): Promise<T> {
    const key = resolveCanvasKey(caller, canvasId);
    for (const hooks of this.#options.hooks) {
      const existingEntry = this.#entries.get(key);
      if (existingEntry && hooks.beforeAccess)
        await hooks.beforeAccess(await existingEntry.roomPromise);
    }
    // An unauthorized request must not cause a canvas to be loaded.
    if (!this.#entries.has(key)) await this.getAuthorizedRecord(caller, canvasId, action);
    if (this.#isClosed) throw createShutdownError();
    const entry = this.#entries.get(key) ?? this.#createEntry(key, canvasId);
    entry.referenceCount++;
    try {
      const room = await entry.roomPromise;
      if (room.closeReason) throw room.closeReason;
      authorizeAndPin(caller, room.record, action);
      return await callback(room);
    } finally {
      entry.referenceCount--;
      entry.wasUsed = true;
    }
  }

  /** Runs `task` in the room's queue. `caller` is authorized again under the write lock. */
  runInTransaction<T>(
    caller: Caller,
    canvasId: string,
    action: CanvasAction,
    task: (commit: Commit, room: Room) => T | Promise<T>,
  ): Promise<T> {
    return this.withRoom(caller, canvasId, action, async (room) => {
      // A commit that the store rejects closes the room, and so would fail concurrent reads too.
      const { storeMonitor } = this.#options;
      const writeError =
        storeMonitor.isUnwritable && isWriteAction(action) && (await storeMonitor.getWriteError());
      if (writeError) throw writeError;
      return room.runTask((commit) => {
        authorize(caller, commit.record.state, action);
        return task(commit, room);
      });
    });
  }

  /** Deletes a log permanently and closes its connections. Returns false if it no longer exists. */
  async deleteCanvas({ state }: CanvasRecord): Promise<boolean> {
    if (!(await this.#options.store.deleteCanvas(formatEpochKey(state)))) return false;
    const key = formatCanvasKey(state.tenant, state.id);
    for (const hooks of this.#options.hooks) hooks.afterDelete?.(key);
    const room = await this.#entries.get(key)?.roomPromise.catch(() => undefined);
    if (room?.record.state.epoch === state.epoch) room.close(createCanvasNotFoundError(state.id));
    return true;
  }

  /** Commits the queued work of every room, and then closes it. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled(
      this.#entries
        .values()
        .map(async ({ roomPromise }) => (await roomPromise).drainAndClose(createShutdownError())),
    );
  }

  #createEntry(key: string, canvasId: string): RoomEntry {
    const entry: RoomEntry = {
      // Deferred, so that the entry is registered before a failed load removes it.
      roomPromise: Promise.resolve().then(() => this.#loadRoom(entry, key, canvasId)),
      referenceCount: 0,
      wasUsed: true,
    };
    this.#entries.set(key, entry);
    return entry;
  }

  async #loadRoom(entry: RoomEntry, key: string, canvasId: string): Promise<Room> {
    const { store, logger, idleMs, hooks } = this.#options;
    let room: Room;
    try {
      const record = await store.getCanvas(key);
      if (!record) throw createCanvasNotFoundError(canvasId);
      const pinnedStore = pinEpochs(store, new Map([[key, record.state]]));
      const updateCache = await UpdateCache.load(pinnedStore, key, record.head.seq);
      const commitHooks = hooks.flatMap(({ beforeAppend }) => beforeAppend ?? []);
      room = new Room(record, updateCache, { ...this.#options, store: pinnedStore }, commitHooks);
    } catch (error) {
      this.#entries.delete(key);
      throw error;
    }

    const idleTimer = setInterval(() => void this.#unloadIfIdle(entry, room), idleMs);
    room.once("close", () => {
      clearInterval(idleTimer);
      this.#entries.delete(key);
    });
    try {
      for (const roomHooks of hooks) if (!room.closeReason) await roomHooks.afterLoad?.(room);
    } catch (error) {
      room.close(toResponseError(error, logger));
    }
    return room;
  }

  async #unloadIfIdle(entry: RoomEntry, room: Room): Promise<void> {
    const { wasUsed } = entry;
    entry.wasUsed = false;
    await room.evictDocumentIfIdle();
    await room.waitUntilIdle();
    if (wasUsed || entry.wasUsed || entry.referenceCount || room.connections.size) return;
    const message = `Canvas "${room.record.state.id}" was unloaded. Retry the request.`;
    room.close(new GessoError("unavailable", message));
  }
}

/** The first authorization of a request fixes the epoch that all later ones must find. */
function authorizeAndPin(caller: Caller, { key, state }: CanvasRecord, action: CanvasAction): void {
  const pinnedState = caller.pinnedCanvases?.get(key);
  if (pinnedState && pinnedState.epoch !== state.epoch) throw createCanvasNotFoundError(state.id);
  authorize(caller, state, action);
  caller.pinnedCanvases?.set(key, state);
}

function createShutdownError(): GessoError {
  return new GessoError("unavailable", "The server is shutting down. Retry the request.");
}

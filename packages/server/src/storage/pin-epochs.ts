import { createCanvasNotFoundError } from "../common/errors.ts";
import type { CanvasMetadata } from "../events/canvas-metadata.ts";
import { formatEpochKey } from "./keys.ts";
import type { LogReader, LogStore } from "./log-store.ts";

/** By key, the canvas that the key named when a request or a room first used it. */
export type PinnedCanvases = Map<string, CanvasMetadata>;

/**
 * Returns `store` with every log read of a key in `pinnedCanvases` restricted to that epoch. Such a
 * read throws `not_found` if the canvas has been deleted, so an empty result is never mistaken for
 * its history. Writes need no wrapper: they take a record, which includes the epoch.
 */
export function pinEpochs(store: LogStore, pinnedCanvases: PinnedCanvases): LogStore {
  async function assertIsLive(key: string, { id, epoch }: CanvasMetadata): Promise<void> {
    if ((await store.getCanvas(key))?.state.epoch !== epoch) throw createCanvasNotFoundError(id);
  }
  return {
    ...store,
    ...pinReader(store, pinnedCanvases, assertIsLive),
    // `commit` itself rejects if the canvas has been deleted.
    commit: (record, prepareBatch) =>
      store.commit(record, (missedEvents, log) =>
        prepareBatch(missedEvents, { ...log, ...pinReader(log, pinnedCanvases) }),
      ),
  };
}

function pinReader(
  log: LogReader,
  pinnedCanvases: PinnedCanvases,
  afterRead?: (key: string, state: CanvasMetadata) => Promise<void>,
): Omit<LogReader, "getCanvas"> {
  function pinRead<Args extends unknown[], Result>(
    read: (key: string, ...args: Args) => Promise<Result>,
  ) {
    return async (key: string, ...args: Args): Promise<Result> => {
      const state = pinnedCanvases.get(key);
      const result = await read.call(log, state ? formatEpochKey(state) : key, ...args);
      if (state) await afterRead?.(key, state);
      return result;
    };
  }
  return {
    listEvents: pinRead(log.listEvents),
    listUpdates: pinRead(log.listUpdates),
    listChangedNodeIds: pinRead(log.listChangedNodeIds),
    getOperation: pinRead(log.getOperation),
    listOperations: pinRead(log.listOperations),
    getLatestSnapshot: pinRead(log.getLatestSnapshot),
    getSnapshotChunk: pinRead(log.getSnapshotChunk),
  };
}

import { GessoError } from "@gesso/protocol";
import { createCanvasIdInUseError } from "../common/errors.ts";
import type { CanvasRecord } from "../events/canvas-record.ts";
import { moveOutOfTrash } from "../services/canvases/trash.ts";
import { getAssetScope } from "../storage/blobs/asset-store.ts";
import { formatTrashKey } from "../storage/keys.ts";
import type { LogStore } from "../storage/log-store.ts";
import { pinEpochs } from "../storage/pin-epochs.ts";
import { scanCanvases } from "../storage/scan.ts";
import { copyCanvas, type DataStores } from "./copy.ts";
import type { VerificationResult } from "./verify.ts";

/**
 * Copies one canvas into a store that may be in use. It stays under its trash key, where no request
 * can reach it, until its log and assets are complete and verified.
 *
 * @param key A live key. If `source` has no such canvas, the last one trashed with it is restored.
 * @param person The author of the `undeleted` event, if `source` has the canvas in its trash.
 */
export async function restoreCanvas(
  source: DataStores,
  target: DataStores,
  key: string,
  person: string,
): Promise<VerificationResult & { assets: number }> {
  const record = await requireSourceRecord(source.store, key);
  if (await target.store.getCanvas(key)) throw createCanvasIdInUseError(record.state.id);
  const stagingKey = formatTrashKey(record.state);
  if ((await target.store.getCanvas(stagingKey))?.state.trashed) {
    throw new GessoError(
      "already_exists",
      `Canvas "${key}" is in the target's trash. Bring it back with \`gesso undelete\`, or first erase it with \`gesso delete --permanent\`.`,
    );
  }
  // Removes the log that an interrupted restore left.
  await target.store.deleteCanvas(stagingKey);
  try {
    const store = redirectWrites(target.store, stagingKey);
    const result = await copyCanvas(source, { ...target, store }, record.key);
    if (!result.fault) await moveOutOfTrash(target.store, { ...record, key: stagingKey }, person);
    return { ...result, key };
  } finally {
    if (await target.store.deleteCanvas(stagingKey))
      await target.assets.removeAll(getAssetScope(record));
  }
}

async function requireSourceRecord(store: LogStore, key: string): Promise<CanvasRecord> {
  const liveRecord = await store.getCanvas(key);
  if (liveRecord) return liveRecord;
  let latestRecord: CanvasRecord | undefined;
  for await (const record of scanCanvases(store, { after: `${key}#`, isTrashed: true })) {
    if (!record.key.startsWith(`${key}#`)) break;
    if (record.head.at >= (latestRecord?.head.at ?? 0)) latestRecord = record;
  }
  if (latestRecord) return latestRecord;
  throw new GessoError(
    "not_found",
    `The backup has no canvas "${key}". If it belongs to a tenant, pass --tenant.`,
  );
}

/** Returns `store` with the one canvas that is written through it stored under `stagingKey`. */
function redirectWrites(store: LogStore, stagingKey: string): LogStore {
  const pinnedCanvases = new Map<string, CanvasRecord["state"]>();
  const toStagedRecord = (record: CanvasRecord) => ({ ...record, key: stagingKey });
  const stagingStore: LogStore = {
    ...store,
    getCanvas: () => store.getCanvas(stagingKey),
    createCanvas(record, event) {
      pinnedCanvases.set(record.key, record.state);
      return store.createCanvas(toStagedRecord(record), event);
    },
    commit: (record, prepareBatch) =>
      store.commit(toStagedRecord(record), async (missedEvents, log) => {
        const batch = await prepareBatch(missedEvents, log);
        return batch && { ...batch, record: toStagedRecord(batch.record) };
      }),
    saveSnapshot: (record, chunks) => store.saveSnapshot(toStagedRecord(record), chunks),
  };
  // An epoch key also matches the trash key, so pinning redirects the reads.
  return pinEpochs(stagingStore, pinnedCanvases);
}

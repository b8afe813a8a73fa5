import { finished } from "node:stream/promises";
import { loadLatestValidSnapshot } from "../documents/snapshot.ts";
import {
  applyEventToRecord,
  type CanvasRecord,
  createInitialRecord,
} from "../events/canvas-record.ts";
import type { InitialEvent, LogEvent } from "../events/event.ts";
import { chainEvent, EMPTY_LOG_HEAD } from "../events/hash-chain.ts";
import { type OperationRow, toOperationRow } from "../events/operation-row.ts";
import { isThumbnail } from "../services/assets/thumbnails.ts";
import { type AssetStore, getAssetScope } from "../storage/blobs/asset-store.ts";
import type { LogStore } from "../storage/log-store.ts";
import { scanEvents, scanOperations } from "../storage/scan.ts";
import { scanUncopiedCanvases } from "./scan-uncopied.ts";
import { type VerificationResult, verifyLog } from "./verify.ts";

/** The stores that hold all persistent data of a server. */
export type DataStores = { store: LogStore; assets: AssetStore };

const BATCH_LIMITS = { eventCount: 2000, bytes: 8 * 1024 * 1024 };

/**
 * Copies every canvas with its events and assets, and yields the verification result of each copy.
 *
 * @param source May be in use. Logs are append-only, so each copy is consistent at one revision.
 * @param target Must not contain any of the canvases of `source`.
 */
export async function* copyData(
  source: DataStores,
  target: DataStores,
): AsyncGenerator<VerificationResult & { assets: number }> {
  for await (const record of scanUncopiedCanvases(source.store, target.store)) {
    if (!("head" in record)) {
      yield { ...record, assets: 0 };
      continue;
    }
    const { key } = record;
    // The recovery below deletes the target's canvas, which must therefore be this copy.
    if (await target.store.getCanvas(key))
      throw new Error(`Cannot copy canvas "${key}": it already exists in the target.`);
    const copyResult = await copyCanvas(source, target, key).catch((error: Error) => error);
    if ((await source.store.getCanvas(key))?.state.epoch !== record.state.epoch) {
      // The source canvas was deleted during the copy.
      await target.store.deleteCanvas(key);
      await target.assets.removeAll(getAssetScope(record));
    } else if (copyResult instanceof Error) {
      // Report a corrupt log and continue, so that the other canvases are still copied.
      const verification = await verifyLog(source.store, record);
      if (verification.fault)
        yield {
          ...verification,
          assets: await copyIntactPrefix(source, target, record, verification.fault.seq),
        };
      else
        throw new Error(`Cannot copy canvas "${key}": ${copyResult.message}`, {
          cause: copyResult,
        });
    } else yield copyResult;
  }
  // Copy the tombstones, which a consumer of the change feed may not have read yet.
  for (const { tenant, id } of await source.store.listDeletedCanvases()) {
    const detail = { id, tenant: tenant || undefined, title: "", owner: "" };
    const event = chainEvent(
      EMPTY_LOG_HEAD,
      { kind: "created", person: "", detail },
      Date.now(),
    ) as InitialEvent;
    const record = createInitialRecord(event);
    if (await target.store.createCanvas(record, event)) await target.store.deleteCanvas(record.key);
  }
}

export async function copyCanvas(
  source: DataStores,
  target: DataStores,
  key: string,
): Promise<VerificationResult & { assets: number }> {
  // Only a compacted log has operation rows that cannot be derived from its events. Read them
  // before the record, so that no row is newer than the record.
  const [firstEvent] = await source.store.listEvents(key, {
    after: 0,
    until: Number.MAX_SAFE_INTEGER,
    limit: 1,
  });
  const compactedOperations =
    firstEvent?.kind === "checkpoint"
      ? await Array.fromAsync(scanOperations(source.store, key))
      : [];
  const record = await source.store.getCanvas(key);
  if (!record) throw new Error("the source canvas was deleted.");
  await copyLog(source.store, target.store, record, compactedOperations);

  const snapshot = await loadLatestValidSnapshot(source.store, key, record.head.seq);
  const head = { ...record.head, seq: snapshot.seq };
  if (snapshot.chunks.length) await target.store.saveSnapshot({ ...record, head }, snapshot.chunks);

  // Copy assets after the log, so that every asset that the log references already exists.
  const { assetCount, unreadableNames } = await copyAssets(source.assets, target.assets, record);
  const result = { ...(await verifyLog(target.store, record)), assets: assetCount };
  if (unreadableNames.length) {
    const problem = `is intact, but these assets cannot be read: ${unreadableNames.join(", ")}`;
    result.fault ??= { seq: record.head.seq, problem };
  }
  return result;
}

/** Copies the events before `faultSeq` and all assets, and returns the number of assets. */
async function copyIntactPrefix(
  source: DataStores,
  target: DataStores,
  record: CanvasRecord,
  faultSeq: number,
): Promise<number> {
  await target.store.deleteCanvas(record.key);
  const head = { ...record.head, seq: faultSeq - 1 };
  await copyLog(source.store, target.store, { ...record, head }, []);
  return (await copyAssets(source.assets, target.assets, record)).assetCount;
}

/** Skips each asset that `source` cannot read, and rejects if `target` cannot write one. */
async function copyAssets(source: AssetStore, target: AssetStore, record: CanvasRecord) {
  const scope = getAssetScope(record);
  const unreadableNames: string[] = [];
  let assetCount = 0;
  for await (const file of source.list(scope)) {
    try {
      if ((await target.size(scope, file.name)) !== file.bytes) {
        const body = await source.get(scope, file.name);
        // The asset was removed after it was listed.
        if (!body) continue;
        await target.put(scope, file, body);
      }
      if (!isThumbnail(file.name)) assetCount++;
    } catch (error) {
      if (await canReadAsset(source, scope, file.name)) throw error;
      unreadableNames.push(file.name);
    }
  }
  return { assetCount, unreadableNames };
}

async function canReadAsset(store: AssetStore, scope: string, name: string): Promise<boolean> {
  try {
    const body = await store.get(scope, name);
    if (body) await finished(body.resume());
    return true;
  } catch {
    return false;
  }
}

async function copyLog(
  source: LogStore,
  target: LogStore,
  { key, head }: CanvasRecord,
  operations: OperationRow[],
): Promise<void> {
  let targetRecord: CanvasRecord | undefined;
  let events: LogEvent[] = [];
  let batchBytes = 0;
  async function flushBatch(baseRecord: CanvasRecord): Promise<CanvasRecord> {
    const record = events.reduce(applyEventToRecord, baseRecord);
    const rows = [
      ...operations.splice(0),
      ...events.flatMap((event) => toOperationRow(event) ?? []),
    ];
    const latestRows = [...new Map(rows.map((row) => [row.operationId, row])).values()];
    await target.commit(baseRecord, async () => ({
      events,
      operations: latestRows,
      record,
      stateChanged: true,
    }));
    [events, batchBytes] = [[], 0];
    return record;
  }

  for await (const event of scanEvents(source, key, {
    after: 0,
    until: head.seq,
    withUpdates: true,
  })) {
    if (!targetRecord) {
      targetRecord = { ...createInitialRecord(event as InitialEvent), key };
      if (!(await target.createCanvas(targetRecord, event as InitialEvent)))
        throw new Error("it already exists in the target.");
      continue;
    }
    batchBytes += event.update?.length ?? 0;
    if (events.push(event) >= BATCH_LIMITS.eventCount || batchBytes >= BATCH_LIMITS.bytes)
      targetRecord = await flushBatch(targetRecord);
  }
  if (targetRecord && events.length) await flushBatch(targetRecord);
}

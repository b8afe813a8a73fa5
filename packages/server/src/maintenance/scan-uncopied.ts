import { formatEpochKey } from "../storage/keys.ts";
import type { LogStore } from "../storage/log-store.ts";
import { hasLog } from "../storage/scan.ts";
import { scanRecordsOrFaults } from "./verify.ts";

/**
 * Iterates over the canvases of `source` while they are copied to `target`. A move into or out of
 * the trash changes a canvas's key, so one scan could miss it, or yield it twice.
 */
export async function* scanUncopiedCanvases(
  source: LogStore,
  target: LogStore,
): ReturnType<typeof scanRecordsOrFaults> {
  const keyByEpochKey = new Map<string, string>();
  for (const isRescan of [false, true]) {
    for await (const record of scanRecordsOrFaults(source)) {
      if (!("head" in record)) {
        if (!isRescan) yield record;
        continue;
      }
      const epochKey = formatEpochKey(record.state);
      const previousKey = keyByEpochKey.get(epochKey);
      if (previousKey && (previousKey === record.key || (await hasLog(target, record)))) continue;
      // `target` has the canvas that had this id during the first scan.
      if (isRescan && (await target.getCanvas(record.key))) continue;
      keyByEpochKey.set(epochKey, record.key);
      yield record;
    }
  }
}

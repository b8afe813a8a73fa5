import { GessoError } from "@gesso/protocol";
import pLimit from "p-limit";
import type { Caller } from "../../auth/caller.ts";
import type { Limits } from "../../common/limits.ts";
import type { AssetUsage } from "../../events/canvas-metadata.ts";
import type { CanvasRecord } from "../../events/canvas-record.ts";
import { getEventActor } from "../../events/event.ts";
import {
  type AssetStore,
  disabledAssetStore,
  getAssetScope,
} from "../../storage/blobs/asset-store.ts";
import type { ServiceDependencies } from "../dependencies.ts";
import type { PreparedAsset } from "./prepare-asset.ts";
import { isThumbnail } from "./thumbnails.ts";

const STORE_CONCURRENCY = 8;

/**
 * Charges the new assets to the canvas's quota, logs them, and then stores them. Only the charge
 * holds the write lock. If the assets do not all fit, none is stored.
 */
export async function storeAssets(
  { rooms, assets, limits }: ServiceDependencies,
  caller: Caller,
  record: CanvasRecord,
  preparedAssets: PreparedAsset[],
): Promise<void> {
  const scope = getAssetScope(record);
  const limit = pLimit(STORE_CONCURRENCY);
  const isStored = await limit.map(preparedAssets, ({ assetId }) => assets.size(scope, assetId));
  const missingAssets = preparedAssets.filter((_, index) => !isStored[index]);
  if (!missingAssets.length) return;
  if (assets !== disabledAssetStore) {
    const initialUsage = record.state.assetUsage ?? (await measureAssetUsage(assets, scope));
    await rooms.runInTransaction(caller, record.state.id, "upload", (commit) => {
      const { assetUsage = initialUsage, recentAssetIds = [] } = commit.record.state;
      const newAssets = missingAssets
        .filter(({ assetId }) => !recentAssetIds.includes(assetId))
        .map(({ assetId, storedBytes }) => ({ assetId, storedBytes }));
      if (!newAssets.length) return;
      const usage = addAssetUsage(assetUsage, newAssets, limits);
      const detail = { assets: newAssets, usage };
      commit.appendEvent({ kind: "uploaded", ...getEventActor(caller), detail });
    });
  }
  await limit.map(missingAssets, (asset) => asset.put(assets, scope));
}

/** Returns `usage` plus `newAssets`. Throws `too_large` if the sum exceeds a limit. */
export function addAssetUsage(
  usage: AssetUsage,
  newAssets: { storedBytes: number }[],
  limits: Limits,
): AssetUsage {
  const count = usage.count + newAssets.length;
  const bytes = newAssets.reduce((sum, { storedBytes }) => sum + storedBytes, usage.bytes);
  for (const [name, total, unit] of [
    ["assets", count, "assets"],
    ["assetBytes", bytes, "bytes of assets"],
  ] as const) {
    if (total <= limits[name]) continue;
    throw new GessoError(
      "too_large",
      `The canvas would have ${total} ${unit}, which exceeds limits.${name} (${limits[name]}). Use another canvas, or ask the server's operator to raise the limit.`,
    );
  }
  return { count, bytes };
}

/** Measures the files that were stored before the canvas's first `uploaded` event. */
async function measureAssetUsage(assets: AssetStore, scope: string): Promise<AssetUsage> {
  const usage = { count: 0, bytes: 0 };
  for await (const { name, bytes } of assets.list(scope)) {
    if (!isThumbnail(name)) usage.count++;
    usage.bytes += bytes;
  }
  return usage;
}

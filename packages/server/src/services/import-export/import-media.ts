import { createHash } from "node:crypto";
import { unescape as decodePercentEncoding } from "node:querystring";
import {
  createImportWarning,
  findMediaFields,
  type ImportedCanvas,
  type MediaField,
} from "@gesso/canvas-doc";
import { type AssetAddress, formatAssetPath, GessoError, parseAssetPath } from "@gesso/protocol";
import pLimit from "p-limit";
import type { Caller } from "../../auth/caller.ts";
import type { CanvasRecord } from "../../events/canvas-record.ts";
import { type AssetStore, getAssetScope } from "../../storage/blobs/asset-store.ts";
import { authorizeAssetRead } from "../assets/asset-access.ts";
import { inspectFile } from "../assets/inspect-file.ts";
import { type PreparedAsset, prepareAsset } from "../assets/prepare-asset.ts";
import type { ServiceDependencies } from "../dependencies.ts";

type MediaResolution = { asset?: PreparedAsset; problem?: string };

const DATA_URL_PATTERN =
  /^data:(?:image|video|audio|model|application)\/[\w.+-]+(?:;[^,]{0,200})?,/i;
const CONCURRENCY = 4;

/**
 * Rewrites `data:` URLs and other canvases' asset URLs in `canvasData` to asset URLs of `canvasId`.
 * It stores nothing: pass the result to `storeAssets`, or for a new canvas to `storeImportedMedia`.
 */
export async function prepareImportedMedia(
  dependencies: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  { canvasData, warnings }: ImportedCanvas,
): Promise<PreparedAsset[]> {
  const fieldsByUrl = findMediaFields(
    canvasData,
    (text) => DATA_URL_PATTERN.test(text) || parseAssetPath(text),
  );
  const resolutions = await pLimit(CONCURRENCY).map(fieldsByUrl, async ([url, fields]) => {
    const address = parseAssetPath(url);
    const result = await (address
      ? prepareAssetCopy(dependencies, caller, address)
      : decodeDataUrl(dependencies, url));
    return { ...result, fields, isSameCanvas: address?.canvasId === canvasId };
  });
  const assets = new Map<string, PreparedAsset>();
  for (const { asset, problem, fields, isSameCanvas } of resolutions) {
    if (problem) warnings.push(createImportWarning((fields[0] as MediaField).path, problem));
    if (!asset || isSameCanvas) continue;
    const { assetId } = asset;
    assets.set(assetId, asset);
    for (const { parent, key, path } of fields) {
      parent[key] = formatAssetPath({ canvasId, assetId });
      if (path.slice(2).join() === "data,url") parent.assetId ??= assetId;
    }
  }
  return [...assets.values()];
}

export async function storeImportedMedia(
  assets: AssetStore,
  record: CanvasRecord,
  media: PreparedAsset[],
): Promise<void> {
  await pLimit(CONCURRENCY).map(media, (asset) => asset.put(assets, getAssetScope(record)));
}

async function decodeDataUrl(
  { limits }: ServiceDependencies,
  url: string,
): Promise<MediaResolution> {
  const commaIndex = url.indexOf(",");
  const encoding = /;base64$/i.test(url.slice(0, commaIndex)) ? "base64" : "utf8";
  const content = Buffer.from(decodePercentEncoding(url.slice(commaIndex + 1)), encoding);
  if (!content.length) return { problem: "is a data: URL with no content" };
  const fingerprint = {
    hash: createHash("sha256").update(content).digest("hex"),
    bytes: content.length,
  };
  try {
    return {
      asset: prepareAsset(content, fingerprint, await inspectFile(content, content.length, limits)),
    };
  } catch (error) {
    if (!(error instanceof GessoError)) throw error;
    const problem = `was stored as a binary file, and will not be displayed. ${error.message.replace(/\.$/, "")}`;
    return { asset: prepareAsset(content, fingerprint, { extension: "bin" }), problem };
  }
}

/** Copies an asset only if the caller may read its canvas, so an import grants no new access. */
async function prepareAssetCopy(
  { rooms, assets }: ServiceDependencies,
  caller: Caller,
  { canvasId, assetId }: AssetAddress,
): Promise<MediaResolution> {
  const sourceScope = await authorizeAssetRead(rooms, caller, canvasId, assetId).then(
    getAssetScope,
    (error) => {
      if (!(error instanceof GessoError) || error.retryable) throw error;
    },
  );
  const bytes = sourceScope && (await assets.size(sourceScope, assetId));
  if (!bytes)
    return {
      problem: `refers to an asset of canvas "${canvasId}" that is missing or not accessible`,
    };
  const put: PreparedAsset["put"] = async (store, scope) => {
    const body = !(await store.size(scope, assetId)) && (await store.get(sourceScope, assetId));
    if (body) await store.put(scope, { name: assetId, bytes }, body);
  };
  return { asset: { assetId, storedBytes: bytes, put } };
}

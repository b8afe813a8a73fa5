import { randomUUID } from "node:crypto";
import { Readable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import {
  type CanvasData,
  type ExportFormat,
  findMediaFields,
  type IncrementalTask,
  mapIncrementally,
  writeCanvasFileIncrementally,
} from "@gesso/canvas-doc";
import { GessoError, parseAssetPath } from "@gesso/protocol";
import pLimit from "p-limit";
import { runTimeSliced } from "../../common/time-slicing.ts";
import type { CanvasRecord } from "../../events/canvas-record.ts";
import { type AssetStore, getAssetScope } from "../../storage/blobs/asset-store.ts";
import { getMediaType } from "../assets/media-types.ts";
import type { ServiceDependencies } from "../dependencies.ts";

export type ExportFileOptions = { format: ExportFormat; media: "all" | "fitting" | "none" };
/** `addedBytes` is the length of the asset's `data:` URL minus the length of `url`. */
type InlinableAsset = { url: string; assetId: string; addedBytes: number };

const CONCURRENCY = 8;

/**
 * Serializes a canvas with its assets inlined as `data:` URLs, which an import converts back to
 * assets. Inlining never makes the file exceed `limits.canvasBytes`, the import limit.
 */
export async function serializeWithAssets(
  { assets, limits }: ServiceDependencies,
  record: CanvasRecord,
  canvasData: CanvasData,
  { format, media }: ExportFileOptions,
): Promise<{ body: string | Readable; omittedAssetCount: number }> {
  const urls = [...findMediaFields(canvasData, parseAssetPath).keys()];
  const storedAssets = media === "none" ? [] : await findStoredAssets(assets, record, urls);
  if (!storedAssets.length)
    return {
      body: await runTimeSliced(writeCanvasFileIncrementally(canvasData, format)),
      omittedAssetCount: urls.length,
    };

  const segments = await runTimeSliced(splitAtAssetsIncrementally(canvasData, format));
  const { assetIdsByUrl, totalBytes } = selectAssetsWithinLimit(
    segments,
    storedAssets,
    limits.canvasBytes,
  );
  if (media === "all" && assetIdsByUrl.size < storedAssets.length) {
    throw new GessoError(
      "too_large",
      `With its assets inlined, the export would be ${totalBytes} bytes, over the import limit of ${limits.canvasBytes} bytes. Use "gesso export --out" to save the assets as separate files, or media=fitting to keep the largest as URLs.`,
    );
  }
  const scope = getAssetScope(record);
  async function* generateContent(): AsyncGenerator<string> {
    for (const { text, url = "" } of segments) {
      const assetId = assetIdsByUrl.get(url);
      yield assetId ? text : text + url;
      if (assetId) yield* streamDataUrl(assets, scope, assetId);
    }
  }
  return {
    body: Readable.from(generateContent(), { objectMode: false }),
    omittedAssetCount: urls.length - assetIdsByUrl.size,
  };
}

/** Ignores other canvases' assets, which the recipient of the export may have no access to. */
async function findStoredAssets(
  assets: AssetStore,
  record: CanvasRecord,
  urls: string[],
): Promise<InlinableAsset[]> {
  const scope = getAssetScope(record);
  const matches = await pLimit(CONCURRENCY).map(urls, async (url) => {
    const { canvasId, assetId = "" } = parseAssetPath(url) ?? {};
    const bytes = canvasId === record.state.id && (await assets.size(scope, assetId));
    if (!bytes) return [];
    const addedBytes = formatDataUrlPrefix(assetId).length + 4 * Math.ceil(bytes / 3) - url.length;
    return [{ url, assetId, addedBytes }];
  });
  return matches.flat();
}

/** A segment of the serialized file, and the asset URL that follows it. */
type FileSegment = { text: string; url?: string };

/** Splits at a random delimiter, not at the URLs, so that a URL in a node's text is not inlined. */
function* splitAtAssetsIncrementally(
  canvasData: CanvasData,
  format: ExportFormat,
): IncrementalTask<FileSegment[]> {
  const nodes = yield* mapIncrementally(canvasData.nodes, (node) => structuredClone(node));
  const markedData = { ...canvasData, nodes };
  const delimiter = randomUUID();
  for (const [url, fields] of findMediaFields(markedData, parseAssetPath))
    for (const { parent, key } of fields) parent[key] = delimiter + url + delimiter;
  const substrings = (yield* writeCanvasFileIncrementally(markedData, format)).split(delimiter);
  return substrings.flatMap((text, index) =>
    index % 2 ? [] : { text, url: substrings[index + 1] },
  );
}

/** Selects the smallest assets first, so that one large video does not exclude many images. */
function selectAssetsWithinLimit(
  segments: FileSegment[],
  storedAssets: InlinableAsset[],
  maxBytes: number,
) {
  const referenceCounts = new Map<unknown, number>();
  let totalBytes = 0;
  for (const { text, url = "" } of segments) {
    totalBytes += Buffer.byteLength(text) + url.length;
    referenceCounts.set(url, (referenceCounts.get(url) ?? 0) + 1);
  }
  const getAddedBytes = ({ url, addedBytes }: InlinableAsset): number =>
    addedBytes * (referenceCounts.get(url) ?? 0);
  const assetIdsByUrl = new Map<string, string>();
  for (const asset of storedAssets.toSorted((a, b) => getAddedBytes(a) - getAddedBytes(b))) {
    totalBytes += getAddedBytes(asset);
    if (totalBytes <= maxBytes) assetIdsByUrl.set(asset.url, asset.assetId);
  }
  return { assetIdsByUrl, totalBytes };
}

function formatDataUrlPrefix(assetId: string): string {
  return `data:${getMediaType(assetId).contentType};base64,`;
}

async function* streamDataUrl(
  assets: AssetStore,
  scope: string,
  assetId: string,
): AsyncGenerator<string> {
  yield formatDataUrlPrefix(assetId);
  const stream = await assets.get(scope, assetId);
  if (!stream) throw new Error(`Asset "${assetId}" was deleted during the export.`);
  // `stream.setEncoding` loses the last one or two bytes of a stream that has already ended.
  const base64Encoder = new StringDecoder("base64");
  for await (const chunk of stream) yield base64Encoder.write(chunk);
  yield base64Encoder.end();
}

import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { MAX_THUMBNAIL_SIZE_PX } from "@gesso/protocol";
import type { AssetStore } from "../../storage/blobs/asset-store.ts";
import { resizeToWebp } from "./images.ts";

/** Only these sizes are generated, so that requests for arbitrary sizes cannot fill the store. */
const THUMBNAIL_SIZES_PX = [128, 256, 512, 1024, MAX_THUMBNAIL_SIZE_PX];

/** The size that is generated at upload. */
export const DEFAULT_THUMBNAIL_SIZE_PX = 512;

const formatThumbnailName = (assetId: string, sizePx: number): string =>
  `${assetId}.${sizePx}.webp`;

export const isThumbnail = (name: string): boolean => /\.\w+\.\d+\.webp$/.test(name);

/** Deduplicates concurrent requests for one thumbnail, so that its image is decoded once. */
const pendingThumbnails = new Map<string, Promise<string | undefined>>();

export async function putThumbnail(
  assets: AssetStore,
  scope: string,
  assetId: string,
  sizePx: number,
  webp: Buffer,
): Promise<string> {
  const name = formatThumbnailName(assetId, sizePx);
  await assets.put(scope, { name, bytes: webp.length }, Readable.from([webp]));
  return name;
}

/** Returns the name of a thumbnail of at least `minSizePx`, and generates it if it is missing. */
export async function ensureThumbnail(
  assets: AssetStore,
  scope: string,
  assetId: string,
  minSizePx: number,
): Promise<string | undefined> {
  const sizePx =
    THUMBNAIL_SIZES_PX.find((candidate) => candidate >= minSizePx) ?? MAX_THUMBNAIL_SIZE_PX;
  const name = formatThumbnailName(assetId, sizePx);
  if (await assets.size(scope, name)) return name;

  const createThumbnail = async (): Promise<string | undefined> => {
    const source =
      sizePx < DEFAULT_THUMBNAIL_SIZE_PX
        ? await ensureThumbnail(assets, scope, assetId, DEFAULT_THUMBNAIL_SIZE_PX)
        : assetId;
    const stream = source && (await assets.get(scope, source));
    if (!stream) return undefined;
    const webp = await resizeToWebp(await buffer(stream), sizePx, source.endsWith(".svg"));
    return putThumbnail(assets, scope, assetId, sizePx, webp);
  };
  const key = `${scope}/${name}`;
  const pending =
    pendingThumbnails.get(key) ?? createThumbnail().finally(() => pendingThumbnails.delete(key));
  pendingThumbnails.set(key, pending);
  return pending;
}

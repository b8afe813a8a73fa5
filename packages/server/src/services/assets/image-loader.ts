import { buffer } from "node:stream/consumers";
import { parseAssetPath } from "@gesso/protocol";
import type { ImageLoader } from "@gesso/rendering";
import type { CanvasRecord } from "../../events/canvas-record.ts";
import { type AssetStore, getAssetScope } from "../../storage/blobs/asset-store.ts";
import { getMediaType } from "./media-types.ts";
import { DEFAULT_THUMBNAIL_SIZE_PX, ensureThumbnail } from "./thumbnails.ts";

/**
 * Creates the renderer's image loader for one canvas. It reads only that canvas's image assets, and
 * never fetches a URL, so an export cannot expose another canvas's assets or make a request.
 */
export function createAssetImageLoader(assets: AssetStore, record: CanvasRecord): ImageLoader {
  const scope = getAssetScope(record);
  const parseImageAssetId = (url: string): string | undefined => {
    const { canvasId, assetId = "" } = parseAssetPath(url) ?? {};
    const isImageOfCanvas = canvasId === record.state.id && getMediaType(assetId).type === "image";
    return isImageOfCanvas ? assetId : undefined;
  };
  return {
    canLoad: (url) => parseImageAssetId(url) !== undefined,
    async loadImage(url, minSizePx) {
      const assetId = parseImageAssetId(url);
      // The default thumbnail is stored at upload, while a smaller one would have to be generated.
      const sizePx = Math.max(minSizePx, DEFAULT_THUMBNAIL_SIZE_PX);
      const name = assetId && (await ensureThumbnail(assets, scope, assetId, sizePx));
      const stream = name && (await assets.get(scope, name));
      return stream ? buffer(stream) : undefined;
    },
  };
}

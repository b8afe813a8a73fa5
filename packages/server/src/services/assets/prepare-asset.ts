import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import type { AssetStore } from "../../storage/blobs/asset-store.ts";
import type { FileInspection } from "./inspect-file.ts";
import { DEFAULT_THUMBNAIL_SIZE_PX, putThumbnail } from "./thumbnails.ts";

/** An asset whose id is known, but which is not stored until `put` is called. */
export interface PreparedAsset {
  assetId: string;
  /** The size of all files that `put` stores. */
  storedBytes: number;
  put(assets: AssetStore, scope: string): Promise<void>;
}

/** `source` is a file path or the file's content. */
export function prepareAsset(
  source: string | Buffer,
  { hash, bytes }: { hash: string; bytes: number },
  { extension, thumbnail }: FileInspection,
): PreparedAsset {
  const assetId = `${hash}.${extension}`;
  return {
    assetId,
    storedBytes: bytes + (thumbnail?.length ?? 0),
    async put(assets, scope) {
      if (await assets.size(scope, assetId)) return;
      const body = typeof source === "string" ? createReadStream(source) : Readable.from([source]);
      await assets.put(scope, { name: assetId, bytes }, body);
      if (thumbnail)
        await putThumbnail(assets, scope, assetId, DEFAULT_THUMBNAIL_SIZE_PX, thumbnail);
    },
  };
}

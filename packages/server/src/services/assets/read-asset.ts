import type { Readable } from "node:stream";
import { type AssetTicket, formatAssetPath, GessoError, parseAssetPath } from "@gesso/protocol";
import { signAssetTicket } from "../../auth/asset-tickets.ts";
import type { Caller } from "../../auth/caller.ts";
import { type ByteRange, getAssetScope } from "../../storage/blobs/asset-store.ts";
import type { ServiceDependencies } from "../dependencies.ts";
import { authorizeAssetRead } from "./asset-access.ts";
import { type AssetMediaType, getMediaType } from "./media-types.ts";
import { ensureThumbnail } from "./thumbnails.ts";

/** A stored asset or thumbnail whose content has not been read yet. */
export interface AssetFile extends AssetMediaType {
  /** Derived from the content, so it can serve as an ETag. */
  name: string;
  sizeBytes: number;
  createStream(range?: ByteRange): Promise<Readable>;
}

export async function issueAssetTicket(
  { rooms, secret }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
): Promise<AssetTicket> {
  await rooms.getAuthorizedRecord(caller, canvasId, "read");
  return signAssetTicket(secret, caller, canvasId);
}

/** Opens an asset or, if it is an image and `thumbnailSizePx` is set, its thumbnail. */
export async function openAsset(
  { rooms, assets }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  { assetId, thumbnailSizePx }: { assetId: string; thumbnailSizePx?: number },
): Promise<AssetFile> {
  const throwNotFound = (): never => {
    throw new GessoError(
      "not_found",
      `Asset "${assetId.slice(0, 80)}" was not found in canvas "${canvasId}".`,
    );
  };
  const scope = getAssetScope(await authorizeAssetRead(rooms, caller, canvasId, assetId));
  // `assetId` becomes a file name, so anything but a well-formed id must not reach the store.
  if (parseAssetPath(formatAssetPath({ canvasId, assetId }))?.assetId !== assetId) throwNotFound();
  const name =
    thumbnailSizePx && getMediaType(assetId).type === "image"
      ? ((await ensureThumbnail(assets, scope, assetId, thumbnailSizePx)) ?? throwNotFound())
      : assetId;
  return {
    ...getMediaType(name),
    name,
    sizeBytes: (await assets.size(scope, name)) ?? throwNotFound(),
    createStream: async (range) => (await assets.get(scope, name, range)) ?? throwNotFound(),
  };
}

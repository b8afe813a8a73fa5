import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { formatAssetPath, GessoError, type UploadedAsset } from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import type { Limits } from "../../common/limits.ts";
import { removeAssetsIfErased } from "../canvases/trash.ts";
import type { ServiceDependencies } from "../dependencies.ts";
import { inspectFile } from "./inspect-file.ts";
import { getMediaType } from "./media-types.ts";
import { prepareAsset } from "./prepare-asset.ts";
import { storeAssets } from "./store-assets.ts";

interface AssetUpload {
  /** Not read until the caller is authorized. */
  chunks: AsyncIterable<Uint8Array>;
  /** The sender's claims. They can cause a rejection, but are otherwise not trusted. */
  declaredBytes: number;
  declaredType?: string;
}

/** Stores a file under the SHA-256 of its content. */
export async function uploadAsset(
  dependencies: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  { chunks, declaredBytes, declaredType = "" }: AssetUpload,
): Promise<UploadedAsset> {
  const { rooms, assets, limits, store } = dependencies;
  const record = await rooms.getAuthorizedRecord(caller, canvasId, "upload");
  if (declaredBytes > limits.uploadBytes) throw createUploadTooLargeError(limits);
  await using directory = await mkdtempDisposable(join(tmpdir(), "gesso-upload-"));
  const path = join(directory.path, "upload");
  const { hash, bytes } = await spoolToFile(chunks, path, limits);
  const { extension, dimensions, thumbnail } = await inspectFile(path, bytes, limits);
  if (extension === "bin" && /^(image|video)\//i.test(declaredType)) {
    throw createInvalidBodyError(
      `The file's content does not match its Content-Type, ${declaredType.slice(0, 80)}.`,
    );
  }
  const asset = prepareAsset(path, { hash, bytes }, { extension, thumbnail });
  const { assetId } = asset;
  await storeAssets(dependencies, caller, record, [asset]);
  if ((await store.getCanvas(record.key))?.state.epoch !== record.state.epoch) {
    await removeAssetsIfErased({ store, assets }, record);
    throw new GessoError("not_found", `Canvas "${canvasId}" was deleted during the upload.`);
  }
  const { type, contentType } = getMediaType(assetId);
  const url = formatAssetPath({ canvasId, assetId });
  return { assetId, url, type, contentType, bytes, ...dimensions };
}

/** Buffers the upload on disk, not in memory, since its hash is unknown until its last byte. */
async function spoolToFile(
  chunks: AsyncIterable<Uint8Array>,
  path: string,
  limits: Limits,
): Promise<{ hash: string; bytes: number }> {
  const hash = createHash("sha256");
  let receivedBytes = 0;
  await pipeline(async function* () {
    for await (const chunk of chunks) {
      receivedBytes += chunk.length;
      if (receivedBytes > limits.uploadBytes) throw createUploadTooLargeError(limits);
      hash.update(chunk);
      yield chunk;
    }
  }, createWriteStream(path));
  if (!receivedBytes)
    throw createInvalidBodyError(
      "The upload is empty. Send the file's content as the request body.",
    );
  return { hash: hash.digest("hex"), bytes: receivedBytes };
}

function createUploadTooLargeError({ uploadBytes }: Limits): GessoError {
  return new GessoError("too_large", `Upload exceeds the limit of ${uploadBytes} bytes.`);
}

function createInvalidBodyError(message: string): GessoError {
  return new GessoError("invalid_input", message, { path: "body" });
}

import type { CanvasClient } from "@gesso/client-adapter";
import { GessoError, type NodeDetail, parseAssetPath } from "@gesso/protocol";
import type { MediaFile } from "./provider.ts";

/** Returns the asset id in a node's `url`, or undefined unless the asset belongs to `canvas`. */
export function getNodeAssetId(canvas: CanvasClient, { url }: NodeDetail): string | undefined {
  const asset = parseAssetPath(url);
  return asset?.canvasId === canvas.id ? asset.assetId : undefined;
}

/** Downloads the asset of `node`. Any editor can set `url`, so fetching it could allow SSRF. */
export async function downloadNodeMedia(
  canvas: CanvasClient,
  node: NodeDetail,
  signal: AbortSignal,
): Promise<MediaFile> {
  const assetId = getNodeAssetId(canvas, node);
  if (assetId) return toMediaFile(await canvas.readAsset(assetId, { signal }));
  throw new GessoError(
    "invalid_input",
    `The url of node "${node.id}" is not an asset of this canvas, and the agent does not fetch external URLs. Upload it first.`,
  );
}

export async function toMediaFile(blob: Blob): Promise<MediaFile> {
  return { bytes: new Uint8Array(await blob.arrayBuffer()), contentType: blob.type };
}

/** Uploads a file and returns its media item fields. Throws unless it is of `expectedType`. */
export async function uploadMediaFile(
  canvas: CanvasClient,
  { bytes }: MediaFile,
  expectedType: "image" | "video",
  signal: AbortSignal,
) {
  const asset = await canvas.upload(bytes as BufferSource, { signal });
  const { type, url, assetId, width, height } = asset;
  if (type === expectedType) return { type, url, assetId, width, height };
  throw new GessoError(
    "invalid_input",
    `Expected a supported ${expectedType} format, but the file was detected as type "${type}".`,
  );
}

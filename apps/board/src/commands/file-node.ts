import type { Size } from "@gesso/canvas-doc";
import type { NewNode } from "@gesso/client-adapter";
import type { UploadedAsset } from "@gesso/protocol";
import { getFileStem } from "../ui/files.ts";

export const MAX_MEDIA_NODE_SIDE = 400;
const MIN_MEDIA_NODE_SIDE = 8;

/**
 * Returns a function that creates the node for `file` from its uploaded asset, preserving the
 * aspect ratio. A video is measured immediately, because browsers defer media loading in hidden
 * tabs and the tab may be hidden by the time the upload finishes.
 */
export function createFileNodeFactory(file: File): (asset: UploadedAsset) => Promise<NewNode> {
  const videoSizePromise = file.type.startsWith("video/") ? measureVideo(file) : undefined;
  return async (asset) => {
    const { type, url, assetId } = asset;
    const { width, height } = (await videoSizePromise) ?? asset;
    const title = type === "file" ? file.name : getFileStem(file);
    const size = width && height ? { size: scaleToNodeSize({ width, height }) } : {};
    return { type, ...size, data: { title, url, assetId } };
  };
}

/**
 * Reads a video's dimensions, which the server reports only for images. Returns 0 by 0 if this
 * browser cannot decode `file`.
 */
async function measureVideo(file: File): Promise<Size> {
  const video = document.createElement("video");
  await new Promise((resolve) => {
    video.onloadedmetadata = video.onerror = resolve;
    video.preload = "metadata";
    video.src = URL.createObjectURL(file);
  });
  URL.revokeObjectURL(video.src);
  return { width: video.videoWidth, height: video.videoHeight };
}

function scaleToNodeSize({ width, height }: Size): Size {
  const scale = Math.min(1, MAX_MEDIA_NODE_SIDE / Math.max(width, height));
  const scaleSide = (lengthPx: number): number =>
    Math.max(MIN_MEDIA_NODE_SIDE, Math.round(lengthPx * scale));
  return { width: scaleSide(width), height: scaleSide(height) };
}

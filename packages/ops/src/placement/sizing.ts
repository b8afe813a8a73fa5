import { type CanvasNode, getDefaultNodeSize, type Size } from "@gesso/canvas-doc";
import type { MediaItem } from "@gesso/protocol";

/** The maximum size of a media node that has no anchor to derive its size from. */
const MAX_UNANCHORED_SIZE: Size = { width: 512, height: 512 };

/** Anchors of these types are not used to size media, since their size is unrelated to it. */
const NON_MEDIA_TYPES = new Set(["text", "message", "group", "link", "file", "workflow"]);

/** Returns the largest size within `maxSize`, preserving the aspect ratio if it is known. */
export function scaleToFit({ width, height }: Partial<Size>, maxSize: Size): Size {
  if (!width || !height) return { width: maxSize.width, height: maxSize.height };
  return width * maxSize.height >= height * maxSize.width
    ? { width: maxSize.width, height: Math.min(maxSize.height, (maxSize.width * height) / width) }
    : { width: Math.min(maxSize.width, (maxSize.height * width) / height), height: maxSize.height };
}

export function computeMediaSize(item: MediaItem, anchor: CanvasNode | undefined): Size {
  if (anchor && !NON_MEDIA_TYPES.has(anchor.type) && anchor.size.width && anchor.size.height) {
    return scaleToFit(item, anchor.size);
  }
  const { width, height } = item;
  if (!width || !height) return getDefaultNodeSize(item.type);
  const isWithinMaxSize =
    width <= MAX_UNANCHORED_SIZE.width && height <= MAX_UNANCHORED_SIZE.height;
  return isWithinMaxSize ? { width, height } : scaleToFit(item, MAX_UNANCHORED_SIZE);
}

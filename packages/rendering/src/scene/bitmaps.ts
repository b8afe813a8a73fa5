import { type Size, textField } from "@gesso/canvas-doc";
import pLimit from "p-limit";
import sharp from "sharp";
import type { RenderScene } from "./scene.ts";

/** Supplies the images that nodes refer to. The renderer itself performs no I/O on a node's URL. */
export interface ImageLoader {
  /** Returns whether `url` is an image that this loader may read. Others render as placeholders. */
  canLoad(url: string): boolean;
  /**
   * Returns the encoded image, or undefined if it is missing.
   *
   * @param url A URL that `canLoad` accepted.
   * @param minSizePx The longer side that the renderer needs, so a thumbnail can be returned.
   */
  loadImage(url: string, minSizePx: number): Promise<Uint8Array | undefined>;
}

/** An image downscaled to its rendered size. `id` is its element id in the SVG's `<defs>`. */
export type Bitmap = Size & { id: string; href: string };

const MAX_IMAGES = 400;
const MAX_BITMAP_SIZE_PX = 4096;
/** Overlapping images may together have at most this multiple of the output's pixel count. */
const MAX_IMAGE_OVERDRAW = 3;

/** Shared by all renders, so that decoding leaves libuv threads free for other work. */
const decodeLimiter = pLimit(3);

/** Loads the largest images of `scene`, at most `MAX_IMAGES`, and returns them by URL. */
export async function loadBitmaps(
  scene: RenderScene,
  imageLoader: ImageLoader,
): Promise<Map<unknown, Bitmap>> {
  const sizesByUrl = new Map<string, Size>();
  for (const { node, rect } of scene.nodes) {
    const url = textField(node.data, "url");
    if (url === undefined || !imageLoader.canLoad(url)) continue;
    const { width = 0, height = 0 } = sizesByUrl.get(url) ?? {};
    sizesByUrl.set(url, {
      width: Math.max(width, rect.width),
      height: Math.max(height, rect.height),
    });
  }
  const getVisibleArea = ({ width, height }: Size): number =>
    Math.min(width, scene.width) * Math.min(height, scene.height);
  const largestImages = [...sizesByUrl]
    .sort(([, a], [, b]) => getVisibleArea(b) - getVisibleArea(a))
    .slice(0, MAX_IMAGES);
  const totalPixels = largestImages.reduce((sum, [, size]) => sum + size.width * size.height, 0);
  const downscale =
    largestImages.length > MAX_IMAGE_OVERDRAW
      ? Math.min(1, Math.sqrt((MAX_IMAGE_OVERDRAW * getVisibleArea(scene)) / totalPixels))
      : 1;
  const scaleLength = (length: number): number =>
    Math.min(Math.ceil(length * downscale), MAX_BITMAP_SIZE_PX);

  const bitmaps = new Map<unknown, Bitmap>();
  await decodeLimiter.map(largestImages, async ([url, { width, height }], index) => {
    const size = { width: scaleLength(width), height: scaleLength(height) };
    const bytes = await imageLoader.loadImage(url, Math.max(size.width, size.height));
    if (bytes) bitmaps.set(url, { id: `i${index}`, ...(await encodeBitmap(bytes, size)) });
  });
  return bitmaps;
}

async function encodeBitmap(bytes: Uint8Array, maxSize: Size): Promise<Omit<Bitmap, "id">> {
  const image = sharp(bytes).resize({ ...maxSize, fit: "inside", withoutEnlargement: true });
  // PNG or JPEG, because some SVG viewers cannot decode WebP.
  const encoder = (await image.metadata()).hasAlpha
    ? image.png()
    : image.jpeg({ quality: 90, chromaSubsampling: "4:4:4" });
  const { data, info } = await encoder.toBuffer({ resolveWithObject: true });
  const href = `data:image/${info.format};base64,${data.toString("base64")}`;
  return { width: info.width, height: info.height, href };
}

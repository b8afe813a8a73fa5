import { GessoError } from "@gesso/protocol";
import type { Sharp, SharpOptions } from "sharp";

export type ImageDimensions = { width: number; height: number };

const DECODE_TIMEOUT_SECONDS = 30;

/** Returns the dimensions after EXIF orientation. It reads only the image's header. */
export async function readImageDimensions(
  input: string | Buffer,
  maxPixels: number,
): Promise<ImageDimensions> {
  const { width, height } = (await (await openImage(input)).metadata()).autoOrient;
  if (width * height <= maxPixels) return { width, height };
  throw new GessoError(
    "too_large",
    `Image of ${width} × ${height} pixels exceeds the limit of ${maxPixels} pixels. Scale it down.`,
  );
}

/** Returns an auto-oriented WebP without metadata. Only a vector image is scaled up. */
export async function resizeToWebp(
  input: string | Buffer,
  maxSidePx: number,
  isVector: boolean,
): Promise<Buffer> {
  // `readImageDimensions` has enforced the pixel limit. Decoder warnings are tolerated, since
  // camera files often cause them.
  return (await openImage(input, { autoOrient: true, failOn: "truncated" }))
    .timeout({ seconds: DECODE_TIMEOUT_SECONDS })
    .resize(maxSidePx, maxSidePx, { fit: "inside", withoutEnlargement: !isVector })
    .webp({ quality: 82, effort: 2 })
    .toBuffer();
}

async function openImage(input: string | Buffer, options?: SharpOptions): Promise<Sharp> {
  const { default: sharp } = await import("sharp");
  // sharp's file cache would keep temporary upload files open, and no file is read twice.
  sharp.cache({ files: 0 });
  return sharp(input, { limitInputPixels: false, ...options });
}

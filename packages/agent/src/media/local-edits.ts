import type { Size } from "@gesso/canvas-doc";
import { createFieldError } from "@gesso/protocol";
import sharp, { type Sharp } from "sharp";
import { z } from "zod";
import type { MediaFile } from "./provider.ts";
import { imageRegionSchema, toPixelRegion } from "./region.ts";

const MAX_PIXEL_COUNT = 64_000_000;
const TRANSPARENT = { r: 0, g: 0, b: 0, alpha: 0 };
const pixelLengthSchema = z.int().min(1).max(16_384);

export const localEditShape = {
  edit: z.enum([
    "resize",
    "upscale",
    "crop",
    "cut_out",
    "flip_horizontal",
    "flip_vertical",
    "rotate",
    "extend",
    "white_background",
  ]),
  width: pixelLengthSchema
    .optional()
    .describe("For resize, in pixels. Set one side to keep the aspect ratio."),
  height: pixelLengthSchema.optional(),
  factor: z.number().gt(1).max(8).optional().describe("For upscale (2) and extend (1.5)."),
  region: imageRegionSchema
    .optional()
    .describe("For crop, and for cut_out, which makes the rest transparent."),
  degrees: z
    .number()
    .min(-360)
    .max(360)
    .optional()
    .describe("For rotate, clockwise. 90 by default."),
};
export type LocalEdit = z.output<z.ZodObject<typeof localEditShape>>;

/** Applies `edit` in process, without a model. Outputs PNG to avoid a second lossy encoding. */
export async function applyLocalEdit({ bytes }: MediaFile, edit: LocalEdit): Promise<MediaFile> {
  const { autoOrient: size } = await sharp(bytes).metadata();
  const pipeline = buildEditPipeline(sharp(bytes).autoOrient(), size, edit);
  return { bytes: await pipeline.png().toBuffer(), contentType: "image/png" };
}

export async function hasTransparency({ bytes }: MediaFile): Promise<boolean> {
  const image = sharp(bytes);
  return (await image.metadata()).hasAlpha && !(await image.stats()).isOpaque;
}

function buildEditPipeline(image: Sharp, size: Size, request: LocalEdit): Sharp {
  const { edit, width, height, factor, degrees = 90 } = request;
  switch (edit) {
    case "resize": {
      const scale = width ? width / size.width : height && height / size.height;
      if (!scale) throw createFieldError(["width"], 'or height is required when edit is "resize"');
      const outputSize = { width: size.width * scale, height: height ?? size.height * scale };
      // Pad when both dimensions are given, so that a new aspect ratio does not distort or crop.
      const fit = width && height ? "contain" : "fill";
      return image.resize({
        ...validateOutputSize(outputSize, "width"),
        fit,
        background: TRANSPARENT,
      });
    }
    case "upscale":
      return image.resize({ ...scaleSize(size, factor ?? 2), fit: "fill" });
    case "crop":
    case "cut_out": {
      if (!request.region) throw createFieldError(["region"], `is required when edit is "${edit}"`);
      const box = toPixelRegion(request.region, size);
      if (edit === "crop") return image.extract(box);
      const { left, top } = box;
      const [right, bottom] = [size.width - left - box.width, size.height - top - box.height];
      return image.extract(box).extend({ left, top, right, bottom, background: TRANSPARENT });
    }
    case "flip_horizontal":
      return image.flop();
    case "flip_vertical":
      return image.flip();
    case "rotate":
      return image.rotate(degrees, { background: TRANSPARENT });
    case "extend": {
      const extendedSize = scaleSize(size, factor ?? 1.5);
      const left = Math.round((extendedSize.width - size.width) / 2);
      const top = Math.round((extendedSize.height - size.height) / 2);
      return image.extend({ left, top, right: left, bottom: top, background: TRANSPARENT });
    }
    case "white_background":
      return image.flatten({ background: "#fff" });
  }
}

function scaleSize({ width, height }: Size, factor: number): Size {
  return validateOutputSize({ width: width * factor, height: height * factor }, "factor");
}

function validateOutputSize(size: Size, field: string): Size {
  const [width, height] = [Math.round(size.width) || 1, Math.round(size.height) || 1];
  if (width * height <= MAX_PIXEL_COUNT) return { width, height };
  const problem = `would produce ${width} × ${height} pixels, which exceeds the maximum of ${MAX_PIXEL_COUNT / 1e6} million`;
  throw createFieldError([field], problem, "too_large");
}

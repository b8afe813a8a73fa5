import type { Rect, Size } from "@gesso/canvas-doc";
import type { Region } from "sharp";
import { z } from "zod";

const fractionSchema = z.number().min(0).max(1);

export const imageRegionSchema = z
  .strictObject({
    x: fractionSchema,
    y: fractionSchema,
    width: fractionSchema.positive(),
    height: fractionSchema.positive(),
  })
  .refine(
    ({ x, y, width, height }) => Math.max(x + width, y + height) <= 1 + 1e-9,
    "x + width and y + height must be at most 1",
  )
  .describe("Normalized 0-1 coordinates.");

/** Converts a normalized region to integer pixels, clamped to `image` and at least 1 × 1. */
export function toPixelRegion({ x, y, width, height }: Rect, image: Size): Region {
  const toPixelSpan = (offset: number, length: number, totalPixels: number): [number, number] => {
    const start = Math.min(totalPixels - 1, Math.max(0, Math.round(offset * totalPixels)));
    return [
      start,
      Math.max(1, Math.min(totalPixels, Math.round((offset + length) * totalPixels)) - start),
    ];
  };
  const [left, pixelWidth] = toPixelSpan(x, width, image.width);
  const [top, pixelHeight] = toPixelSpan(y, height, image.height);
  return { left, top, width: pixelWidth, height: pixelHeight };
}

export const formatPercent = (fraction: number): string => `${Math.round(fraction * 100)}%`;

/** Formats a normalized region as percentages, for a prompt. */
export function describeRegion({ x, y, width, height }: Rect): string {
  const horizontalRange = `${formatPercent(x)} to ${formatPercent(x + width)} across`;
  return `in the area ${horizontalRange}, ${formatPercent(y)} to ${formatPercent(y + height)} down`;
}

import sharp from "sharp";
import type { RenderScene } from "../scene/scene.ts";
import { renderSvgElement } from "../svg/elements.ts";
import { PALETTE } from "./palette.ts";

const MAX_GRID_SIZE = 1024;
/** The minimum width and height of a node in grid cells, so that it is visible at any zoom. */
const MIN_MARK_CELLS = 1.5;

/** Renders `densityRects` as one coverage image, in time independent of the rectangles' sizes. */
export async function renderDensityMap({
  densityRects,
  ...imageSize
}: RenderScene): Promise<string> {
  if (!densityRects.length) return "";
  const cellsPerPixel = Math.min(1, MAX_GRID_SIZE / Math.max(imageSize.width, imageSize.height));
  const [width, height] = [
    Math.ceil(imageSize.width * cellsPerPixel),
    Math.ceil(imageSize.height * cellsPerPixel),
  ];
  const stride = width + 2;

  // A 2D difference array: each rectangle updates its corners, and prefix sums give the coverage.
  const coverageDeltas = new Float64Array(stride * (height + 2));
  const addDelta = (index: number, amount: number): void => {
    coverageDeltas[index] = (coverageDeltas[index] as number) + amount;
  };
  const addCorner = (cornerX: number, cornerY: number, sign: number): void => {
    const [x, y] = [Math.min(Math.max(cornerX, 0), width), Math.min(Math.max(cornerY, 0), height)];
    const [fractionX, fractionY, index] = [x % 1, y % 1, Math.floor(y) * stride + Math.floor(x)];
    addDelta(index, sign * (1 - fractionX) * (1 - fractionY));
    addDelta(index + 1, sign * fractionX * (1 - fractionY));
    addDelta(index + stride, sign * (1 - fractionX) * fractionY);
    addDelta(index + stride + 1, sign * fractionX * fractionY);
  };
  for (const rect of densityRects) {
    const [x, y] = [rect.x * cellsPerPixel, rect.y * cellsPerPixel];
    const right = x + Math.max(rect.width * cellsPerPixel, MIN_MARK_CELLS);
    const bottom = y + Math.max(rect.height * cellsPerPixel, MIN_MARK_CELLS);
    addCorner(x, y, 1);
    addCorner(right, y, -1);
    addCorner(x, bottom, -1);
    addCorner(right, bottom, 1);
  }

  const alpha = new Uint8ClampedArray(width * height);
  const columnSums = new Float64Array(width);
  for (let y = 0; y < height; y++) {
    for (let x = 0, rowSum = 0; x < width; x++) {
      rowSum += coverageDeltas[y * stride + x] as number;
      columnSums[x] = (columnSums[x] as number) + rowSum;
      alpha[y * width + x] = (columnSums[x] as number) * 200;
    }
  }
  const png = await sharp({ create: { width, height, channels: 3, background: PALETTE.line } })
    .joinChannel(Buffer.from(alpha.buffer), { raw: { width, height, channels: 1 } })
    .png()
    .toBuffer();
  const href = `data:image/png;base64,${png.toString("base64")}`;
  return renderSvgElement("image", {
    width: width / cellsPerPixel,
    height: height / cellsPerPixel,
    href,
  });
}

import pLimit from "p-limit";
import sharp from "sharp";
import { renderDensityMap } from "./layers/density-map.ts";
import { renderEdge } from "./layers/edges.ts";
import { renderNode } from "./layers/nodes.ts";
import { renderAnnotations, renderIdLabels } from "./layers/overlays.ts";
import { PALETTE } from "./layers/palette.ts";
import { type ImageLoader, loadBitmaps } from "./scene/bitmaps.ts";
import type { RenderScene } from "./scene/scene.ts";
import { renderSvgElement } from "./svg/elements.ts";
import { TextRenderer } from "./text/text-renderer.ts";

/**
 * Renders a self-contained SVG: images are inlined as data URLs, and text is glyph outlines.
 *
 * @param scene The result of `buildScene`.
 * @param imageLoader The source of the images that nodes refer to.
 * @param options `labels` adds each node's id as a label.
 */
export async function renderSceneToSvg(
  scene: RenderScene,
  imageLoader: ImageLoader,
  { labels }: { labels: boolean },
): Promise<string> {
  const { width, height, scale, nodes } = scene;
  const [bitmaps, densityMap] = await Promise.all([
    loadBitmaps(scene, imageLoader),
    renderDensityMap(scene),
  ]);
  const context = { scale, now: Date.now(), textRenderer: new TextRenderer(), bitmaps };
  // Layers are rendered from top to bottom, so that the top ones get the limited glyph budget.
  const overlays = [
    ...renderAnnotations(nodes, context, { width, height }),
    ...(labels ? renderIdLabels(nodes, context, { width, height }) : []),
  ];
  const edges = scene.edges.map((edge) => renderEdge(edge, context));
  const nodeElements = nodes.toReversed().map((sceneNode) => renderNode(sceneNode, context));
  const layers = [
    renderSvgElement("rect", { width, height, fill: PALETTE.background }),
    densityMap,
    ...edges.map(({ line }) => line),
    ...nodeElements.reverse(),
    ...edges.map(({ label }) => label),
    ...overlays,
  ];
  const images = [...bitmaps.values()].map((bitmap) => renderSvgElement("image", bitmap));
  return renderSvgElement(
    "svg",
    { xmlns: "http://www.w3.org/2000/svg", width, height, viewBox: `0 0 ${width} ${height}` },
    renderSvgElement("defs", {}, context.textRenderer.renderDefinitions(), ...images),
    layers.join("\n"),
  );
}

/** Each rasterization occupies a libuv thread, which file reads and thumbnails also need. */
const rasterizeLimiter = pLimit(2);

/** Converts the output of `renderSceneToSvg` to an opaque PNG. */
export function rasterizeSvg(svg: string): Promise<Buffer> {
  // `unlimited` removes the XML parser's attribute size limit, which an inlined image can exceed.
  return rasterizeLimiter(() =>
    sharp(Buffer.from(svg), { unlimited: true })
      .removeAlpha()
      .png({ compressionLevel: 4 })
      .toBuffer(),
  );
}

// Importing this package loads sharp and fontkit, so the server imports it on first use.
export { rasterizeSvg, renderSceneToSvg } from "./render-scene.ts";
export type { ImageLoader } from "./scene/bitmaps.ts";
export { buildScene } from "./scene/scene.ts";
export { renderSvgElement } from "./svg/elements.ts";
export { TextRenderer } from "./text/text-renderer.ts";

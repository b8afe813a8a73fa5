import { loadCanvasData, readCanvas } from "@gesso/canvas-doc";
import sharp from "sharp";
import { expect, test, vi } from "vitest";
import { buildImageNode } from "../../../test/support/samples.ts";
import { buildScene, renderSceneToSvg } from "./index.ts";

test("loads each accepted URL once at its rendered size, and renders placeholders for the others", async () => {
  const png = await sharp({ create: { width: 40, height: 30, channels: 3, background: "red" } })
    .png()
    .toBuffer();
  const urls = ["memory:red", "memory:red", "memory:missing", "https://example.com/a.png"];
  const nodes = urls.map((url, index) => buildImageNode(`n${index}`, index * 500, 0, { url }));
  const scene = buildScene(readCanvas(loadCanvasData({ nodes })), {
    region: { x: 0, y: 0, width: 2000, height: 300 },
    maxSize: 1000,
  });
  const imageLoader = {
    canLoad: (url) => url.startsWith("memory:"),
    loadImage: vi.fn(async (url) => (url === "memory:red" ? png : undefined)),
  };

  const svg = await renderSceneToSvg(scene, imageLoader, { labels: false });

  expect(imageLoader.loadImage.mock.calls).toEqual([
    ["memory:red", 200],
    ["memory:missing", 200],
  ]);
  expect(svg.match(/<image /g)).toHaveLength(1);
  expect(svg.match(/<use href="#i0"/g)).toHaveLength(2);
  expect(svg).toContain('aria-label="image at example.com"');
});

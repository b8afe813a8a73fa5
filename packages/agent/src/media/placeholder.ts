import { hashJson, type Size } from "@gesso/canvas-doc";
import { renderSvgElement, TextRenderer } from "@gesso/rendering";
import sharp from "sharp";
import type { MediaFile, MediaProvider, MediaRequest } from "./provider.ts";

export const PLACEHOLDER_LABEL = "Placeholder · 占位图";

const LONG_SIDE_PX = 768;
/** At this font size, the label wraps to two lines at the minimum image width. */
const MIN_FONT_SIZE_PX = 14;
const BACKGROUND_COLORS = ["#ece4d8", "#dde8e2", "#dfe4f0", "#efe0e2", "#e7e1ef", "#e9ead7"];

/** Renders the prompt as an image that is labelled as a placeholder. Makes no network requests. */
export const placeholderProvider: MediaProvider = {
  model: "placeholder",
  placeholder: true,
  generate: renderPlaceholders,
  edit: renderPlaceholders,
};

function renderPlaceholders({ prompt, count, shape }: MediaRequest): Promise<MediaFile[]> {
  const aspectRatio = shape?.width && shape.height ? shape.width / shape.height : 1;
  const getSideLength = (factor: number): number =>
    Math.round(LONG_SIDE_PX * Math.max(0.2, Math.min(1, factor)));
  const size = { width: getSideLength(aspectRatio), height: getSideLength(1 / aspectRatio) };
  const colorIndex = Number.parseInt(hashJson([prompt]).slice(0, 4), 16);
  const files = Array.from({ length: count }, (_, index) => {
    const label = `${PLACEHOLDER_LABEL}${count > 1 ? ` · ${index + 1}/${count}` : ""}`;
    return renderPlaceholder(
      size,
      BACKGROUND_COLORS[(colorIndex + index) % BACKGROUND_COLORS.length] as string,
      label,
      prompt,
    );
  });
  return Promise.all(files);
}

async function renderPlaceholder(
  { width, height }: Size,
  background: string,
  label: string,
  prompt: string,
): Promise<MediaFile> {
  const margin = Math.min(width, height) / 10;
  const textRenderer = new TextRenderer();
  const renderText = (text: string, y: number, size: number, color: string): string => {
    const area = { x: margin, y, width: width - 2 * margin, height: height - margin - y };
    return textRenderer.renderBlock(text, area, { size: Math.max(MIN_FONT_SIZE_PX, size), color });
  };
  const quotedPrompt = `“${prompt.replace(/\s+/g, " ").trim()}”`;
  const layers = [
    renderSvgElement("rect", { width, height, fill: background }),
    renderText(label, margin, margin / 2.5, "#8a4b2d"),
    renderText(
      quotedPrompt,
      margin + Math.max(1.2 * margin, 3 * MIN_FONT_SIZE_PX),
      margin / (quotedPrompt.length > 60 ? 2.2 : 1.5),
      "#26221e",
    ),
  ];
  const svg = renderSvgElement(
    "svg",
    { xmlns: "http://www.w3.org/2000/svg", width, height },
    renderSvgElement("defs", {}, textRenderer.renderDefinitions()),
    ...layers,
  );
  const bytes = await sharp(Buffer.from(svg)).removeAlpha().png().toBuffer();
  return { bytes, contentType: "image/png" };
}

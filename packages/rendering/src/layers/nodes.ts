import { getRectCenter, inflateRect, type Rect, readSlot, textField } from "@gesso/canvas-doc";
import type { Bitmap } from "../scene/bitmaps.ts";
import type { SceneNode } from "../scene/scene.ts";
import { renderSvgElement, renderSvgRect, roundCoordinate } from "../svg/elements.ts";
import type { TextRenderer } from "../text/text-renderer.ts";
import { COLOR_BY_SLOT_STATUS, PALETTE, toSafeColor } from "./palette.ts";

/** The state that all layers of one render share. */
export interface RenderContext {
  scale: number;
  now: number;
  textRenderer: TextRenderer;
  bitmaps: Map<unknown, Bitmap>;
}

type NodeRenderer = (sceneNode: SceneNode, context: RenderContext) => string[];

const findFirstString = ({ node }: SceneNode, ...keys: string[]): string | undefined =>
  keys.map((key) => textField(node.data, key)).find(Boolean);

/** Converts canvas units to pixels, with a minimum that keeps a stroke visible at any zoom. */
export const scaleStrokeWidth = (widthUnits: number, { scale }: RenderContext): number =>
  Math.max(widthUnits * scale, 0.6);

function renderFrame(rect: Rect, context: RenderContext, fill: string, color?: string): string {
  const rx = 8 * context.scale;
  const outline = {
    stroke: color ?? PALETTE.border,
    "stroke-width": scaleStrokeWidth(color ? 2 : 1, context),
  };
  return (
    renderSvgRect(rect, { rx, fill, ...outline }) +
    (color ? renderSvgRect(rect, { rx, fill: color, "fill-opacity": 0.07 }) : "")
  );
}

function renderTitle(
  sceneNode: SceneNode,
  { scale, textRenderer }: RenderContext,
  fontSize = 13,
  color = PALETTE.mutedText,
): string {
  const size = fontSize * scale;
  const area = { ...sceneNode.rect, y: sceneNode.rect.y - size * 1.6, height: size * 1.4 };
  return textRenderer.renderBlock(findFirstString(sceneNode, "title", "label") ?? "", area, {
    size,
    color,
  });
}

/** Renders `heading` above a smaller `detail` line, both centered in `rect`. */
function renderCaption(
  rect: Rect,
  { scale, textRenderer }: RenderContext,
  color: string,
  heading: string,
  detail: string,
): string[] {
  const size = Math.min(20 * scale, rect.height / 4);
  const getLineRect = (offsetEm: number): Rect => ({
    ...inflateRect(rect, -10 * scale),
    y: getRectCenter(rect).y + offsetEm * size,
    height: size * 1.4,
  });
  return [
    textRenderer.renderBlock(heading, getLineRect(-1.3), { size, color, centered: true }),
    textRenderer.renderBlock(detail, getLineRect(0.2), {
      size: size * 0.7,
      color: PALETTE.mutedText,
      centered: true,
    }),
  ];
}

/** Returns the rectangle of the node's image when it is fitted as by `object-fit: contain`. */
export function getImageRect({ node, rect }: SceneNode, { bitmaps }: RenderContext): Rect {
  const bitmap = bitmaps.get(node.data.url);
  if (!bitmap) return rect;
  const scale = Math.min(rect.width / bitmap.width, rect.height / bitmap.height);
  const [width, height] = [bitmap.width * scale, bitmap.height * scale];
  return {
    x: rect.x + (rect.width - width) / 2,
    y: rect.y + (rect.height - height) / 2,
    width,
    height,
  };
}

const renderImageNode: NodeRenderer = (sceneNode, context) => {
  const { node, rect } = sceneNode;
  const bitmap = context.bitmaps.get(node.data.url);
  if (!bitmap) {
    const url = findFirstString(sceneNode, "url") ?? "";
    const host = URL.canParse(url) ? new URL(url).host : "";
    const heading = findFirstString(sceneNode, "title") ?? node.type;
    return [
      renderFrame(rect, context, PALETTE.placeholder),
      ...renderCaption(rect, context, PALETTE.text, heading, host ? `image at ${host}` : "image"),
    ];
  }
  const imageRect = getImageRect(sceneNode, context);
  const transform = `translate(${roundCoordinate(imageRect.x)} ${roundCoordinate(imageRect.y)}) scale(${(imageRect.width / bitmap.width).toPrecision(5)})`;
  return [
    renderSvgElement("use", { href: `#${bitmap.id}`, transform }),
    renderSvgRect(imageRect, {
      fill: "none",
      stroke: PALETTE.border,
      "stroke-width": scaleStrokeWidth(0.5, context),
    }),
    renderTitle({ node, rect: imageRect }, context),
  ];
};

const renderVideoNode: NodeRenderer = (sceneNode, context) => {
  const { rect } = sceneNode;
  const { x, y } = getRectCenter(rect);
  const size = Math.min(rect.width / 8, rect.height / 8, 30 * context.scale);
  const points = [x - size * 0.7, y - size, x + size, y, x - size * 0.7, y + size]
    .map(roundCoordinate)
    .join(" ");
  return [
    renderFrame(rect, context, PALETTE.video),
    renderSvgElement("polygon", { points, fill: PALETTE.card }),
    renderTitle(sceneNode, context),
  ];
};

const renderSlotNode: NodeRenderer = ({ node, rect }, context) => {
  const { status, slotType, label } = readSlot(node, context.now);
  const color = COLOR_BY_SLOT_STATUS[status];
  const width = scaleStrokeWidth(2, context);
  const dashedStroke = {
    stroke: color,
    "stroke-width": width,
    "stroke-dasharray": `${roundCoordinate(width * 5)} ${roundCoordinate(width * 3)}`,
  };
  const heading = label ?? textField(node.data, "title") ?? "Slot";
  return [
    renderSvgRect(rect, {
      rx: 8 * context.scale,
      fill: color,
      "fill-opacity": 0.05,
      ...dashedStroke,
    }),
    ...renderCaption(rect, context, color, heading, `${slotType} · ${status}`),
  ];
};

const renderGroupNode: NodeRenderer = (sceneNode, context) => {
  const color = toSafeColor(sceneNode.node.data.color);
  return [
    renderFrame(sceneNode.rect, context, "none", color ?? PALETTE.border),
    renderTitle(sceneNode, context, 20, color),
  ];
};

/** The default renderer, for text, link and file nodes, and for custom node types. */
const renderCardNode: NodeRenderer = (sceneNode, context) => {
  const { node, rect } = sceneNode;
  const { scale, textRenderer } = context;
  const text = findFirstString(sceneNode, "text", "content", "file", "url", "prompt", "note");
  const padding = Math.min(12 * scale, rect.height / 5);
  const textStyle = {
    size: 16 * scale,
    color: node.type === "link" ? COLOR_BY_SLOT_STATUS.empty : PALETTE.text,
  };
  const content =
    text === undefined && node.type !== "text"
      ? renderCaption(
          rect,
          context,
          PALETTE.text,
          findFirstString(sceneNode, "title", "label") ?? "",
          node.type,
        )
      : [
          textRenderer.renderBlock(text ?? "", inflateRect(rect, -padding), textStyle),
          renderTitle(sceneNode, context),
        ];
  return [renderFrame(rect, context, PALETTE.card, toSafeColor(node.data.color)), ...content];
};

const RENDERER_BY_TYPE = new Map(
  Object.entries({
    image: renderImageNode,
    video: renderVideoNode,
    group: renderGroupNode,
    "agent-slot": renderSlotNode,
  }),
);

export function renderNode(sceneNode: SceneNode, context: RenderContext): string {
  const { id, type, data } = sceneNode.node;
  const render =
    context.bitmaps.has(data.url) && type !== "link"
      ? renderImageNode
      : (RENDERER_BY_TYPE.get(type) ?? renderCardNode);
  return renderSvgElement("g", { "data-node-id": id }, ...render(sceneNode, context));
}

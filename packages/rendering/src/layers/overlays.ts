import {
  type Annotation,
  getAnnotations,
  overlapsRect,
  type Point,
  type Rect,
  type Size,
  textField,
} from "@gesso/canvas-doc";
import { annotationInputSchema } from "@gesso/ops";
import type { SceneNode } from "../scene/scene.ts";
import { renderSvgElement, renderSvgRect } from "../svg/elements.ts";
import { renderArrowhead } from "./edges.ts";
import { getImageRect, type RenderContext } from "./nodes.ts";
import { PALETTE, toSafeColor } from "./palette.ts";

// The top layers of a render: annotations and node id labels.

const MAX_ANNOTATIONS = 2000;
const LABEL_FONT_SIZE_PX = 11;
/** Smaller nodes get no overlays, which would cover them completely. */
const MIN_NODE_SIZE_PX = 24;

const isLargeEnough = ({ rect }: SceneNode): boolean =>
  Math.max(rect.width, rect.height) >= MIN_NODE_SIZE_PX;
const clamp = (min: number, value: number, max: number): number =>
  Math.max(min, Math.min(value, max));

export function renderAnnotations(
  nodes: SceneNode[],
  context: RenderContext,
  outputSize: Size,
): string[] {
  return nodes
    .filter(isLargeEnough)
    .flatMap((sceneNode) =>
      getAnnotations(sceneNode.node).map((annotation, index) => ({ sceneNode, annotation, index })),
    )
    .slice(0, MAX_ANNOTATIONS)
    .map(({ sceneNode, annotation, index }) =>
      renderAnnotation(annotation, index, getImageRect(sceneNode, context), context, outputSize),
    );
}

function renderAnnotation(
  annotation: Annotation,
  index: number,
  imageRect: Rect,
  context: RenderContext,
  outputSize: Size,
): string {
  // Stored annotations are unvalidated, because any peer can write them.
  const bounds = annotationInputSchema.shape.bounds.safeParse(annotation.bounds).data;
  const target = annotationInputSchema.shape.targetPoint.safeParse(annotation.targetPoint).data;
  const color = toSafeColor(annotation.color) ?? PALETTE.annotation;
  const markScale = Math.max(context.scale, 0.5);
  const stroke = { fill: "none", stroke: color, "stroke-width": 2.5 * markScale };
  const toOutputPoint = ({ x, y }: Point): Point => ({
    x: imageRect.x + x * imageRect.width,
    y: imageRect.y + y * imageRect.height,
  });
  const parts: string[] = [];
  let getLabelPosition = (_width: number, height: number): Point => ({
    x: imageRect.x + 6 * markScale,
    y: imageRect.y + 6 * markScale + index * (height + 2),
  });

  if (bounds) {
    const area = {
      ...toOutputPoint(bounds),
      width: bounds.width * imageRect.width,
      height: bounds.height * imageRect.height,
    };
    const dashArray =
      annotation.type === "crop-box" ? `${8 * markScale} ${5 * markScale}` : undefined;
    const rx = annotation.type === "freehand" ? Math.min(area.width, area.height) / 2 : undefined;
    parts.push(renderSvgRect(area, { ...stroke, rx, "stroke-dasharray": dashArray }));
    getLabelPosition = (_width, height) => ({ x: area.x - markScale, y: area.y - height });
  }
  if (target) {
    const tip = toOutputPoint(target);
    // The shaft extends toward the image's center, where the label has the most space.
    const shaftDirection = { x: target.x > 0.5 ? -0.6 : 0.6, y: target.y > 0.5 ? -0.8 : 0.8 };
    const getShaftPoint = (distance: number): Point => ({
      x: tip.x + shaftDirection.x * distance * markScale,
      y: tip.y + shaftDirection.y * distance * markScale,
    });
    const [shaftStart, shaftEnd] = [getShaftPoint(10), getShaftPoint(44)];
    parts.push(
      renderSvgElement("line", {
        x1: shaftStart.x,
        y1: shaftStart.y,
        x2: shaftEnd.x,
        y2: shaftEnd.y,
        ...stroke,
      }),
      renderArrowhead(tip, shaftDirection, 13 * markScale, color),
    );
    getLabelPosition = (width, height) => ({
      x: shaftEnd.x - width / 2,
      y: shaftEnd.y - (shaftDirection.y < 0 ? height : 0),
    });
  }
  const isLightColor = /^(yellow|white|pink|cyan|#[d-f].[c-f].{3})$/i.test(color);
  const labelStyle = {
    size: 14 * context.scale,
    color: isLightColor ? PALETTE.text : PALETTE.card,
    background: color,
    maxWidthEm: 16,
    maxLines: 4,
  };
  const label = context.textRenderer.renderLabel(
    textField(annotation, "text") ?? "",
    labelStyle,
    (width, height) => {
      const { x, y } = getLabelPosition(width, height);
      if (!overlapsRect({ x, y, width, height }, { x: 0, y: 0, ...outputSize })) return undefined;
      return {
        x: clamp(0, x, outputSize.width - width),
        y: clamp(0, y, outputSize.height - height),
      };
    },
  );
  return renderSvgElement("g", { "data-annotation-id": annotation.id }, ...parts, label);
}

/** Labels have a fixed size, so a vision model can read them. Overlapping labels are omitted. */
export function renderIdLabels(
  nodes: SceneNode[],
  { textRenderer }: RenderContext,
  outputSize: Size,
): string[] {
  const occupiedRects: Rect[] = [];
  const labelStyle = {
    size: LABEL_FONT_SIZE_PX,
    color: PALETTE.card,
    background: PALETTE.text,
    maxWidthEm: 30,
    maxLines: 1,
  };
  return nodes
    .filter(isLargeEnough)
    .toReversed()
    .map(({ node, rect }) =>
      textRenderer.renderLabel(node.id, labelStyle, (width, height) => {
        const x = clamp(0, rect.x, outputSize.width - width);
        const bottom = rect.y + rect.height;
        const freeRect = [bottom - height / 2, bottom - height * 1.6, rect.y]
          .map((y) => ({ x, y: clamp(0, y, outputSize.height - height), width, height }))
          .find(
            (candidate) => !occupiedRects.some((occupied) => overlapsRect(occupied, candidate)),
          );
        if (freeRect) occupiedRects.push(freeRect);
        return freeRect;
      }),
    );
}

import {
  computeEdgePorts,
  containsRect,
  type EdgePort,
  getEdgeLabel,
  getEdgeRelation,
  inflateRect,
  type Point,
} from "@gesso/canvas-doc";
import type { RenderScene } from "../scene/scene.ts";
import { MAX_SVG_COORDINATE, renderSvgElement, roundCoordinate } from "../svg/elements.ts";
import { type RenderContext, scaleStrokeWidth } from "./nodes.ts";
import { PALETTE, toSafeColor } from "./palette.ts";

const offsetPoint = ({ x, y }: Point, direction: Point, distance: number): Point => ({
  x: x + direction.x * distance,
  y: y + direction.y * distance,
});
const formatPoint = ({ x, y }: Point): string => `${roundCoordinate(x)},${roundCoordinate(y)}`;

/** Renders a triangle at `tip`. `shaftDirection` is the unit vector from `tip` along the shaft. */
export function renderArrowhead(
  tip: Point,
  shaftDirection: Point,
  size: number,
  fill: string,
): string {
  const base = offsetPoint(tip, shaftDirection, size);
  const perpendicular = { x: shaftDirection.y, y: -shaftDirection.x };
  const points = [
    tip,
    offsetPoint(base, perpendicular, size / 2),
    offsetPoint(base, perpendicular, -size / 2),
  ];
  return renderSvgElement("polygon", { points: points.map(formatPoint).join(" "), fill });
}

/** Scales a port's position toward the origin, so that it is within `MAX_SVG_COORDINATE`. */
function clampPort({ position, normal }: EdgePort): EdgePort {
  const scale = Math.min(1, MAX_SVG_COORDINATE / Math.hypot(position.x, position.y));
  return { position: { x: position.x * scale, y: position.y * scale }, normal };
}

/** Returns `line` and `label` separately, because nodes are layered between them. */
export function renderEdge(
  { edge, sourceRect, targetRect }: RenderScene["edges"][number],
  context: RenderContext,
): { line: string; label: string } {
  const { data = {} } = edge;
  const relation = getEdgeRelation(edge);
  // A fill edge is redundant when the slot already contains its result.
  if (relation === "fill" && containsRect(inflateRect(sourceRect, 1), targetRect))
    return { line: "", label: "" };
  const color =
    toSafeColor(data.color) ?? (relation === "revision" ? PALETTE.revision : PALETTE.line);
  const ports = computeEdgePorts(edge, sourceRect, targetRect);
  const [start, end] = [clampPort(ports.start), clampPort(ports.end)];
  const strokeWidth = scaleStrokeWidth(2, context);
  const arrowheadSize = strokeWidth * 5.5;
  const controlDistance = Math.min(
    Math.hypot(end.position.x - start.position.x, end.position.y - start.position.y) / 2.2,
    200 * context.scale,
  );
  const [hasStartArrow, hasEndArrow] = [data.fromEnd === "arrow", data.toEnd !== "none"];
  const curveStart = offsetPoint(start.position, start.normal, hasStartArrow ? arrowheadSize : 0);
  const curveEnd = offsetPoint(end.position, end.normal, hasEndArrow ? arrowheadSize : 0);
  const [startControl, endControl] = [
    offsetPoint(curveStart, start.normal, controlDistance),
    offsetPoint(curveEnd, end.normal, controlDistance),
  ];
  const curve = `M${formatPoint(curveStart)}C${[startControl, endControl, curveEnd].map(formatPoint).join(" ")}`;
  const line = renderSvgElement(
    "g",
    { "data-edge-id": edge.id },
    renderSvgElement("path", {
      d: curve,
      fill: "none",
      stroke: color,
      "stroke-width": strokeWidth,
    }),
    hasStartArrow ? renderArrowhead(start.position, start.normal, arrowheadSize, color) : "",
    hasEndArrow ? renderArrowhead(end.position, end.normal, arrowheadSize, color) : "",
  );
  const getMidpoint = (axis: "x" | "y"): number =>
    (curveStart[axis] + 3 * startControl[axis] + 3 * endControl[axis] + curveEnd[axis]) / 8;
  const labelStyle = {
    size: 14 * context.scale,
    color: PALETTE.text,
    background: PALETTE.background,
    maxWidthEm: 16,
    maxLines: 3,
  };
  const label = context.textRenderer.renderLabel(
    getEdgeLabel(edge) ?? "",
    labelStyle,
    (labelWidth, labelHeight) => ({
      x: getMidpoint("x") - labelWidth / 2,
      y: getMidpoint("y") - labelHeight / 2,
    }),
  );
  return { line, label };
}

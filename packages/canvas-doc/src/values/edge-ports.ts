import type { CanvasEdge } from "./edge.ts";
import { getRectCenter, type Point, type Rect } from "./geometry.ts";

/** The midpoint of one side of a node, and that side's outward unit normal. */
export type EdgePort = { position: Point; normal: Point };

const NORMAL_BY_SIDE = new Map<unknown, Point>([
  ["top", { x: 0, y: -1 }],
  ["right", { x: 1, y: 0 }],
  ["bottom", { x: 0, y: 1 }],
  ["left", { x: -1, y: 0 }],
]);

/**
 * Computes the endpoints of an edge. Each is on the side in `data.fromSide` or `data.toSide`, or by
 * default on the side that faces the other node. `hasExplicitSides` is true if both are set.
 */
export function computeEdgePorts(
  { data }: CanvasEdge,
  sourceRect: Rect,
  targetRect: Rect,
): { start: EdgePort; end: EdgePort; hasExplicitSides: boolean } {
  const sourceNormal = NORMAL_BY_SIDE.get(data?.fromSide);
  const targetNormal = NORMAL_BY_SIDE.get(data?.toSide);
  return {
    start: createPort(sourceRect, sourceNormal ?? getFacingNormal(sourceRect, targetRect)),
    end: createPort(targetRect, targetNormal ?? getFacingNormal(targetRect, sourceRect)),
    hasExplicitSides: !!(sourceNormal && targetNormal),
  };
}

/** Returns the normal of `rect` that points at `otherRect`, on the axis with the larger gap. */
function getFacingNormal(rect: Rect, otherRect: Rect): Point {
  const center = getRectCenter(rect);
  const otherCenter = getRectCenter(otherRect);
  const horizontalGap = Math.abs(otherCenter.x - center.x) - (rect.width + otherRect.width) / 2;
  const verticalGap = Math.abs(otherCenter.y - center.y) - (rect.height + otherRect.height) / 2;
  return horizontalGap >= verticalGap
    ? { x: otherCenter.x < center.x ? -1 : 1, y: 0 }
    : { x: 0, y: otherCenter.y < center.y ? -1 : 1 };
}

function createPort(rect: Rect, normal: Point): EdgePort {
  const { x, y } = getRectCenter(rect);
  return {
    position: { x: x + (normal.x * rect.width) / 2, y: y + (normal.y * rect.height) / 2 },
    normal,
  };
}

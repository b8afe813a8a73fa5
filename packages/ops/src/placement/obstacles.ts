import {
  type CanvasNode,
  type CanvasView,
  getNodeRect,
  inflateRect,
  type Point,
  type Rect,
  type Size,
} from "@gesso/canvas-doc";

export const NODE_MARGIN = 40;

/** Just below the margin, so that rounding cannot make a node exactly at the margin an obstacle. */
const CLEARANCE = NODE_MARGIN - 0.01;

export function createRect(position: Point, size: Size): Rect {
  return getNodeRect({ position, size });
}

/** Spatial queries over the nodes that a new rectangle must not overlap. */
export interface ObstacleIndex {
  /** Returns whether `rect` overlaps any obstacle. */
  hasOverlap(rect: Rect): boolean;
  /** Returns the obstacles within `NODE_MARGIN` of `rect`, in no particular order. */
  findNearby(rect: Rect): CanvasNode[];
}

export function createObstacleIndex(
  canvas: Pick<CanvasView, "findStoredNodes">,
  isIgnored: (node: CanvasNode) => boolean = () => false,
): ObstacleIndex {
  const findObstacles = (area: Rect): CanvasNode[] =>
    canvas.findStoredNodes(area).filter((node) => !isIgnored(node));
  return {
    hasOverlap: (rect) => findObstacles(rect).length > 0,
    findNearby: (rect) => findObstacles(inflateRect(rect, CLEARANCE)),
  };
}

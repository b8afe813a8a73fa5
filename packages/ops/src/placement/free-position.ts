import {
  type CanvasNode,
  type CanvasView,
  containsRect,
  getAncestorIds,
  getNodeRect,
  getRectCenter,
  isGroup,
  type Point,
  type Size,
} from "@gesso/canvas-doc";
import { type AnchorSide, findPositionBeside } from "./beside.ts";
import { findNearestFreePosition } from "./nearest.ts";
import { createObstacleIndex } from "./obstacles.ts";

interface PlacementOptions {
  anchor?: CanvasNode;
  placement?: AnchorSide | "viewport-center";
  /** The desired top-left corner. Takes precedence over `anchor`. */
  targetPosition?: Point;
  viewportCenter?: Point;
}

/** Returns the top-left corner at which a node of `size` overlaps no obstacle. */
export function findFreePosition(canvas: CanvasView, size: Size, options: PlacementOptions): Point {
  const { anchor, placement = "right", targetPosition, viewportCenter = { x: 0, y: 0 } } = options;
  // Groups are not obstacles here: a `targetPosition` inside a group puts the node in that group.
  if (targetPosition)
    return findNearestFreePosition(createObstacleIndex(canvas, isGroup), {
      ...targetPosition,
      ...size,
    });
  if (anchor && placement !== "viewport-center") {
    const isEnclosingGroup = (node: CanvasNode): boolean =>
      isGroup(node) &&
      node.id !== anchor.id &&
      containsRect(getNodeRect(node), getNodeRect(anchor));
    return findPositionBeside(
      createObstacleIndex(canvas, isEnclosingGroup),
      getNodeRect(anchor),
      size,
      placement,
    );
  }
  const origin = { x: viewportCenter.x - size.width / 2, y: viewportCenter.y - size.height / 2 };
  return findNearestFreePosition(createObstacleIndex(canvas), { ...origin, ...size });
}

/** Returns the free top-left corner, in canvas coordinates, nearest to the center of `parent`. */
export function findFreeChildPosition(canvas: CanvasView, size: Size, parent: CanvasNode): Point {
  const ancestorIds = getAncestorIds(canvas, parent).add(parent.id);
  const { x, y } = getRectCenter(getNodeRect(parent));
  return findNearestFreePosition(
    createObstacleIndex(canvas, (node) => isGroup(node) || ancestorIds.has(node.id)),
    { x: x - size.width / 2, y: y - size.height / 2, ...size },
  );
}

import { computeBounds, getNodeRect, type Point, type Rect, type Size } from "@gesso/canvas-doc";
import { createRect, NODE_MARGIN, type ObstacleIndex } from "./obstacles.ts";

export type AnchorSide = "right" | "left" | "below" | "above";

/** The length of a lane, in multiples of the new node's size plus its margin. */
const LANE_LENGTH_FACTOR = 6;
/** Lanes after these use exponential search, which bounds the cost on dense canvases. */
const LINEAR_SEARCH_LANES = 2;

/**
 * Finds a free position for `size` on `side` of `anchor`: adjacent if possible, otherwise further
 * along the same lane, then in later lanes. A lane is a row (stacked downwards) for "left" and
 * "right", and a column (stacked to the right) for "above" and "below".
 */
export function findPositionBeside(
  obstacles: ObstacleIndex,
  anchor: Rect,
  size: Size,
  side: AnchorSide,
): Point {
  const adjacentPosition = getAdjacentPosition(anchor, size, side);
  if (!obstacles.hasOverlap(createRect(adjacentPosition, size))) return adjacentPosition;
  const isHorizontal = side === "right" || side === "left";
  const getLaneStart = (lane: number): Point =>
    isHorizontal
      ? { x: adjacentPosition.x, y: adjacentPosition.y + lane * (size.height + NODE_MARGIN) }
      : { x: adjacentPosition.x + lane * (size.width + NODE_MARGIN), y: adjacentPosition.y };
  for (let lane = 0; lane < LINEAR_SEARCH_LANES; lane++) {
    const position = scanLane(obstacles, getLaneStart(lane), size, side);
    if (position) return position;
  }
  const freeLane = findFreeLane(
    (lane) => !obstacles.findNearby(createRect(getLaneStart(lane), size)).length,
  );
  // The previous lane may be partly occupied. Fill it first, to keep results packed.
  return scanLane(obstacles, getLaneStart(freeLane - 1), size, side) ?? getLaneStart(freeLane);
}

function getAdjacentPosition(rect: Rect, size: Size, side: AnchorSide): Point {
  if (side === "right") return { x: rect.x + rect.width + NODE_MARGIN, y: rect.y };
  if (side === "left") return { x: rect.x - NODE_MARGIN - size.width, y: rect.y };
  if (side === "below") return { x: rect.x, y: rect.y + rect.height + NODE_MARGIN };
  return { x: rect.x, y: rect.y - NODE_MARGIN - size.height };
}

/** Advances from `start` past obstacles. Returns `undefined` if the lane has no free position. */
function scanLane(
  obstacles: ObstacleIndex,
  start: Point,
  size: Size,
  side: AnchorSide,
): Point | undefined {
  const [axis, length] =
    side === "right" || side === "left"
      ? (["x", size.width] as const)
      : (["y", size.height] as const);
  let position = start;
  while (Math.abs(position[axis] - start[axis]) < LANE_LENGTH_FACTOR * (length + NODE_MARGIN)) {
    const obstacleBounds = computeBounds(
      obstacles.findNearby(createRect(position, size)).map(getNodeRect),
    );
    if (!obstacleBounds) return position;
    const nextPosition = getAdjacentPosition(obstacleBounds, size, side);
    position =
      axis === "x" ? { x: nextPosition.x, y: position.y } : { x: position.x, y: nextPosition.y };
  }
  return undefined;
}

/**
 * Finds a free lane whose predecessor is blocked, by exponential and then binary search. It
 * terminates because every lane outside the canvas bounds is free.
 */
function findFreeLane(isLaneFree: (lane: number) => boolean): number {
  let blockedLane = LINEAR_SEARCH_LANES - 1;
  let freeLane = LINEAR_SEARCH_LANES;
  while (!isLaneFree(freeLane)) [blockedLane, freeLane] = [freeLane, freeLane * 2];
  while (freeLane - blockedLane > 1) {
    const middleLane = Math.floor((blockedLane + freeLane) / 2);
    if (isLaneFree(middleLane)) freeLane = middleLane;
    else blockedLane = middleLane;
  }
  return freeLane;
}

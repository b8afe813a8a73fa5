import {
  type CanvasEdge,
  computeEdgePorts,
  type EdgePort,
  overlapsRect,
  type Point,
  type Rect,
} from "@gesso/canvas-doc";

/** Distance between a node's border and the edge's endpoint, in canvas units. */
const PORT_GAP = 6;
const ARROWHEAD_LENGTH = 7;
const MIN_CONTROL_DISTANCE = 10;
/** Limits how far the curve extends from a port that faces away from the other node. */
const MAX_DETOUR_DISTANCE = 150;

const translatePoint = (point: Point, direction: Point, distance: number): Point => ({
  x: point.x + direction.x * distance,
  y: point.y + direction.y * distance,
});
const formatPoint = ({ x, y }: Point): string => `${x},${y}`;

/**
 * Returns the SVG paths of an edge's Bézier curve and arrowheads. Returns undefined if the nodes
 * overlap and `edge` specifies no sides, because overlapping nodes have no facing sides.
 */
export function routeEdge(edge: CanvasEdge, sourceRect: Rect, targetRect: Rect) {
  const ports = computeEdgePorts(edge, sourceRect, targetRect);
  if (!ports.hasExplicitSides && overlapsRect(sourceRect, targetRect)) return undefined;
  const startPort = offsetPort(ports.start);
  const endPort = offsetPort(ports.end);
  const startControlPoint = getControlPoint(startPort, endPort.position);
  const endControlPoint = getControlPoint(endPort, startPort.position);
  const getMidpointCoordinate = (axis: "x" | "y"): number =>
    (startPort.position[axis] +
      3 * startControlPoint[axis] +
      3 * endControlPoint[axis] +
      endPort.position[axis]) /
    8;
  return {
    linePath: `M${formatPoint(startPort.position)}C${formatPoint(startControlPoint)} ${formatPoint(endControlPoint)} ${formatPoint(endPort.position)}`,
    startArrowheadPath: createArrowheadPath(startPort),
    endArrowheadPath: createArrowheadPath(endPort),
    midpoint: { x: getMidpointCoordinate("x"), y: getMidpointCoordinate("y") },
  };
}

function offsetPort({ position, normal }: EdgePort): EdgePort {
  return { position: translatePoint(position, normal, PORT_GAP), normal };
}

function getControlPoint({ position, normal }: EdgePort, oppositePosition: Point): Point {
  const dx = oppositePosition.x - position.x;
  const dy = oppositePosition.y - position.y;
  const forwardDistance = dx * normal.x + dy * normal.y;
  const detourDistance = Math.min(Math.hypot(dx, dy) / 3, MAX_DETOUR_DISTANCE);
  return translatePoint(
    position,
    normal,
    Math.max(forwardDistance / 2, detourDistance, MIN_CONTROL_DISTANCE),
  );
}

function createArrowheadPath({ position, normal }: EdgePort): string {
  const basePoint = translatePoint(position, normal, ARROWHEAD_LENGTH);
  const formatCorner = (distance: number): string =>
    formatPoint(translatePoint(basePoint, { x: normal.y, y: normal.x }, distance));
  return `M${formatCorner(ARROWHEAD_LENGTH * 0.8)}L${formatPoint(position)}L${formatCorner(-ARROWHEAD_LENGTH * 0.8)}`;
}

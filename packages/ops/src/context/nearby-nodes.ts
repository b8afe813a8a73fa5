import {
  type CanvasNode,
  type CanvasView,
  compareStrings,
  containsRect,
  getNodeRect,
  inflateRect,
  overlapsRect,
  type Point,
  type Rect,
} from "@gesso/canvas-doc";

const INITIAL_SEARCH_RADIUS = 256;

/**
 * Returns nodes in `area` by distance from `focus`: at least `minCount`, if `area` has that many.
 * The search radius doubles until then, so the cost does not depend on the size of `area`.
 */
export function findNearbyNodes(
  canvas: CanvasView,
  focus: Point,
  area: Rect,
  minCount: number,
): CanvasNode[] {
  const clampToRange = (value: number, min: number, length: number): number =>
    Math.min(Math.max(value, min), min + length);
  const getNearestPoint = (rect: Rect): Point => ({
    x: clampToRange(focus.x, rect.x, rect.width),
    y: clampToRange(focus.y, rect.y, rect.height),
  });
  const getDistance = (node: CanvasNode): number => {
    const { x, y } = getNearestPoint(getNodeRect(node));
    return Math.hypot(x - focus.x, y - focus.y);
  };
  // Clamp the start to the content bounds. From far outside, the first hit would match many nodes.
  const startRect = {
    ...getNearestPoint(intersectRects(area, canvas.bounds() ?? area)),
    width: 0,
    height: 0,
  };
  for (let radius = INITIAL_SEARCH_RADIUS; ; radius *= 2) {
    const searchRect = inflateRect(startRect, radius);
    const nodes = overlapsRect(searchRect, area)
      ? canvas.nodesIn(intersectRects(searchRect, area))
      : [];
    if (
      nodes.length >= minCount ||
      containsRect(searchRect, area) ||
      radius > Number.MAX_SAFE_INTEGER
    ) {
      return nodes.sort((a, b) => getDistance(a) - getDistance(b) || compareStrings(a.id, b.id));
    }
  }
}

function intersectRects(a: Rect, b: Rect): Rect {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const [right, bottom] = [
    Math.min(a.x + a.width, b.x + b.width),
    Math.min(a.y + a.height, b.y + b.height),
  ];
  return { x, y, width: Math.max(0, right - x), height: Math.max(0, bottom - y) };
}

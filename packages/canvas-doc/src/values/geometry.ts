export type Point = { x: number; y: number };
export type Size = { width: number; height: number };
export type Rect = Point & Size;

/** The canvas-to-screen transform: `screenPoint = canvasPoint * zoom + (x, y)`. */
export type Viewport = Point & { zoom: number };

export const ORIGIN: Point = { x: 0, y: 0 };

export function addPoints(a: Point, b: Point): Point {
  return { x: a.x + b.x, y: a.y + b.y };
}

export function subtractPoints(a: Point, b: Point): Point {
  return { x: a.x - b.x, y: a.y - b.y };
}

/** Returns the bounds of `node` in canvas coordinates, also if it is a child of another node. */
export function getNodeRect(node: { position: Point; positionAbsolute?: Point; size: Size }): Rect {
  const { positionAbsolute: position = node.position, size } = node;
  return { x: position.x, y: position.y, width: size.width, height: size.height };
}

export function getRectCenter(rect: Rect): Point {
  return { x: rect.x + rect.width / 2, y: rect.y + rect.height / 2 };
}

/** Returns whether the interiors of `a` and `b` intersect. A shared edge is not an overlap. */
export function overlapsRect(a: Rect, b: Rect): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function containsRect(outer: Rect, inner: Rect): boolean {
  return (
    outer.x <= inner.x &&
    outer.y <= inner.y &&
    outer.x + outer.width >= inner.x + inner.width &&
    outer.y + outer.height >= inner.y + inner.height
  );
}

export function inflateRect({ x, y, width, height }: Rect, margin: number): Rect {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

export function computeBounds(rects: Iterable<Rect>): Rect | undefined {
  let left = Infinity;
  let top = Infinity;
  let right = -Infinity;
  let bottom = -Infinity;
  for (const rect of rects) {
    left = Math.min(left, rect.x);
    top = Math.min(top, rect.y);
    right = Math.max(right, rect.x + rect.width);
    bottom = Math.max(bottom, rect.y + rect.height);
  }
  return left > right ? undefined : { x: left, y: top, width: right - left, height: bottom - top };
}

/** Returns the rectangle, in canvas coordinates, that a screen of `width` by `height` shows. */
export function getVisibleRect({ x, y, zoom, width, height }: Viewport & Size): Rect {
  return { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
}

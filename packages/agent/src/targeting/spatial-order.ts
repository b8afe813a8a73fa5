import { getRectCenter, type Rect } from "@gesso/canvas-doc";

/**
 * Sorts top to bottom, then left to right. A node joins the current row if its top edge is not
 * below the vertical center of that row's first node.
 */
export function sortInReadingOrder<T extends Rect>(nodes: T[]): T[] {
  const rows: { centerY: number; nodes: T[] }[] = [];
  for (const node of nodes.toSorted((a, b) => a.y - b.y)) {
    const row = rows.at(-1);
    if (row && node.y <= row.centerY) row.nodes.push(node);
    else rows.push({ centerY: getRectCenter(node).y, nodes: [node] });
  }
  return rows.flatMap((row) => row.nodes.sort((a, b) => a.x - b.x));
}

/**
 * Returns the nearest neighbor of `origin` on `side`, or else the outermost node on that side.
 * Returns several nodes if the outermost ones form a column, since the reference is then ambiguous.
 */
export function findNodesOnSide<T extends Rect>(
  side: "left" | "right",
  nodes: T[],
  origin?: Rect,
): T[] {
  const getOffset = (node: Rect): number => getRectCenter(node).x * (side === "right" ? 1 : -1);
  const isInSameRow = (node: Rect, other: Rect): boolean =>
    node.y < other.y + other.height && other.y < node.y + node.height;
  const neighbors = origin
    ? nodes.filter((node) => isInSameRow(node, origin) && getOffset(node) > getOffset(origin))
    : [];
  if (neighbors.length) return neighbors.sort((a, b) => getOffset(a) - getOffset(b)).slice(0, 1);
  const maxOffset = Math.max(...nodes.map(getOffset));
  return nodes.filter((node) => maxOffset - getOffset(node) <= node.width / 4);
}

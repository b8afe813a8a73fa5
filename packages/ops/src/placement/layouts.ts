import type { CanvasNode, CanvasView } from "@gesso/canvas-doc";
import { getAncestorRevisionIds } from "../history/lineage.ts";
import { arrangeRows, type LayoutBlock, splitIntoRows } from "./arrange.ts";

export const LAYOUTS = ["row", "column", "grid", "by_revision"] as const;

/** Arranges `nodes` by `layout`. The returned `nodes[i]` belongs in `block.cells[i]`. */
export function computeLayout(
  canvas: CanvasView,
  nodes: CanvasNode[],
  layout: (typeof LAYOUTS)[number],
  columns?: number,
): { nodes: CanvasNode[]; block: LayoutBlock } {
  const rows =
    layout === "by_revision"
      ? groupByOriginal(canvas, nodes)
      : splitIntoRows(nodes, { row: nodes.length, column: 1, grid: columns }[layout]);
  return { nodes: rows.flat(), block: arrangeRows(rows.map((row) => row.map(({ size }) => size))) };
}

/** Returns one row for each original node, sorted by revision depth. */
function groupByOriginal(canvas: CanvasView, nodes: CanvasNode[]): CanvasNode[][] {
  const revisions = nodes.map((node) => ({
    node,
    ancestorIds: getAncestorRevisionIds(canvas, node.id),
  }));
  const groups = Map.groupBy(revisions, ({ node, ancestorIds }) => ancestorIds[0] ?? node.id);
  return Array.from(groups.values(), (group) =>
    group.sort((a, b) => a.ancestorIds.length - b.ancestorIds.length).map(({ node }) => node),
  );
}

import { computeBounds, type Point, type Rect, type Size } from "@gesso/canvas-doc";
import { NODE_MARGIN } from "./obstacles.ts";

/** Rectangles positioned as a unit. `cells` are relative to the block's top-left corner. */
export type LayoutBlock = { size: Size; cells: Rect[] };

function createBlock(cells: Rect[]): LayoutBlock {
  const { width = 0, height = 0 } = computeBounds(cells) ?? {};
  return { size: { width, height }, cells };
}

/** Lays out a table: a column is as wide as its widest cell, and a row as tall as its tallest. */
export function arrangeRows(rows: Size[][]): LayoutBlock {
  const columnWidths: number[] = [];
  for (const row of rows) {
    row.forEach(({ width }, column) => {
      columnWidths[column] = Math.max(columnWidths[column] ?? 0, width);
    });
  }
  const cells: Rect[] = [];
  let y = 0;
  for (const row of rows) {
    let x = 0;
    row.forEach(({ width, height }, column) => {
      cells.push({ x, y, width, height });
      x += (columnWidths[column] ?? 0) + NODE_MARGIN;
    });
    y += Math.max(...row.map(({ height }) => height)) + NODE_MARGIN;
  }
  return createBlock(cells);
}

export function arrangeOverlay(sizes: Size[]): LayoutBlock {
  return createBlock(sizes.map(({ width, height }) => ({ x: 0, y: 0, width, height })));
}

/** Splits `items` into rows of length `columns`. The default gives a roughly square grid. */
export function splitIntoRows<T>(items: T[], columns = Math.ceil(Math.sqrt(items.length))): T[][] {
  const rowCount = Math.ceil(items.length / columns);
  return Array.from({ length: rowCount }, (_, row) =>
    items.slice(row * columns, (row + 1) * columns),
  );
}

export function translateCells({ cells }: LayoutBlock, origin: Point): Rect[] {
  return cells.map((cell) => ({ ...cell, x: cell.x + origin.x, y: cell.y + origin.y }));
}

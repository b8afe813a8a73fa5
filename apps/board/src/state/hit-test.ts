import { type CanvasNode, isGroup, type Point, sortParentsFirst } from "@gesso/canvas-doc";
import type { LiveCanvas } from "@gesso/client-adapter";

/** Returns the topmost node at `point`. Groups are skipped, so their interior is empty canvas. */
export function findTopmostNode(canvas: LiveCanvas, point: Point): CanvasNode | undefined {
  return sortParentsFirst(canvas.nodesIn({ ...point, width: 1, height: 1 })).findLast(
    (node) => !isGroup(node),
  );
}

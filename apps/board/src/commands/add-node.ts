import {
  containsRect,
  DEFAULT_NODE_TYPE,
  getDefaultNodeSize,
  getNodeRect,
  getRectCenter,
  type Point,
} from "@gesso/canvas-doc";
import type { LiveCanvas, NewNode } from "@gesso/client-adapter";
import type { Board } from "../state/board.ts";

/**
 * Creates, selects and reveals `node`, and returns its id. The node is centered on `center`, or
 * placed in the free space nearest the viewport's center if `center` is omitted.
 */
export function addNode({ canvas }: Board, node: NewNode, center?: Point): string {
  const { width, height } = node.size ?? getDefaultNodeSize(node.type ?? DEFAULT_NODE_TYPE);
  const position = center && { x: center.x - width / 2, y: center.y - height / 2 };
  const id = canvas.createNode({ position, ...node });
  canvas.select([id]);
  revealNode(canvas, id);
  return id;
}

/** Pans to node `id` if its center is outside the visible area. */
export function revealNode(canvas: LiveCanvas, id: string): void {
  const node = canvas.node(id);
  if (!node) return;
  const centerRect = { ...getRectCenter(getNodeRect(node)), width: 0, height: 0 };
  if (!containsRect(canvas.view.visibleArea(), centerRect))
    canvas.view.run({ operation: "pan_to", nodeIds: [id] });
}

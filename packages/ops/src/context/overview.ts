import {
  type CanvasModel,
  getNodeRect,
  getRectCenter,
  type Point,
  type Rect,
} from "@gesso/canvas-doc";
import type { CanvasOverview, NodeSummary } from "@gesso/protocol";
import { OVERVIEW_DIRECTIONS } from "@gesso/protocol";
import { findNearbyNodes } from "./nearby-nodes.ts";
import { summarizeNode } from "./node-summary.ts";

/** JSON of ids and numbers averages about 2.2 bytes per model token, as does Chinese text. */
const MAX_NEARBY_BYTES = 3800;
const MAX_NEARBY_NODES = 60;
const MAX_TEXT_LENGTH = 60;

/** Summarizes the nodes near `focusPoint` (default: the canvas centre), and counts the others. */
export function buildCanvasOverview(
  canvas: CanvasModel,
  focusPoint: Point | undefined,
  now: number,
): CanvasOverview {
  const bounds = canvas.bounds();
  const focus = focusPoint ?? (bounds ? getRectCenter(bounds) : { x: 0, y: 0 });
  const nearbyById = new Map<string, NodeSummary>();
  let totalBytes = 0;
  for (const node of bounds ? findNearbyNodes(canvas, focus, bounds, MAX_NEARBY_NODES) : []) {
    const summary = summarizeNode(node, now, MAX_TEXT_LENGTH);
    const roundedSummary = { ...summary, ...roundRect(summary) };
    totalBytes += new TextEncoder().encode(JSON.stringify(roundedSummary)).length;
    if (totalBytes > MAX_NEARBY_BYTES) break;
    nearbyById.set(node.id, roundedSummary);
  }

  const countsByDirection: CanvasOverview["elsewhere"] = {};
  for (const id of canvas.getNodeIds()) {
    const node = nearbyById.has(id) ? undefined : canvas.node(id);
    if (!node) continue;
    const { x, y } = getRectCenter(getNodeRect(node));
    const octant = Math.round(Math.atan2(y - focus.y, x - focus.x) / (Math.PI / 4));
    const direction = OVERVIEW_DIRECTIONS.at(octant) ?? "right";
    countsByDirection[direction] = (countsByDirection[direction] ?? 0) + 1;
  }
  return {
    nodeCount: canvas.getNodeCount(),
    bounds: bounds && roundRect(bounds),
    focus: { x: Math.round(focus.x), y: Math.round(focus.y) },
    near: [...nearbyById.values()],
    elsewhere: countsByDirection,
  };
}

function roundRect({ x, y, width, height }: Rect): Rect {
  const { round } = Math;
  return { x: round(x), y: round(y), width: round(width), height: round(height) };
}

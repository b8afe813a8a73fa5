import type { Point, Rect } from "@gesso/canvas-doc";
import type { NodeSummary } from "./node-summary.ts";

// Clockwise from the right, to match the angle from `Math.atan2` when y increases downwards.
export const OVERVIEW_DIRECTIONS = [
  "right",
  "belowRight",
  "below",
  "belowLeft",
  "left",
  "aboveLeft",
  "above",
  "aboveRight",
] as const;

/** Summarizes any canvas in about 2,000 tokens: the nodes near `focus`, and counts of others. */
export type CanvasOverview = {
  nodeCount: number;
  bounds?: Rect;
  focus: Point;
  /** Sorted by distance from `focus`. */
  near: NodeSummary[];
  /** The number of nodes not in `near`, by direction from `focus`. */
  elsewhere: Partial<Record<(typeof OVERVIEW_DIRECTIONS)[number], number>>;
};

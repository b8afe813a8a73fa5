import {
  type CanvasNode,
  type CanvasView,
  getRectCenter,
  getVisibleRect,
  lookupExisting,
  type Rect,
} from "@gesso/canvas-doc";
import type { CanvasViewportContext } from "@gesso/protocol";
import { findNearbyNodes } from "./nearby-nodes.ts";

export interface UserFocusOptions {
  selectedNodeIds?: readonly string[];
  /** The result of `getLatestResultIds`. */
  latestResultNodeIds?: readonly string[];
  viewport?: CanvasViewportContext;
}

/** A user's selection, latest result and viewport, resolved against one canvas. */
interface ResolvedUserFocus {
  selectedNodes: CanvasNode[];
  latestNodes: CanvasNode[];
  /**
   * Finds nodes in the visible area as `findNearbyNodes` does, ordered by their distance from the
   * centre of `focusRect`. That defaults to the visible area.
   */
  findVisibleNodes(minCount: number, focusRect?: Rect): CanvasNode[];
}

/** Resolves `options` against `canvas`. Without a screen size, the whole canvas is visible. */
export function resolveUserFocus(canvas: CanvasView, options: UserFocusOptions): ResolvedUserFocus {
  const { selectedNodeIds = [], latestResultNodeIds = [], viewport } = options;
  const visibleArea =
    viewport?.width && viewport.height ? getVisibleRect(viewport) : canvas.bounds();
  return {
    selectedNodes: lookupUniqueNodes(canvas, selectedNodeIds),
    latestNodes: lookupUniqueNodes(canvas, latestResultNodeIds),
    findVisibleNodes: (minCount, focusRect) =>
      visibleArea
        ? findNearbyNodes(canvas, getRectCenter(focusRect ?? visibleArea), visibleArea, minCount)
        : [],
  };
}

/** Returns the nodes in the order of `nodeIds`, without duplicates or missing nodes. */
export function lookupUniqueNodes(canvas: CanvasView, nodeIds: Iterable<string>): CanvasNode[] {
  return lookupExisting(new Set(nodeIds), (id) => canvas.node(id));
}

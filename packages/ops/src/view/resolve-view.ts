import {
  type CanvasNode,
  type CanvasView,
  computeBounds,
  getNodeMetadata,
  getNodeRect,
  getRectCenter,
  lookupExisting,
  type Size,
  type Viewport,
} from "@gesso/canvas-doc";
import { type CanvasViewOperationPlan, getViewPlanNodeIds } from "@gesso/protocol";
import {
  clampZoom,
  computeFitZoom,
  createCenteredViewport,
  DEFAULT_ZOOM_LIMITS,
  getViewportCenter,
  type ZoomLimits,
} from "./camera.ts";
import { findTopmostResults } from "./latest-result.ts";

const DEFAULT_PADDING_PX = 80;
const ZOOM_STEP = 1.25;
/** Used unless the plan sets `zoom`, so that a small node is not enlarged to fill the screen. */
const DEFAULT_MAX_ZOOM = { focus: 2, fitAll: 1 };

interface ViewTargetOptions {
  operationPlan: CanvasViewOperationPlan;
  /** A canvas view, or an array of its nodes in z-order. */
  nodes: CanvasView | readonly CanvasNode[];
  selectedNodeIds?: readonly string[];
  /** The result of `getLatestResultIds`. If empty, the topmost agent-generated nodes are used. */
  latestResultNodeIds?: readonly string[];
}

export interface ResolveViewOptions extends ViewTargetOptions {
  viewport: Viewport;
  containerSize: Size;
  zoomLimits?: ZoomLimits;
}

/**
 * Computes the viewport that results from a view operation.
 *
 * @param options The view plan, the nodes, the current viewport and the container size.
 * @returns `null` if the plan has no existing target or `containerSize` is empty.
 */
export function resolveCanvasViewOperation(options: ResolveViewOptions): Viewport | null {
  const { operationPlan: plan, nodes, viewport, containerSize: screen } = options;
  if (!(screen.width > 0 && screen.height > 0)) return null;
  const applyZoomLimits = (zoom: number): number =>
    clampZoom(zoom, options.zoomLimits ?? DEFAULT_ZOOM_LIMITS);
  const getCanvasBounds = () =>
    "bounds" in nodes ? nodes.bounds() : computeBounds(nodes.map(getNodeRect));
  const area =
    plan.operation === "fit_all"
      ? getCanvasBounds()
      : computeBounds(getViewTargetNodes(options).map(getNodeRect));
  const target = plan.center ?? (area && getRectCenter(area));
  const createViewport = (zoom: number): Viewport =>
    createCenteredViewport(
      target ?? getViewportCenter(viewport, screen),
      applyZoomLimits(zoom),
      screen,
    );

  switch (plan.operation) {
    case "zoom_in":
      return createViewport(
        plan.zoom && plan.zoom > viewport.zoom ? plan.zoom : viewport.zoom * ZOOM_STEP,
      );
    case "zoom_out":
      return createViewport(
        plan.zoom && plan.zoom < viewport.zoom ? plan.zoom : viewport.zoom / ZOOM_STEP,
      );
    case "zoom_to":
      return plan.zoom ? createViewport(plan.zoom) : null;
    case "pan_to":
      return target ? createViewport(plan.zoom ?? viewport.zoom) : null;
    default: {
      if (!area) return null;
      const maxZoom =
        plan.zoom ?? DEFAULT_MAX_ZOOM[plan.operation === "fit_all" ? "fitAll" : "focus"];
      const zoom = Math.min(
        maxZoom,
        computeFitZoom(area, screen, plan.padding ?? DEFAULT_PADDING_PX),
      );
      return createCenteredViewport(getRectCenter(area), applyZoomLimits(zoom), screen);
    }
  }
}

/** Returns the existing nodes that `operationPlan` targets. */
export function getViewTargetNodes(options: ViewTargetOptions): CanvasNode[] {
  const { operationPlan: plan, nodes, selectedNodeIds = [], latestResultNodeIds = [] } = options;
  const findNodes = (ids: readonly string[]): CanvasNode[] => {
    if ("bounds" in nodes) return lookupExisting(ids, (id) => nodes.node(id));
    const idSet = new Set(ids);
    return nodes.filter(({ id }) => idSet.has(id));
  };
  const explicitIds = getViewPlanNodeIds(plan);
  if (plan.operation === "focus_node") return findNodes(explicitIds.slice(0, 1));
  // Explicit ids win even for focus_selection: they are the selection at the time of the request.
  if (explicitIds.length) return findNodes(explicitIds);
  if (plan.operation === "focus_selection") return findNodes(selectedNodeIds);
  if (plan.operation !== "focus_latest_result") return [];
  if (latestResultNodeIds.length) return findNodes(latestResultNodeIds);
  const allNodes = "bounds" in nodes ? nodes.nodes() : nodes;
  if (plan.operationId === undefined) return findTopmostResults(allNodes);
  return allNodes.filter((node) => getNodeMetadata(node).operationId === plan.operationId);
}

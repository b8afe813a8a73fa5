import { getNodeRect, overlapsRect, type Rect, type Viewport } from "@gesso/canvas-doc";
import {
  getViewTargetNodes,
  type ResolveViewOptions,
  resolveCanvasViewOperation,
} from "@gesso/ops";
import type { ViewContext } from "./view-context.ts";

/** Smaller than the default padding, because the overlay already reduces the available height. */
const OVERLAY_PADDING_PX = 48;

/** Resolves a view operation. If `overlay` would occlude a target node, fits the area above it. */
export function resolveViewAvoidingOverlay(
  overlay: Rect | undefined,
  request: ViewContext & ResolveViewOptions,
): Viewport | null {
  const target = resolveCanvasViewOperation(request);
  const { operationPlan: plan, nodes, containerSize } = request;
  const isFitOperation = plan.operation === "fit_all" || plan.operation.startsWith("focus_");
  if (!target || !overlay || !isFitOperation) return target;
  const occludedRect = {
    x: (overlay.x - target.x) / target.zoom,
    y: (overlay.y - target.y) / target.zoom,
    width: overlay.width / target.zoom,
    height: overlay.height / target.zoom,
  };
  const targetNodes =
    plan.operation === "fit_all" ? nodes.nodesIn(occludedRect) : getViewTargetNodes(request);
  if (!targetNodes.some((node) => overlapsRect(getNodeRect(node), occludedRect))) return target;
  const viewAboveOverlay = resolveCanvasViewOperation({
    ...request,
    operationPlan: { ...plan, padding: plan.padding ?? OVERLAY_PADDING_PX },
    containerSize: { width: containerSize.width, height: overlay.y },
  });
  return viewAboveOverlay ?? target;
}

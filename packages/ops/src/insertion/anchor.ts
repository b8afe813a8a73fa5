import type { CanvasNode, CanvasView, FieldPath } from "@gesso/canvas-doc";
import type { PlanEnvelope } from "@gesso/protocol";
import { requireNode, type TargetFields } from "../plan/targets.ts";

/** Returns node `id`. Throws if it is missing, unless `plan.onMissingAnchor` sets a fallback. */
export function resolveReferencedNode(
  canvas: CanvasView,
  plan: PlanEnvelope,
  id: string,
  path: FieldPath,
): CanvasNode | undefined {
  return plan.onMissingAnchor === "viewport-center"
    ? canvas.node(id)
    : requireNode(canvas, id, path);
}

/** Validates `anchorNodeId` and `sourceNodeIds`. Returns the anchor, or else the first source. */
export function resolveAnchor(
  canvas: CanvasView,
  plan: PlanEnvelope & TargetFields,
): CanvasNode | undefined {
  const { anchorNodeId, sourceNodeIds = [] } = plan;
  const anchor =
    anchorNodeId === undefined
      ? undefined
      : resolveReferencedNode(canvas, plan, anchorNodeId, ["anchorNodeId"]);
  const sources = sourceNodeIds.map((id, index) =>
    resolveReferencedNode(canvas, plan, id, ["sourceNodeIds", index]),
  );
  return anchorNodeId === undefined ? sources[0] : anchor;
}

import type { CanvasModel } from "@gesso/canvas-doc";
import { getLatestResultIds, getViewTargetNodes } from "@gesso/ops";
import { getViewPlanNodeIds, type ViewPlan } from "@gesso/protocol";

export type ViewContext = ReturnType<typeof createViewContext>;

/** Combines `plan` with the nodes, selection and latest result that are needed to resolve it. */
export function createViewContext(
  model: CanvasModel,
  plan: ViewPlan,
  selectedNodeIds?: readonly string[],
) {
  return {
    operationPlan: plan,
    nodes: model,
    selectedNodeIds,
    latestResultNodeIds: getResultNodeIds(model, plan),
  };
}

/** Returns true if every target of `plan` is in `model`, or is marked there as deleted. */
export function areTargetsSynced(model: CanvasModel, plan: ViewPlan): boolean {
  const targetIds = getViewPlanNodeIds(plan);
  if (targetIds.length)
    return targetIds.every((id) => model.node(id) || model.getNodeEntries(id).edits.has("deleted"));
  if (plan.operation !== "focus_latest_result") return true;
  if (plan.operationId !== undefined) return !!model.getReceipt(plan.operationId);
  return (
    getLatestResultIds(model).length > 0 ||
    getViewTargetNodes({ operationPlan: plan, nodes: model }).length > 0
  );
}

/** Returns the targets of `focus_latest_result`: those of `operationId`, or the latest result. */
function getResultNodeIds(model: CanvasModel, { operation, operationId }: ViewPlan): string[] {
  if (operation !== "focus_latest_result") return [];
  if (operationId === undefined) return getLatestResultIds(model);
  const { createdNodeIds = [], updatedNodeIds = [] } = model.getReceipt(operationId)?.effect ?? {};
  return createdNodeIds.length ? createdNodeIds : updatedNodeIds;
}

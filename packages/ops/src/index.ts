export {
  type ApplyPlanOptions,
  type ApplyPlanResult,
  applyPlan,
  applyPlans,
  applyPlanWithHooks,
} from "./apply/apply-plan.ts";
export { type EvaluatedPlan, evaluatePlanIncrementally } from "./apply/evaluate-plan.ts";
export { computePlanDigest, parsePlan } from "./apply/parse-plan.ts";
export { createReusedIdError, verifyPlanIncrementally, writePlan } from "./apply/write-plan.ts";
export { type AgentContextOptions, buildCanvasAgentContext } from "./context/build-context.ts";
export { getNodeDetail } from "./context/node-summary.ts";
export { normalizeCanvasAgentContext } from "./context/normalize-context.ts";
export { buildCanvasOverview } from "./context/overview.ts";
export { buildCanvasScene } from "./context/scene.ts";
export { searchNodes } from "./context/search.ts";
export {
  getBestAnchorNode,
  getCanvasAgentFocusPolicy,
  getSelectedMediaNodes,
  getSelectedSlots,
} from "./context/selectors.ts";
export { diffCanvasDataIncrementally } from "./history/diff.ts";
export {
  getAncestorRevisionIds,
  getDescendantRevisionIds,
  getPreviousRevisionId,
  getSourceNodeIds,
} from "./history/lineage.ts";
export { assertSlotAcceptsSources } from "./insertion/accepted-sources.ts";
export { annotationInputSchema } from "./operations/add-annotation.ts";
export {
  ALL_OPERATIONS,
  type CanvasOperationKind,
  type CanvasOperationPlan,
  getPlanOperation,
  PLAN_OPERATIONS,
} from "./operations/registry.ts";
export { setNodeNote } from "./operations/update-note.ts";
export { findFreeChildPosition, findFreePosition } from "./placement/free-position.ts";
export { NODE_MARGIN } from "./placement/obstacles.ts";
export type { Operation, OperationContext } from "./plan/operation.ts";
export { createNodeNotFoundError, requireNode } from "./plan/targets.ts";
export { summarizeChanges } from "./policy/change-summary.ts";
export {
  evaluatePolicy,
  formatConflictReason,
  getCountedNodeIds,
  getStrictestDecision,
  isEditPlan,
  type ProposedPlan,
} from "./policy/policy.ts";
export { isEmptyValue, listReplacedValues, type NodeField } from "./policy/replaced-values.ts";
export {
  createPolicy,
  getDisabledReason,
  hasSameSettings,
  operationNameSchema,
  type Policy,
  type PolicySettings,
} from "./policy/settings.ts";
export {
  clampZoom,
  computeFitZoom,
  createCenteredViewport,
  DEFAULT_ZOOM_LIMITS,
  getViewportCenter,
  interpolateViewport,
  type ZoomLimits,
} from "./view/camera.ts";
export { getLatestResultIds } from "./view/latest-result.ts";
export {
  getViewTargetNodes,
  type ResolveViewOptions,
  resolveCanvasViewOperation,
} from "./view/resolve-view.ts";

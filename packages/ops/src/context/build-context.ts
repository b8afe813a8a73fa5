import {
  type CanvasNode,
  type CanvasView,
  computeBounds,
  getAnnotations,
  getNodeRect,
  isGroup,
  isSlot,
  readSlot,
} from "@gesso/canvas-doc";
import {
  type CanvasAgentContext,
  type CanvasAgentFocusPolicy,
  CONTEXT_LIMITS,
} from "@gesso/protocol";
import { getAncestorRevisionIds, getSourceNodeIds } from "../history/lineage.ts";
import { toNodeRefInput } from "./node-summary.ts";
import { normalizeCanvasAgentContext } from "./normalize-context.ts";
import { lookupUniqueNodes, resolveUserFocus, type UserFocusOptions } from "./user-focus.ts";

/** The number of nodes near the focus that are searched for candidates and slots. */
const NEARBY_NODE_COUNT = 100;

export interface AgentContextOptions
  extends UserFocusOptions,
    Partial<
      Pick<CanvasAgentContext, "source" | "projectId" | "canvasRevision" | "canvasUpdatedAt">
    > {
  canvas: CanvasView;
  focusPolicy?: CanvasAgentFocusPolicy;
  /** Unix time in milliseconds, used to check whether a slot's lease has expired. */
  now?: number;
}

/**
 * Builds the size-limited context that accompanies a request to an agent. Candidates are ranked:
 * the selection, the latest result, their sources, then visible nodes by distance from the focus.
 *
 * @param options The canvas, and the user's selection, latest result and viewport.
 * @returns `undefined` if there are no nodes and no viewport.
 */
export function buildCanvasAgentContext(
  options: AgentContextOptions,
): CanvasAgentContext | undefined {
  const { canvas, now = 0, ...contextFields } = options;
  const focus = resolveUserFocus(canvas, options);
  const selectedNodes = focus.selectedNodes.slice(0, CONTEXT_LIMITS.selectedNodes);
  const focusedNodes = [...selectedNodes, ...focus.latestNodes];
  const sourceIds = focusedNodes
    .slice(0, CONTEXT_LIMITS.candidateNodes)
    .flatMap(({ id }) => [
      ...getAncestorRevisionIds(canvas, id).slice(0, 1),
      ...getSourceNodeIds(canvas, id),
    ]);
  const rankedNodes = [
    ...new Set([
      ...focusedNodes,
      ...lookupUniqueNodes(canvas, sourceIds),
      ...focus.findVisibleNodes(NEARBY_NODE_COUNT, computeBounds(selectedNodes.map(getNodeRect))),
    ]),
  ];
  const slots = rankedNodes.filter(isSlot);
  const candidateNodes = rankedNodes
    .filter((node) => !isSlot(node) && !isGroup(node))
    .slice(0, CONTEXT_LIMITS.candidateNodes);
  const includedNodes = new Set([
    ...selectedNodes,
    ...candidateNodes,
    ...slots.slice(0, CONTEXT_LIMITS.slots),
  ]);

  const toNodeRef = (node: CanvasNode) => ({
    ...toNodeRefInput(canvas, node),
    isLatestResult: focus.latestNodes.includes(node) || undefined,
  });
  return normalizeCanvasAgentContext({
    ...contextFields,
    selectedNodeIds: focus.selectedNodes.map(({ id }) => id),
    selectedNodes: selectedNodes.map(toNodeRef),
    candidateNodes: candidateNodes.map(toNodeRef),
    slots: slots.map((slot) => ({
      ...toNodeRef(slot),
      ...readSlot(slot, now),
      aspectRatio: undefined,
    })),
    annotations: [...includedNodes].flatMap((node) =>
      getAnnotations(node).map((annotation) => ({ ...annotation, sourceNodeId: node.id })),
    ),
    omitted: {
      selectedNodes: focus.selectedNodes.length - selectedNodes.length,
      candidateNodes: canvas.getNodeCount() - includedNodes.size,
    },
  });
}

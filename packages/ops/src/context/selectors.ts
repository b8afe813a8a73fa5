import type {
  CanvasAgentContext,
  CanvasAgentFocusPolicy,
  CanvasAgentNodeRef,
  CanvasAgentSlotRef,
} from "@gesso/protocol";

type OptionalContext = CanvasAgentContext | undefined;

const isMediaNodeRef = ({ type }: CanvasAgentNodeRef): boolean =>
  type === "image" || type === "video";

/**
 * Returns the selected slots.
 *
 * @param context An agent context, or `undefined`.
 */
export function getSelectedSlots(context: OptionalContext): CanvasAgentSlotRef[] {
  return context?.slots.filter(({ isSelected }) => isSelected) ?? [];
}

/**
 * Returns the selected image and video nodes.
 *
 * @param context An agent context, or `undefined`.
 */
export function getSelectedMediaNodes(context: OptionalContext): CanvasAgentNodeRef[] {
  return context?.selectedNodes.filter(isMediaNodeRef) ?? [];
}

/**
 * Returns `context.focusPolicy`, resolving `auto` from the selection. A selected slot takes
 * precedence over other selected nodes.
 *
 * @param context An agent context, or `undefined`.
 */
export function getCanvasAgentFocusPolicy(context: OptionalContext): CanvasAgentFocusPolicy {
  if (!context) return "auto";
  if (context.focusPolicy !== "auto") return context.focusPolicy;
  if (getSelectedSlots(context).length) return "slot";
  return context.selectedNodes.length ? "selected" : "auto";
}

/**
 * Returns the most likely target of a request, which is also the anchor for its result.
 *
 * @param context An agent context, or `undefined`.
 */
export function getBestAnchorNode(context: OptionalContext): CanvasAgentNodeRef | undefined {
  if (!context) return undefined;
  const { selectedNodes, candidateNodes, slots } = context;
  const latestResult = candidateNodes.find(({ isLatestResult }) => isLatestResult);
  const defaultAnchor =
    selectedNodes.find(isMediaNodeRef) ??
    selectedNodes[0] ??
    latestResult ??
    candidateNodes.find(isMediaNodeRef) ??
    candidateNodes[0];
  switch (getCanvasAgentFocusPolicy(context)) {
    case "slot": {
      const [slot] = slots;
      if (!slot) return defaultAnchor;
      const { nodeId, label: title, x, y, width, height, isSelected } = slot;
      return { nodeId, type: "agent-slot", title, x, y, width, height, isSelected };
    }
    case "latest_result":
      return (
        latestResult ??
        candidateNodes.find((node) => node.metadata?.generatedByAgent) ??
        defaultAnchor
      );
    case "original":
      return (
        defaultAnchor && findOriginalNode(defaultAnchor, [...selectedNodes, ...candidateNodes])
      );
    default:
      return defaultAnchor;
  }
}

function findOriginalNode(
  node: CanvasAgentNodeRef,
  refs: CanvasAgentNodeRef[],
): CanvasAgentNodeRef {
  const findRef = (id?: string) => refs.find(({ nodeId }) => nodeId === id);
  const chain = new Set([node]);
  for (const { metadata } of chain) {
    chain.add(findRef(metadata?.originalNodeId) ?? findRef(metadata?.revisionOf) ?? node);
  }
  return [...chain].at(-1) ?? node;
}

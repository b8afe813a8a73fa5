import type { CanvasScene, NodeSummary } from "@gesso/protocol";
import type { Intent, IntentAction, TargetReference } from "./intent.ts";
import { findNodesOnSide, sortInReadingOrder } from "./spatial-order.ts";

export interface ResolvedTargets {
  nodes: NodeSummary[];
  /** `referenced`: by position, title or version. `only_candidate`: no other node is eligible. */
  source: "selected" | "referenced" | "latest" | "only_candidate" | "none";
  confidence: "high" | "medium" | "low";
  /** The nodes to offer as options if clarification is needed. */
  candidates: NodeSummary[];
}

const IMAGE_TYPES = ["image"];

/** The node types that each action accepts. An action that is not listed accepts any type. */
const NODE_TYPES_BY_ACTION: Partial<Record<IntentAction, string[]>> = {
  generate: ["agent-slot", "image"],
  add_slot: IMAGE_TYPES,
  vary: IMAGE_TYPES,
  edit: IMAGE_TYPES,
  edit_by_annotations: IMAGE_TYPES,
  replace: IMAGE_TYPES,
  rewrite_text: ["text", "message"],
};

/** A focus policy can override the selection only for these non-destructive actions. */
const REVISION_ACTIONS: IntentAction[] = ["vary", "edit", "edit_by_annotations"];

/**
 * Resolves a request's target reference to nodes, with a confidence level. `gate` decides whether
 * that confidence is sufficient.
 *
 * @param intent The requested action and target reference.
 * @param scene The selected and visible nodes, from `session.scene()`.
 */
export function resolveTargets({ action, target }: Intent, scene: CanvasScene): ResolvedTargets {
  const isAcceptedType = (node: NodeSummary): boolean =>
    NODE_TYPES_BY_ACTION[action]?.includes(node.type) ?? true;
  const [selectedNodes, latestNodes] = [
    scene.selected.filter(isAcceptedType),
    scene.latest.filter(isAcceptedType),
  ];
  const visibleNodes = scene.visible.filter(isAcceptedType);
  const candidates = selectedNodes.length > 1 ? selectedNodes : preferMediaNodes(visibleNodes);
  const createResult = (
    nodes: NodeSummary[],
    source: ResolvedTargets["source"],
    confidence: ResolvedTargets["confidence"] = "high",
  ): ResolvedTargets =>
    nodes.length
      ? { nodes, source, confidence, candidates: nodes.length > 1 ? nodes : candidates }
      : { nodes, source: "none", confidence: "low", candidates };

  if (target.kind === "latest") return createResult(latestNodes, "latest");
  const originals = getOriginals(selectedNodes.length ? selectedNodes : latestNodes, scene);
  if (target.kind === "original") return createResult(originals, "referenced");
  if (target.kind === "named") {
    const namedNodes = visibleNodes.filter(({ untrusted: { title, label } }) =>
      [title, label].includes(target.name ?? ""),
    );
    return createResult(namedNodes, "referenced");
  }
  if (target.kind !== "implied" && target.kind !== "selected") {
    const hasUnlistedNodes = scene.moreVisible && selectedNodes.length < 2;
    return createResult(
      selectByPosition(target, candidates, selectedNodes),
      "referenced",
      hasUnlistedNodes ? "low" : "high",
    );
  }

  const emptySlots = visibleNodes.filter(({ slot }) => slot && !slot.filledNodeIds.length);
  const policy = target.kind === "implied" ? scene.focusPolicy : "auto";
  if (policy === "slot" && action === "generate" && emptySlots.length) {
    if (!selectedNodes.some(({ slot }) => slot))
      return createResult(emptySlots, "referenced", "medium");
  }
  if (policy === "latest_result" && REVISION_ACTIONS.includes(action) && latestNodes.length) {
    // The user disambiguates among several results by selecting a subset of them.
    const isNarrowedBySelection = selectedNodes.some(({ id }) =>
      latestNodes.some((result) => result.id === id),
    );
    if (!isNarrowedBySelection) return createResult(latestNodes, "latest", "medium");
  }
  if (policy === "original" && REVISION_ACTIONS.includes(action) && originals.length) {
    return createResult(originals, selectedNodes.length ? "selected" : "referenced", "medium");
  }

  if (selectedNodes.length) return createResult(selectedNodes, "selected");
  if (action === "add_text" || action === "add_slot") return createResult([], "none");
  if (action === "generate") {
    return createResult(
      target.kind === "selected" && emptySlots.length === 1 ? emptySlots : [],
      "only_candidate",
      "medium",
    );
  }
  // A slot remains selected after it is filled, so its selection resolves to its result.
  const slotResults = scene.related.filter(
    (node) =>
      isAcceptedType(node) &&
      scene.selected.some(({ slot }) => slot?.filledNodeIds.includes(node.id)),
  );
  if (slotResults.length) return createResult(slotResults, "selected");
  // No fallback if the selection has only ineligible nodes, or the focus policy requires one.
  if (scene.selected.length || scene.focusPolicy === "selected") return createResult([], "none");
  const likelyTargets =
    action === "edit_by_annotations"
      ? visibleNodes.filter((node) => node.annotationCount)
      : candidates;
  if (likelyTargets.length === 1 && !scene.moreVisible)
    return createResult(likelyTargets, "only_candidate", "medium");
  return createResult(action === "edit_by_annotations" ? [] : latestNodes, "latest", "low");
}

/** Positional references such as "the left one" consider only media nodes, if any exist. */
function preferMediaNodes(nodes: NodeSummary[]): NodeSummary[] {
  const mediaNodes = nodes.filter(({ type }) => type === "image" || type === "video");
  return mediaNodes.length ? mediaNodes : nodes;
}

/** Maps `nodes` to their distinct originals. A node that is not a revision maps to itself. */
function getOriginals(nodes: NodeSummary[], { related }: CanvasScene): NodeSummary[] {
  const relatedById = new Map(related.map((node) => [node.id, node]));
  const originals = nodes.map((node) => relatedById.get(node.originalId ?? "") ?? node);
  return [...new Map(originals.map((node) => [node.id, node])).values()];
}

function selectByPosition(
  target: TargetReference,
  candidates: NodeSummary[],
  selectedNodes: NodeSummary[],
): NodeSummary[] {
  if (target.kind === "left" || target.kind === "right") {
    return findNodesOnSide(
      target.kind,
      candidates,
      selectedNodes.length === 1 ? selectedNodes[0] : undefined,
    );
  }
  const { position = 1 } = target;
  return sortInReadingOrder(candidates).slice(position - 1, position);
}

import type { CanvasScene, NodeSummary } from "@gesso/protocol";
import { ACTION_EFFECTS, type Intent } from "./intent.ts";
import { type ResolvedTargets, resolveTargets } from "./resolve-targets.ts";

type AssumptionNotice = "free_space" | "only_candidate" | "previous_result";

type ClarificationReason =
  | "unclear_action"
  | "no_target"
  | "several_targets"
  | "several_to_destroy"
  | "unsure_target"
  | "needs_two"
  | "no_annotations"
  | "too_many";

export type IntentCheckResult =
  | { outcome: "proceed"; targets: ResolvedTargets }
  | { outcome: "notice"; targets: ResolvedTargets; notice: AssumptionNotice }
  | {
      outcome: "ask";
      targets: ResolvedTargets;
      doubt: ClarificationReason;
      candidates: NodeSummary[];
    };

/**
 * Decides whether to proceed with a request, to proceed and state an assumption (`notice`), or to
 * ask for clarification. Destructive actions need an unambiguous target. The function is pure.
 *
 * @param intent The requested action and target reference.
 * @param scene The selected and visible nodes, from `session.scene()`.
 */
export function gate(intent: Intent, scene: CanvasScene): IntentCheckResult {
  const targets = resolveTargets(intent, scene);
  const clarificationReason = getClarificationReason(intent, targets, scene);
  if (clarificationReason)
    return { outcome: "ask", targets, doubt: clarificationReason, candidates: targets.candidates };
  const notice = getAssumptionNotice(intent, targets);
  return notice ? { outcome: "notice", targets, notice } : { outcome: "proceed", targets };
}

function getClarificationReason(
  { action, target, all }: Intent,
  { nodes, source, confidence }: ResolvedTargets,
  scene: CanvasScene,
): ClarificationReason | undefined {
  const effect = ACTION_EFFECTS[action];
  if (action === "unclear") return "unclear_action";
  if (effect === "view" || action === "add_text" || action === "add_slot") return undefined;
  if (source === "selected" && scene.selectedCount > scene.selected.length) return "too_many";
  if (action === "generate") {
    if (nodes.filter(({ slot }) => slot).length > 1 && !all) return "several_targets";
    const hasExplicitTarget = target.kind !== "implied" && target.kind !== "selected";
    return hasExplicitTarget && !nodes.length ? "no_target" : undefined;
  }
  if (action === "link" && nodes.length !== 2) return "needs_two";
  if (!nodes.length) return "no_target";
  if (nodes.length > 1) {
    // `all` applies to the selection or the latest result, and not to an ambiguous reference.
    const isExplicitBatch = all && (source === "selected" || source === "latest");
    if (effect === "destroy" && (!isExplicitBatch || action === "replace"))
      return "several_to_destroy";
    const acceptsMultipleTargets = action === "link" || action === "arrange" || action === "vary";
    if (!isExplicitBatch && !(acceptsMultipleTargets && source !== "referenced"))
      return "several_targets";
  }
  if (confidence === "low" && (effect === "modify" || effect === "destroy")) {
    return "unsure_target";
  }
  const lacksAnnotations =
    action === "edit_by_annotations" && !nodes.every((node) => node.annotationCount);
  return lacksAnnotations ? "no_annotations" : undefined;
}

function getAssumptionNotice(
  { action }: Intent,
  { nodes, source }: ResolvedTargets,
): AssumptionNotice | undefined {
  if (ACTION_EFFECTS[action] === "view") return undefined;
  if (action === "generate" && !nodes.length) return "free_space";
  if (source === "only_candidate") return "only_candidate";
  return source === "latest" && action !== "delete" ? "previous_result" : undefined;
}

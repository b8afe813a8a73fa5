import type { CanvasClarificationPart, NodeSummary } from "@gesso/protocol";
import { CLARIFICATION_LABELS, CLARIFICATION_QUESTIONS } from "../i18n/questions.ts";
import { sortInReadingOrder } from "../targeting/spatial-order.ts";
import type { ChatCommand } from "./command.ts";

const MAX_OPTION_COUNT = 6;
const TARGET_CHOICE_REASONS = [
  "no_target",
  "several_targets",
  "several_to_destroy",
  "unsure_target",
  "which_successor",
];

/** Builds a clarification question. Each option is a complete request, so no history is needed. */
export function buildClarification(
  { message, targetPhrase, language, action, target }: ChatCommand,
  reason: keyof typeof CLARIFICATION_QUESTIONS,
  candidates: NodeSummary[] = [],
): CanvasClarificationPart {
  const hasExplicitTarget = targetPhrase && target.kind !== "selected";
  const followUpMessage = hasExplicitTarget
    ? message.replace(targetPhrase, CLARIFICATION_LABELS.selection[language])
    : message;
  const orderedCandidates = TARGET_CHOICE_REASONS.includes(reason)
    ? sortInReadingOrder(candidates)
    : [];
  const options = orderedCandidates.slice(0, MAX_OPTION_COUNT).map(({ id, untrusted }, index) => ({
    label:
      `${index + 1}. ${(untrusted.title ?? untrusted.label ?? untrusted.text ?? "").slice(0, 40)}`
        .trim()
        .toWellFormed(),
    message: followUpMessage,
    selectedNodeIds: [id],
  }));
  if (reason.startsWith("several") && action !== "replace") {
    const label = CLARIFICATION_LABELS.all[language];
    const selectedNodeIds = candidates.map(({ id }) => id);
    options.push({ label, message: `${followUpMessage} (${label})`, selectedNodeIds });
  }
  return { reason, question: CLARIFICATION_QUESTIONS[reason][language], options };
}

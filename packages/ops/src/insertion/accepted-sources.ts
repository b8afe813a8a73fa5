import type { NodeSummary } from "@gesso/protocol";
import { createFieldError } from "@gesso/protocol";

/**
 * Throws if a node in `sources` is not allowed by the slot's `acceptedSources`. `prompt` counts as
 * a text source only if `sources` is empty, because an image edit also has a prompt. With neither,
 * the source is unknown and the check passes.
 */
export function assertSlotAcceptsSources(
  { slot }: NodeSummary,
  sources: NodeSummary[],
  prompt?: string,
): void {
  const acceptedSources = slot?.acceptedSources;
  if (!acceptedSources) return;
  const createError = (sourceDescription: string) =>
    createFieldError(
      ["targetSlotId"],
      `references a slot that accepts only ${acceptedSources.join(" or ")} as a source, and not ${sourceDescription}. Use such a source, or change the slot's acceptedSources`,
    );
  if (!sources.length && prompt && !acceptedSources.includes("text"))
    throw createError("a prompt alone");
  const rejectedSource = sources.find(
    (source) => !acceptedSources.some((kind) => isSourceOfKind(source, kind)),
  );
  if (rejectedSource) throw createError(`the ${rejectedSource.type} "${rejectedSource.id}"`);
}

/** Any node matches "selection", because the selection may change before the plan is applied. */
function isSourceOfKind({ type, annotationCount }: NodeSummary, kind: string): boolean {
  return kind === type || kind === "selection" || (kind === "annotation" && !!annotationCount);
}

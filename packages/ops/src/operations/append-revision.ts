import { createFieldError } from "@gesso/protocol";
import { resolveAnchor } from "../insertion/anchor.ts";
import {
  getNodeIdsByMediaItemId,
  insertResultsBeside,
  resolveMediaResults,
  resultFields,
} from "../insertion/insert-results.ts";
import { defineOperation } from "../plan/operation.ts";

export const appendRevisionOperation = defineOperation({
  name: "append_revision",
  description:
    "Adds an edited version of a node beside it, linked as its revision. The original stays as it is.",
  fields: resultFields,
  contract: { sideEffect: "non_destructive", tier: "low", dataClass: "media_reference" },
  computeChanges(draft, plan, context) {
    const anchor = resolveAnchor(draft, plan);
    const results = resolveMediaResults(draft, plan).map((result) => {
      const [revisionOf = plan.anchorNodeId, ...otherSourceIds] = result.sourceIds;
      if (!revisionOf)
        throw createFieldError(["sourceNodeIds"], "must contain the id of the node to revise");
      return { ...result, revisionOf, sourceIds: [revisionOf, ...otherSourceIds] };
    });
    insertResultsBeside(
      draft,
      plan,
      context,
      results,
      anchor ?? draft.node(results[0]?.revisionOf ?? ""),
    );
    return { createdNodeIdsByMediaItemId: getNodeIdsByMediaItemId(results) };
  },
});

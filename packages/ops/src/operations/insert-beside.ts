import { resolveAnchor } from "../insertion/anchor.ts";
import {
  getNodeIdsByMediaItemId,
  insertResultsBeside,
  resolveMediaResults,
  resultFields,
} from "../insertion/insert-results.ts";
import { defineOperation } from "../plan/operation.ts";

export const insertBesideOperation = defineOperation({
  name: "insert_beside",
  description:
    "Adds media beside a node, or near the centre of the view if no node is specified. No existing node is moved or overlapped.",
  fields: resultFields,
  contract: { sideEffect: "non_destructive", tier: "low", dataClass: "media_reference" },
  computeChanges(draft, plan, context) {
    const anchor = resolveAnchor(draft, plan);
    const results = resolveMediaResults(draft, plan);
    insertResultsBeside(
      draft,
      plan,
      context,
      results,
      anchor ?? draft.node(results[0]?.sourceIds[0] ?? ""),
    );
    return { createdNodeIdsByMediaItemId: getNodeIdsByMediaItemId(results) };
  },
});

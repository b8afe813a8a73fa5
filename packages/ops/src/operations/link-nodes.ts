import { createRelationEdge, getEdgeRelation } from "@gesso/canvas-doc";
import { createFieldError, idSchema } from "@gesso/protocol";
import { z } from "zod";
import { deriveId } from "../plan/derive-id.ts";
import { defineOperation } from "../plan/operation.ts";
import { requireTargets } from "../plan/targets.ts";

export const linkNodesOperation = defineOperation({
  name: "link_nodes",
  description: "Adds an edge from one node to another, as a reference or as its next revision.",
  fields: {
    sourceNodeIds: z
      .array(idSchema)
      .length(2)
      .describe("The edge's source id, then its target id."),
    relation: z.enum(["reference", "revision"]).default("reference"),
  },
  contract: { sideEffect: "non_destructive", tier: "low", dataClass: "layout" },
  computeChanges(draft, plan) {
    const [sourceNode, targetNode] = requireTargets(draft, plan);
    if (!sourceNode || !targetNode)
      throw createFieldError(["sourceNodeIds"], "must contain two different node ids");
    const isLinked = draft
      .edges(targetNode.id)
      .some((edge) => edge.source === sourceNode.id && getEdgeRelation(edge) === plan.relation);
    const edgeId = deriveId("edge", plan.operationId);
    if (!isLinked)
      draft.setEdge(
        edgeId,
        createRelationEdge(edgeId, sourceNode.id, targetNode.id, plan.relation),
      );
    return {};
  },
});

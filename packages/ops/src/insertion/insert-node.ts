import type { CanvasDraft, CanvasNode } from "@gesso/canvas-doc";
import type { Plan } from "@gesso/protocol";
import { placementFields, sizeSchema, targetPositionSchema, titleSchema } from "@gesso/protocol";
import { findFreePosition } from "../placement/free-position.ts";
import { deriveId } from "../plan/derive-id.ts";
import type { OperationContext, OperationOutcome } from "../plan/operation.ts";
import { resolveAnchor } from "./anchor.ts";
import { buildProvenanceMetadata } from "./provenance.ts";

export const newNodeFields = {
  title: titleSchema.optional(),
  size: sizeSchema.optional(),
  targetPosition: targetPositionSchema,
  ...placementFields,
};

/** Creates the single node of `plan` at a free position, with a derived id and provenance. */
export function insertPlanNode(
  draft: CanvasDraft,
  plan: Plan<typeof newNodeFields>,
  context: OperationContext,
  node: Pick<CanvasNode, "type" | "size" | "data">,
): OperationOutcome {
  draft.createNode({
    ...node,
    id: deriveId("node", plan.operationId),
    position: findFreePosition(draft, node.size, { ...plan, anchor: resolveAnchor(draft, plan) }),
    data: { title: plan.title, ...node.data, metadata: buildProvenanceMetadata(plan, context) },
  });
  return {};
}

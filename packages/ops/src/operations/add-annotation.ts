import { ANNOTATION_TYPES, getAnnotations } from "@gesso/canvas-doc";
import { createFieldError, idSchema, longTextSchema, targetFields } from "@gesso/protocol";
import { z } from "zod";
import { deriveId } from "../plan/derive-id.ts";
import { defineOperation } from "../plan/operation.ts";
import { getTargetIds, requireNode, requireTarget } from "../plan/targets.ts";

const unitIntervalSchema = z.number().min(0).max(1);
/** 1, plus a tolerance for floating-point error in sums such as 0.7 + 0.3. */
const MAX_NORMALIZED_COORDINATE = 1 + 1e-9;

export const annotationInputSchema = z.strictObject({
  id: idSchema.optional(),
  sourceNodeId: idSchema.optional(),
  type: z.enum(ANNOTATION_TYPES),
  text: longTextSchema.optional(),
  bounds: z
    .strictObject({
      x: unitIntervalSchema,
      y: unitIntervalSchema,
      width: unitIntervalSchema,
      height: unitIntervalSchema,
    })
    .refine(
      (box) =>
        box.x + box.width <= MAX_NORMALIZED_COORDINATE &&
        box.y + box.height <= MAX_NORMALIZED_COORDINATE,
      "x + width and y + height must be at most 1",
    )
    .optional(),
  targetPoint: z.strictObject({ x: unitIntervalSchema, y: unitIntervalSchema }).optional(),
  color: z.string().max(64).optional(),
  createdAt: z.iso.datetime({ offset: true }).optional(),
});

export const addAnnotationOperation = defineOperation({
  name: "add_annotation",
  description:
    "Adds a note, box or arrow to an image. Coordinates run from 0 to 1 within the image.",
  fields: { annotation: annotationInputSchema, ...targetFields },
  contract: { sideEffect: "metadata_only", tier: "low", dataClass: "text" },
  computeChanges(draft, plan, { now }) {
    const { sourceNodeId, id = deriveId("annotation", plan.operationId) } = plan.annotation;
    const node =
      sourceNodeId && !getTargetIds(plan).length
        ? requireNode(draft, sourceNodeId, ["annotation", "sourceNodeId"])
        : requireTarget(draft, plan);
    if (sourceNodeId && sourceNodeId !== node.id) {
      throw createFieldError(
        ["annotation", "sourceNodeId"],
        `is "${sourceNodeId}", but must match the plan's target node "${node.id}"`,
      );
    }
    if (getAnnotations(node).some((annotation) => annotation.id === id)) {
      throw createFieldError(
        ["annotation", "id"],
        `"${id}" already exists on node "${node.id}": omit it to generate a new id`,
      );
    }
    const createdAt = new Date(now).toISOString();
    draft.setAnnotation(node.id, id, { createdAt, ...plan.annotation, id, sourceNodeId: node.id });
    return {};
  },
});

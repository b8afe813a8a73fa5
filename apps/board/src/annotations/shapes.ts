import type { Annotation, Point, Rect } from "@gesso/canvas-doc";
import type { NewAnnotation } from "@gesso/client-adapter";
import { annotationInputSchema } from "@gesso/ops";
import type { AnnotationTool } from "../state/board.ts";

/** A stroke shorter than this fraction of the image size is treated as a click. */
const MIN_STROKE_FRACTION = 0.02;

/** Converts a stroke to an annotation. `from` and `to` are normalized (0 to 1) to the image. */
export function createAnnotationFromStroke(
  tool: AnnotationTool,
  from: Point,
  to: Point,
): NewAnnotation {
  const [width, height] = [Math.abs(to.x - from.x), Math.abs(to.y - from.y)];
  if (tool === "text-note" || Math.max(width, height) < MIN_STROKE_FRACTION)
    return { type: "text-note", targetPoint: to };
  const bounds = { x: Math.min(from.x, to.x), y: Math.min(from.y, to.y), width, height };
  return tool === "box" ? { type: tool, bounds } : { type: tool, bounds, targetPoint: to };
}

export type AnnotationShape = { box?: Rect; tip?: Point; tail?: Point; labelPosition: Point };

/**
 * Returns the geometry and label position of `annotation`. Any peer can write annotations, so
 * `bounds` and `targetPoint` are validated and ignored if invalid.
 */
export function getAnnotationShape(
  annotation: Pick<Annotation, "type" | "bounds" | "targetPoint">,
): AnnotationShape {
  const box = annotationInputSchema.shape.bounds.safeParse(annotation.bounds).data;
  const tip = annotationInputSchema.shape.targetPoint.safeParse(annotation.targetPoint).data;
  if (annotation.type !== "arrow-note" || !tip)
    return { box, tip, labelPosition: box ?? tip ?? { x: 0.03, y: 0.12 } };
  // For an arrow, `bounds` is its bounding box, so the tail is the corner opposite the tip.
  const tail = box
    ? { x: 2 * box.x + box.width - tip.x, y: 2 * box.y + box.height - tip.y }
    : { x: tip.x + (tip.x > 0.5 ? -0.15 : 0.15), y: tip.y + (tip.y > 0.5 ? -0.15 : 0.15) };
  return { tip, tail, labelPosition: tail };
}

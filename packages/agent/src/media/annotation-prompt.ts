import type { Annotation, Rect } from "@gesso/canvas-doc";
import { describeRegion, formatPercent, imageRegionSchema } from "./region.ts";

/**
 * Converts `annotations` to an edit prompt and mask regions. They are never rasterized onto the
 * source image, so they cannot appear in the provider's output.
 */
export function buildAnnotationPrompt(annotations: Annotation[]): {
  prompt: string;
  regions: Rect[];
} {
  const instructions = annotations.map((annotation, index) => {
    const { text } = annotation;
    const instruction =
      typeof text === "string" && text.trim() ? text.trim() : "Change this as requested.";
    return `${index + 1}. ${instruction} (${describeAnnotationLocation(annotation)})`;
  });
  const boxes = annotations.flatMap((annotation) => getAnnotationBox(annotation) ?? []);
  return {
    prompt: [
      ...instructions,
      "Give a clean image: draw none of these notes, and no arrows or boxes.",
    ].join("\n"),
    // Arrows and text notes have no region, so a mask would exclude the areas that they refer to.
    regions: boxes.length === annotations.length ? boxes : [],
  };
}

/** Returns a box annotation's region. The `bounds` of an arrow or note are not its target. */
export function getAnnotationBox({ type, bounds }: Annotation): Rect | undefined {
  return type === "arrow-note" || type === "text-note"
    ? undefined
    : imageRegionSchema.safeParse(bounds).data;
}

function describeAnnotationLocation(annotation: Annotation): string {
  const box = getAnnotationBox(annotation);
  if (box) return describeRegion(box);
  const point = annotation.targetPoint ?? annotation.bounds;
  return point
    ? `at ${formatPercent(point.x)} across, ${formatPercent(point.y)} down`
    : "the whole image";
}

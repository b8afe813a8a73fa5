import type { Point, Rect } from "./geometry.ts";
import { isObject, type JsonObject } from "./json.ts";
import { type CanvasNode, getNodeMetadata } from "./node.ts";

export const ANNOTATION_TYPES = ["text-note", "arrow-note", "box", "freehand", "crop-box"] as const;

/** `bounds` and `targetPoint` are normalized to the range 0 to 1 within the annotated image. */
export type Annotation = {
  id: string;
  sourceNodeId: string;
  type: (typeof ANNOTATION_TYPES)[number];
  text?: string;
  bounds?: Rect;
  targetPoint?: Point;
  color?: string;
  createdAt?: string;
};

export function getAnnotations(node: CanvasNode): Annotation[] {
  const { annotations } = getNodeMetadata(node);
  if (!Array.isArray(annotations)) return [];
  return annotations.filter((item): item is Annotation => {
    return isObject(item) && typeof item.id === "string";
  });
}

/** Returns the id of the annotation that mirrors the `data.note` of the node `nodeId`. */
export function getNoteAnnotationId(nodeId: string): string {
  return `note:${nodeId}`;
}

/** Returns a copy of `annotation` that belongs to `toNodeId` instead of `fromNodeId`. */
export function reparentAnnotation<T extends JsonObject>(
  annotation: T,
  fromNodeId: string,
  toNodeId: string,
): T {
  const id =
    annotation.id === getNoteAnnotationId(fromNodeId)
      ? getNoteAnnotationId(toNodeId)
      : annotation.id;
  return { ...annotation, id, sourceNodeId: toNodeId };
}

import type { Field } from "../layout/fields.ts";
import type { Annotation } from "../values/annotation.ts";
import type { CanvasEdge } from "../values/edge.ts";
import type { Viewport } from "../values/geometry.ts";
import { hashJson, type Json, type JsonObject } from "../values/json.ts";
import type { CanvasNode } from "../values/node.ts";

export type ChangeSide = "before" | "after";

/** `null` means that the value is absent. */
type ValueChange<T> = { before: T | null; after: T | null };

/** A node or an edge that is created, replaced or deleted. */
type EntityChange<T> = ValueChange<T> & {
  id: string;
  /**
   * For a deletion, the value as it was created, if it was edited since. Undo stores it again,
   * because the entries that remain in the document apply on top of that value.
   */
  created?: JsonObject;
};

export type NodeChange = EntityChange<CanvasNode> & {
  kind: "node";
  /** Hidden edges that already referred to `id`. Undo must not treat them as later edits. */
  edgeIds?: string[];
};

/** A change within the node `id`. */
type NodeEditChange<T> = ValueChange<T> & {
  id: string;
  /** The `metadata` or `annotations` that existed and was empty before. Undo does not remove it. */
  emptyParent?: Field;
};

export type FieldChange = NodeEditChange<Json> & {
  kind: "field";
  field: Field;
  /** The side on which `null` is the stored value, and does not mean that the field is absent. */
  nullSide?: ChangeSide;
};
export type AnnotationChange = NodeEditChange<Annotation> & {
  kind: "annotation";
  annotationId: string;
  /** For a removal, the index that the annotation had. */
  index?: number;
};
export type EdgeChange = EntityChange<CanvasEdge> & { kind: "edge" };
type ViewportChange = ValueChange<Viewport> & { kind: "viewport" };
type ExtrasChange = ValueChange<JsonObject> & { kind: "extras" };

/**
 * One validated change, as plain JSON. The same list is stored in the log, and is the input of
 * dry-run and approval previews, and of undo and revert.
 */
export type Change =
  NodeChange | FieldChange | AnnotationChange | EdgeChange | ViewportChange | ExtrasChange;

/** Returns the id of the node that `change` modifies, or undefined for an edge or a setting. */
export function getChangedNodeId(change: Change): string | undefined {
  return change.kind !== "edge" && "id" in change ? change.id : undefined;
}

/** Returns the `digest` of a deletion's tombstone. A value that was never edited needs none. */
export function computeDeletionDigest({
  before,
  created,
}: NodeChange | EdgeChange): string | undefined {
  return created && hashJson([created, before]).slice(0, 12);
}

/** Removes `created`, which only undo needs, from changes that are sent to a caller. */
export function omitCreatedValues(changes: readonly Change[]): Change[] {
  return changes.map((change) => {
    if (!("created" in change)) return change;
    const { created: _, ...publicChange } = change;
    return publicChange;
  });
}

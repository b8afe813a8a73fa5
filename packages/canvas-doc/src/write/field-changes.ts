import { toAnnotationField } from "../layout/entries.ts";
import {
  ANNOTATIONS_FIELD,
  type Field,
  getAncestorFields,
  METADATA_FIELD,
  ROOT_FIELD,
  readField,
  withField,
} from "../layout/fields.ts";
import {
  getContainerKind,
  IMPLICIT_CONTAINER_FIELDS,
  isEmptyContainer,
  zipChildren,
} from "../layout/merge-rules.ts";
import type { Annotation } from "../values/annotation.ts";
import { isEqualJson, isObject, type Json } from "../values/json.ts";
import type { CanvasNode } from "../values/node.ts";
import type { AnnotationChange, ChangeSide, FieldChange } from "./change.ts";

export type NodeEdit = FieldChange | AnnotationChange;

/** Describes how `after` differs from `before`: by key within objects, and by annotation. */
export function listNodeEdits(before: CanvasNode, after: CanvasNode): NodeEdit[] {
  const { id } = after;
  const edits: NodeEdit[] = [];
  function compare(field: Field, oldValue: Json | undefined, newValue: Json | undefined): void {
    if (isEqualJson(oldValue, newValue)) return;
    const isAdded = oldValue === undefined && !isEmptyContainer(newValue);
    const kind = getContainerKind(newValue, field);
    const isSameKind = kind === getContainerKind(oldValue, field);
    if (kind === "object" && (isSameKind || (isAdded && field === METADATA_FIELD))) {
      for (const child of zipChildren(oldValue, newValue, field)) compare(...child);
      return;
    }
    const annotationChanges =
      field === ANNOTATIONS_FIELD &&
      kind === "list" &&
      (isSameKind || isAdded) &&
      listAnnotationChanges(id, (oldValue ?? []) as Annotation[], newValue as Annotation[]);
    if (annotationChanges) for (const change of annotationChanges) edits.push(change);
    else {
      const nullSide = oldValue === null ? "before" : newValue === null ? "after" : undefined;
      const values = { before: oldValue ?? null, after: newValue ?? null };
      edits.push({ kind: "field", id, field, ...values, ...(nullSide && { nullSide }) });
    }
  }
  compare(ROOT_FIELD, before, after);
  return edits.map((edit) => {
    const emptyParent = findEmptyParent(before, edit);
    return emptyParent ? { ...edit, emptyParent } : edit;
  });
}

/** Returns undefined if changes of single annotations cannot express the difference. */
function listAnnotationChanges(
  id: string,
  before: Annotation[],
  after: Annotation[],
): AnnotationChange[] | undefined {
  if (![...before, ...after].every(isObject)) return undefined;
  const beforeById = new Map(before.map((annotation) => [annotation.id, annotation]));
  const afterIds = new Set(after.map((annotation) => annotation.id));
  const listRetainedIds = (annotations: Annotation[]): string[] =>
    annotations.map((item) => item.id).filter((key) => beforeById.has(key) && afterIds.has(key));
  if (!isEqualJson(listRetainedIds(before), listRetainedIds(after))) return undefined;
  const changes: AnnotationChange[] = [];
  // In descending order, so that undo reinserts each annotation at a valid index.
  for (const [index, annotation] of [...before.entries()].reverse()) {
    const change = { id, annotationId: annotation.id, before: annotation, after: null, index };
    if (!afterIds.has(annotation.id)) changes.push({ kind: "annotation", ...change });
  }
  for (const annotation of after) {
    const values = { before: beforeById.get(annotation.id) ?? null, after: annotation };
    if (!isEqualJson(values.before, annotation))
      changes.push({ kind: "annotation", id, annotationId: annotation.id, ...values });
  }
  return changes;
}

/** Returns the `metadata` or `annotations` of `node` that contains `edit`, if it is empty. */
export function findEmptyParent(node: unknown, edit: NodeEdit): Field | undefined {
  return getAncestorFields(getEditedField(edit)).find(
    (field) =>
      IMPLICIT_CONTAINER_FIELDS.includes(field) && isEmptyContainer(readField(node, field)),
  );
}

export function getEditedField(edit: NodeEdit): Field {
  return edit.kind === "field" ? edit.field : toAnnotationField(edit.annotationId);
}

/** Returns a copy of `node` with the value that `edit` has on `side`. */
export function withEditValue(node: CanvasNode, edit: NodeEdit, side: ChangeSide): CanvasNode {
  const value = edit[side] ?? (edit.kind === "field" && edit.nullSide === side ? null : undefined);
  return withField(node, getEditedField(edit), value, "index" in edit ? edit.index : undefined);
}

import { decodeTombstone } from "../layout/entry-value.ts";
import {
  ANNOTATIONS_FIELD,
  DELETED_FIELD,
  type Field,
  getAncestorFields,
  isWithinField,
  readField,
  TOMBSTONE_FIELD,
} from "../layout/fields.ts";
import {
  type EntityKind,
  getContainerKind,
  IMPLICIT_CONTAINER_FIELDS,
  isEmptyContainer,
} from "../layout/merge-rules.ts";
import { type MergeSides, mergeEntity } from "../merge/three-way-merge.ts";
import { type CanvasEdge, parseEdge } from "../values/edge.ts";
import { isEqualJson } from "../values/json.ts";
import { type CanvasNode, parseNode } from "../values/node.ts";
import { type Change, computeDeletionDigest, type EdgeChange, type NodeChange } from "./change.ts";
import type { CanvasDraft } from "./draft.ts";
import { getEditedField, type NodeEdit, withEditValue } from "./field-changes.ts";

/** A change that was not undone, because undoing it would overwrite a later edit. */
export type SkippedChange = { kind: Change["kind"]; id?: string; field?: string; reason: string };

const CHANGED_LATER = "its value was changed later";

/**
 * Undoes `changes` in reverse order. Each is a three-way merge in which later edits win, so only
 * the values that are still as `changes` left them are reverted. Returns what it skipped.
 */
export function undoChanges(draft: CanvasDraft, changes: readonly Change[]): SkippedChange[] {
  draft.isRestoring = true;
  const skippedChanges: SkippedChange[] = [];
  const skip = (change: Change, reason: string): void => {
    const { kind, id, field } = { id: undefined, field: undefined, ...change };
    skippedChanges.push({ kind, id, field, reason });
  };
  const changedEdgeIds = new Set(
    changes.flatMap((change) => {
      return change.kind === "edge" ? change.id : (change.kind === "node" && change.edgeIds) || [];
    }),
  );
  const retainedNodeIds = new Set<string>();
  const reversedChanges = changes.toReversed();

  let nodeEdits: NodeEdit[] = [];
  for (const [index, change] of reversedChanges.entries()) {
    if (isNodeEdit(change)) {
      // Consecutive edits of one node are undone together, as a parent and a position must be.
      nodeEdits.push(change);
      const nextChange = reversedChanges[index + 1];
      if (nextChange && isNodeEdit(nextChange) && nextChange.id === change.id) continue;
      undoNodeEdits(change.id, nodeEdits);
      nodeEdits = [];
    } else if (change.kind === "node") undoNodeChange(change);
    else if (change.kind !== "edge") {
      const currentValue =
        (change.kind === "viewport" ? draft.viewport() : draft.getExtras()) ?? null;
      if (isEqualJson(currentValue, change.before)) continue;
      if (!isEqualJson(currentValue, change.after)) skip(change, CHANGED_LATER);
      else if (change.kind === "viewport") draft.setViewport(change.before);
      else draft.setExtras(change.before);
    }
  }
  // Edges are undone last, because the edges of a retained node must be retained too.
  for (const change of reversedChanges) if (change.kind === "edge") undoEdgeChange(change);
  return skippedChanges;

  function undoNodeEdits(id: string, allEdits: NodeEdit[]): void {
    const currentNode = draft.getStoredNode(id);
    if (!currentNode) {
      for (const edit of allEdits)
        if (edit.before !== null) skip(edit, "its node has been deleted");
      return;
    }
    const laterFields = new Set<Field>();
    const reversedEdits = allEdits.filter((edit) => {
      const isSkipped = isOrphanedRemoval(edit, currentNode, laterFields);
      if (isSkipped) skip(edit, CHANGED_LATER);
      laterFields.add(getEditedField(edit));
      return !isSkipped;
    });
    const writtenNode = reversedEdits.reduceRight(
      (node, edit) => withEditValue(node, edit, "after"),
      currentNode,
    );
    const originalNode = reversedEdits.reduce(
      (node, edit) => withEditValue(node, edit, "before"),
      writtenNode,
    );
    const hasFieldChange = reversedEdits.some(({ kind }) => kind === "field");
    const node = revertEntity("node", [writtenNode, originalNode, currentNode], (field) => {
      const isAnnotation =
        isWithinField(field, ANNOTATIONS_FIELD) && (field !== ANNOTATIONS_FIELD || !hasFieldChange);
      const change = isAnnotation
        ? { kind: "annotation" as const }
        : { kind: "field" as const, field };
      skippedChanges.push({ ...change, id, reason: CHANGED_LATER });
    });
    draft.updateNode(
      node,
      IMPLICIT_CONTAINER_FIELDS.filter(
        (field) =>
          !isEmptyContainer(readField(currentNode, field)) &&
          isAddedContainer(field, reversedEdits),
      ),
    );
  }

  function undoNodeChange(change: NodeChange): void {
    const { id, created } = change;
    // Earlier releases logged nodes with the local state that a node no longer has.
    const [before, after] = [change.before, change.after].map((node) => node && parseNode(node));
    const currentNode = draft.getStoredNode(id) ?? null;
    if (isEqualJson(currentNode, before)) return;
    if (before && after && currentNode) {
      const onConflict = (field: Field): unknown =>
        skippedChanges.push({ kind: "node", id, field, reason: CHANGED_LATER });
      draft.updateNode(revertEntity("node", [after, before, currentNode], onConflict));
    } else if (before) {
      if (currentNode || after) skip(change, CHANGED_LATER);
      else if (!hasOwnEntries(draft, change)) draft.resetNode(before);
      else draft.restoreNode((created as CanvasNode | undefined) ?? before);
    } else {
      const isLinked = draft.edges(id).some((edge) => !changedEdgeIds.has(edge.id));
      const reason = !isEqualJson(currentNode, after)
        ? CHANGED_LATER
        : isLinked && "edges were added to it later";
      if (reason) {
        retainedNodeIds.add(id);
        skip(change, reason);
      } else draft.deleteNode(id);
    }
  }

  function undoEdgeChange(change: EdgeChange): void {
    const { id, created } = change;
    const [before, after] = [change.before, change.after].map((edge) => edge && parseEdge(edge));
    const currentEdge = draft.getStoredEdge(id) ?? null;
    if (isEqualJson(currentEdge, before)) return;
    if (before && after && currentEdge) {
      const onConflict = (field: Field): unknown =>
        skippedChanges.push({ kind: "edge", id, field, reason: CHANGED_LATER });
      draft.setEdge(id, revertEntity("edge", [after, before, currentEdge], onConflict));
    } else if (!isEqualJson(currentEdge, after)) skip(change, CHANGED_LATER);
    else if (before && !hasOwnEntries(draft, change)) draft.setEdge(id, before);
    else if (before) draft.restoreEdge((created as CanvasEdge | undefined) ?? before);
    else {
      const edge = draft.edge(id);
      if (edge && (retainedNodeIds.has(edge.source) || retainedNodeIds.has(edge.target)))
        skip(change, "its node was not reverted");
      else draft.setEdge(id, null);
    }
  }
}

function isNodeEdit(change: Change): change is NodeEdit {
  return change.kind === "field" || change.kind === "annotation";
}

/**
 * Returns whether `edit` removed a value from a container that was removed or replaced afterwards.
 * A merge cannot detect that, because the value is absent either way.
 *
 * @param laterFields The fields of the later edits that are undone with `edit`.
 */
function isOrphanedRemoval(edit: NodeEdit, node: CanvasNode, laterFields: Set<Field>): boolean {
  const field = getEditedField(edit);
  const ancestors = getAncestorFields(field);
  if (edit.after !== null || ancestors.some((ancestor) => laterFields.has(ancestor))) return false;
  return ancestors.some((ancestor) => {
    const value = readField(node, ancestor);
    if (value === undefined) return !IMPLICIT_CONTAINER_FIELDS.includes(ancestor);
    const isList = edit.kind === "annotation" && ancestor === ANNOTATIONS_FIELD;
    return getContainerKind(value, ancestor) !== (isList ? "list" : "object");
  });
}

/** Returns false if a compaction, or a later use of the id, removed the entries that `deletion` left. */
function hasOwnEntries(draft: CanvasDraft, deletion: NodeChange | EdgeChange): boolean {
  const { edits, texts } = draft.getEntries(deletion);
  const hasEdits = edits.keys().some((field) => ![DELETED_FIELD, TOMBSTONE_FIELD].includes(field));
  if (deletion.created && !hasEdits && !texts.values().some(Boolean)) return false;
  const tombstone = decodeTombstone(edits.get(TOMBSTONE_FIELD));
  return tombstone?.digest === computeDeletionDigest(deletion);
}

/** Returns whether the container `field`, if undo leaves it empty, was absent before the edits. */
function isAddedContainer(field: Field, reversedEdits: NodeEdit[]): boolean {
  const firstEdit = reversedEdits.findLast(
    (edit) =>
      isWithinField(getEditedField(edit), field) || isWithinField(field, getEditedField(edit)),
  );
  if (!firstEdit || isWithinField(field, getEditedField(firstEdit))) return false;
  return firstEdit.emptyParent !== field;
}

/** @param sides The node or edge as a change left it, as it was before, and as it is now. */
function revertEntity<T extends object>(
  kind: EntityKind,
  sides: MergeSides<T>,
  onConflict: (field: Field) => void,
): T {
  return mergeEntity(kind, sides, {
    winner: "latest",
    isRemovalFinal: (field) => !IMPLICIT_CONTAINER_FIELDS.includes(field),
    onConflict: ({ field }) => onConflict(field),
  }) as T;
}

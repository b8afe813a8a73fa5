import { generateKeyBetween } from "fractional-indexing";
import {
  type Entries,
  isAbsent,
  resolveEdge,
  resolveNode,
  toAnnotationField,
  withNoteAnnotationText,
} from "../layout/entries.ts";
import { EntryMasks } from "../layout/entry-masks.ts";
import {
  DELETED_FIELD,
  type Field,
  NOTE_FIELD,
  parseFieldPath,
  ROOT_FIELD,
  readField,
  withField,
} from "../layout/fields.ts";
import {
  type EntityRef,
  IMPLICIT_CONTAINER_FIELDS,
  isBuiltInTextField,
  isEmptyContainer,
  pickProperties,
} from "../layout/merge-rules.ts";
import { createStoredPlaceholder } from "../layout/placeholders.ts";
import { getAbsolutePosition } from "../read/hierarchy.ts";
import type { CanvasView } from "../read/view.ts";
import { type Annotation, getNoteAnnotationId } from "../values/annotation.ts";
import { type CanvasEdge, parseEdge } from "../values/edge.ts";
import type { Size, Viewport } from "../values/geometry.ts";
import { InputError, withErrorPath } from "../values/input-error.ts";
import {
  assertWithinValueLimit,
  copyJson,
  isEqualJson,
  isObject,
  isWithinValueLimit,
  type Json,
  type JsonObject,
  sanitizeJson,
  toStorable,
} from "../values/json.ts";
import {
  type CanvasNode,
  getParentId,
  type NodeInput,
  parseNode,
  requireNonEmptyString,
  textField,
} from "../values/node.ts";
import { parseViewport } from "../values/viewport.ts";
import type { DocumentWrite } from "./apply-writes.ts";
import { type Change, computeDeletionDigest } from "./change.ts";
import { EntryWriter, readStoredValue } from "./entry-writer.ts";
import { getEditedField, listNodeEdits } from "./field-changes.ts";
import { alignSize, withSize } from "./node-size.ts";
import { CanvasOverlay } from "./overlay.ts";

/** Returns whether a field of the node `id` merges by character, besides the built-in ones. */
export type NamedTextPredicate = (id: string, field: Field) => boolean;

/**
 * Records pending changes on a base view, and reads as if they were applied. Yjs has no rollback,
 * so all validation happens here: `applyWrites` cannot throw for `writes`. The draft never modifies
 * its base, and the base must not change while the draft is in use.
 */
export class CanvasDraft extends CanvasOverlay {
  /** What the draft changes, for people and for undo. */
  readonly changes: Change[] = [];
  /** The entries that express `changes`. */
  readonly writes: DocumentWrite[] = [];
  /**
   * Set it to write values that the canvas has had before exactly as they were. Merged edits can
   * have made them exceed the value limit.
   */
  isRestoring = false;
  readonly #isNamedText: NamedTextPredicate | undefined;

  constructor(base: CanvasView, isNamedText?: NamedTextPredicate) {
    super(base);
    this.#isNamedText = isNamedText;
  }

  /** Returns whether `field` of the node `id` merges by character. */
  isTextField(id: string, field: Field): boolean {
    return (
      isBuiltInTextField(field) ||
      !!this.#isNamedText?.(id, field) ||
      this.getNodeEntries(id).texts.has(field)
    );
  }

  /** Adds a node, by default on top. Returns false, and does nothing, if its id was ever used. */
  createNode(input: NodeInput): boolean {
    const entries = this.getNodeEntries(input.id);
    if (entries.created !== undefined || entries.edits.get(DELETED_FIELD) === true) return false;
    const stackIndex = input.stackIndex ?? generateKeyBetween(this.getTopStackIndex(), null);
    this.restoreNode({ ...input, stackIndex });
    return true;
  }

  /** Adds an absent node as `created`. The edits that it had before its deletion apply to it again. */
  restoreNode(created: NodeInput): void {
    if (!isAbsent(this.getNodeEntries(created.id))) return;
    const node = parseNode(copyJson(created));
    this.#putNode(node.id, (writer) => writer.restore(node));
  }

  /** Stores a node whose id is absent or invalid, and discards the edits that the id has had. */
  resetNode(input: NodeInput): void {
    let node = parseNode(copyJson(input));
    if (this.getNodeEntries(node.id).texts.has(NOTE_FIELD))
      node = withNoteAnnotationText(node, node.id, textField(node.data, "note") ?? "");
    const isSplit = this.isRestoring && !isWithinValueLimit(node);
    const created = isSplit
      ? parseNode(pickProperties(node, ["id", "type", "position", "size"]))
      : node;
    this.#putNode(node.id, (writer) => writer.reset(created), created);
    if (isSplit) this.updateNode(node);
  }

  /**
   * Deletes a node. Its edges are only hidden, which preserves lineage and lets undo restore them.
   * Its children stay where they are.
   */
  deleteNode(id: string): void {
    const entity = { kind: "node", id } as const;
    const before = this.requireStoredNode(id);
    this.#detachCycleRoot(id);
    const position = getAbsolutePosition(this.node(id) as CanvasNode);
    const change = { ...entity, before, after: null, ...this.#describeCreated(entity) };
    this.#record(entity, [change], (writer) =>
      writer.delete({ position, digest: computeDeletionDigest(change) }),
    );
  }

  /**
   * Makes the existing node `input.id` equal to `input`, and writes only the values that differ.
   * `input` must be valid JSON without derived fields, and must not be modified afterwards.
   *
   * @param prunableFields The containers to remove if they are empty, innermost first.
   */
  updateNode(input: CanvasNode, prunableFields: readonly Field[] = []): void {
    const { id } = input;
    const entries = this.getNodeEntries(id);
    const before = this.requireStoredNode(id);
    let after = parseNode(input);
    if (!this.isRestoring) after = alignSize(before, after);
    const note = textField(after.data, "note");
    const hasNoteText = entries.texts.has(NOTE_FIELD) || note !== textField(before.data, "note");
    if (hasNoteText) after = withNoteAnnotationText(after, id, note ?? "");
    const edits = listNodeEdits(before, after);
    if (!edits.length) return;
    // The note's annotation reads its text from the note, so it does not store a copy.
    const omitNoteCopy = (node: CanvasNode): CanvasNode =>
      hasNoteText ? withNoteAnnotationText(node, id, "") : node;
    const storedEdits = hasNoteText
      ? listNodeEdits(omitNoteCopy(before), omitNoteCopy(after))
      : edits;
    for (const edit of this.isRestoring ? [] : storedEdits) {
      withErrorPath(parseFieldPath(getEditedField(edit)), () =>
        assertWithinValueLimit(edit.after, edit.before),
      );
    }
    for (const field of prunableFields)
      if (isEmptyContainer(readField(after, field))) after = withField(after, field, undefined);
    if (!this.isRestoring && getParentId(after) !== getParentId(before)) this.#detachCycleRoot(id);
    const parent = this.node(getParentId(after) ?? "");
    const write = (writer: EntryWriter): void =>
      writer.update(
        omitNoteCopy(before),
        omitNoteCopy(after),
        parent && getAbsolutePosition(parent),
      );
    this.#record({ kind: "node", id }, edits, write, after);
  }

  /** Sets one field of the node `id`. A `value` of null removes the field. */
  setField(id: string, field: Field, value: Json): void {
    const path = parseFieldPath(field);
    if (field === ROOT_FIELD || path[0] === "id" || path.includes("__proto__"))
      throw new InputError([field], "is not an editable field");
    const copy = withErrorPath(path, () => copyJson(value)) ?? undefined;
    const node = field === "position" ? this.#requireNodeAsPlaced(id) : this.requireStoredNode(id);
    const isResize = field === "size" && isObject(copy);
    this.updateNode(
      isResize ? withSize(node, copy as Size) : withField(node, field, copy),
      copy === undefined ? this.#listImpliedContainers(id) : [],
    );
  }

  bringToFront(id: string): void {
    this.setField(id, "stackIndex", generateKeyBetween(this.getTopStackIndex(), null));
  }

  /** Adds or replaces one annotation of the node `id`. A `value` of null removes it. */
  setAnnotation(id: string, annotationId: string, value: Annotation | null): void {
    requireNonEmptyString({ annotationId }, "annotationId");
    // The text of a note's annotation is not stored, and may exceed the limit after a merge.
    const copyValue = annotationId === getNoteAnnotationId(id) ? copyJson : toStorable;
    const annotation =
      value && withErrorPath(["annotation"], () => copyValue({ ...value, id: annotationId }));
    const field = toAnnotationField(annotationId);
    this.updateNode(
      withField(this.requireStoredNode(id), field, annotation ?? undefined),
      this.#listImpliedContainers(id),
    );
  }

  /** Adds the edge `id`, or writes the values of it that differ. A `value` of null removes it. */
  setEdge(id: string, value: CanvasEdge | null): void {
    const entity = { kind: "edge", id } as const;
    const before = this.getStoredEdge(id) ?? null;
    const after = value && parseEdge(copyJson({ ...value, id }));
    if (isEqualJson(before, after)) return;
    if (!this.isRestoring) assertWithinValueLimit(after, before);
    const change = { ...entity, before, after, ...(!after && this.#describeCreated(entity)) };
    const write = (writer: EntryWriter): void =>
      !after
        ? writer.delete({ digest: computeDeletionDigest(change) })
        : before
          ? writer.update(before, after)
          : writer.reset(after);
    this.#record(entity, [change], write, after ?? undefined);
  }

  /** Like `restoreNode`, for an absent edge. */
  restoreEdge(created: CanvasEdge): void {
    const entity = { kind: "edge", id: created.id } as const;
    this.#record(entity, [], (writer) => writer.restore(parseEdge(copyJson(created))));
    this.changes.push({ ...entity, before: null, after: this.getStoredEdge(created.id) ?? null });
  }

  /** Sets the canvas's default viewport. A `value` of null removes it. */
  setViewport(value: Viewport | null): void {
    const before = this.viewport() ?? null;
    const after = value && withErrorPath(["viewport"], () => parseViewport(toStorable(value)));
    if (!isEqualJson(before, after)) this.#recordSetting({ kind: "viewport", before, after });
  }

  setExtras(value: JsonObject | null): void {
    const before = this.getExtras() ?? null;
    const after = value && withErrorPath(["extras"], () => toStorable(value));
    if (!isEqualJson(before, after)) this.#recordSetting({ kind: "extras", before, after });
  }

  /** A position is given as it reads, so moving a detached child stores it as a top-level node. */
  #requireNodeAsPlaced(id: string): CanvasNode {
    const storedNode = this.requireStoredNode(id);
    const placedNode = this.hierarchy.getNode(id) as CanvasNode;
    return placedNode.positionAbsolute ? storedNode : placedNode;
  }

  /** Returns the containers of the node `id` that exist only while they have children. */
  #listImpliedContainers(id: string): Field[] {
    const entries = this.getNodeEntries(id);
    return IMPLICIT_CONTAINER_FIELDS.filter(
      (field) => readStoredValue(entries, field) === undefined,
    );
  }

  /** Call before `id` leaves a cycle. The cycle's detached node would otherwise jump to its parent. */
  #detachCycleRoot(id: string): void {
    const rootId = this.hierarchy.getCycleRootId(id);
    if (rootId !== undefined && rootId !== id) this.updateNode(this.#requireNodeAsPlaced(rootId));
  }

  #describeCreated(entity: EntityRef): { created?: JsonObject } {
    const entries = this.getEntries(entity);
    if (!entries.edits.size && !entries.texts.size) return {};
    // The log must not repeat overridden values, or a compaction could not delete them.
    const masks = new EntryMasks(entity, entries);
    const created = masks.redactStoredValue(ROOT_FIELD, createStoredPlaceholder);
    return { created: { ...(sanitizeJson(created) as JsonObject), id: entity.id } };
  }

  #putNode(id: string, write: (writer: EntryWriter) => void, expectedNode?: CanvasNode): void {
    const before = this.getStoredNode(id) ?? null;
    const edgeIds = before ? [] : [...this.getEdgeIds(id)];
    this.#record({ kind: "node", id }, [], write, expectedNode);
    const after = this.getStoredNode(id) ?? null;
    this.changes.push({ kind: "node", id, before, after, ...(edgeIds.length && { edgeIds }) });
  }

  /** Records nothing, and throws, unless the entries that `write` produces read as `expected`. */
  #record(
    entity: EntityRef,
    changes: Change[],
    write: (writer: EntryWriter) => void,
    expected?: CanvasNode | CanvasEdge,
  ): void {
    const { kind, id } = entity;
    const writer = new EntryWriter(
      entity,
      this.getEntries(entity),
      (field) => kind === "node" && (isBuiltInTextField(field) || !!this.#isNamedText?.(id, field)),
    );
    write(writer);
    const entries: Entries = writer.entries;
    const isCreatedAsExpected =
      entries.created === expected && !entries.edits.size && !entries.texts.size;
    const value = isCreatedAsExpected
      ? expected
      : (kind === "node" ? resolveNode : resolveEdge)(id, entries);
    if (value instanceof InputError) throw value;
    if (expected && !isEqualJson(value, expected))
      throw new InputError(
        [],
        `cannot be stored: other entries of ${kind} "${id}" would override it`,
      );
    this.setPendingEntity(entity, entries, value);
    for (const change of changes) this.changes.push(change);
    for (const entryWrite of writer.writes) this.writes.push(entryWrite);
  }

  #recordSetting(change: Change & { kind: "viewport" | "extras" }): void {
    this.pendingSettings.set(change.kind, change.after ?? undefined);
    this.changes.push(change);
    this.writes.push({ type: "setting", key: change.kind, value: change.after ?? undefined });
  }
}

import {
  type Annotation,
  assignStackIndexes,
  type CanvasDraft,
  type CanvasNode,
  compareZOrder,
  createRelationEdge,
  DEFAULT_NODE_TYPE,
  type EdgeRelation,
  type Geometry,
  getAbsolutePosition,
  getAnnotations,
  getChangedNodeId,
  getEdgeRelation,
  getNoteAnnotationId,
  getParentId,
  includeDescendants,
  inferNodeSize,
  isObject,
  isStackIndex,
  type JsonObject,
  type NodeInput,
  type Point,
  type Size,
  setGeometries,
  setNodeParent,
  sortParentsFirst,
  subtractPoints,
  toDataField,
  toMetadataField,
} from "@gesso/canvas-doc";
import {
  annotationInputSchema,
  findFreeChildPosition,
  findFreePosition,
  setNodeNote,
} from "@gesso/ops";
import { createFieldError, GessoError, parseInput } from "@gesso/protocol";
import { generateId } from "../common/generate-id.ts";
import { pasteNodes } from "./clipboard.ts";

/** A node to create. `position` defaults to the free position nearest the viewport center. */
export type NewNode = Partial<NodeInput>;
export type { Geometry };
export type NewAnnotation = Omit<Annotation, "id" | "sourceNodeId"> & { id?: string };
type OneOrManyIds = string | readonly string[];

const DEFAULT_DATA_BY_TYPE: Record<string, JsonObject> = {
  text: { text: "" },
  "agent-slot": {
    slotType: "image",
    status: "empty",
    fillPolicy: "replace-empty",
    filledNodeIds: [],
  },
};

interface EditContext {
  getViewCenter(): Point;
  /** Returns the node ids before the draft's changes, in ascending z-order. */
  getNodeIds(): readonly string[];
}

export type Edits = ReturnType<typeof createEdits>;

/** Creates the edit methods that write to `draft`. A `null` value removes a field. */
export function createEdits(draft: CanvasDraft, context: EditContext) {
  const requireNode = (id: string): CanvasNode => {
    const node = draft.getStoredNode(id);
    if (node) return node;
    throw new GessoError(
      "node_not_found",
      `Node "${id}" does not exist on this canvas. It may have been deleted.`,
    );
  };
  /** Skips missing ids, so that a concurrent delete does not fail an edit of several nodes. */
  const getExistingNodes = (ids: OneOrManyIds): CanvasNode[] =>
    [...new Set([ids].flat())].flatMap((id) => draft.node(id) ?? []).sort(compareZOrder);
  /** A child is centered in its parent, and other nodes near the center of the viewport. */
  const findNewPosition = (size: Size, parentId = ""): Point => {
    const parent = draft.node(parentId);
    if (!parent) return findFreePosition(draft, size, { viewportCenter: context.getViewCenter() });
    return subtractPoints(findFreeChildPosition(draft, size, parent), getAbsolutePosition(parent));
  };
  const setMetadata = (id: string, metadata: JsonObject): void => {
    for (const [key, value = null] of Object.entries(metadata))
      draft.setField(requireNode(id).id, toMetadataField(key), value);
  };
  /** Stacks `nodes` in ascending order, but never a child below its parent. */
  const restackNodes = (nodes: CanvasNode[], currentNodes = draft.nodes()): void => {
    const ids = sortParentsFirst(nodes).map(({ id }) => id);
    assignStackIndexes(ids, currentNodes).forEach((stackIndex, index) => {
      if (stackIndex) draft.setField(ids[index] as string, "stackIndex", stackIndex);
    });
  };
  /** Raises the nodes `ids`, and their descendants above them. */
  const bringToFront = (ids: OneOrManyIds): void => {
    const nodes = includeDescendants(draft, [ids].flat()).sort(compareZOrder);
    for (const { id } of sortParentsFirst(nodes)) draft.bringToFront(id);
  };

  return {
    /** Creates a node and returns its id. */
    createNode({ id = generateId("node"), type = DEFAULT_NODE_TYPE, ...node }: NewNode): string {
      const size = node.size ?? inferNodeSize(node, type);
      const position = node.position ?? findNewPosition(size, getParentId(node as CanvasNode));
      const data = { ...DEFAULT_DATA_BY_TYPE[type], ...node.data };
      if (draft.createNode({ ...node, id, type, position, size, data })) return id;
      throw createFieldError(
        ["id"],
        `"${id}" belongs to an existing or deleted node: omit id to generate one`,
        "already_exists",
      );
    },
    /** Moves the node `id` with its contents. For a child, `position` is relative to its parent. */
    moveNode: (id: string, position: Point): void =>
      setGeometries(draft, [{ id: requireNode(id).id, position }]),
    /** Sets `size`. Pass `position` too when resizing from the top or left edge. */
    resizeNode: (id: string, size: Size, position?: Point): void =>
      setGeometries(draft, [{ id: requireNode(id).id, size, position }]),
    /** Moves and resizes several nodes. Deleted nodes are skipped. */
    arrange: (geometries: readonly Geometry[]): void => setGeometries(draft, geometries),
    /** Makes the node `id` a child of `parentId`, or top-level for null, without moving it. */
    setParent(id: string, parentId: string | null): void {
      const getNode = (nodeId: string) => draft.node(requireNode(nodeId).id) as CanvasNode;
      const parent = parentId === null ? undefined : getNode(parentId);
      setNodeParent(draft, getNode(id), parent);
      if (parent && compareZOrder(getNode(id), parent) < 0) bringToFront(id);
    },
    /** Sets `data.title` of the node `id`. */
    renameNode: (id: string, title: string): void =>
      draft.setField(requireNode(id).id, "data.title", title),
    /** Sets the note of the node `id`. An empty `note` removes it. */
    setNote: (id: string, note: string): void =>
      setNodeNote(draft, requireNode(id), note, Date.now()),
    /** Shallow-merges the given keys into `data` and `data.metadata`. `null` removes a key. */
    updateData(id: string, { metadata, ...data }: JsonObject): void {
      for (const [key, value = null] of Object.entries(data))
        draft.setField(requireNode(id).id, toDataField(key), value);
      if (isObject(metadata)) setMetadata(id, metadata);
      else if (metadata !== undefined) {
        const type =
          metadata === null ? "null" : Array.isArray(metadata) ? "array" : typeof metadata;
        throw createFieldError(["metadata"], `must be an object, but has type ${type}`);
      }
    },
    /** Deletes the nodes `ids`, which hides their edges. Missing ids are skipped. */
    deleteNodes(ids: OneOrManyIds): void {
      for (const { id } of getExistingNodes(ids)) draft.deleteNode(id);
    },
    /** Creates an edge and returns its id. Reuses one with the same endpoints and `relation`. */
    connect(source: string, target: string, relation: EdgeRelation = "reference"): string {
      if (requireNode(source) === requireNode(target))
        throw createFieldError(["target"], `must differ from source "${source}"`);
      const existingEdge = draft
        .edges(source)
        .find((edge) => edge.target === target && getEdgeRelation(edge) === relation);
      const id = existingEdge?.id ?? generateId("edge");
      if (!existingEdge) draft.setEdge(id, createRelationEdge(id, source, target, relation));
      return id;
    },
    deleteEdges(ids: OneOrManyIds): void {
      for (const id of [ids].flat()) draft.setEdge(id, null);
    },
    /** Adds `annotation`, or replaces the one with the same id. Returns the id. */
    annotate(nodeId: string, annotation: NewAnnotation): string {
      const { id = generateId("annotation"), ...fields } = parseInput(
        annotationInputSchema,
        annotation,
      );
      const existingAnnotation = getAnnotations(requireNode(nodeId)).find(
        (candidate) => candidate.id === id,
      );
      const createdAt = existingAnnotation?.createdAt ?? new Date().toISOString();
      draft.setAnnotation(nodeId, id, { createdAt, ...fields, id, sourceNodeId: nodeId });
      return id;
    },
    removeAnnotation(nodeId: string, annotationId: string): void {
      if (annotationId === getNoteAnnotationId(nodeId))
        setNodeNote(draft, requireNode(nodeId), "", Date.now());
      else draft.setAnnotation(requireNode(nodeId).id, annotationId, null);
    },
    bringToFront,
    sendToBack(ids: OneOrManyIds): void {
      const targets = getExistingNodes(ids);
      const targetIds = new Set(targets.map(({ id }) => id));
      const changedIds = new Set(draft.changes.flatMap((change) => getChangedNodeId(change) ?? []));
      const lowestUnchangedId =
        context.getNodeIds().find((id) => !targetIds.has(id) && !changedIds.has(id)) ?? "";
      const [bottomNode] = getExistingNodes(
        [lowestUnchangedId, ...changedIds].filter((id) => !targetIds.has(id)),
      );
      if (!bottomNode) return;
      if (isStackIndex(bottomNode.stackIndex) && !targets.some((node) => node.positionAbsolute))
        restackNodes([...targets, bottomNode], [bottomNode]);
      // A child stops above its parent. Nodes without a `stackIndex` sort first, so they need one
      // before any node can precede them.
      else restackNodes([...targets, ...draft.nodes().filter(({ id }) => !targetIds.has(id))]);
    },
    /** Sets the ascending z-order to `ids`, rewriting as few `stackIndex` values as possible. */
    reorder(ids: readonly string[]): void {
      const nodes = [...new Set(ids)].flatMap((id) => draft.node(id) ?? []);
      const currentNodes = draft.nodes();
      restackNodes(nodes, currentNodes);
      // A listed node may have passed a parent or a child that is not listed.
      if (nodes.length < currentNodes.length) restackNodes(draft.nodes());
    },
    /** Inserts the result of `copy` at `center`, or near the originals. Returns the new ids. */
    paste: (clipboardData: unknown, center?: Point): string[] =>
      pasteNodes(draft, clipboardData, center),
  };
}

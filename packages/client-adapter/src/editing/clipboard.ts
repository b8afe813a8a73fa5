import {
  addPoints,
  type CanvasData,
  type CanvasDraft,
  type CanvasNode,
  type CanvasView,
  compareZOrder,
  computeBounds,
  containsRect,
  detachNode,
  getAbsolutePosition,
  getNodeMetadata,
  getNodeRect,
  getOwnProperty,
  getParentId,
  getRectCenter,
  includeDescendants,
  isObject,
  isSlot,
  type Json,
  type JsonObject,
  type Point,
  parseCanvasData,
  placeNodes,
  reparentAnnotation,
  sortParentsFirst,
  subtractPoints,
  withParentId,
} from "@gesso/canvas-doc";
import { NODE_MARGIN } from "@gesso/ops";
import { generateId } from "../common/generate-id.ts";

/**
 * Serializes the nodes `ids`, their descendants and the edges between them as JSON that any canvas
 * can paste. A child without its parent becomes a top-level node.
 */
export function copyNodes(canvas: CanvasView, ids: Iterable<string>): CanvasData {
  const nodes = includeDescendants(canvas, ids).sort(compareZOrder);
  const copiedIds = new Set(nodes.map(({ id }) => id));
  const edges = nodes.flatMap(({ id }) =>
    canvas.edges(id).filter(({ source, target }) => source === id && copiedIds.has(target)),
  );
  return detachFromOuterParents(canvas, parseCanvasData({ nodes, edges }));
}

/** Inserts copies with new ids, centered on `center` or offset from their original positions. */
export function pasteNodes(draft: CanvasDraft, clipboardData: unknown, center?: Point): string[] {
  const { edges, extras, ...data } = detachFromOuterParents(draft, parseCanvasData(clipboardData));
  const nodes = sortParentsFirst(placeNodes(data.nodes));
  const firstNode = nodes[0];
  const bounds = computeBounds(nodes.map(getNodeRect));
  if (!firstNode || !bounds) return [];
  const offset = center
    ? subtractPoints(center, getRectCenter(bounds))
    : findPasteOffset(draft, firstNode);
  const newIdByOldId = new Map(nodes.map(({ id }) => [id, generateId("node")]));
  for (const node of nodes) {
    const copy = cloneNode(node, newIdByOldId);
    const parentId = newIdByOldId.get(getParentId(node) ?? "");
    if (parentId) draft.createNode(withParentId(copy, parentId));
    else {
      const position = addPoints(node.position, offset);
      const parentFields = getOwnProperty(extras?.parents, node.id);
      draft.createNode(reattachNode(draft, { ...copy, position }, parentFields));
    }
  }
  for (const edge of edges) {
    const id = generateId("edge");
    const source = newIdByOldId.get(edge.source);
    const target = newIdByOldId.get(edge.target);
    if (source && target) draft.setEdge(id, { ...edge, id, source, target });
  }
  return [...newIdByOldId.values()];
}

/** Detaches children whose parent is only on `canvas`. `extras.parents` has the removed fields. */
function detachFromOuterParents(canvas: CanvasView, data: CanvasData): CanvasData {
  const ids = new Set(data.nodes.map(({ id }) => id));
  const parentEntries: [string, JsonObject][] = [];
  const nodes = data.nodes.map((node) => {
    const parent = canvas.node(getParentId(node) ?? "");
    if (!parent || ids.has(parent.id)) return node;
    const detachedNode = detachNode(node, getAbsolutePosition(parent));
    const removedFields = Object.entries(node).filter(([key]) => !Object.hasOwn(detachedNode, key));
    parentEntries.push([node.id, Object.fromEntries(removedFields)]);
    return detachedNode;
  });
  if (!parentEntries.length) return data;
  return { ...data, nodes, extras: { parents: Object.fromEntries(parentEntries) } };
}

/** Makes `node` a child of the parent in `parentFields`, if its center is within that parent. */
function reattachNode(
  canvas: CanvasView,
  node: CanvasNode,
  parentFields: Json | undefined,
): CanvasNode {
  if (!isObject(parentFields)) return node;
  const child = { ...parentFields, ...node };
  const parent = canvas.node(getParentId(child) ?? "");
  const center = { ...getRectCenter(getNodeRect(node)), width: 0, height: 0 };
  if (!parent || !containsRect(getNodeRect(parent), center)) return node;
  return { ...child, position: subtractPoints(node.position, getAbsolutePosition(parent)) };
}

/** Returns the first unoccupied diagonal offset, so that repeated pastes do not coincide. */
function findPasteOffset(canvas: CanvasView, { position }: CanvasNode): Point {
  for (let distance = NODE_MARGIN; ; distance += NODE_MARGIN) {
    const corner = { x: position.x + distance, y: position.y + distance, width: 1, height: 1 };
    const isOccupied = canvas
      .nodesIn(corner)
      .map(getAbsolutePosition)
      .some(({ x, y }) => x === corner.x && y === corner.y);
    if (!isOccupied) return { x: distance, y: distance };
  }
}

/** Remaps the node ids in `node` to their copies, and drops its lease and operation metadata. */
function cloneNode(node: CanvasNode, newIdByOldId: Map<string, string>): CanvasNode {
  const remapId = (value: Json): Json =>
    (typeof value === "string" && newIdByOldId.get(value)) || value;
  const id = newIdByOldId.get(node.id) ?? node.id;
  const data = { ...node.data };
  if (isSlot(node)) {
    const status = data.status === "generating" ? "empty" : data.status;
    Object.assign(data, { status, leaseExpiresAt: undefined, filledNodeIds: [] });
  }
  if (!isObject(data.metadata)) return { ...node, id, data };
  const { operationId: _, mediaItemId: __, ...metadata } = getNodeMetadata(node);
  for (const key of ["revisionOf", "sourceNodeId", "sourceNodeIds"]) {
    const value = metadata[key];
    if (value) metadata[key] = Array.isArray(value) ? value.map(remapId) : remapId(value);
  }
  if (Array.isArray(metadata.annotations)) {
    metadata.annotations = metadata.annotations
      .filter(isObject)
      .map((annotation) => reparentAnnotation(annotation, node.id, id));
  }
  return { ...node, id, data: { ...data, metadata } };
}

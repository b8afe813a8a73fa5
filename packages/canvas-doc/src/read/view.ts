import type { Entries } from "../layout/entries.ts";
import type { EntityRef } from "../layout/merge-rules.ts";
import { type CanvasEdge, getEdgeRelation } from "../values/edge.ts";
import { computeBounds, getNodeRect, type Rect, type Viewport } from "../values/geometry.ts";
import { InputError } from "../values/input-error.ts";
import { isEqualJson, type JsonObject } from "../values/json.ts";
import { type CanvasNode, getParentId } from "../values/node.ts";
import { isSlot } from "../values/slot.ts";
import { compareZOrder } from "../values/z-order.ts";
import { Hierarchy } from "./hierarchy.ts";

/**
 * The read interface of both `CanvasModel` and `CanvasDraft`. Returned values are shared and must
 * not be mutated. An unchanged node keeps its object identity between calls.
 */
export abstract class CanvasView {
  readonly #derivedSlotCache = new WeakMap<CanvasNode, CanvasNode>();
  protected readonly hierarchy = new Hierarchy(this);

  abstract getEntries(entity: EntityRef): Entries;
  /** Returns a node without derived fields: `positionAbsolute`, and a slot's `filledNodeIds`. */
  abstract getStoredNode(id: string): CanvasNode | undefined;
  /** Returns all node ids, unordered. May include the ids of deleted and invalid nodes. */
  abstract getNodeIds(): Iterable<string>;
  /** Like `nodesIn`, but without a slot's derived `filledNodeIds`. */
  abstract findStoredNodes(area: Rect): CanvasNode[];
  /** Returns a superset of the ids of the nodes whose stored parent is `id`. */
  abstract getStoredChildIds(id: string): Iterable<string>;
  /** Returns an upper bound for every node's `stackIndex`, or null if no node has had one. */
  abstract getTopStackIndex(): string | null;
  /** Returns an edge, even if it is hidden because its source or target node is absent. */
  abstract getStoredEdge(id: string): CanvasEdge | undefined;
  /** Returns the ids of all stored edges, or a superset of those that are incident to `nodeId`. */
  abstract getEdgeIds(nodeId?: string): Iterable<string>;
  /** Returns the canvas's default viewport, if one is stored. */
  abstract viewport(): Viewport | undefined;
  /** Returns the canvas-level fields of an imported file, which are preserved for export. */
  abstract getExtras(): JsonObject | undefined;

  getNodeEntries(id: string): Entries {
    return this.getEntries({ kind: "node", id });
  }

  /** Returns the node `id`, or undefined if it is absent or invalid. */
  node(id: string): CanvasNode | undefined {
    const node = this.hierarchy.getNode(id);
    return node && isSlot(node) ? this.#deriveFilledNodeIds(node) : node;
  }

  /** Like `getStoredNode`, but throws an `InputError` if the node is absent or invalid. */
  requireStoredNode(id: string): CanvasNode {
    const node = this.getStoredNode(id);
    if (!node)
      throw new InputError([], `refers to node "${id}", which does not exist on the canvas`);
    return node;
  }

  /** Returns the nodes that overlap `area`, unordered. */
  nodesIn(area: Rect): CanvasNode[] {
    return this.findStoredNodes(area).map((node) =>
      isSlot(node) ? this.#deriveFilledNodeIds(node) : node,
    );
  }

  /** Returns the nodes whose parent is the node `id`, in z-order. */
  getChildren(id: string): CanvasNode[] {
    return lookupExisting([...this.getStoredChildIds(id)], (childId) => this.node(childId))
      .filter((child) => child.positionAbsolute && getParentId(child) === id)
      .sort(compareZOrder);
  }

  /** Returns all valid nodes in z-order, from bottom to top. */
  nodes(): CanvasNode[] {
    return lookupExisting(this.getNodeIds(), (id) => this.node(id)).sort(compareZOrder);
  }

  getNodeCount(): number {
    return this.nodes().length;
  }

  /** Returns the bounding box of all nodes, or undefined if the canvas is empty. */
  bounds(): Rect | undefined {
    return computeBounds(this.nodes().map(getNodeRect));
  }

  /** Returns the edge `id`, or undefined if it, its source node or its target node is absent. */
  edge(id: string): CanvasEdge | undefined {
    const edge = this.getStoredEdge(id);
    return edge && this.getStoredNode(edge.source) && this.getStoredNode(edge.target)
      ? edge
      : undefined;
  }

  /** Returns the edges whose source and target both exist: all, or those incident to `nodeId`. */
  edges(nodeId?: string): CanvasEdge[] {
    return lookupExisting(this.getEdgeIds(nodeId), (id) => this.edge(id))
      .filter((edge) => nodeId === undefined || edge.source === nodeId || edge.target === nodeId)
      .sort(compareZOrder);
  }

  /**
   * `filledNodeIds` is derived from fill edges, because a stored array would lose concurrent fills.
   */
  #deriveFilledNodeIds(slot: CanvasNode): CanvasNode {
    const fillEdges = this.edges(slot.id).filter((edge) => {
      return edge.source === slot.id && getEdgeRelation(edge) === "fill";
    });
    const filledNodeIds = lookupExisting(new Set(fillEdges.map((edge) => edge.target)), (id) =>
      this.getStoredNode(id),
    )
      .sort(compareZOrder)
      .map((node) => node.id);
    if (!filledNodeIds.length && slot.data.filledNodeIds === undefined) return slot;
    const cachedSlot = this.#derivedSlotCache.get(slot) ?? slot;
    if (isEqualJson(cachedSlot.data.filledNodeIds, filledNodeIds)) return cachedSlot;
    const derivedSlot = { ...slot, data: { ...slot.data, filledNodeIds } };
    this.#derivedSlotCache.set(slot, derivedSlot);
    return derivedSlot;
  }
}

/** Maps `ids` through `lookup`, and drops the undefined results. */
export function lookupExisting<T>(
  ids: Iterable<string>,
  lookup: (id: string) => T | undefined,
): T[] {
  const items: T[] = [];
  for (const id of ids) {
    const item = lookup(id);
    if (item !== undefined) items.push(item);
  }
  return items;
}

import type { Entries } from "../layout/entries.ts";
import { decodeEntry, decodeTombstone } from "../layout/entry-value.ts";
import { DELETED_FIELD, TOMBSTONE_FIELD } from "../layout/fields.ts";
import { withProperties } from "../layout/merge-rules.ts";
import { addPoints, ORIGIN, type Point } from "../values/geometry.ts";
import { getOwnProperty, isEqualJson } from "../values/json.ts";
import { type CanvasNode, getParentId, MAX_COORDINATE, PARENT_KEYS } from "../values/node.ts";
import { compareStrings } from "../values/z-order.ts";
import { Multimap } from "./multimap.ts";

interface NodeSource {
  getStoredNode(id: string): CanvasNode | undefined;
  getNodeEntries(id: string): Entries;
}

type Placement = { node: CanvasNode; parentId: string; cycleRootId?: string };

const NO_ENTRIES: Entries = { created: undefined, edits: new Map(), texts: new Map() };

export function getAbsolutePosition(node: CanvasNode): Point {
  return node.positionAbsolute ?? node.position;
}

/**
 * Derives where children are. A child gets `positionAbsolute`. A child of a deleted node, and one
 * node of each cycle, is detached: it reads as a top-level node at its last absolute position.
 * Nodes are placed lazily, and each result is cached until it or an ancestor is invalidated.
 */
export class Hierarchy {
  readonly #placements = new Map<string, Placement>();
  /** The ids in `#placements`, by their stored parent id. */
  readonly #childIds = new Multimap();
  /** The last result for each stored node, so that an unchanged node keeps its identity. */
  readonly #previousResults = new WeakMap<CanvasNode, CanvasNode>();
  readonly #source: NodeSource;

  constructor(source: NodeSource) {
    this.#source = source;
  }

  /** True if no child has been placed, as on a server that only relays updates. */
  get isEmpty(): boolean {
    return !this.#placements.size;
  }

  getNode(id: string): CanvasNode | undefined {
    const node = this.#source.getStoredNode(id);
    if (!node || getParentId(node) === undefined) return node;
    if (!this.#placements.has(id)) this.#placeWithAncestors(node);
    return this.#placements.get(id)?.node;
  }

  /** If the stored parents of `id` lead back to it, returns the detached node of that cycle. */
  getCycleRootId(id: string): string | undefined {
    return this.getNode(id) && this.#placements.get(id)?.cycleRootId;
  }

  /** Returns the placed nodes that name `parentId` as their parent, including detached ones. */
  getChildIds(parentId: string): ReadonlySet<string> {
    return this.#childIds.get(parentId);
  }

  /** Discards the placement of `id` and of its descendants. Passes each of those to `onDescendant`. */
  invalidate(id: string, onDescendant: (id: string) => void): void {
    if (this.isEmpty) return;
    const pendingIds = [id];
    for (const pendingId of pendingIds) {
      const placement = this.#placements.get(pendingId);
      if (placement) this.#childIds.delete(placement.parentId, pendingId);
      this.#placements.delete(pendingId);
      for (const childId of this.#childIds.get(pendingId)) pendingIds.push(childId);
      if (pendingId !== id) onDescendant(pendingId);
    }
  }

  /** Iterative, because a chain of parents can be as long as the canvas has nodes. */
  #placeWithAncestors(startNode: CanvasNode): void {
    const chain = new Set<CanvasNode>();
    let node: CanvasNode | undefined = startNode;
    while (node && !chain.has(node) && !this.#placements.has(node.id)) {
      const parentId = getParentId(node);
      if (parentId === undefined) break;
      chain.add(node);
      node = this.#source.getStoredNode(parentId);
    }
    const nodes = [...chain];
    if (node && chain.has(node)) {
      this.#breakCycle(nodes.slice(nodes.indexOf(node)));
      this.getNode(startNode.id);
    } else for (const child of nodes.reverse()) this.#store(child, this.#placeChild(child));
  }

  /** Detaches the reparented node with the lowest id, which is the same on every replica. */
  #breakCycle(cycle: CanvasNode[]): void {
    const candidates = cycle
      .map((node) => ({ node, parentPosition: this.#getLastParentPosition(node) }))
      .sort((a, b) => compareStrings(a.node.id, b.node.id));
    const { node, parentPosition = ORIGIN } =
      candidates.find((candidate) => candidate.parentPosition) ??
      (candidates[0] as (typeof candidates)[number]);
    this.#store(node, detachNode(node, parentPosition));
    // Placing the rest of the cycle makes a change to any of its nodes invalidate all of them.
    this.getNode(getParentId(node) as string);
    for (const { id } of cycle) (this.#placements.get(id) as Placement).cycleRootId = node.id;
  }

  #placeChild(child: CanvasNode): CanvasNode {
    const parentId = getParentId(child) as string;
    const parent = this.getNode(parentId);
    if (parent)
      return {
        ...child,
        positionAbsolute: toAbsolutePosition(getAbsolutePosition(parent), child.position),
      };
    const { edits } = this.#source.getNodeEntries(parentId);
    const tombstone = decodeTombstone(edits.get(TOMBSTONE_FIELD));
    // An id that no node ever had may mean something else to the host, so it is preserved.
    if (!tombstone && edits.get(DELETED_FIELD) !== true) return child;
    return detachNode(child, tombstone?.position ?? this.#getLastParentPosition(child) ?? ORIGIN);
  }

  #getLastParentPosition({ id }: CanvasNode): Point | undefined {
    return decodeEntry(this.#source.getNodeEntries(id).edits.get("position")).parentPosition;
  }

  #store(storedNode: CanvasNode, placedNode: CanvasNode): void {
    const previousResult = this.#previousResults.get(storedNode);
    const node =
      previousResult && isEqualJson(previousResult, placedNode) ? previousResult : placedNode;
    const parentId = getParentId(storedNode) as string;
    this.#previousResults.set(storedNode, node);
    this.#placements.set(node.id, { node, parentId });
    this.#childIds.add(parentId, node.id);
  }
}

/** Derives `positionAbsolute` for the children in a plain list, such as `canvasData.nodes`. */
export function placeNodes(nodes: readonly CanvasNode[]): CanvasNode[] {
  const nodesById = new Map(nodes.map((node) => [node.id, node]));
  const hierarchy = new Hierarchy({
    getStoredNode: (id) => nodesById.get(id),
    getNodeEntries: () => NO_ENTRIES,
  });
  return nodes.map(({ id }) => hierarchy.getNode(id) as CanvasNode);
}

/** Returns placed `nodes` in order, except that a child that precedes its parent follows it. */
export function sortParentsFirst(nodes: readonly CanvasNode[]): readonly CanvasNode[] {
  if (!nodes.some((node) => node.positionAbsolute)) return nodes;
  const pendingIds = new Set(nodes.map(({ id }) => id));
  const deferredByParentId = new Map<string, CanvasNode[]>();
  const sortedNodes: CanvasNode[] = [];
  for (const node of nodes) {
    const parentId = node.positionAbsolute && getParentId(node);
    if (parentId && pendingIds.has(parentId)) {
      const siblings = deferredByParentId.get(parentId) ?? [];
      siblings.push(node);
      deferredByParentId.set(parentId, siblings);
      continue;
    }
    const readyNodes = [node];
    for (const readyNode of readyNodes) {
      sortedNodes.push(readyNode);
      pendingIds.delete(readyNode.id);
      for (const child of deferredByParentId.get(readyNode.id) ?? []) readyNodes.push(child);
    }
  }
  return sortedNodes;
}

/** Returns the child `node` as a top-level node, given the absolute position of its parent. */
export function detachNode(node: CanvasNode, parentPosition: Point): CanvasNode {
  // React Flow reports an error for a node that is confined to a parent which it lacks.
  const keys =
    getOwnProperty(node, "extent") === "parent" ? [...PARENT_KEYS, "extent"] : PARENT_KEYS;
  return {
    ...withProperties(node, keys, {}),
    position: toAbsolutePosition(parentPosition, node.position),
  };
}

function toAbsolutePosition(parentPosition: Point, position: Point): Point {
  const clamp = (value: number): number =>
    Math.max(-MAX_COORDINATE, Math.min(value, MAX_COORDINATE));
  const { x, y } = addPoints(parentPosition, position);
  return { x: clamp(x), y: clamp(y) };
}

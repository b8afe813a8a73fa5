import { containsRect, getNodeRect, inflateRect } from "../values/geometry.ts";
import { type CanvasNode, getParentId, isGroup } from "../values/node.ts";
import { isSlot, readSlot } from "../values/slot.ts";
import { compareStrings } from "../values/z-order.ts";
import { type CanvasView, lookupExisting } from "./view.ts";

// The contents of a node are what moves with it: its children, the top-level nodes within a group,
// the fills within a slot, and their contents in turn.

/** A node that exceeds its container by at most this length, from rounding, is still within it. */
const BOUNDS_TOLERANCE = 1;

/** Returns the parent of `node`, or undefined if it reads as a top-level node. */
export function getParent(canvas: CanvasView, node: CanvasNode): CanvasNode | undefined {
  return node.positionAbsolute && canvas.node(getParentId(node) as string);
}

/** Returns the ids of the ancestors of `node`, nearest first. */
export function getAncestorIds(canvas: CanvasView, node: CanvasNode): Set<string> {
  const ids = new Set<string>();
  for (let parent = getParent(canvas, node); parent; parent = getParent(canvas, parent))
    ids.add(parent.id);
  return ids;
}

/** Returns the existing nodes among `ids`, followed by their descendants. */
export function includeDescendants(canvas: CanvasView, ids: Iterable<string>): CanvasNode[] {
  const nodes = new Set(lookupNodes(canvas, ids));
  for (const { id } of nodes) for (const child of canvas.getChildren(id)) nodes.add(child);
  return [...nodes];
}

/** Returns the existing nodes among `ids`, followed by their contents. */
export function includeContents(canvas: CanvasView, ids: Iterable<string>): CanvasNode[] {
  const nodes = lookupNodes(canvas, ids);
  return [...nodes, ...[...assignContents(canvas, nodes).values()].flat()];
}

/** Returns the existing nodes among `ids`, without those that are contents of another of them. */
export function omitContents(canvas: CanvasView, ids: Iterable<string>): CanvasNode[] {
  const outermostNodes = new Set<CanvasNode>();
  const visitedIds = new Set<string>();
  for (const node of lookupNodes(canvas, ids)) {
    if (visitedIds.has(node.id)) continue;
    visitedIds.add(node.id);
    collectContents(canvas, node, (content) => {
      outermostNodes.delete(canvas.node(content.id) as CanvasNode);
      return !visitedIds.has(content.id) && !!visitedIds.add(content.id);
    });
    outermostNodes.add(node);
  }
  return [...outermostNodes];
}

/**
 * Returns the contents of each of `carriers`, by its id. A node is listed at most once, under the
 * smallest carrier that contains it, and a carrier is never listed.
 *
 * @param fixedIds Other nodes that a group or a slot must not carry.
 */
export function assignContents(
  canvas: CanvasView,
  carriers: readonly CanvasNode[],
  fixedIds?: ReadonlySet<string>,
): Map<string, CanvasNode[]> {
  const assignedIds = new Set(carriers.map(({ id }) => id));
  const assign = ({ id }: CanvasNode, isChild: boolean): boolean =>
    !assignedIds.has(id) && (isChild || !fixedIds?.has(id)) && !!assignedIds.add(id);
  const getArea = ({ size }: CanvasNode): number => size.width * size.height;
  return new Map(
    carriers
      .toSorted((a, b) => getArea(a) - getArea(b) || compareStrings(a.id, b.id))
      .map((carrier) => [carrier.id, collectContents(canvas, carrier, assign)]),
  );
}

/** @param accept Returns false to skip a node with its contents. It must accept each at most once. */
function collectContents(
  canvas: CanvasView,
  carrier: CanvasNode,
  accept: (node: CanvasNode, isChild: boolean) => boolean,
): CanvasNode[] {
  const nodes = [carrier];
  let ancestorIds: Set<string> | undefined;
  for (const node of nodes) {
    for (const child of canvas.getChildren(node.id)) if (accept(child, true)) nodes.push(child);
    for (const enclosedNode of findEnclosedNodes(canvas, node)) {
      // Carrying an ancestor would move `carrier` a second time.
      ancestorIds ??= getAncestorIds(canvas, carrier);
      if (!ancestorIds.has(enclosedNode.id) && accept(enclosedNode, false))
        nodes.push(enclosedNode);
    }
  }
  return nodes.slice(1);
}

function findEnclosedNodes(canvas: CanvasView, container: CanvasNode): CanvasNode[] {
  if (!isGroup(container) && !isSlot(container)) return [];
  const bounds = inflateRect(getNodeRect(container), BOUNDS_TOLERANCE);
  // Sorted, so that every replica computes the same changes in the same order.
  const candidates = isGroup(container)
    ? canvas.nodesIn(bounds).filter((node) => !node.positionAbsolute)
    : lookupNodes(canvas, readSlot(container, 0).filledNodeIds);
  return candidates
    .filter((node) => node.id !== container.id && containsRect(bounds, getNodeRect(node)))
    .sort((a, b) => compareStrings(a.id, b.id));
}

function lookupNodes(canvas: CanvasView, ids: Iterable<string>): CanvasNode[] {
  return lookupExisting(new Set(ids), (id) => canvas.node(id));
}

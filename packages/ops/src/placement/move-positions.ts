import {
  addPoints,
  assignContents,
  type CanvasNode,
  type CanvasView,
  computeBounds,
  getAbsolutePosition,
  getAncestorIds,
  getNodeRect,
  includeContents,
  isGroup,
  isSlot,
  type Point,
  type Rect,
  readSlot,
  SpatialIndex,
  subtractPoints,
} from "@gesso/canvas-doc";
import { translateCells } from "./arrange.ts";
import type { computeLayout } from "./layouts.ts";
import { findNearestFreePosition } from "./nearest.ts";
import { createObstacleIndex } from "./obstacles.ts";

// All positions here are in canvas coordinates.

/**
 * Returns, by node id, the position nearest to the desired one at which neither the node nor its
 * contents overlap another node. Earlier entries of `desiredPositions` are obstacles to later ones.
 */
export function findMovePositions(
  canvas: CanvasView,
  desiredPositions: ReadonlyMap<CanvasNode, Point>,
): Map<string, Point> {
  const contentsById = assignContents(canvas, [...desiredPositions.keys()]);
  const movingIds = new Set(contentsById.keys());
  for (const { id } of [...contentsById.values()].flat()) movingIds.add(id);
  const movedNodes = new Map<string, CanvasNode>();
  const movedNodeIndex = new SpatialIndex((id) => movedNodes.get(id));
  const findStoredNodes = (area: Rect): CanvasNode[] => [
    ...canvas.findStoredNodes(area).filter(({ id }) => !movingIds.has(id)),
    ...movedNodeIndex.search(area),
  ];
  const mayOverlap = createOverlapCheck(canvas);

  const positions = new Map<string, Point>();
  for (const [node, desiredPosition] of desiredPositions) {
    const nodes = [node, ...(contentsById.get(node.id) as CanvasNode[])];
    const translateNodes = (position: Point): CanvasNode[] =>
      nodes.map((item) => {
        const offset = subtractPoints(getAbsolutePosition(item), getAbsolutePosition(node));
        return { ...item, positionAbsolute: addPoints(position, offset) };
      });
    const obstacles = createObstacleIndex({ findStoredNodes }, (other) => mayOverlap(node, other));
    const desiredNodes = translateNodes(desiredPosition);
    let position = desiredPosition;
    if (desiredNodes.some((item) => !isGroup(item) && obstacles.hasOverlap(getNodeRect(item)))) {
      const bounds = computeBounds(desiredNodes.map(getNodeRect)) as Rect;
      const inset = subtractPoints(desiredPosition, bounds);
      position = addPoints(findNearestFreePosition(obstacles, bounds), inset);
    }
    positions.set(node.id, position);
    for (const movedNode of translateNodes(position)) {
      movedNodes.set(movedNode.id, movedNode);
      movedNodeIndex.invalidate(movedNode.id);
    }
  }
  return positions;
}

/** Places `block` at the free position nearest to the top-left corner of the bounds of `nodes`. */
export function findLayoutPositions(
  canvas: CanvasView,
  { nodes, block }: ReturnType<typeof computeLayout>,
): Map<string, Point> {
  const ids = nodes.map(({ id }) => id);
  const ignoredIds = new Set(includeContents(canvas, ids).map(({ id }) => id));
  // Children that are arranged among themselves stay in their parent.
  const commonAncestorIds = nodes
    .map((node) => getAncestorIds(canvas, node))
    .reduce((commonIds, ancestorIds) => commonIds.intersection(ancestorIds));
  const obstacles = createObstacleIndex(
    canvas,
    (other) => isGroup(other) || ignoredIds.has(other.id) || commonAncestorIds.has(other.id),
  );
  const origin = findNearestFreePosition(obstacles, {
    ...(computeBounds(nodes.map(getNodeRect)) as Rect),
    ...block.size,
  });
  return new Map(
    translateCells(block, origin).map(({ x, y }, index) => [ids[index] as string, { x, y }]),
  );
}

/** A node may overlap a group, its ancestors and descendants, and its slot or its fills. */
function createOverlapCheck(canvas: CanvasView): (node: CanvasNode, other: CanvasNode) => boolean {
  const ancestorIdsById = new Map<string, Set<string>>();
  const isWithin = (inner: CanvasNode, outer: CanvasNode): boolean => {
    const slot = isSlot(outer) && canvas.node(outer.id);
    if (slot && readSlot(slot, 0).filledNodeIds.includes(inner.id)) return true;
    if (!inner.positionAbsolute) return false;
    if (!ancestorIdsById.has(inner.id))
      ancestorIdsById.set(inner.id, getAncestorIds(canvas, canvas.node(inner.id) as CanvasNode));
    return !!ancestorIdsById.get(inner.id)?.has(outer.id);
  };
  return (node, other) => isGroup(other) || isWithin(node, other) || isWithin(other, node);
}

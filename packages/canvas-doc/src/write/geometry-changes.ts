import { assignContents, getAncestorIds, getParent } from "../read/containment.ts";
import { detachNode, getAbsolutePosition } from "../read/hierarchy.ts";
import { type CanvasView, lookupExisting } from "../read/view.ts";
import { addPoints, ORIGIN, type Point, type Size, subtractPoints } from "../values/geometry.ts";
import { InputError } from "../values/input-error.ts";
import { type CanvasNode, getParentId, withParentId } from "../values/node.ts";
import type { CanvasDraft } from "./draft.ts";

/** A new position or size. Like `node.position`, `position` is relative to the node's parent. */
export type Geometry = { id: string; position?: Point; size?: Size };

/**
 * Returns `geometries`, and the position of each other node that must be written with them. A moved
 * node carries its contents, and a resized node leaves them where they are. Skips absent nodes.
 */
export function expandGeometries(canvas: CanvasView, geometries: Iterable<Geometry>): Geometry[] {
  const geometriesById = mergeGeometries(geometries);
  const ownOffsets = new Map<string, Point>();
  const movedNodes: CanvasNode[] = [];
  const resizedNodes: CanvasNode[] = [];
  for (const { id, position, size } of geometriesById.values()) {
    const node = canvas.node(id);
    if (!node) geometriesById.delete(id);
    if (!node || !position) continue;
    ownOffsets.set(id, subtractPoints(position, node.position));
    const isResized = size && (size.width !== node.size.width || size.height !== node.size.height);
    (isResized ? resizedNodes : movedNodes).push(node);
  }
  const translateNode = ({ id, position }: CanvasNode, offset: Point): void => {
    if (ownOffsets.has(id) || !(offset.x || offset.y)) return;
    const geometry = geometriesById.get(id);
    const start = geometry?.position ?? position;
    geometriesById.set(id, { ...geometry, id, position: addPoints(start, offset) });
  };

  const fixedIds = new Set(resizedNodes.map(({ id }) => id));
  const carriers = new Carriers(canvas, movedNodes, fixedIds);
  const absoluteOffsets = new Map<CanvasNode | undefined, Point>();
  for (const [node, carrier] of carriers.listIndependentContents()) {
    // A carrier also moves with whatever carries its parent. Iterative, as chains can be long.
    const chain = new Set<CanvasNode>();
    let link: CanvasNode | undefined = carrier;
    for (
      ;
      link && !absoluteOffsets.has(link) && !chain.has(link);
      link = carriers.getOfParent(link)
    )
      chain.add(link);
    let offset = absoluteOffsets.get(link) ?? ORIGIN;
    for (const chainNode of [...chain].reverse()) {
      offset = addPoints(offset, ownOffsets.get(chainNode.id) as Point);
      absoluteOffsets.set(chainNode, offset);
    }
    translateNode(node, offset);
  }
  for (const { id } of resizedNodes) {
    const offset = subtractPoints(ORIGIN, ownOffsets.get(id) as Point);
    if (offset.x || offset.y)
      for (const child of canvas.getChildren(id)) translateNode(child, offset);
  }
  return [...geometriesById.values()];
}

/** Combines the geometries of each node into one copy, in which later values win. */
export function mergeGeometries(geometries: Iterable<Geometry>): Map<string, Geometry> {
  const geometriesById = new Map<string, Geometry>();
  for (const { id, position, size } of geometries) {
    geometriesById.set(id, {
      ...geometriesById.get(id),
      id,
      ...(position && { position: { x: position.x, y: position.y } }),
      ...(size && { size: { width: size.width, height: size.height } }),
    });
  }
  return geometriesById;
}

/** Moves and resizes nodes, with the effects on their contents that `expandGeometries` describes. */
export function setGeometries(draft: CanvasDraft, geometries: Iterable<Geometry>): void {
  for (const { id, position, size } of expandGeometries(draft, geometries)) {
    if (position) draft.setField(id, "position", position);
    if (size) draft.setField(id, "size", size);
  }
}

/** Moves nodes, with their contents, to `positions` in canvas coordinates. */
export function setAbsolutePositions(
  draft: CanvasDraft,
  positions: ReadonlyMap<string, Point>,
): void {
  const nodes = lookupExisting(positions.keys(), (id) => draft.node(id));
  const carriers = new Carriers(draft, nodes);
  const getPosition = ({ id }: CanvasNode): Point => positions.get(id) as Point;
  const geometries = nodes.map((node): Geometry => {
    const parent = getParent(draft, node);
    if (!parent) return { id: node.id, position: getPosition(node) };
    const carrier = carriers.getOfParent(node);
    const offset = carrier && subtractPoints(getPosition(carrier), getAbsolutePosition(carrier));
    const parentPosition = addPoints(getAbsolutePosition(parent), offset ?? ORIGIN);
    return { id: node.id, position: subtractPoints(getPosition(node), parentPosition) };
  });
  setGeometries(draft, geometries);
}

/**
 * Makes `node` a child of `parent`, or a top-level node, and preserves its absolute position.
 *
 * @throws InputError if `parent` is `node` or one of its descendants.
 */
export function setNodeParent(
  draft: CanvasDraft,
  node: CanvasNode,
  parent: CanvasNode | undefined,
): void {
  const { id } = node;
  if (parent && (parent.id === id || getAncestorIds(draft, parent).has(id))) {
    const problem = `must not be node "${id}" or one of its descendants (received "${parent.id}")`;
    throw new InputError(["parentId"], problem);
  }
  const storedNode = draft.requireStoredNode(id);
  if (getParentId(storedNode) === parent?.id) return;
  const position = subtractPoints(
    getAbsolutePosition(node),
    parent ? getAbsolutePosition(parent) : ORIGIN,
  );
  const placedNode = parent ? withParentId(storedNode, parent.id) : detachNode(storedNode, ORIGIN);
  draft.updateNode({ ...placedNode, position });
}

/** Maps each node that moves in one call to the node that carries it, which may be itself. */
class Carriers {
  readonly #canvas: CanvasView;
  readonly #movesById = new Map<string, [node: CanvasNode, carrier: CanvasNode]>();

  constructor(canvas: CanvasView, carriers: CanvasNode[], fixedIds?: ReadonlySet<string>) {
    this.#canvas = canvas;
    const contentsById = assignContents(canvas, carriers, fixedIds);
    for (const carrier of carriers)
      for (const node of [carrier, ...(contentsById.get(carrier.id) as CanvasNode[])])
        this.#movesById.set(node.id, [node, carrier]);
  }

  /** Returns the carrier of the parent of `node`, or undefined if no parent moves. */
  getOfParent(node: CanvasNode): CanvasNode | undefined {
    const parent = getParent(this.#canvas, node);
    return parent && this.#movesById.get(parent.id)?.[1];
  }

  /** Returns the carried nodes that do not already move with a parent. */
  listIndependentContents(): [node: CanvasNode, carrier: CanvasNode][] {
    return [...this.#movesById.values()].filter(
      ([node, carrier]) => node !== carrier && !this.getOfParent(node),
    );
  }
}

import {
  alignSize,
  type CanvasDraft,
  type CanvasNode,
  type CanvasView,
  type Field,
  getNodeRect,
  getOwnProperty,
  getParentId,
  isEqualJson,
  type Point,
  readField,
  type Size,
  withField,
} from "@gesso/canvas-doc";
import type { Edits, Geometry } from "../editing/edits.ts";
import type { ItemDiff } from "./list-diff.ts";

/** The fields that React Flow's resizer sets. `size` follows them. */
const LENGTH_FIELDS = ["width", "height", "style.width", "style.height"];

interface GeometryChange {
  /** `position` is relative to the node `parentId`, which was at `origin`. */
  placement?: { position: Point; parentId: string | undefined; origin: Point };
  size?: Size;
  lengths: Map<Field, number>;
}

/** The host's moves and resizes that are not written yet. During a drag they accumulate. */
export class PendingGeometry {
  readonly #changesById = new Map<string, GeometryChange>();
  readonly #canvas: CanvasView;
  readonly #hasOwnSize: (node: CanvasNode) => boolean;

  /** @param hasOwnSize Returns false if the host's node has no `size`, so that it was inferred. */
  constructor(canvas: CanvasView, hasOwnSize: (node: CanvasNode) => boolean) {
    this.#canvas = canvas;
    this.#hasOwnSize = hasOwnSize;
  }

  get isEmpty(): boolean {
    return !this.#changesById.size;
  }

  /** Takes the move and resize out of `diff`. Returns the rest of it, if there is any. */
  extract(diff: ItemDiff<CanvasNode>): ItemDiff<CanvasNode>[] {
    const { id, before, after } = diff;
    const node = this.#canvas.node(id);
    if (!after) this.#changesById.delete(id);
    if (!after || !node) return [diff];
    if (!before) return this.extract({ id, before: node, after });
    const change: GeometryChange = this.#changesById.get(id) ?? { lengths: new Map() };
    let rest = { ...after, size: before.size };
    // A parent and the position that is relative to it must be written together.
    if (isReparented(diff)) change.placement = undefined;
    else if (!isEqualJson(before.position, after.position)) {
      const parentId = getParentId(node);
      change.placement = { position: after.position, parentId, origin: getOrigin(node) };
      rest.position = before.position;
    }
    const previousSize = this.#hasOwnSize(before) ? before.size : node.size;
    if (this.#hasOwnSize(after) && !isEqualJson(previousSize, after.size)) change.size = after.size;
    for (const field of LENGTH_FIELDS) {
      const [previousLength, length] = [readField(before, field), readField(after, field)];
      if (isEqualJson(previousLength, length)) continue;
      change.lengths.delete(field);
      if (typeof length !== "number") continue;
      change.lengths.set(field, length);
      rest = withField(rest, field, previousLength);
      if (!getOwnProperty(before, "style") && isEqualJson(getOwnProperty(rest, "style"), {}))
        rest = withField(rest, "style", getOwnProperty(before, "style"));
    }
    if (change.placement || change.size || change.lengths.size) this.#changesById.set(id, change);
    else this.#changesById.delete(id);
    return isEqualJson(before, rest) ? [] : [{ id, before, after: rest }];
  }

  /** Returns `node` with the position and lengths that the host has given it. */
  apply(node: CanvasNode): CanvasNode {
    const change = this.#changesById.get(node.id);
    if (!change) return node;
    const position = getPendingPosition(node, change) ?? node.position;
    return { ...withLengths(node, change), position, size: change.size ?? node.size };
  }

  /** Returns the pending positions and sizes of the nodes `ids`, by default of all. */
  getGeometries(ids: Iterable<string> = this.#changesById.keys()): Geometry[] {
    return [...ids].flatMap((id) => {
      const [node, change] = [this.#canvas.node(id), this.#changesById.get(id)];
      if (!node || !change) return [];
      const size =
        change.size ??
        (change.lengths.size ? alignSize(node, withLengths(node, change)).size : undefined);
      return [{ id, position: getPendingPosition(node, change), size }];
    });
  }

  write(edits: Edits, draft: CanvasDraft): void {
    edits.arrange(this.getGeometries());
    for (const [id, change] of this.#changesById) {
      const node = change.lengths.size && draft.getStoredNode(id);
      if (node) draft.updateNode(withLengths(node, change));
    }
  }

  clear(): void {
    this.#changesById.clear();
  }
}

export function isReparented({ before, after }: ItemDiff<CanvasNode>): boolean {
  return !!before && !!after && getParentId(before) !== getParentId(after);
}

function withLengths(node: CanvasNode, { lengths }: GeometryChange): CanvasNode {
  return lengths
    .entries()
    .reduce((result, [field, length]) => withField(result, field, length), node);
}

/** Returns the point in canvas coordinates that the position of `node` is relative to. */
function getOrigin(node: CanvasNode): Point {
  const { x, y } = getNodeRect(node);
  return { x: x - node.position.x, y: y - node.position.y };
}

/** If a peer has reparented `node` or deleted its parent, it keeps its absolute position. */
function getPendingPosition(node: CanvasNode, { placement }: GeometryChange): Point | undefined {
  if (!placement || placement.parentId === getParentId(node)) return placement?.position;
  const { position, origin } = placement;
  const { x, y } = getOrigin(node);
  return { x: position.x + origin.x - x, y: position.y + origin.y - y };
}

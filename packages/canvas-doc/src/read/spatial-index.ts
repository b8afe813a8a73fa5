import RBush, { type BBox } from "rbush";
import { getNodeRect, type Rect } from "../values/geometry.ts";
import type { CanvasNode } from "../values/node.ts";
import { getMaxStackIndex } from "../values/z-order.ts";

type NodeBox = BBox & { node: CanvasNode };

function toBoundingBox({ x, y, width, height }: Rect): BBox {
  return { minX: x, minY: y, maxX: x + width, maxY: y + height };
}

/**
 * RBush also returns boxes that only share an edge with the query, which is not an overlap here.
 */
function isOnlyTouching(a: BBox, b: BBox): boolean {
  return a.minX === b.maxX || a.maxX === b.minX || a.minY === b.maxY || a.maxY === b.minY;
}

/**
 * An R-tree of nodes, which also tracks the highest stack index. It updates lazily: `invalidate`
 * marks a node as stale and the next query reindexes it, so a replica without queries does no work.
 */
export class SpatialIndex {
  readonly #tree = new RBush<NodeBox>();
  readonly #boxesById = new Map<string, NodeBox>();
  readonly #staleIds = new Set<string>();
  #topStackIndex: string | null = null;
  readonly #lookupNode: (id: string) => CanvasNode | undefined;

  constructor(lookupNode: (id: string) => CanvasNode | undefined) {
    this.#lookupNode = lookupNode;
  }

  invalidate(id: string): void {
    this.#staleIds.add(id);
  }

  /** Reindexes at most `limit` stale nodes. Returns true if none remain. */
  refresh(limit = Infinity): boolean {
    if (!this.#staleIds.size) return true;
    const addedBoxes: NodeBox[] = [];
    let remainingCount = limit;
    for (const id of this.#staleIds) {
      if (remainingCount-- <= 0) break;
      this.#staleIds.delete(id);
      const previousBox = this.#boxesById.get(id);
      if (previousBox) this.#tree.remove(previousBox);
      const node = this.#lookupNode(id);
      if (!node) {
        this.#boxesById.delete(id);
        continue;
      }
      const { minX, minY, maxX, maxY } = toBoundingBox(getNodeRect(node));
      const box = { minX, minY, maxX, maxY, node };
      this.#boxesById.set(id, box);
      addedBoxes.push(box);
    }
    // In reverse: the last node usually has the highest index, so the others skip validation.
    for (const { node } of addedBoxes.toReversed())
      this.#topStackIndex = getMaxStackIndex(this.#topStackIndex, node);
    this.#tree.load(addedBoxes);
    return !this.#staleIds.size;
  }

  search(area: Rect): CanvasNode[] {
    this.refresh();
    const searchBox = toBoundingBox(area);
    const nodes: CanvasNode[] = [];
    for (const box of this.#tree.search(searchBox))
      if (!isOnlyTouching(box, searchBox)) nodes.push(box.node);
    return nodes;
  }

  get count(): number {
    this.refresh();
    return this.#boxesById.size;
  }

  get topStackIndex(): string | null {
    this.refresh();
    return this.#topStackIndex;
  }

  get bounds(): Rect | undefined {
    if (!this.count) return undefined;
    const { minX, minY, maxX, maxY } = this.#tree.toJSON() as BBox;
    return { x: minX, y: minY, width: maxX - minX, height: maxY - minY };
  }
}

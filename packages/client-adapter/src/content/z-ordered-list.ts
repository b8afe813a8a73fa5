import { compareZOrder } from "@gesso/canvas-doc";
import { isShallowEqual } from "../common/observable.ts";

type ZOrderedItem = { id: string; stackIndex?: string };

/** With more stale ids than this, a full sort is faster than inserting each item. */
const REBUILD_THRESHOLD = 500;

/** A cached list of nodes or edges in z-order. Invalidated ids are reloaded on the next read. */
export class ZOrderedList<T extends ZOrderedItem> {
  #sortedItems: T[] | undefined;
  #sortedIds: string[] = [];
  #itemsById = new Map<string, T>();
  readonly #staleIds = new Set<string>();
  #itemsSnapshot: readonly T[] | undefined;
  #idsSnapshot: readonly string[] = [];
  readonly #source: { getAll(): T[]; getById(id: string): T | undefined };

  constructor(source: { getAll(): T[]; getById(id: string): T | undefined }) {
    this.#source = source;
  }

  invalidate(ids: Iterable<string>): void {
    if (this.#sortedItems) for (const id of ids) this.#staleIds.add(id);
  }

  /** Returns the same array until an item changes. */
  getItems = (): readonly T[] => {
    const sortedItems = this.#applyPendingChanges();
    this.#itemsSnapshot ??= sortedItems.slice();
    return this.#itemsSnapshot;
  };

  /** Returns the same array until an item is added, removed or reordered. */
  getIds = (): readonly string[] => {
    this.#applyPendingChanges();
    return this.#idsSnapshot;
  };

  #applyPendingChanges(): T[] {
    let hasOrderChanged = !this.#sortedItems || this.#staleIds.size > REBUILD_THRESHOLD;
    if (!this.#sortedItems || hasOrderChanged) {
      this.#sortedItems = this.#source.getAll();
      this.#sortedIds = this.#sortedItems.map(({ id }) => id);
      this.#itemsById = new Map(this.#sortedItems.map((item) => [item.id, item]));
      this.#itemsSnapshot = undefined;
    } else
      for (const id of this.#staleIds)
        hasOrderChanged = this.#updateItem(this.#sortedItems, id) || hasOrderChanged;
    this.#staleIds.clear();
    if (hasOrderChanged && !isShallowEqual(this.#sortedIds, this.#idsSnapshot))
      this.#idsSnapshot = this.#sortedIds.slice();
    return this.#sortedItems;
  }

  /** Reloads the item `id` into `sortedItems`. Returns true if the order changed. */
  #updateItem(sortedItems: T[], id: string): boolean {
    const before = this.#itemsById.get(id);
    const after = this.#source.getById(id);
    if (before === after) return false;
    this.#itemsSnapshot = undefined;
    if (after) this.#itemsById.set(id, after);
    else this.#itemsById.delete(id);
    if (before && after && !compareZOrder(before, after)) {
      sortedItems[findSortedIndex(sortedItems, before)] = after;
      return false;
    }
    if (before) {
      const oldIndex = findSortedIndex(sortedItems, before);
      for (const list of [sortedItems, this.#sortedIds]) list.splice(oldIndex, 1);
    }
    if (after) {
      const newIndex = findSortedIndex(sortedItems, after);
      sortedItems.splice(newIndex, 0, after);
      this.#sortedIds.splice(newIndex, 0, id);
    }
    return true;
  }
}

function findSortedIndex(sortedItems: ZOrderedItem[], item: ZOrderedItem): number {
  let low = 0;
  let high = sortedItems.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (compareZOrder(sortedItems[middle] as ZOrderedItem, item) < 0) low = middle + 1;
    else high = middle;
  }
  return low;
}

import { isEqualJson } from "@gesso/canvas-doc";
import { isShallowEqual } from "../common/observable.ts";

/** An added item has no `before`, and a removed item has no `after`. */
export type ItemDiff<T> = { id: string; before?: T; after?: T };

export interface ListDiff<T> {
  items: ItemDiff<T>[];
  /** All ids in their new order. Unset if the old order is preserved and new items are appended. */
  order?: string[];
}

/** Diffs two store arrays. `convert` is called only for items whose identity or index changed. */
export function diffLists<Host, T extends { id: string }>(
  before: readonly Host[],
  after: readonly Host[],
  convert: (item: Host) => T,
): ListDiff<T> & { changedItems: Host[] } {
  if (before === after) return { items: [], changedItems: [] };
  const indexById = (list: Host[]) => new Map(list.map(convert).map((item) => [item.id, item]));
  const filterDisplaced = (list: readonly Host[], other: readonly Host[]) =>
    list.filter((item, index) => item !== other[index]);
  const displacedBefore = filterDisplaced(before, after);
  const displacedAfter = filterDisplaced(after, before);
  const displacedBeforeSet = new Set(displacedBefore);
  const displacedAfterSet = new Set(displacedAfter);
  const changedItems = displacedAfter.filter((item) => !displacedBeforeSet.has(item));
  const oldItemsById = indexById(displacedBefore.filter((item) => !displacedAfterSet.has(item)));
  const newItemsById = indexById(changedItems);
  const items = [...new Set([...newItemsById.keys(), ...oldItemsById.keys()])]
    .map((id) => ({ id, before: oldItemsById.get(id), after: newItemsById.get(id) }))
    .filter(({ before, after }) => !isEqualJson(before, after));

  const hasSameIdOrder =
    before.length === after.length &&
    displacedBefore.every(
      (item, index) => convert(item).id === convert(displacedAfter[index] as Host).id,
    );
  if (hasSameIdOrder) return { items, changedItems };
  // The key of a replaced item is its id. An unchanged item is its own key, which avoids `convert`.
  const addedIds = new Set([...newItemsById.keys()].filter((id) => !oldItemsById.has(id)));
  const retainedKeys = before
    .map((item, index) =>
      item === after[index] || displacedAfterSet.has(item) ? item : convert(item).id,
    )
    .filter((key) => typeof key !== "string" || newItemsById.has(key));
  const actualKeys = after.map((item, index) =>
    item === before[index] || displacedBeforeSet.has(item) ? item : convert(item).id,
  );
  const isOrderPreserved = isShallowEqual([...retainedKeys, ...addedIds], actualKeys);
  return {
    items,
    changedItems,
    order: isOrderPreserved ? undefined : after.map((item) => convert(item).id),
  };
}

import type * as Y from "yjs";

/** Counts the keys of `map`, including deleted ones, in O(1). `Y.Map.size` iterates all entries. */
export function getMapSizeUpperBound<T>(map: Y.Map<T>): number {
  return map._map.size;
}

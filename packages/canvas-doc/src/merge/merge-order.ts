import { findLongestIncreasingSubsequence } from "../values/z-order.ts";

/** Sorts after the item with the rank `baseRank` in the base list, unless `side` is 0. */
type SortKey = [baseRank: number, side: number, index: number];

/**
 * Returns the keys of both `first` and `second` in one order, which has the moves and insertions
 * that each made to `base`. If both moved a key, it is where `first` put it.
 */
export function mergeOrder(base: string[], first: string[], second: string[]): string[] {
  const rankByKey = new Map(base.map((key, rank) => [key, rank]));
  const sortKeys = new Map<string, SortKey>();
  for (const [sideIndex, keys] of [first, second].entries()) {
    const ranks = keys.map((key) => rankByKey.get(key));
    const unmovedIndexes = new Set(findLongestIncreasingSubsequence(ranks));
    let baseRank = -1;
    for (const [index, key] of keys.entries()) {
      const isMoved = !unmovedIndexes.has(index);
      if (!isMoved) baseRank = ranks[index] as number;
      if (!sortKeys.get(key)?.[1])
        sortKeys.set(key, [baseRank, isMoved ? sideIndex + 1 : 0, index]);
    }
  }
  return [...sortKeys]
    .sort(([, a], [, b]) => a[0] - b[0] || a[1] - b[1] || a[2] - b[2])
    .map(([key]) => key);
}

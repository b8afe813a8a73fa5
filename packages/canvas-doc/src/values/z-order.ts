import { generateKeyBetween, generateNKeysBetween } from "fractional-indexing";

export type StackItem = { id: string; stackIndex?: string };

export function compareStrings(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/**
 * Sorts from bottom to top. Ties are broken by id, so that the order is the same on all replicas.
 */
export function compareZOrder(a: StackItem, b: StackItem): number {
  return compareStrings(getStackIndex(a), getStackIndex(b)) || compareStrings(a.id, b.id);
}

function getStackIndex({ stackIndex }: StackItem): string {
  return typeof stackIndex === "string" ? stackIndex : "";
}

/** Returns the greater of `maxIndex` and `item.stackIndex`, ignoring an invalid `stackIndex`. */
export function getMaxStackIndex(
  maxIndex: string | null,
  item: StackItem | undefined,
): string | null {
  const index = item ? getStackIndex(item) : "";
  return index > (maxIndex ?? "") && isStackIndex(index) ? index : maxIndex;
}

/** Returns whether `value` is a valid fractional index. Peers can write arbitrary values. */
export function isStackIndex(value: unknown): value is string {
  if (typeof value !== "string" || !/^[0-9A-Za-z]+$/.test(value)) return false;
  try {
    generateKeyBetween(value, null);
    return true;
  } catch {
    return false;
  }
}

/**
 * Returns a stack index for each of `ids`, in ascending order. As many items as possible keep their
 * index from `currentItems` (sorted bottom to top), so that moving one item changes one index.
 */
export function assignStackIndexes(
  ids: string[],
  currentItems: StackItem[],
): (string | undefined)[] {
  const rankById = new Map(currentItems.map((item, rank) => [item.id, rank]));
  const unmovedPositions = findLongestIncreasingSubsequence(ids.map((id) => rankById.get(id)));
  const indexes: (string | undefined)[] = [];
  for (const position of [...unmovedPositions, ids.length]) {
    const id = ids[position];
    const nextUnmovedItem = id === undefined ? undefined : currentItems[rankById.get(id) ?? -1];
    const unassignedCount = position - indexes.length;
    if (unassignedCount) {
      const lowerBound = indexes.at(-1) ?? null;
      const upperBound = nextUnmovedItem ? nextUnmovedItem.stackIndex : null;
      const isValidBound = (index: unknown): boolean => index === null || isStackIndex(index);
      if (
        !isValidBound(lowerBound) ||
        !isValidBound(upperBound) ||
        (lowerBound && lowerBound === upperBound)
      ) {
        return generateNKeysBetween(null, null, ids.length);
      }
      for (const index of generateNKeysBetween(lowerBound, upperBound, unassignedCount))
        indexes.push(index);
    }
    if (nextUnmovedItem) indexes.push(nextUnmovedItem.stackIndex);
  }
  return indexes;
}

/** Returns the array indexes of a longest increasing subsequence of `ranks`, in O(n log n). */
export function findLongestIncreasingSubsequence(ranks: (number | undefined)[]): number[] {
  type SubsequenceNode = { position: number; rank: number; previous?: SubsequenceNode };
  const tails: SubsequenceNode[] = [];
  ranks.forEach((rank, position) => {
    if (rank === undefined) return;
    let low = 0;
    let high = tails.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((tails[middle] as SubsequenceNode).rank < rank) low = middle + 1;
      else high = middle;
    }
    tails[low] = { position, rank, previous: tails[low - 1] };
  });
  const positions: number[] = [];
  for (let node = tails.at(-1); node; node = node.previous) positions.push(node.position);
  return positions.reverse();
}

import { diffArrays } from "diff";
import { findLongestIncreasingSubsequence } from "../values/z-order.ts";

/** Called in ascending order for each run of `length` tokens that both sequences share. */
type MatchListener = (beforeIndex: number, afterIndex: number, length: number) => void;

type Range = [start: number, end: number];

/** Myers' algorithm is quadratic in the edit length, so larger differences are split first. */
const MAX_EDIT_LENGTH = 500;
/** The lengths of the token runs that can anchor a split, in the order in which they are tried. */
const ANCHOR_LENGTHS = [12, 1];
const HASH_PRIME = 0x01000193;
const WINDOW_LENGTH = 64;
/** Bounds the comparisons. Only a rewrite of most of a long text uses them up. */
const STEP_BUDGET = { base: 500_000, perToken: 10 };

/**
 * Finds a common subsequence in about linear time. It is the longest one if the sequences differ
 * little. Otherwise they are split at runs that occur once in each, and then compared in windows.
 */
export function findCommonTokens(
  beforeTokens: string[],
  afterTokens: string[],
  onMatch: MatchListener,
): void {
  const codeByToken = new Map<string, number>();
  const [before, after] = [beforeTokens, afterTokens].map((tokens) =>
    tokens.map(
      (token) => codeByToken.get(token) ?? codeByToken.set(token, codeByToken.size).size - 1,
    ),
  ) as [number[], number[]];
  const getStepBudget = (): number =>
    STEP_BUDGET.base + STEP_BUDGET.perToken * (before.length + after.length);
  let remainingSteps = getStepBudget();

  /** Reports the matches that start within `limit` tokens, and returns where it stopped. */
  function compareExactly(beforeRange: Range, afterRange: Range, limit = Infinity) {
    const parts = diffArrays(before.slice(...beforeRange), after.slice(...afterRange), {
      maxEditLength: MAX_EDIT_LENGTH,
      comparator: (a, b) => remainingSteps-- > 0 && a === b,
    });
    if (!parts || remainingSteps < 0) return undefined;
    let [[beforeIndex], [afterIndex]] = [beforeRange, afterRange];
    for (const { added, removed, count } of parts) {
      const isPastLimit =
        beforeIndex - beforeRange[0] >= limit || afterIndex - afterRange[0] >= limit;
      if (isPastLimit) break;
      if (!added && !removed) onMatch(beforeIndex, afterIndex, count);
      if (!added) beforeIndex += count;
      if (!removed) afterIndex += count;
    }
    return [beforeIndex, afterIndex] as const;
  }

  function compareInWindows([beforeIndex, beforeEnd]: Range, [afterIndex, afterEnd]: Range): void {
    while (beforeIndex < beforeEnd && afterIndex < afterEnd && remainingSteps > 0) {
      const beforeWindow: Range = [beforeIndex, Math.min(beforeIndex + WINDOW_LENGTH, beforeEnd)];
      const afterWindow: Range = [afterIndex, Math.min(afterIndex + WINDOW_LENGTH, afterEnd)];
      // The end of a window cuts through matches, so its second half is compared again.
      const isLast = beforeWindow[1] === beforeEnd && afterWindow[1] === afterEnd;
      const indexes = compareExactly(
        beforeWindow,
        afterWindow,
        isLast ? Infinity : WINDOW_LENGTH / 2,
      );
      [beforeIndex, afterIndex] = indexes ?? [beforeEnd, afterEnd];
    }
  }

  function splitAtAnchors(beforeRange: Range, afterRange: Range, anchorLengths: number[]): void {
    const [anchorLength, ...shorterLengths] = anchorLengths;
    let [[beforeIndex], [afterIndex]] = [beforeRange, afterRange];
    const isLarge =
      Math.max(beforeRange[1] - beforeIndex, afterRange[1] - afterIndex) > WINDOW_LENGTH;
    if (anchorLength === undefined || !isLarge) {
      compareInWindows(beforeRange, afterRange);
      return;
    }
    const afterIndexByRun = indexUniqueRuns(after, afterRange, anchorLength);
    const anchors = [...indexUniqueRuns(before, beforeRange, anchorLength)].flatMap(
      ([run, index]) => {
        const matchIndex = afterIndexByRun.get(run) ?? -1;
        return index >= 0 && matchIndex >= 0 && before[index] === after[matchIndex]
          ? [[index, matchIndex] as const]
          : [];
      },
    );
    for (const rank of findLongestIncreasingSubsequence(anchors.map(([, index]) => index))) {
      const [beforeAnchor, afterAnchor] = anchors[rank] as (typeof anchors)[number];
      splitAtAnchors([beforeIndex, beforeAnchor], [afterIndex, afterAnchor], shorterLengths);
      onMatch(beforeAnchor, afterAnchor, 1);
      [beforeIndex, afterIndex] = [beforeAnchor + 1, afterAnchor + 1];
    }
    splitAtAnchors([beforeIndex, beforeRange[1]], [afterIndex, afterRange[1]], shorterLengths);
  }

  const ranges = [[0, before.length] as Range, [0, after.length] as Range] as const;
  if (compareExactly(...ranges)) return;
  remainingSteps = getStepBudget();
  splitAtAnchors(...ranges, ANCHOR_LENGTHS);
}

/** Maps the hash of each run of `length` tokens to its index, or to -1 if it occurs repeatedly. */
function indexUniqueRuns(
  tokens: number[],
  [start, end]: Range,
  length: number,
): Map<number, number> {
  const indexByRun = new Map<number, number>();
  for (let index = start; index + length <= end; index++) {
    let hash = 0;
    for (let offset = 0; offset < length; offset++)
      hash = Math.imul(hash, HASH_PRIME) + (tokens[index + offset] as number) + 1;
    indexByRun.set(hash | 0, indexByRun.has(hash | 0) ? -1 : index);
  }
  return indexByRun;
}

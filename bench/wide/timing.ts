import { getMedian, measureMs } from "../harness/stats.ts";

export const NODE_COUNTS = [100, 10_000, 100_000];

/** Maps the name of each measured call to its duration in milliseconds. */
export type Timings = Record<string, number>;

/** Repeats `callback` for `budgetMs`, and returns the median of the second half of the runs. */
export async function measureMedianMs(
  callback: () => unknown,
  budgetMs = 600,
  maxRuns = 3000,
): Promise<number> {
  // The first call may fill caches, so it is excluded.
  await callback();
  const durationsMs: number[] = [];
  for (
    const deadline = performance.now() + budgetMs;
    !durationsMs.length || (performance.now() < deadline && durationsMs.length < maxRuns);
  ) {
    durationsMs.push(await measureMs(callback));
  }
  return getMedian(durationsMs.slice(Math.floor(durationsMs.length / 2)));
}

/** Measures each of `callbacks` sequentially. */
export async function measureAll(
  callbacks: Record<string, () => unknown>,
  budgetMs?: number,
): Promise<Timings> {
  const timings: Timings = {};
  for (const [name, callback] of Object.entries(callbacks))
    timings[name] = await measureMedianMs(callback, budgetMs);
  return timings;
}

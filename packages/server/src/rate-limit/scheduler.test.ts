import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { createSchedulerKey, FairScheduler } from "./scheduler.ts";

let scheduler;
beforeEach(() => {
  vi.useFakeTimers();
  scheduler = new FairScheduler();
});
afterEach(() => vi.useRealTimers());

const createKey = (person, canvas) => createSchedulerKey({ person }, canvas);

/** Returns the fraction of one minute that the heavy keys get when they run round-robin. */
function measureShare(heavyKeys, lightKeys) {
  let workedMs = 0;
  for (
    let iteration = 0, endAt = Date.now() + 60_000, resumeAt = 0;
    Date.now() < endAt;
    vi.advanceTimersByTime(10)
  ) {
    for (const lightKey of lightKeys) scheduler.recordActivity(lightKey);
    if (Date.now() < resumeAt) continue;
    const heavyKey = heavyKeys[iteration++ % heavyKeys.length];
    scheduler.recordActivity(heavyKey);
    resumeAt = scheduler.chargeWork(heavyKey, 10);
    workedMs += 10;
  }
  return workedMs / 60_000;
}

test("a heavy user is not throttled without contention", () => {
  expect(measureShare([createKey("editor", "a")], [])).toBe(1);
  expect(measureShare([createKey("editor", "a")], [createKey("viewer", "a")])).toBe(1);
  expect(measureShare([createKey("owner", "b"), createKey("viewer", "c")], [])).toBe(1);
  expect(measureShare([createKey("host")], [createKey("host", "new")])).toBe(1);
});

test("a heavy user gets 10% while a light user, even the same person, uses another canvas", () => {
  expect(
    measureShare([createKey("editor", "a")], [createKey("viewer", "b"), createKey("viewer", "a")]),
  ).toBeCloseTo(0.1, 1);
  expect(measureShare([createKey("owner", "c")], [createKey("owner", "d")])).toBeCloseTo(0.1, 1);
});

test("spreading work over many canvases does not increase a person's share", () => {
  const manyKeys = Array.from({ length: 50 }, (_, index) => createKey("editor", `c${index}`));
  expect(measureShare(manyKeys, [createKey("viewer", "quiet")])).toBeLessThan(0.15);
});

test("a request past the maximum wait is rejected, without delaying other users of its canvas", async () => {
  const heavyKey = createKey("editor", "a");
  scheduler.recordActivity(createKey("viewer", "b"));
  (await scheduler.admitRequest(heavyKey)).finish(500);
  // Five more requests are waiting, each charged its estimate.
  for (let count = 0; count < 5; count++) scheduler.chargeWork(heavyKey, 500, Infinity);
  await expect(scheduler.admitRequest(heavyKey)).rejects.toMatchObject({ code: "rate_limited" });
  await scheduler.admitRequest(createKey("owner", "a"));
  vi.advanceTimersByTime(2001);
  await scheduler.admitRequest(heavyKey);
});

import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { runTimeSliced } from "./time-slicing.ts";
import { runMetered } from "./work-meter.ts";

test("each meter records its own execution time, across awaits and slices, and no waiting", async () => {
  let clockMs = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => clockMs);
  onTestFinished(() => clock.mockRestore());
  function* workIncrementally(stepMs) {
    for (let step = 0; step < 10; step++) {
      clockMs += stepMs;
      yield;
    }
  }
  async function measureWork(stepMs) {
    let totalMs = 0;
    const recordWork = (workMs) => {
      totalMs += workMs;
    };
    await runMetered({ recordWork }, async () => {
      clockMs += stepMs;
      await sleep(1);
      clockMs += stepMs;
      await runMetered(undefined, () => runTimeSliced(workIncrementally(1000)));
      await runTimeSliced(workIncrementally(stepMs));
    });
    return totalMs;
  }
  expect(await Promise.all([measureWork(3), measureWork(50)])).toEqual([36, 600]);
});

import { expect, test } from "vitest";
import { runTimeSliced } from "./time-slicing.ts";

test("a long task yields to the event loop before it completes", async () => {
  let hasOtherTaskRun = false;
  setImmediate(() => {
    hasOtherTaskRun = true;
  });
  function* runLongTask() {
    for (let step = 0; step < 1e8; step++) {
      if (hasOtherTaskRun) return "yielded";
      yield;
    }
    return "blocked";
  }
  expect(await runTimeSliced(runLongTask())).toBe("yielded");
});

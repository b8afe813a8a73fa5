import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { IncrementalTask } from "@gesso/canvas-doc";

/** An edit on another canvas takes about four event loop iterations, each delayed by one slice. */
const SLICE_MS = 2;

/** Runs `task` to completion, yielding to the event loop every `SLICE_MS`. */
export async function runTimeSliced<T>(task: IncrementalTask<T>): Promise<T> {
  for (let deadline = performance.now() + SLICE_MS; ;) {
    const step = task.next();
    const isOverdue = performance.now() > deadline;
    if (isOverdue) await yieldToEventLoop();
    if (step.done) return step.value;
    if (isOverdue) deadline = performance.now() + SLICE_MS;
  }
}

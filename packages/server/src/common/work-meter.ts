import { AsyncLocalStorage } from "node:async_hooks";
import { promiseHooks } from "node:v8";

/** Receives the time for which work on behalf of one caller has blocked the event loop. */
export interface WorkMeter {
  recordWork(workMs: number): void;
}

const meterStorage = new AsyncLocalStorage<WorkMeter | undefined>();
let runningMeter: WorkMeter | undefined;
let runningSince = 0;
let isHookInstalled = false;

/**
 * Runs `run`, and records in `meter` the time that it and all of its promise continuations execute.
 * Time spent waiting is not recorded. With no `meter`, the work is detached from the current one.
 */
export function runMetered<T>(meter: WorkMeter | undefined, run: () => T): T {
  if (meter && !isHookInstalled) {
    isHookInstalled = true;
    promiseHooks.createHook({
      before: () => switchMeter(meterStorage.getStore()),
      after: () => switchMeter(undefined),
    });
  }
  const outerMeter = runningMeter;
  switchMeter(meter);
  try {
    return meterStorage.run(meter, run);
  } finally {
    switchMeter(outerMeter);
  }
}

/** Returns the current meter, to pass to `runMetered` for work that is queued. */
export function getCurrentMeter(): WorkMeter | undefined {
  return meterStorage.getStore();
}

/** Records the duration of `run`, whose work is done on the thread pool, in the current meter. */
export async function meterElapsedTime<T>(run: () => Promise<T>): Promise<T> {
  const startTimeMs = performance.now();
  try {
    return await runMetered(undefined, run);
  } finally {
    getCurrentMeter()?.recordWork(performance.now() - startTimeMs);
  }
}

function switchMeter(meter: WorkMeter | undefined): void {
  if (meter === runningMeter) return;
  const [previousMeter, previousSince] = [runningMeter, runningSince];
  runningMeter = meter;
  runningSince = performance.now();
  previousMeter?.recordWork(runningSince - previousSince);
}

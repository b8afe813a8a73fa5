/**
 * A generator that yields after each small unit of work, so that the server can time-slice it.
 * Other callers run it synchronously with `runToCompletion`.
 */
export type IncrementalTask<T = void> = Generator<void, T, void>;

export function runToCompletion<T>(task: IncrementalTask<T>): T {
  for (;;) {
    const step = task.next();
    if (step.done) return step.value;
  }
}

/** Runs each step of `task` inside `runStep`, for example to catch the errors that it throws. */
export function* wrapTaskSteps<T>(
  task: IncrementalTask<T>,
  runStep: <R>(step: () => R) => R,
): IncrementalTask<T> {
  for (;;) {
    const step = runStep(() => task.next());
    if (step.done) return step.value;
    yield;
  }
}

/** Like `items.map(mapItem)`, but yields after each item. */
export function* mapIncrementally<T, R>(
  items: readonly T[],
  mapItem: (item: T, index: number) => R,
): IncrementalTask<R[]> {
  const results: R[] = [];
  for (const item of items) {
    results.push(mapItem(item, results.length));
    yield;
  }
  return results;
}

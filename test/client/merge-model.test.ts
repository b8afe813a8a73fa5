import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { expect, test } from "vitest";
import { ModelRun } from "../support/merge-model/model-run.ts";

/** Set SEED for the first seed, SEEDS for the number of seeds, and STEPS for a longer run. */
const FIRST_SEED = Number(process.env.SEED ?? 1);
const SEED_COUNT = Number(process.env.SEEDS ?? 3);
/** A late removal against a value that undo restored, and conflicts within a handshake. */
const REGRESSION_SEEDS = [14, 15, 21];
const MIN_STEP_COUNT = Number(process.env.STEPS ?? 200);
/** A run continues after `MIN_STEP_COUNT` until it has exercised every required case. */
const MAX_STEP_COUNT = MIN_STEP_COUNT + 1000;
const MAX_PRINTED_VIOLATIONS = 1;

function formatViolations(seed, violations, history) {
  const counts = Object.entries(Object.groupBy(violations, ({ type }) => type)).map(
    ([type, { length }]) => `${type}: ${length}`,
  );
  const details = violations
    .slice(0, MAX_PRINTED_VIOLATIONS)
    .map(
      ({ type, key, message, step }) =>
        `Step ${step}, ${type} at ${key}: ${message}\n${history.formatLog(key, step)}`,
    );
  const summary = `SEED=${seed} SEEDS=1 has violations (${counts.join(", ")}) in ${history.acknowledgedEdits.length} acknowledged edits.`;
  return [summary, ...details].join("\n\n");
}

const seeds = Array.from({ length: SEED_COUNT }, (_, index) => FIRST_SEED + index);

test.each(process.env.SEED ? seeds : [...new Set([...seeds, ...REGRESSION_SEEDS])])(
  "an acknowledged write stays until it is seen and replaced, or its author is told (seed %i)",
  async (seed) => {
    globalThis.indexedDB = new IDBFactory();
    const run = new ModelRun(seed);
    await run.start();
    const { history } = run;
    while (history.step < (run.getMissingCases().length ? MAX_STEP_COUNT : MIN_STEP_COUNT))
      await run.runStep();
    const violations = await run.finish();
    if (violations.length) expect.fail(formatViolations(seed, violations, history));
    expect(run.getMissingCases()).toEqual([]);
    expect(history.conflicts.length).toBeGreaterThan(0);
  },
);

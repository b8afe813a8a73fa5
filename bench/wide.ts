// Measures how each feature scales with its input size, through every interface.
// Usage: pnpm bench:wide [library | served | anchor | clients | log ...]
import { cpus } from "node:os";
import { formatNumber, printTable } from "./harness/stats.ts";
import { measureLibrary } from "./wide/library.ts";
import { type ScalingSuite, scalingSuites } from "./wide/scaling.ts";
import { measureServer } from "./wide/server.ts";
import { NODE_COUNTS, type Timings } from "./wide/timing.ts";

const suites: Record<string, ScalingSuite> = {
  library: { unit: "nodes", inputSizes: NODE_COUNTS, run: measureLibrary },
  served: { unit: "nodes", inputSizes: NODE_COUNTS, run: measureServer },
  ...scalingSuites,
};

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(suites)) {
  const suite = suites[name];
  if (!suite)
    throw new Error(`Unknown suite "${name}". Choose from ${Object.keys(suites).join(", ")}.`);
  // A warm-up run, so that the smallest input does not include JIT compilation.
  await suite.run(suite.inputSizes[0] as number);
  const columns: Timings[] = [];
  for (const inputSize of suite.inputSizes) columns.push(await suite.run(inputSize));
  const rows = Object.keys(columns[0] ?? {}).map((feature) => {
    const values = columns.map((timings) => timings[feature] ?? Number.NaN);
    return [
      feature,
      ...values.map(formatNumber),
      `${formatNumber((values.at(-1) ?? 0) / (values[0] ?? 0))}x`,
    ];
  });
  printTable([
    [
      `ms, by ${suite.unit}`,
      ...suite.inputSizes.map((inputSize) => inputSize.toLocaleString("en")),
      "last to first",
    ],
    ...rows,
  ]);
}
console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}.`);

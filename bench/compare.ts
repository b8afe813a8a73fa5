// Compares Gesso with other servers, and optionally with the Gesso built in another checkout.
// Usage: pnpm bench [--rounds 5] [--only NAME] [--baseline DIRECTORY] [workload ...]
import { fork } from "node:child_process";
import { once } from "node:events";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { installPeers } from "./harness/install.ts";
import {
  defineBaselineServer,
  gessoServer,
  type ServerDefinition,
  syncServers,
} from "./harness/servers.ts";
import { formatNumber, getMedian, printTable } from "./harness/stats.ts";
import { crashWorkload, createEditsWorkload } from "./workloads/edits.ts";
import { createColdOpenWorkload, joinsWorkload } from "./workloads/joins.ts";
import { latencyWorkload } from "./workloads/latency.ts";
import { memoryWorkload } from "./workloads/memory.ts";
import { plansWorkload, stallsWorkload } from "./workloads/plans.ts";
import { presenceWorkload } from "./workloads/presence.ts";
import type { Measurements, Workload } from "./workloads/workload.ts";

const allWorkloads = [
  createEditsWorkload(8),
  createEditsWorkload(128),
  joinsWorkload,
  createColdOpenWorkload(10_000),
  createColdOpenWorkload(100_000),
  presenceWorkload,
  memoryWorkload,
  latencyWorkload,
  plansWorkload,
  stallsWorkload,
  crashWorkload,
];
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "5" },
    only: { type: "string", multiple: true },
    baseline: { type: "string" },
  },
});
/** Runs in every workload, regardless of `--only`, and does not count as a peer. */
const baselineServer = values.baseline ? defineBaselineServer(values.baseline) : undefined;
const selectedWorkloads = positionals.map((name) => {
  const workload = allWorkloads.find((candidate) => candidate.name === name);
  if (!workload)
    throw new Error(
      `Unknown workload "${name}". Choose from ${allWorkloads.map((candidate) => candidate.name).join(", ")}.`,
    );
  return workload;
});

/** Rotates the order of the servers in each round, so that background load affects all equally. */
async function runWorkload({
  name,
  servers = syncServers,
  run,
}: Workload): Promise<Map<ServerDefinition, Measurements[]>> {
  const runs = new Map(
    servers
      .filter((candidate) => values.only?.includes(candidate.name) ?? true)
      .map((candidate) => [candidate, [] as Measurements[]]),
  );
  if (baselineServer) runs.set(baselineServer, []);
  for (let round = 0; round < Number(values.rounds); round++) {
    const orderedRuns = [...runs];
    orderedRuns.push(...orderedRuns.splice(0, round % runs.size));
    for (const [server, results] of orderedRuns) {
      results.push(await run(server));
      console.error(
        name,
        server.name,
        Object.values(results[round] ?? {})
          .map(formatNumber)
          .join("  "),
      );
    }
  }
  return runs;
}

/** Formats how many times better `gessoValue` is than the best of `otherValues`. */
function formatSpeedup(measureName: string, gessoValue: number, otherValues: number[]): string {
  const speedup = measureName.includes("/s")
    ? gessoValue / Math.max(...otherValues)
    : Math.min(...otherValues) / gessoValue;
  return Number.isFinite(speedup) && speedup > 0 ? `${formatNumber(speedup)}x` : "";
}

function formatRows({ title }: Workload, runs: Map<ServerDefinition, Measurements[]>): string[][] {
  const peerServers = [...runs.keys()].filter(
    (server) => server !== gessoServer && server !== baselineServer,
  );
  return Object.keys(runs.get(gessoServer)?.[0] ?? {}).map((name, index) => {
    const getValue = (server: ServerDefinition): number =>
      getMedian((runs.get(server) ?? []).map((measurements) => measurements[name] ?? Number.NaN));
    const formatCell = (server: ServerDefinition): string =>
      Number.isNaN(getValue(server)) ? "" : formatNumber(getValue(server));
    const formatLead = (servers: ServerDefinition[]): string =>
      formatSpeedup(name, getValue(gessoServer), servers.map(getValue));
    const cells = syncServers.map(formatCell);
    // A peer without a column is labeled in the first peer column.
    for (const server of peerServers)
      if (!syncServers.includes(server)) cells[1] = `${server.name}: ${formatCell(server)}`;
    cells.push(formatLead(peerServers));
    if (baselineServer) cells.push(formatCell(baselineServer), formatLead([baselineServer]));
    return [index ? "" : title, name, ...cells];
  });
}

/** Isolates a workload, because garbage in the load generator's heap would slow the next one. */
async function runInChildProcess({ name }: Workload): Promise<string[][]> {
  const flags = [
    `--rounds=${values.rounds}`,
    ...(values.only ?? []).map((server) => `--only=${server}`),
    ...(values.baseline ? [`--baseline=${values.baseline}`] : []),
  ];
  const child = fork(new URL(import.meta.url), [...flags, name]);
  const exitOnFailure = (code: number | null): unknown => code && process.exit(code);
  const [[rows]] = await Promise.all([
    once(child, "message"),
    once(child.on("exit", exitOnFailure), "exit"),
  ]);
  return rows;
}

async function printReport(workloads: Workload[]): Promise<void> {
  installPeers();
  const names = syncServers.map(({ name }) => name);
  const header = ["workload", "measure", ...names, "Gesso's lead on the best"];
  if (baselineServer) header.push(baselineServer.name, "Gesso's lead on the baseline");
  const table = [header];
  for (const workload of workloads) table.push(...(await runInChildProcess(workload)));
  printTable(table);
  console.log(
    `Medians of ${values.rounds} rounds. Node ${process.version}, ${cpus().length} cores of ${cpus()[0]?.model}.`,
  );
}

const [firstWorkload] = selectedWorkloads;
if (process.send && firstWorkload)
  process.send(formatRows(firstWorkload, await runWorkload(firstWorkload)), () => process.exit());
else await printReport(firstWorkload ? selectedWorkloads : allWorkloads);

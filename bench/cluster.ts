// Compares a cluster with a single server. Usage: pnpm bench:cluster [--rounds 3] [--seconds 3]
import assert from "node:assert/strict";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import * as Y from "yjs";
import { createCanvasData, getMoveUpdates } from "./harness/canvases.ts";
import { BenchmarkClient, openReplica } from "./harness/client.ts";
import { deployCluster, deploySingleServer } from "./harness/deployments.ts";
import { type BenchmarkServer, signBenchmarkToken } from "./harness/server-process.ts";
import {
  createArray,
  formatNumber,
  getMedian,
  getPercentile,
  measureMs,
  printTable,
} from "./harness/stats.ts";
import { createRevisionPlan } from "./workloads/plans.ts";
import type { Measurements } from "./workloads/workload.ts";

const [NODE_COUNT, WRITER_COUNT, MAX_IN_FLIGHT, MOVE_COUNT] = [1000, 10, 8, 120_000];
const { values } = parseArgs({
  options: { rounds: { type: "string", default: "3" }, seconds: { type: "string", default: "3" } },
});
const RUN_DURATION_MS = Number(values.seconds) * 1000;
const deployments = {
  "one server, SQLite": deploySingleServer,
  "one server, PostgreSQL": () => deployCluster(1),
  "two servers": () => deployCluster(2),
};

/** Runs each of `steps` in a concurrent loop, and returns the latencies after the warm-up. */
async function measureLatencies(
  steps: ((iteration: number) => Promise<unknown>)[],
): Promise<number[]> {
  const [startTime, latenciesMs] = [performance.now() + RUN_DURATION_MS / 3, [] as number[]];
  const runLoop = async (step: (iteration: number) => Promise<unknown>): Promise<void> => {
    for (let iteration = 0; performance.now() < startTime + RUN_DURATION_MS; iteration++) {
      const latencyMs = await measureMs(() => step(iteration));
      if (performance.now() > startTime) latenciesMs.push(latencyMs);
    }
  };
  await Promise.all(steps.map(runLoop));
  return latenciesMs;
}
const getRatePerSecond = (latenciesMs: number[]): number =>
  (latenciesMs.length * 1000) / RUN_DURATION_MS;

async function measureDeployment(servers: BenchmarkServer[]): Promise<Measurements> {
  const getServer = (index: number): BenchmarkServer =>
    servers[index % servers.length] as BenchmarkServer;
  const [ownerToken, agentToken] = [
    await signBenchmarkToken("owner"),
    await signBenchmarkToken("owner", { agent: "assistant" }),
  ];
  let canvasCount = 0;
  async function createCanvas(): Promise<string> {
    const id = `c${canvasCount++}`;
    await getServer(0).request(ownerToken, "POST", "/api/canvas", {
      id,
      canvasData: createCanvasData(NODE_COUNT),
    });
    return id;
  }

  /** Each writer sends `batchSize` moves, and waits until a client of the next server has them. */
  async function measureEdits(ids: string[], batchSize: number): Promise<number[]> {
    const pairs = ids.map(async (id, writerIndex) => {
      const [sender, receiver] = [
        await BenchmarkClient.open(getServer(writerIndex), id),
        await BenchmarkClient.open(getServer(writerIndex + 1), id),
      ];
      await Promise.all([sender.join(), receiver.join()]);
      sender.discardIncoming();
      const moves = getMoveUpdates(writerIndex, MOVE_COUNT);
      const pair = { id, sender, receiver, moves, receivedCount: 0 };
      receiver.onUpdate = (update) => {
        pair.receivedCount =
          Y.parseUpdateMeta(update).to.get(writerIndex + 1) ?? pair.receivedCount;
      };
      return pair;
    });
    const connectedPairs = await Promise.all(pairs);
    const latenciesMs = await measureLatencies(
      connectedPairs.map((pair) => (iteration) => {
        const endIndex = (iteration + 1) * batchSize;
        for (const move of pair.moves.slice(endIndex - batchSize, endIndex))
          pair.sender.sendUpdate(move);
        return pair.receiver.waitUntil(() => pair.receivedCount >= endIndex);
      }),
    );
    for (const [writerIndex, { id, sender, receiver, receivedCount }] of connectedPairs.entries()) {
      const { doc, client } = await openReplica(getServer(writerIndex), id, NODE_COUNT);
      assert.equal(Y.getState(doc.store, writerIndex + 1), receivedCount);
      for (const connection of [sender, receiver, client]) connection.close();
    }
    return latenciesMs;
  }

  const measurePlans = (ids: string[]): Promise<number[]> =>
    measureLatencies(
      ids.map((id, callerIndex) => (iteration) => {
        const body = { operationPlan: createRevisionPlan(NODE_COUNT) };
        return getServer(callerIndex + iteration).request(
          agentToken,
          "POST",
          `/api/canvas/${id}/agent-operations`,
          body,
        );
      }),
    );

  const createSharedCanvas = async (): Promise<string[]> =>
    Array(WRITER_COUNT).fill(await createCanvas());
  const createSeparateCanvases = (): Promise<string[]> =>
    Promise.all(createArray(WRITER_COUNT, createCanvas));
  const peerLatenciesMs = await measureEdits([await createCanvas()], 1);
  return {
    "edit to peer, p50 ms": getMedian(peerLatenciesMs),
    "edit to peer, p99 ms": getPercentile(peerLatenciesMs, 0.99),
    "edits/s, one canvas":
      getRatePerSecond(await measureEdits(await createSharedCanvas(), MAX_IN_FLIGHT)) *
      MAX_IN_FLIGHT,
    "edits/s, ten canvases":
      getRatePerSecond(await measureEdits(await createSeparateCanvases(), MAX_IN_FLIGHT)) *
      MAX_IN_FLIGHT,
    "a plan, p50 ms": getMedian(await measurePlans([await createCanvas()])),
    "plans/s, one canvas": getRatePerSecond(await measurePlans(await createSharedCanvas())),
    "plans/s, ten canvases": getRatePerSecond(await measurePlans(await createSeparateCanvases())),
  };
}

const runs = Object.values(deployments).map((deploy) => ({
  deploy,
  results: [] as Measurements[],
}));
for (let round = 0; round < Number(values.rounds); round++) {
  for (const { deploy, results } of runs) {
    const { servers, stop } = await deploy();
    results.push(await measureDeployment(servers).finally(stop));
  }
}
printTable([
  ["measure", ...Object.keys(deployments)],
  ...Object.keys(runs[0]?.results[0] ?? {}).map((name) => [
    name,
    ...runs.map(({ results }) =>
      formatNumber(getMedian(results.map((metrics) => metrics[name] ?? Number.NaN))),
    ),
  ]),
]);
console.log(
  `Medians of ${values.rounds} rounds, all on ${cpus().length} cores of ${cpus()[0]?.model}.`,
);

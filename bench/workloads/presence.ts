import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import * as decoding from "lib0/decoding";
import { startSeededServer } from "../harness/canvases.ts";
import { BenchmarkClient } from "../harness/client.ts";
import { createArray, getPercentile } from "../harness/stats.ts";
import type { Workload } from "./workload.ts";

const [CLIENT_COUNT, INTERVAL_MS, DURATION_SECONDS] = [100, 50, 4];
/** A saturated server cannot report its CPU time until the load stops, so the load is bounded. */
const LOAD_TIMEOUT_MS = 15_000;

export const presenceWorkload: Workload = {
  name: "presence",
  title: "presence: 100 clients at 20 Hz",
  async run(definition) {
    const server = await startSeededServer(definition, 200);
    const joinCanvas = async (): Promise<BenchmarkClient> =>
      (await BenchmarkClient.open(server, "c0")).join();
    const [watcher, clients] = [
      await joinCanvas(),
      await Promise.all(createArray(CLIENT_COUNT, joinCanvas)),
    ];
    let latenciesMs: number[] = [];
    const receivedClientIds = new Set<number>();
    watcher.onPresence = (update) => {
      const decoder = decoding.createDecoder(update);
      for (
        let remainingCount = decoding.readVarUint(decoder);
        remainingCount > 0;
        remainingCount--
      ) {
        const [clientId] = [decoding.readVarUint(decoder), decoding.readVarUint(decoder)];
        const state = JSON.parse(decoding.readVarString(decoder));
        if (!state?.at) continue;
        receivedClientIds.add(clientId);
        latenciesMs.push(performance.now() - state.at);
      }
    };
    const timers: NodeJS.Timeout[] = [];
    for (const [index, client] of clients.entries()) {
      client.discardIncoming();
      let clock = 0;
      const moveCursor = (): void => {
        const cursor = { x: clock * 3.7, y: index * 11.3 };
        client.sendPresence(index + 1, ++clock, {
          cursor,
          selectedNodeIds: [`n${index}`],
          at: performance.now(),
        });
      };
      setTimeout(
        () => timers.push(setInterval(moveCursor, INTERVAL_MS)),
        (index * INTERVAL_MS) / CLIENT_COUNT,
      );
    }
    const stopLoad = (): void => timers.forEach(clearInterval);
    setTimeout(stopLoad, LOAD_TIMEOUT_MS).unref();
    await sleep(1500);
    const startSample = await server.sampleProcess();
    const startTime = performance.now();
    latenciesMs = [];
    await sleep(DURATION_SECONDS * 1000);
    const p99 = getPercentile(latenciesMs, 0.99);
    const { cpuMs } = await server.sampleProcess();
    const elapsedSeconds = (performance.now() - startTime) / 1000;
    stopLoad();
    assert.equal(receivedClientIds.size, CLIENT_COUNT);
    for (const client of [watcher, ...clients]) client.close();
    await server.stop();
    return {
      "server CPU, ms a second": (cpuMs - startSample.cpuMs) / elapsedSeconds,
      "p99, ms": p99,
    };
  },
};

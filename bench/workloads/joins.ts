import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import * as Y from "yjs";
import { getMoveUpdates, getSeedUpdate, startSeededServer } from "../harness/canvases.ts";
import { BenchmarkClient, openReplica } from "../harness/client.ts";
import { downloadCanvas } from "../harness/download.ts";
import { createArray, measureMs } from "../harness/stats.ts";
import type { Workload } from "./workload.ts";

export const joinsWorkload: Workload = {
  name: "joins",
  title: "50 clients join 10,000 nodes at once, during 100 edits a second",
  async run(definition) {
    const [nodeCount, moves] = [10_000, getMoveUpdates(0, 20_000)];
    const server = await startSeededServer(definition, nodeCount);
    const { client: writer } = await openReplica(server, "c0", nodeCount);
    let sentCount = 0;
    const writeTimer = setInterval(() => writer.sendUpdate(moves[sentCount++] as Uint8Array), 10);
    await sleep(1000);

    const seedBytes = getSeedUpdate(nodeCount).length;
    const receivedUpdates: Uint8Array[] = [];
    const cleanups: (() => unknown)[] = [() => writer.close()];
    const joinCanvas = async (index: number): Promise<unknown> => {
      if (index) {
        const socket = await downloadCanvas(server, "c0", seedBytes);
        return cleanups.push(() => socket.destroy());
      }
      // One client keeps its updates, so that the content can be verified afterwards.
      const client = await BenchmarkClient.open(server, "c0");
      cleanups.push(() => client.close());
      client.onUpdate = (update) => receivedUpdates.push(update);
      return client.join(() => client.receivedBytes >= seedBytes);
    };
    globalThis.gc?.();
    const startSample = await server.sampleProcess();
    const elapsedMs = await measureMs(() => Promise.all(createArray(50, joinCanvas)));
    const endSample = await server.sampleProcess();
    clearInterval(writeTimer);

    await sleep(300);
    const doc = new Y.Doc();
    for (const update of receivedUpdates) Y.applyUpdate(doc, update);
    assert.deepEqual([doc.getMap("nodes").size, Y.getState(doc.store, 1)], [nodeCount, sentCount]);
    for (const cleanup of cleanups) cleanup();
    await server.stop();
    return {
      "ms until the last has every byte": elapsedMs,
      "server CPU, ms": endSample.cpuMs - startSample.cpuMs,
    };
  },
};

export const createColdOpenWorkload = (nodeCount: number): Workload => ({
  name: `cold-${nodeCount}`,
  title: `cold open of ${nodeCount.toLocaleString("en")} nodes`,
  async run(definition) {
    const server = await startSeededServer(definition, nodeCount);
    // Warm up the process with an empty canvas, so that only the measured canvas is cold.
    (await (await BenchmarkClient.open(server, "warm-up")).join()).close();
    globalThis.gc?.();
    const startSample = await server.sampleProcess();
    const elapsedMs = await measureMs(async () =>
      (await openReplica(server, "c0", nodeCount)).client.close(),
    );
    const endSample = await server.sampleProcess();
    await server.stop();
    return {
      "ms until the client holds the document": elapsedMs,
      "server CPU, ms": endSample.cpuMs - startSample.cpuMs,
    };
  },
});

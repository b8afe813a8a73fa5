import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import * as Y from "yjs";
import {
  getMoveUpdates,
  getSeedUpdate,
  startSeededServer,
  WRITER_USERS,
} from "../harness/canvases.ts";
import { BenchmarkClient, openReplica } from "../harness/client.ts";
import { type BenchmarkServer, startBenchmarkServer } from "../harness/server-process.ts";
import { createArray } from "../harness/stats.ts";
import type { Workload } from "./workload.ts";

const NODE_COUNT = 1000;
const MOVES_PER_WRITER = 120_000;

/** Starts ten writers. Each keeps `maxInFlight` moves that the watcher has not yet received. */
async function startWriting(server: BenchmarkServer, maxInFlight: number) {
  const moves = WRITER_USERS.map((_, writerIndex) => getMoveUpdates(writerIndex, MOVES_PER_WRITER));
  const joinCanvas = async (user: string): Promise<BenchmarkClient> => {
    const client = await BenchmarkClient.open(server, "c0", user);
    return client.join(() => client.receivedBytes >= getSeedUpdate(NODE_COUNT).length);
  };
  const watcher = await joinCanvas("owner");
  const clients = await Promise.all(
    createArray(49, (index) => joinCanvas(WRITER_USERS[index % WRITER_USERS.length] as string)),
  );
  for (const client of clients) client.discardIncoming();
  const senders = moves.map((updates, writerIndex) =>
    clients[writerIndex]?.prepareUpdates(updates),
  );
  globalThis.gc?.();
  const [sentCounts, receivedCounts, receivedUpdates] = [
    WRITER_USERS.map(() => 0),
    WRITER_USERS.map(() => 0),
    [] as Uint8Array[],
  ];
  let isWriting = true;
  const fillSendWindow = (writerIndex: number): void => {
    const endIndex = Math.min((receivedCounts[writerIndex] ?? 0) + maxInFlight, MOVES_PER_WRITER);
    if (!isWriting) return;
    senders[writerIndex]?.(sentCounts[writerIndex] ?? 0, endIndex);
    sentCounts[writerIndex] = endIndex;
  };
  watcher.onUpdate = (update) => {
    receivedUpdates.push(update);
    for (const [client, clock] of Y.parseUpdateMeta(update).to) {
      receivedCounts[client - 1] = clock;
      fillSendWindow(client - 1);
    }
  };
  WRITER_USERS.forEach((_, writerIndex) => void fillSendWindow(writerIndex));
  const sumCounts = (counts: number[]): number => counts.reduce((sum, count) => sum + count);
  return {
    receivedUpdates,
    getReceivedCount: () => sumCounts(receivedCounts),
    async finish(): Promise<void> {
      isWriting = false;
      assert(
        Math.max(...sentCounts) < MOVES_PER_WRITER,
        `A writer sent all ${MOVES_PER_WRITER} moves. Raise MOVES_PER_WRITER.`,
      );
      await watcher.waitUntil(() => sumCounts(receivedCounts) === sumCounts(sentCounts));
    },
    close: (): void => [watcher, ...clients].forEach((client) => void client.close()),
  };
}

const countMoves = (doc: Y.Doc): number =>
  WRITER_USERS.reduce((sum, _, writerIndex) => sum + Y.getState(doc.store, writerIndex + 1), 0);

export const createEditsWorkload = (maxInFlight: number): Workload => ({
  name: `edits-${maxInFlight}`,
  title: `edits: 50 clients, 10 people writing, ${maxInFlight} in flight each`,
  async run(definition) {
    const server = await startSeededServer(definition, NODE_COUNT);
    const load = await startWriting(server, maxInFlight);
    const takeSample = async () => ({
      ...(await server.sampleProcess()),
      timestampMs: performance.now(),
      editCount: load.getReceivedCount(),
    });
    await sleep(1000);
    const startSample = await takeSample();
    await sleep(3000);
    const endSample = await takeSample();
    await load.finish();

    const watcherDoc = new Y.Doc();
    watcherDoc.transact(() =>
      load.receivedUpdates.forEach((update) => void Y.applyUpdate(watcherDoc, update)),
    );
    const { doc, client } = await openReplica(server, "c0", NODE_COUNT);
    assert.equal(countMoves(doc), load.getReceivedCount());
    assert.deepEqual(doc.getMap("edits").toJSON(), watcherDoc.getMap("edits").toJSON());
    client.close();
    load.close();
    await server.stop();
    const editCount = endSample.editCount - startSample.editCount;
    return {
      "edits/s": (editCount * 1000) / (endSample.timestampMs - startSample.timestampMs),
      "server CPU, µs an edit": ((endSample.cpuMs - startSample.cpuMs) * 1000) / editCount,
    };
  },
});

export const crashWorkload: Workload = {
  name: "crash",
  title: "kill -9 during those edits",
  async run(definition) {
    const server = await startSeededServer(definition, NODE_COUNT);
    const load = await startWriting(server, 8);
    await sleep(2500);
    await server.stop("SIGKILL");
    await sleep(100);
    load.close();
    const restartedServer = await startBenchmarkServer(definition, server.directory);
    const { doc, client } = await openReplica(restartedServer, "c0", NODE_COUNT);
    client.close();
    await restartedServer.stop();
    return {
      "edits that a peer saw and that were lost": Math.max(
        0,
        load.getReceivedCount() - countMoves(doc),
      ),
    };
  },
};

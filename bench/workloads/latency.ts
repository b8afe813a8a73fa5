import { closeSync, fsyncSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { getMoveUpdates, startSeededServer } from "../harness/canvases.ts";
import { openReplica } from "../harness/client.ts";
import { createDataDirectory } from "../harness/server-process.ts";
import { getPercentile, measureMs } from "../harness/stats.ts";
import type { Measurements, Workload } from "./workload.ts";

const [WARM_UP_COUNT, SAMPLE_COUNT, PAUSE_MS] = [300, 700, 4];

async function measurePercentiles(
  step: (index: number) => unknown,
): Promise<{ p50: number; p99: number }> {
  const latenciesMs: number[] = [];
  for (let index = 0; index < WARM_UP_COUNT + SAMPLE_COUNT; index++) {
    const latencyMs = await measureMs(() => step(index));
    if (index >= WARM_UP_COUNT) latenciesMs.push(latencyMs);
    await sleep(PAUSE_MS);
  }
  return { p50: getPercentile(latenciesMs, 0.5), p99: getPercentile(latenciesMs, 0.99) };
}

export const latencyWorkload: Workload = {
  name: "latency",
  title: "one edit to a peer, 2 clients",
  async run(definition): Promise<Measurements> {
    const server = await startSeededServer(definition, 200);
    const moves = getMoveUpdates(0, WARM_UP_COUNT + SAMPLE_COUNT);
    const [{ client: writer }, { client: reader }] = [
      await openReplica(server, "c0", 200),
      await openReplica(server, "c0", 200),
    ];
    reader.onUpdate = () => {};
    writer.discardIncoming();
    const { p50, p99 } = await measurePercentiles((index) => {
      const previousBytes = reader.receivedBytes;
      writer.sendUpdate(moves[index] as Uint8Array);
      return reader.waitUntil(() => reader.receivedBytes > previousBytes);
    });
    for (const client of [writer, reader]) client.close();
    await server.stop();
    const metrics = { "p50, ms": p50, "p99, ms": p99 };
    if (definition.protocol !== "gesso") return metrics;
    const fsync = await measureFsync();
    return { ...metrics, "one fsync, p50 ms": fsync.p50, "one fsync, p99 ms": fsync.p99 };
  },
};

/** Measures a 4 KiB write and fsync on the same disk, at the same rate as the edits. */
async function measureFsync(): Promise<{ p50: number; p99: number }> {
  const descriptor = openSync(join(createDataDirectory(), "fsync"), "w");
  const percentiles = await measurePercentiles(() => {
    writeSync(descriptor, Buffer.alloc(4096, 1), 0, 4096, 0);
    fsyncSync(descriptor);
  });
  closeSync(descriptor);
  return percentiles;
}

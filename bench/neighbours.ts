// Measures edit latency while a client floods another canvas.
// Usage: pnpm bench:neighbours [flood name]
import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { encodeSyncFrame, SYNC_STEPS } from "@gesso/protocol";
import { WebSocket } from "ws";
import * as Y from "yjs";
import { createCanvasData, getMoveUpdates } from "./harness/canvases.ts";
import { BenchmarkClient } from "./harness/client.ts";
import { deploySingleServer } from "./harness/deployments.ts";
import { type BenchmarkServer, signBenchmarkToken } from "./harness/server-process.ts";
import {
  createArray,
  formatNumber,
  getMedian,
  getPercentile,
  measureMs,
  printTable,
} from "./harness/stats.ts";

/** Measurement starts after `BURST_DURATION_MS`, once the rate limits' burst capacity is used. */
const [BURST_DURATION_MS, RUN_DURATION_MS] = [5000, 5000];

async function floodFrames(
  url: string,
  token: string,
  createFrame: () => Uint8Array,
): Promise<void> {
  for (;;) {
    const socket = new WebSocket(`${url}/sync/flooded?token=${token}`).on("error", () => {});
    await once(socket, "open");
    while (socket.readyState === socket.OPEN) {
      for (
        let remainingCount = 500;
        remainingCount && socket.bufferedAmount < 1e6;
        remainingCount--
      )
        socket.send(createFrame());
      await sleep(1);
    }
    socket.terminate();
  }
}

function createUpdateFrameFactory(nodeCount: number): () => Uint8Array {
  const doc = new Y.Doc();
  let frame = new Uint8Array();
  doc.on("update", (update) => {
    frame = encodeSyncFrame(SYNC_STEPS.update, update);
  });
  return () => {
    doc.transact(() =>
      createArray(nodeCount, (x) => doc.getMap("edits").set(`n${x}/position`, { x, y: 0 })),
    );
    return frame;
  };
}

async function floodRequests(url: string, token: string, init: RequestInit = {}): Promise<unknown> {
  const sendRequests = async (): Promise<void> => {
    for (;;)
      await (
        await fetch(url, { ...init, headers: { authorization: `Bearer ${token}` } })
      ).arrayBuffer();
  };
  return Promise.all(createArray(8, sendRequests));
}

const floods: Record<string, (url: string, token: string) => Promise<unknown>> = {
  none: () => sleep(BURST_DURATION_MS + RUN_DURATION_MS),
  "empty frames": (url, token) => floodFrames(url, token, () => Uint8Array.of(1, 1, 0)),
  "small edits": (url, token) => floodFrames(url, token, createUpdateFrameFactory(1)),
  "edits of 5,000 nodes": (url, token) => floodFrames(url, token, createUpdateFrameFactory(5000)),
  "small requests": (url, token) => floodRequests(`${url}/api/canvas/flooded/members`, token),
  "reads of 10,000 nodes": (url, token) => floodRequests(`${url}/api/canvas/flooded`, token),
  "diffs of 10,000 nodes": async (url, token) => {
    const canvasUrl = `${url}/api/canvas/flooded`;
    const response = await fetch(canvasUrl, { headers: { authorization: `Bearer ${token}` } });
    const { data } = (await response.json()) as { data: { canvasRevision: string } };
    return floodRequests(`${canvasUrl}/diff?from=${data.canvasRevision}`, token);
  },
  "bodies of 10,000 nodes": (url, token) =>
    floodRequests(`${url}/api/canvas`, token, {
      method: "POST",
      body: JSON.stringify({ canvasData: createCanvasData(10_000) }),
    }),
};

async function measureFlood(floodName: string): Promise<string[]> {
  const { servers, stop } = await deploySingleServer();
  const server = servers[0] as BenchmarkServer;
  const floodToken = await signBenchmarkToken("neighbour");
  await server.request(floodToken, "POST", "/api/canvas", {
    id: "flooded",
    canvasData: createCanvasData(10_000),
  });
  await server.request(await signBenchmarkToken("owner"), "POST", "/api/canvas", {
    id: "measured",
  });
  const [writer, reader] = [
    await BenchmarkClient.open(server, "measured"),
    await BenchmarkClient.open(server, "measured"),
  ];
  await Promise.all([writer.join(), reader.join()]);
  const moves = getMoveUpdates(0, RUN_DURATION_MS);
  // The flood runs in a child process, so that generating it does not delay the measured edits.
  const child = fork(new URL(import.meta.url), [
    floodName,
    `http://127.0.0.1:${server.port}`,
    floodToken,
  ]);
  await once(child, "message");
  await sleep(BURST_DURATION_MS);
  const [startSample, latenciesMs] = [await server.sampleProcess(), [] as number[]];
  for (const deadline = Date.now() + RUN_DURATION_MS; Date.now() < deadline; await sleep(5)) {
    const previousBytes = reader.receivedBytes;
    writer.sendUpdate(moves[latenciesMs.length] as Uint8Array);
    latenciesMs.push(
      await measureMs(() => reader.waitUntil(() => reader.receivedBytes > previousBytes)),
    );
  }
  const cpuPercent =
    (100 * ((await server.sampleProcess()).cpuMs - startSample.cpuMs)) / RUN_DURATION_MS;
  child.kill();
  for (const client of [writer, reader]) client.close();
  await stop();
  return [
    floodName,
    ...[
      getMedian(latenciesMs),
      getPercentile(latenciesMs, 0.99),
      Math.max(...latenciesMs),
      cpuPercent,
    ].map(formatNumber),
  ];
}

const [floodName = "", url = "", token = ""] = process.argv.slice(2);
if (process.send) {
  process.on("disconnect", () => process.exit()).send?.("ready");
  await floods[floodName]?.(url, token);
} else {
  const table = [["flood", "p50, ms", "p99, ms", "worst, ms", "server CPU, %"]];
  for (const name of floodName ? [floodName] : Object.keys(floods))
    table.push(await measureFlood(name));
  printTable(table);
}

// Soak test: 2,000 sockets over 200 canvases. Usage: pnpm bench:soak [--minutes 10] [--cluster]
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import * as Y from "yjs";
import { createCanvasData } from "./harness/canvases.ts";
import { BenchmarkClient, openReplica } from "./harness/client.ts";
import { deployCluster, deploySingleServer } from "./harness/deployments.ts";
import { type BenchmarkServer, signBenchmarkToken } from "./harness/server-process.ts";
import { createArray, formatNumber, getMedian, printTable } from "./harness/stats.ts";

const [CANVAS_COUNT, SOCKET_COUNT, NODE_COUNT] = [200, 2000, 200];
/** A tick lasts 100 ms. */
const ACTIONS_PER_TICK = { cursors: 100, edits: 20, reconnects: 1 };
/** The maximum ratio of RSS in the last third of the run to the first third, after minute 1. */
const MAX_MEMORY_GROWTH = 1.1;

const { values } = parseArgs({
  options: { minutes: { type: "string", default: "10" }, cluster: { type: "boolean" } },
});
const { servers, stop } = values.cluster ? await deployCluster(2) : await deploySingleServer();
const firstServer = servers[0] as BenchmarkServer;
const ttlMs = 86_400_000;
const [ownerToken, operatorToken] = [
  await signBenchmarkToken("owner", { ttl: ttlMs }),
  await signBenchmarkToken("operator", { ttl: ttlMs, scope: "service" }),
];
for (let index = 0; index < CANVAS_COUNT; index++)
  await firstServer.request(ownerToken, "POST", "/api/canvas", {
    id: `c${index}`,
    canvasData: createCanvasData(NODE_COUNT),
  });

let openedCount = 0;
async function openConnection(
  index: number,
): Promise<{ client: BenchmarkClient; id: number; clock: number }> {
  const server = servers[Math.floor(index / CANVAS_COUNT) % servers.length] as BenchmarkServer;
  const client = await BenchmarkClient.open(server, `c${index % CANVAS_COUNT}`);
  (await client.join()).discardIncoming();
  return { client, id: ++openedCount, clock: 0 };
}
const connections: Awaited<ReturnType<typeof openConnection>>[] = [];
while (connections.length < SOCKET_COUNT)
  connections.push(await openConnection(connections.length));

// The first connection of each canvas is its writer and stays open. The others reconnect in turn.
const docs = createArray(CANVAS_COUNT, (index) => {
  const doc = new Y.Doc();
  doc.on("update", (update) => connections[index]?.client.sendUpdate(update));
  return doc;
});
const actionCounts = { cursors: 0, edits: 0, reconnects: 0 };
async function runTick(): Promise<void> {
  for (let remainingCount = ACTIONS_PER_TICK.cursors; remainingCount; remainingCount--) {
    const connection = connections[actionCounts.cursors++ % SOCKET_COUNT];
    connection?.client.sendPresence(connection.id, ++connection.clock, {
      cursor: { x: actionCounts.cursors, y: 0 },
    });
  }
  for (let remainingCount = ACTIONS_PER_TICK.edits; remainingCount; remainingCount--) {
    const key = `n${Math.floor(actionCounts.edits / CANVAS_COUNT / 10) % NODE_COUNT}/position`;
    docs[actionCounts.edits++ % CANVAS_COUNT]
      ?.getMap("edits")
      .set(key, { x: actionCounts.edits, y: 0 });
  }
  for (let remainingCount = ACTIONS_PER_TICK.reconnects; remainingCount; remainingCount--) {
    const index = CANVAS_COUNT + (actionCounts.reconnects++ % (SOCKET_COUNT - CANVAS_COUNT));
    const replacement = await openConnection(index);
    connections[index]?.client.close();
    connections[index] = replacement;
  }
}

async function sumMetrics(names: string[]): Promise<number[]> {
  let text = "";
  for (const server of servers) {
    await server.sampleProcess("collect");
    text += await server.request(operatorToken, "GET", "/metrics");
  }
  const findSamples = (name: string) => [...text.matchAll(new RegExp(`^${name} (.*)$`, "gm"))];
  return names.map((name) => findSamples(name).reduce((sum, [, value]) => sum + Number(value), 0));
}

const table = [["minute", "sockets", "events", "heap, MB", "resident, MB"]];
const rssSamples: number[] = [];
for (let minute = 1; minute <= Number(values.minutes); minute++) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline;)
    await Promise.all([runTick(), sleep(100)]);
  const [socketCount = 0, eventCount = 0, heapBytes = 0, rssBytes = 0] = await sumMetrics([
    "gesso_sockets",
    "gesso_events_total",
    "nodejs_heap_size_used_bytes",
    "process_resident_memory_bytes",
  ]);
  table.push([minute, socketCount, eventCount, heapBytes / 1e6, rssBytes / 1e6].map(formatNumber));
  console.error(table.at(-1)?.join("  "));
  assert(socketCount >= SOCKET_COUNT, `Only ${socketCount} of ${SOCKET_COUNT} sockets are open.`);
  if (minute > 1) rssSamples.push(rssBytes);
}

for (const [index, expectedDoc] of docs.entries()) {
  const { doc, client } = await openReplica(
    servers.at(-1) as BenchmarkServer,
    `c${index}`,
    NODE_COUNT,
  );
  assert.deepEqual(doc.getMap("edits").toJSON(), expectedDoc.getMap("edits").toJSON());
  client.close();
}
for (const { client } of connections) client.close();
await stop();

const windowSize = Math.ceil(rssSamples.length / 3);
const growth =
  getMedian(rssSamples.slice(-windowSize)) / getMedian(rssSamples.slice(0, windowSize));
printTable(table);
console.log(actionCounts, `Resident memory ended at ${formatNumber(growth)} of its early size.`);
assert(!(growth > MAX_MEMORY_GROWTH), `RSS grew ${growth} times, above ${MAX_MEMORY_GROWTH}.`);

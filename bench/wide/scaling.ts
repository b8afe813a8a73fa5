import { loadCanvasData } from "@gesso/canvas-doc";
import { applyPlan } from "@gesso/ops";
import * as Y from "yjs";
import {
  createCanvasData,
  getMoveUpdates,
  startSeededServer,
  WRITER_USERS,
} from "../harness/canvases.ts";
import { BenchmarkClient, openReplica } from "../harness/client.ts";
import {
  type BenchmarkServer,
  signBenchmarkToken,
  startBenchmarkServer,
} from "../harness/server-process.ts";
import { gessoServer } from "../harness/servers.ts";
import { createArray, measureMs } from "../harness/stats.ts";
import { createRevisionPlan } from "../workloads/plans.ts";
import { measureAll, measureMedianMs, type Timings } from "./timing.ts";

/** A benchmark that runs once for each of `inputSizes`. */
export interface ScalingSuite {
  unit: string;
  inputSizes: number[];
  run(inputSize: number): Promise<Timings>;
}

const anchorSuite: ScalingSuite = {
  unit: "results on one anchor",
  inputSizes: [50, 5000],
  async run(resultCount) {
    const doc = loadCanvasData(createCanvasData(1));
    for (let index = 0; index < resultCount; index++) applyPlan(doc, createRevisionPlan(1));
    return {
      "library: deciding one more": await measureMedianMs(() =>
        applyPlan(doc, createRevisionPlan(1), { dryRun: true }),
      ),
    };
  },
};

const clientIdSuite: ScalingSuite = {
  unit: "client ids in the document",
  inputSizes: [1, 1000, 10_000],
  async run(clientCount) {
    const server = await startSeededServer(gessoServer, 1000);
    const [{ client: writer }, { client: reader }] = [
      await openReplica(server, "c0", 1000),
      await openReplica(server, "c0", 1000),
    ];
    reader.onUpdate = () => {};
    writer.discardIncoming();
    const sendAndWait = (update: Uint8Array): Promise<void> => {
      const previousBytes = reader.receivedBytes;
      writer.sendUpdate(update);
      return reader.waitUntil(() => reader.receivedBytes > previousBytes);
    };
    const multiClientDoc = new Y.Doc();
    multiClientDoc.transact(() => {
      for (let clientIndex = 0; clientIndex < clientCount; clientIndex++) {
        multiClientDoc.clientID = 100 + clientIndex;
        multiClientDoc
          .getMap("edits")
          .set(`n${500 + (clientIndex % 500)}/data.note`, `visit ${clientIndex}`);
      }
    });
    await sendAndWait(Y.encodeStateAsUpdate(multiClientDoc));
    const [moves, token] = [getMoveUpdates(0, 4000).values(), await signBenchmarkToken("owner")];
    const timings = await measureAll({
      "WebSocket: an edit to a peer": () => sendAndWait(moves.next().value as Uint8Array),
      "WebSocket: open": async () => (await openReplica(server, "c0", 1000)).client.close(),
      "HTTP: a plan": () =>
        server.request(token, "POST", "/api/canvas/c0/agent-operations", {
          operationPlan: createRevisionPlan(1000),
        }),
    });
    for (const client of [writer, reader]) client.close();
    await server.stop();
    return timings;
  },
};

/** Each of ten users has one edit in flight at a time, so that every edit is a separate event. */
async function writeEvents(server: BenchmarkServer, eventCount: number): Promise<void> {
  const eventsPerWriter = eventCount / WRITER_USERS.length;
  const moves = WRITER_USERS.map((_, writer) => getMoveUpdates(writer, eventsPerWriter));
  const { client: watcher } = await openReplica(server, "c0", 1000);
  const writers = await Promise.all(
    WRITER_USERS.map((user) => BenchmarkClient.open(server, "c0", user)),
  );
  let receivedCount = 0;
  watcher.onUpdate = (update) => {
    for (const [client, clock] of Y.parseUpdateMeta(update).to) {
      receivedCount++;
      if (clock < eventsPerWriter)
        writers[client - 1]?.sendUpdate(moves[client - 1]?.[clock] as Uint8Array);
    }
  };
  for (const [index, writer] of writers.entries())
    writer.sendUpdate(moves[index]?.[0] as Uint8Array);
  for (const targetCount of createArray(10, (index) => (eventCount * (index + 1)) / 10))
    await watcher.waitUntil(() => receivedCount >= targetCount);
  for (const client of [watcher, ...writers]) client.close();
}

const longLogSuite: ScalingSuite = {
  unit: "events in the log of 1,000 nodes",
  inputSizes: [1000, 100_000, 1_000_000],
  async run(eventCount) {
    const writerServer = await startSeededServer(gessoServer, 1000);
    await writeEvents(writerServer, eventCount);
    await writerServer.stop();
    const [server, token] = [
      await startBenchmarkServer(gessoServer, writerServer.directory),
      await signBenchmarkToken("owner"),
    ];
    const getPath = (path: string) => server.request(token, "GET", `/api/canvas/c0${path}`);
    const fetchRevision = async (seq: number): Promise<string> =>
      JSON.parse(String(await getPath(`/events?after=${seq}&limit=1`))).data.events[0]
        .canvasRevision;
    const [earlyRevision, lateRevision] = [
      await fetchRevision(20),
      await fetchRevision(eventCount * 0.9),
    ];
    const proposePlan = (operationPlan: object) =>
      server.request(token, "POST", "/api/canvas/c0/agent-operations", {
        operationPlan,
        dryRun: true,
      });
    const timings = {
      "WebSocket: cold open": await measureMs(async () =>
        (await openReplica(server, "c0", 1000)).client.close(),
      ),
      ...(await measureAll({
        "HTTP: read as of an early revision": () => getPath(`?revision=${earlyRevision}`),
        "HTTP: read as of a late revision": () => getPath(`?revision=${lateRevision}`),
        "HTTP: a page of events": () => getPath("/events?order=desc&limit=20"),
        "HTTP: the events of a quiet node": () => getPath("/events?node=n900"),
        "HTTP: a plan": () => proposePlan(createRevisionPlan(1000)),
        "HTTP: a risky plan on the earliest base": () =>
          proposePlan({
            operationId: "old",
            operation: "delete_node",
            sourceNodeIds: ["n900"],
            baseCanvasRevision: earlyRevision,
          }),
      })),
    };
    await server.stop();
    return timings;
  },
};

export const scalingSuites = { anchor: anchorSuite, clients: clientIdSuite, log: longLogSuite };

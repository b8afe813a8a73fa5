import { setTimeout as sleep } from "node:timers/promises";
import type { CanvasOperationPlan } from "@gesso/ops";
import * as Y from "yjs";
import { createCanvasData, getSeedUpdate, startSeededServer } from "../harness/canvases.ts";
import { BenchmarkClient } from "../harness/client.ts";
import { signBenchmarkToken, startBenchmarkServer } from "../harness/server-process.ts";
import { gessoServer, wholeCanvasSaveServer } from "../harness/servers.ts";
import { getMedian, measureMs } from "../harness/stats.ts";
import type { Workload } from "./workload.ts";

let planCount = 0;

/** Returns an `append_revision` plan. Successive calls pick different nodes below `nodeCount`. */
export function createRevisionPlan(nodeCount: number): CanvasOperationPlan {
  const id = ++planCount;
  return {
    operationId: `op${id}`,
    operation: "append_revision",
    sourceNodeIds: [`n${(id * 7919) % nodeCount}`],
    mediaItems: [
      {
        mediaItemId: `media${id}`,
        type: "image",
        url: `https://example.com/${id}.png`,
        prompt: "on white",
      },
    ],
  };
}

export const plansWorkload: Workload = {
  name: "plans",
  title: "a plan over HTTP, at 10,000 nodes",
  servers: [gessoServer, wholeCanvasSaveServer],
  async run(definition) {
    const server = await startBenchmarkServer(definition);
    await server.request(await signBenchmarkToken("owner"), "POST", "/api/canvas", {
      id: "c0",
      canvasData: createCanvasData(10_000),
    });
    const agentToken = await signBenchmarkToken("owner", { agent: "assistant" });
    const measurePlans = async (durationMs: number): Promise<number[]> => {
      const latenciesMs: number[] = [];
      for (const deadline = performance.now() + durationMs; performance.now() < deadline;) {
        const body = { operationPlan: createRevisionPlan(10_000) };
        latenciesMs.push(
          await measureMs(() =>
            server.request(agentToken, "POST", "/api/canvas/c0/agent-operations", body),
          ),
        );
      }
      return latenciesMs;
    };
    await measurePlans(2000);
    const startSample = await server.sampleProcess();
    const latenciesMs = await measurePlans(2000);
    const endSample = await server.sampleProcess();
    await server.stop();
    return {
      "p50, ms": getMedian(latenciesMs),
      "server CPU, ms a plan": (endSample.cpuMs - startSample.cpuMs) / latenciesMs.length,
    };
  },
};

export const stallsWorkload: Workload = {
  name: "stalls",
  title: "the longest event-loop stall, at 100,000 nodes",
  async run(definition) {
    const nodeCount = 100_000;
    const server = await startSeededServer(definition, nodeCount);
    await server.sampleProcess("watch");
    const [writer, reader] = [
      await BenchmarkClient.open(server, "c0"),
      await BenchmarkClient.open(server, "c0"),
    ];
    for (const client of [writer, reader])
      await client.join(() => client.receivedBytes >= getSeedUpdate(nodeCount).length);
    const doc = new Y.Doc();
    doc.on("update", (update) => writer.sendUpdate(update));
    const writeNotes = async (notes: string[]): Promise<void> => {
      const previousBytes = reader.receivedBytes;
      doc.transact(() =>
        notes.forEach((note, index) => void doc.getMap("edits").set(`n${index}/data.note`, note)),
      );
      await reader.waitUntil(() => reader.receivedBytes > previousBytes);
    };
    // In Gesso, the first edit builds the `Y.Doc`, and the first plan builds the spatial index.
    await writeNotes(["first"]);
    if (definition.protocol === "gesso") {
      await server.request(
        await signBenchmarkToken("owner"),
        "POST",
        "/api/canvas/c0/agent-operations",
        {
          operationPlan: createRevisionPlan(nodeCount),
        },
      );
    }
    const loadSample = await server.sampleProcess();
    // An update over 1 MiB triggers a snapshot in Gesso. Hocuspocus stores 2 s after any update.
    await writeNotes(["a", "b"].map((letter) => letter.repeat(600_000)));
    await sleep(5000);
    const snapshotSample = await server.sampleProcess();
    for (const client of [writer, reader]) client.close();
    await server.stop(definition.protocol === "gesso" ? "SIGTERM" : "SIGKILL");
    return {
      "ms, while it loads": loadSample.stallMs,
      "ms, while it stores a snapshot": snapshotSample.stallMs,
    };
  },
};

import { cpSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type CanvasData, type CanvasNode, loadCanvasData } from "@gesso/canvas-doc";
import * as Y from "yjs";
import { BenchmarkClient } from "./client.ts";
import {
  type BenchmarkServer,
  createDataDirectory,
  signBenchmarkToken,
  startBenchmarkServer,
} from "./server-process.ts";
import type { ServerDefinition } from "./servers.ts";

export const WRITER_USERS = Array.from({ length: 10 }, (_, index) => `writer${index}`);

/** Creates a square grid of images, `spacing` apart. By default, no new image fits in the gaps. */
export function createCanvasData(nodeCount: number, spacing = 500): CanvasData {
  const columnCount = Math.ceil(Math.sqrt(nodeCount));
  const createImageNode = (index: number): CanvasNode => ({
    id: `n${index}`,
    type: "image",
    position: { x: (index % columnCount) * spacing, y: Math.floor(index / columnCount) * spacing },
    size: { width: 400, height: 300 },
    data: {
      title: `Product shot ${index}`,
      url: `https://example.com/assets/${(index * 2654435761).toString(36)}.png`,
      metadata: {
        model: "image-model",
        prompt: `studio photo of product ${index} on a white background`,
      },
    },
  });
  return {
    nodes: Array.from({ length: nodeCount }, (_, index) => createImageNode(index)),
    edges: [],
  };
}

const seedUpdates = new Map<number, Uint8Array>();

/** Returns a cached update, so that every server receives identical bytes. */
export function getSeedUpdate(nodeCount: number): Uint8Array {
  if (!seedUpdates.has(nodeCount))
    seedUpdates.set(nodeCount, Y.encodeStateAsUpdate(loadCanvasData(createCanvasData(nodeCount))));
  return seedUpdates.get(nodeCount) as Uint8Array;
}

const templateDirectories = new Map<string, string>();

/** Starts a server on a copy of a data directory that contains the canvases `c0`, `c1` and so on. */
export async function startSeededServer(
  definition: ServerDefinition,
  nodeCount: number,
  canvasCount = 1,
): Promise<BenchmarkServer> {
  const key = `${definition.name} ${nodeCount} ${canvasCount}`;
  if (!templateDirectories.has(key))
    templateDirectories.set(
      key,
      await createTemplateDirectory(definition, getSeedUpdate(nodeCount), canvasCount),
    );
  const directory = createDataDirectory();
  cpSync(templateDirectories.get(key) as string, directory, { recursive: true });
  return startBenchmarkServer(definition, directory);
}

async function createTemplateDirectory(
  definition: ServerDefinition,
  seed: Uint8Array,
  canvasCount: number,
): Promise<string> {
  const server = await startBenchmarkServer(definition);
  const ownerToken = await signBenchmarkToken("owner");
  if (definition.protocol === "gesso")
    await server.request(ownerToken, "POST", "/api/canvas", { id: "warm-up" });
  for (let index = 0; index < canvasCount; index++) {
    const id = `c${index}`;
    if (definition.protocol === "gesso") {
      await server.request(ownerToken, "POST", "/api/canvas", { id });
      for (const user of index ? [] : WRITER_USERS)
        await server.request(ownerToken, "PUT", `/api/canvas/${id}/members/${user}`, {
          role: "editor",
        });
    }
    const [author, reader] = [
      await BenchmarkClient.open(server, id),
      await BenchmarkClient.open(server, id),
    ];
    await Promise.all([author.join(), reader.join()]);
    // y-websocket-server persists nothing until it has loaded the document, and does not signal that.
    await sleep(index ? 5 : 300);
    author.sendUpdate(seed, true);
    await reader.waitUntil(() => reader.receivedBytes >= seed.length);
    for (const client of [author, reader]) client.close();
  }
  // Allow each server to finish its debounced writes and snapshots.
  await sleep(2500 + seed.length / 5000);
  await server.stop();
  return server.directory;
}

const moveUpdatesByWriter = new Map<number, Uint8Array[]>();

/** Returns at least `count` updates that move the writer's 20 nodes, as client `writerIndex + 1`. */
export function getMoveUpdates(writerIndex: number, count: number): Uint8Array[] {
  const updates = moveUpdatesByWriter.get(writerIndex) ?? [];
  if (updates.length >= count) return updates;
  const doc = Object.assign(new Y.Doc(), { clientID: writerIndex + 1 });
  updates.length = 0;
  doc.on("update", (update) => updates.push(update.slice()));
  for (let index = 0; index < count; index++) {
    doc.getMap("edits").set(`n${writerIndex * 20 + (index % 20)}/position`, {
      x: index + 0.25,
      y: writerIndex * 500,
    });
  }
  moveUpdatesByWriter.set(writerIndex, updates);
  return updates;
}

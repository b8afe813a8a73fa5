import { once } from "node:events";
import { request } from "node:http";
import { encodeSyncFrame, SYNC_STEPS } from "@gesso/protocol";
import { expect, test, vi } from "vitest";
import { WebSocket } from "ws";
import * as Y from "yjs";
import { startCappedServer } from "../support/capped-server.ts";
import { createHttpClient, signTestToken } from "../support/http.ts";

const MiB = 1024 * 1024;

async function createOwnedCanvas(server) {
  const owner = createHttpClient(server, await signTestToken("owner"));
  await owner.post("/api/canvas", { id: "target" });
  return owner;
}

const createNode = (id, objectCount) => ({
  id,
  type: "text",
  position: { x: 0, y: 0 },
  size: { width: 10, height: 10 },
  data: { items: Array(objectCount).fill({}) },
});

function encodeNodes(ids, objectCount) {
  const doc = new Y.Doc();
  for (const id of ids) doc.getMap("nodes").set(id, createNode(id, objectCount));
  return Y.encodeStateAsUpdate(doc);
}

/** Sends `updates` on a new socket, and resolves to its close code. */
async function sendUntilClosed(server, token, step, updates) {
  const socket = new WebSocket(`${server.url.replace("http", "ws")}/sync/target?token=${token}`);
  await once(socket, "message");
  for (const update of updates) socket.send(encodeSyncFrame(step, update));
  return (await once(socket, "close"))[0];
}

test("rejects a non-member's PUT before its body arrives", async () => {
  const server = await startCappedServer();
  await createOwnedCanvas(server);
  const authorization = `Bearer ${await signTestToken("stranger")}`;
  const headers = { authorization, "content-length": 86 * MiB };
  const put = request(`${server.url}/api/canvas/target`, { method: "PUT", headers });
  put.on("error", () => {}).flushHeaders();
  const [response] = await once(put, "response");
  put.destroy();
  expect(response.statusCode).toBe(404);
});

test("rejects a body with too many values on every route that takes a canvas", async () => {
  const server = await startCappedServer();
  const owner = await createOwnedCanvas(server);
  const body = `{"canvasData":{"nodes":[${"{},".repeat(2 * MiB)}{}]}}`;
  await server.runWhilePolling(async () => {
    for (const response of [
      await owner.put("/api/canvas/target", body),
      await owner.post("/api/canvas", body),
      await owner.post("/api/canvas/target/import", body),
    ])
      expect(response).toMatchObject({
        status: 413,
        error: { message: expect.stringContaining("canvasMemoryBytes") },
      });
  });
}, 60_000);

test("rejects a step 2 with too many values", async () => {
  const server = await startCappedServer();
  const { token } = await createOwnedCanvas(server);
  const ids = Array.from({ length: 30 }, (_, index) => `n${index}`);
  const update = encodeNodes(ids, 330_000);
  const send = () => sendUntilClosed(server, token, SYNC_STEPS.step2, [update]);
  expect(await server.runWhilePolling(send)).toBe(4413);
}, 60_000);

test("bounds the sum of live updates, and opens the full canvas after a restart", async () => {
  let server = await startCappedServer();
  const { token } = await createOwnedCanvas(server);
  const fillCanvas = async (prefix) => {
    const socket = new WebSocket(`${server.url.replace("http", "ws")}/sync/target?token=${token}`);
    await once(socket, "message");
    const closed = once(socket, "close");
    const canvas = createHttpClient(server, token).canvas("target");
    for (let index = 0; index < 49 && socket.readyState === socket.OPEN; index++) {
      const eventCount = (await canvas.events()).length;
      socket.send(encodeSyncFrame(SYNC_STEPS.update, encodeNodes([prefix + index], 330_000)));
      const isSettled = async () =>
        socket.readyState !== socket.OPEN || (await canvas.events()).length > eventCount;
      await vi.waitUntil(isSettled, 30_000);
    }
    return (await closed)[0];
  };
  expect(await server.runWhilePolling(() => fillCanvas("a"))).toBe(4413);
  await server.stop("SIGKILL");

  server = await startCappedServer({ directory: server.directory });
  await server.runWhilePolling(async () => {
    const canvas = createHttpClient(server, token).canvas("target");
    const { canvasData, canvasRevision: baseCanvasRevision } = await canvas.read();
    expect(canvasData.nodes.length).toBeGreaterThan(0);
    expect(await fillCanvas("b")).toBe(4413);
    const save = await canvas.put("", { baseCanvasRevision, canvasData: { nodes: [] } });
    expect(save.status).toBe(200);
  });
}, 120_000);

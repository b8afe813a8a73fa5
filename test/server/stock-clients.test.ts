import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { toCanvasData } from "@gesso/canvas-doc";
import { FRAME_TYPES } from "@gesso/protocol";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { expect, onTestFinished, test, vi } from "vitest";
import * as Y from "yjs";
import { buildImageNode, buildPlan } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";
import {
  captureUpdate,
  connectStockClient,
  createStockClient,
  openRawSocket,
} from "../support/sockets.ts";

const [STEP1, UPDATE] = [0, 2];
const getPresenceState = (client, observer) =>
  observer.awareness.getStates().get(client.doc.clientID);

test("a client's first edit and presence survive slow token verification", async () => {
  const { publicKey, privateKey } = await generateKeyPair("ES256");
  const keys = [await exportJWK(publicKey)];
  const provider = createServer(async (_, response) => {
    await sleep(300);
    response.end(JSON.stringify({ keys }));
  });
  await once(provider.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => provider.close().closeAllConnections());
  const url = `http://127.0.0.1:${provider.address().port}`;
  const { server, owner } = await createTestCanvas({
    jwks: { url, audience: "gesso", issuer: "host" },
  });
  const token = await new SignJWT({ sub: "editor", aud: "gesso", iss: "host" })
    .setProtectedHeader({ alg: "ES256" })
    .setExpirationTime("1h")
    .sign(privateKey);

  const watcher = await connectStockClient(server, owner.token);
  const client = createStockClient(server, token);
  client.provider.on("status", ({ status }) => {
    if (status !== "connected") return;
    client.awareness.setLocalState({ here: true });
    client.nodes.set("early", buildImageNode("early"));
  });
  await client.waitForSync();
  await expect.poll(() => owner.node("early")).toBeDefined();
  await expect.poll(() => getPresenceState(client, watcher)?.here).toBe(true);
  expect([client.nodes.size, client.closeCodes]).toEqual([4, []]);
});

test("a client without notices receives only binary sync and awareness frames", async () => {
  const { server, owner, viewer, agent } = await createTestCanvas();
  const { socket, frames, send } = await openRawSocket(server, viewer.token);
  const textFrames = [];
  socket.on("message", (frame, binary) => binary || textFrames.push(frame));
  const doc = new Y.Doc();
  send(STEP1, Y.encodeStateVector(doc));
  // Other servers reject a write with an auth message, which makes the client log its token.
  send(
    UPDATE,
    captureUpdate(doc, () => doc.getMap("nodes").set("refused", buildImageNode("refused"))),
  );
  await agent.propose(buildPlan("delete_node", { sourceNodeIds: ["hero"] }));
  await owner.decide((await owner.approvals())[0]);
  await owner.patch("", { title: "Renamed" });
  const author = await connectStockClient(server, owner.token);
  author.awareness.setLocalState({ last: "word" });
  await expect.poll(() => frames.some((frame) => frame.includes("word"))).toBe(true);
  expect([textFrames, new Set(frames.map(([type]) => type))]).toEqual([
    [],
    new Set([FRAME_TYPES.sync, FRAME_TYPES.awareness]),
  ]);

  const rejectedClient = await openRawSocket(server, "bad");
  expect([await rejectedClient.closed, rejectedClient.frames]).toEqual([4401, []]);
});

test("an update from a sibling tab is accepted from the tab that relays it", async () => {
  const { server, owner } = await createTestCanvas();
  const client = await connectStockClient(server, owner.token);
  const sibling = new Y.Doc();
  Y.applyUpdate(
    client.doc,
    captureUpdate(sibling, () => sibling.getMap("nodes").set("theirs", buildImageNode("theirs"))),
  );
  client.edits.set("theirs/data.title", "Mine");
  await expect.poll(async () => (await owner.node("theirs"))?.data.title).toBe("Mine");
  expect(client.closeCodes).toEqual([]);
});

test("prototype keys and a lone surrogate read the same for the author, a peer and a restarted server", async () => {
  const { server, owner, editor } = await createTestCanvas();
  const [author, peer] = [
    await connectStockClient(server, owner.token),
    await connectStockClient(server, editor.token),
  ];
  const metadata = JSON.parse('{"constructor": 1, "__proto__": {"model": "x"}, "kept": 2}');
  author.nodes.set("odd", buildImageNode("odd", 0, 0, { title: "😀😀".slice(0, 3), metadata }));
  await expect.poll(() => peer.nodes.has("odd")).toBe(true);
  await server.restart();
  const { canvasData } = await owner.read();
  expect(canvasData.nodes.find(({ id }) => id === "odd").data).toMatchObject({
    title: "😀\uFFFD",
    metadata: { constructor: 1, kept: 2 },
  });
  for (const { canvas } of [author, peer]) {
    expect(JSON.stringify(toCanvasData(canvas, 0))).toBe(JSON.stringify(canvasData));
  }
});

test("two clients regain each other's presence after a reconnect, without waiting for a renewal", async () => {
  // Clients renew their presence every 15 s, which would mask the bug.
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const { server, owner, editor } = await createTestCanvas();
  const [clientA, clientB] = [
    await connectStockClient(server, owner.token),
    await connectStockClient(server, editor.token),
  ];
  const getMutualPresence = () => [
    getPresenceState(clientA, clientB)?.here,
    getPresenceState(clientB, clientA)?.here,
  ];
  for (const { awareness } of [clientA, clientB]) awareness.setLocalState({ here: true });
  await expect.poll(getMutualPresence).toEqual([true, true]);
  clientA.provider.ws.terminate();
  await expect.poll(() => clientA.closeCodes).toHaveLength(1);
  await clientA.waitForSync();
  await expect.poll(getMutualPresence).toEqual([true, true]);
});

test("20 clients that send and echo cursor moves are not rate limited", async () => {
  const { server, viewer } = await createTestCanvas();
  const clients = await Promise.all(
    Array.from({ length: 20 }, () => connectStockClient(server, viewer.token)),
  );
  for (let x = 1; x <= 30; x++) {
    for (const { awareness } of clients) awareness.setLocalStateField("cursor", { x, y: 0 });
    await sleep(10);
  }
  const getCursorPositions = (observer) =>
    clients.map((client) => getPresenceState(client, observer)?.cursor?.x);
  await expect.poll(() => clients.flatMap(getCursorPositions)).toEqual(Array(400).fill(30));
  expect(clients.flatMap(({ closeCodes }) => closeCodes)).toEqual([]);
});

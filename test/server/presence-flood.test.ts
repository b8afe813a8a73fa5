import { encodeAwarenessFrame } from "@gesso/protocol";
import { expect, test } from "vitest";
import { buildImageNode } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";
import { connectStockClient, openRawSocket } from "../support/sockets.ts";

const PADDING = "x".repeat(60_000);
const POLL_OPTIONS = { timeout: 20_000 };

function sendState({ socket }, clientId, clock, state) {
  socket.send(encodeAwarenessFrame([{ clientId, clock, json: JSON.stringify(state) }]));
}

/** Resolves once the server has read everything that `client` has sent. */
function waitForPong({ socket }) {
  return new Promise((resolve) => socket.once("pong", resolve).ping());
}

test("220 sockets of one viewer with 60 kB of presence each cost nobody their sync or presence", async () => {
  const { server, owner, editor, viewer } = await createTestCanvas();
  for (let clientId = 1; clientId <= 220; clientId++) {
    const client = await openRawSocket(server, viewer.token);
    sendState(client, clientId, 1, { padding: PADDING });
    await waitForPong(client);
    client.socket.pause();
  }
  const ownerClient = await connectStockClient(server, owner.token);
  const editorClient = await connectStockClient(server, editor.token);
  editorClient.awareness.setLocalState({ padding: PADDING });
  editorClient.nodes.set("added", buildImageNode("added"));
  const states = ownerClient.awareness.getStates();
  await expect.poll(() => states.get(editorClient.doc.clientID)?.padding).toBe(PADDING);
  await expect.poll(() => ownerClient.nodes.has("added")).toBe(true);
  // 17 of these states fit in a person's 1 MiB.
  const countViewerStates = () =>
    [...states.values()].filter(({ identity }) => identity?.person === "viewer").length;
  await expect.poll(countViewerStates).toBe(17);
  expect([ownerClient.closeCodes, editorClient.closeCodes]).toEqual([[], []]);
}, 60_000);

test("a stalled reader stays connected, gets an edit behind little presence, then the latest states", async () => {
  const { server, owner, editor, viewer } = await createTestCanvas({
    limits: { backlogBytes: 20_000 },
  });
  const reader = await connectStockClient(server, owner.token);
  const writer = await connectStockClient(server, editor.token);
  const leavingClient = await connectStockClient(server, editor.token);
  leavingClient.awareness.setLocalState({ name: "leaving" });
  const states = reader.awareness.getStates();
  await expect.poll(() => states.has(leavingClient.doc.clientID)).toBe(true);
  const flooder = await openRawSocket(server, viewer.token);
  reader.provider.ws.pause();
  for (let clock = 1; clock <= 200; clock++) {
    sendState(flooder, 1, clock, { padding: PADDING, clock });
    await expect
      .poll(() => writer.awareness.getStates().get(1)?.clock, { ...POLL_OPTIONS, interval: 1 })
      .toBe(clock);
  }
  leavingClient.provider.disconnect();
  writer.nodes.set("added", buildImageNode("added"));
  await expect.poll(async () => (await owner.nodes()).length).toBe(4);

  let receivedBytes = 0;
  reader.provider.ws.on("message", (frame) => {
    receivedBytes += frame.byteLength;
  });
  reader.provider.ws.resume();
  await expect.poll(() => reader.nodes.has("added")).toBe(true);
  await expect.poll(() => states.get(1)?.clock).toBe(200);
  await expect.poll(() => states.has(leavingClient.doc.clientID)).toBe(false);
  expect(receivedBytes).toBeLessThan(400_000);
  expect(reader.closeCodes).toEqual([]);
}, 60_000);

import { once } from "node:events";
import { readCanvas } from "@gesso/canvas-doc";
import * as decoding from "lib0/decoding";
import * as encoding from "lib0/encoding";
import { expect, onTestFinished } from "vitest";
import { WebSocket } from "ws";
import { WebsocketProvider } from "y-websocket";
import * as Y from "yjs";

// Each provider adds a process `exit` listener.
process.setMaxListeners(0);

const getSyncUrl = (server) => `${server.url.replace("http", "ws")}/sync`;

/** Creates an unmodified y-websocket client, which records the close codes that it receives. */
export function createStockClient(
  server,
  token,
  { id = "board", doc = new Y.Doc(), ...options } = {},
) {
  const provider = new WebsocketProvider(getSyncUrl(server), id, doc, {
    params: token ? { token } : {},
    WebSocketPolyfill: WebSocket,
    // Otherwise providers in one process would sync over BroadcastChannel, bypassing the server.
    disableBc: true,
    ...options,
  });
  const closeCodes = [];
  provider.on("connection-close", (event) => event && closeCodes.push(event.code));
  onTestFinished(() => {
    provider.destroy();
    provider.awareness.destroy();
  });
  const client = {
    doc,
    provider,
    closeCodes,
    awareness: provider.awareness,
    canvas: readCanvas(doc),
    nodes: doc.getMap("nodes"),
    edits: doc.getMap("edits"),
    async waitForSync() {
      await expect.poll(() => provider.synced).toBe(true);
      return client;
    },
  };
  return client;
}

export const connectStockClient = (server, token, options) =>
  createStockClient(server, token, options).waitForSync();

export const encodeTestSyncFrame = (step, payload) =>
  encoding.encode((encoder) => {
    encoding.writeVarUint(encoder, 0);
    encoding.writeVarUint(encoder, step);
    encoding.writeVarUint8Array(encoder, payload);
  });

/** Opens a socket that sends nothing by itself, and records the frames that it receives. */
export async function openRawSocket(server, token, { id = "board", query = "" } = {}) {
  const socket = new WebSocket(`${getSyncUrl(server)}/${id}?token=${token}${query}`);
  onTestFinished(() => socket.terminate());
  const [frames, sync] = [[], []];
  socket.on("message", (frame) => {
    frames.push(frame);
    const decoder = decoding.createDecoder(frame);
    if (decoding.readVarUint(decoder) !== 0) return;
    sync.push({
      step: decoding.readVarUint(decoder),
      payload: decoding.readVarUint8Array(decoder),
    });
  });
  const closed = new Promise((resolve) => socket.once("close", resolve));
  await once(socket, "open");
  return {
    socket,
    frames,
    sync,
    closed,
    send: (step, payload) => socket.send(encodeTestSyncFrame(step, payload)),
  };
}

/** Runs `change` in a transaction on `doc`, and returns the resulting Yjs update. */
export function captureUpdate(doc, change) {
  let update;
  doc.once("update", (bytes) => {
    update = bytes;
  });
  doc.transact(change);
  return update;
}

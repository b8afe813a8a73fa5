import { connectCanvas } from "@gesso/client-adapter";
import {
  decodeFrame,
  encodeAwarenessFrame,
  encodeNoticeFrame,
  FRAME_TYPES,
  forEachAwarenessEntry,
} from "@gesso/protocol";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";

// These tests use fake timers and a fake WebSocket, to cover timeouts of tens of seconds.
// lib0 binds `Date.now` when it is imported, so it needs a wrapper to see the fake clock.
vi.hoisted(() => {
  const RealDate = Date;
  const getRealTime = Date.now;
  Date.now = () => (Date === RealDate ? getRealTime() : Date.now());
});
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const PEER_ENTRY = { clientId: 7, clock: 1, json: '{"identity":{"person":"editor"}}' };

async function connectToFakeServer() {
  const sockets = [];
  class FakeWebSocket {
    OPEN = 1;
    readyState = 0;
    sentEntries = [];
    constructor(url, protocols) {
      sockets.push(Object.assign(this, { url, protocols }));
    }
    send(bytes) {
      const frame = decodeFrame(bytes);
      if (frame.type !== "awareness") return;
      forEachAwarenessEntry(frame.update, (clientId, clock, json) => {
        const state = JSON.parse(new TextDecoder().decode(json));
        this.sentEntries.push({ clientId, clock, state });
      });
    }
    close() {
      this.readyState = 3;
    }
    receiveFrame(frame) {
      this.onmessage?.({ data: new Uint8Array(frame).buffer });
    }
  }
  const tab = connectCanvas({
    url: "https://gesso.test/base",
    canvasId: "a/b",
    token: "secret",
    offline: false,
    WebSocket: FakeWebSocket,
  });
  onTestFinished(tab.close);
  await vi.advanceTimersByTimeAsync(0);
  const [socket] = sockets;
  socket.readyState = socket.OPEN;
  socket.onopen();
  socket.receiveFrame(encodeNoticeFrame({ type: "access", identity: { person: "owner" } }));
  socket.receiveFrame(encodeAwarenessFrame([PEER_ENTRY]));
  return { tab, socket, sockets };
}

test("the URL has the escaped canvas id, and the token is a subprotocol", async () => {
  const { socket } = await connectToFakeServer();
  expect(socket).toMatchObject({
    url: "wss://gesso.test/base/sync/a%2Fb?notices=1&format=3",
    protocols: ["gesso", "secret"],
  });
});

test("a socket is replaced after 30 s without a message, and a keepalive resets the timeout", async () => {
  const { tab, socket, sockets } = await connectToFakeServer();
  await vi.advanceTimersByTimeAsync(29_000);
  socket.receiveFrame(encodeAwarenessFrame([]));
  await vi.advanceTimersByTimeAsync(29_000);
  expect(socket.readyState).toBe(socket.OPEN);
  await vi.advanceTimersByTimeAsync(5000);
  expect(socket.readyState).not.toBe(socket.OPEN);
  expect(tab.status.get()).toMatchObject({ state: "offline", reason: { code: "unavailable" } });
  expect(sockets).toHaveLength(2);
});

test("the local awareness state is renewed every 15 s, and sent again on request", async () => {
  const { tab, socket } = await connectToFakeServer();
  const [initialEntry] = socket.sentEntries;
  const clientId = tab.doc.clientID;
  await vi.advanceTimersByTimeAsync(16_000);
  socket.receiveFrame(Uint8Array.of(FRAME_TYPES.queryAwareness));
  socket.receiveFrame(
    encodeAwarenessFrame([{ clientId, clock: initialEntry.clock + 1, json: "null" }]),
  );
  expect(socket.sentEntries).toEqual(
    [0, 1, 1, 2].map((increment) => ({
      clientId,
      clock: initialEntry.clock + increment,
      state: initialEntry.state,
    })),
  );
});

test("disconnect() sends a null state, removes peers, and ignores buffered frames", async () => {
  const { tab, socket } = await connectToFakeServer();
  expect(tab.peers.get()).toMatchObject([{ clientId: PEER_ENTRY.clientId }]);
  tab.disconnect();
  socket.receiveFrame(encodeAwarenessFrame([{ ...PEER_ENTRY, clock: 2 }]));
  expect(socket.sentEntries.at(-1)).toMatchObject({ clientId: tab.doc.clientID, state: null });
  expect(tab.peers.get()).toEqual([]);
  await tab.close();
  expect(vi.getTimerCount()).toBe(0);
});

test.each([
  { code: 1006, state: "offline", errorCode: "unavailable", socketCount: 2 },
  { code: 4529, state: "offline", errorCode: "rate_limited", socketCount: 2 },
  { code: 4400, state: "refused", errorCode: "invalid_input", socketCount: 1 },
  { code: 4403, state: "refused", errorCode: "forbidden", socketCount: 1 },
])("close code $code leads to $state", async ({ code, state, errorCode, socketCount }) => {
  const { tab, socket, sockets } = await connectToFakeServer();
  socket.receiveFrame(Uint8Array.of(42));
  socket.onclose({ code, reason: "" });
  await vi.advanceTimersByTimeAsync(10_000);
  expect(tab.status.get()).toMatchObject({ state, reason: { code: errorCode } });
  expect(tab.peers.get()).toEqual([]);
  expect(sockets).toHaveLength(socketCount);
});

import { connectCanvas } from "@gesso/client-adapter";
import { expect, test } from "vitest";
import { WebSocket } from "ws";
import { CLOCK_SKEW_MS, signTestToken } from "../support/http.ts";
import { buildStarterCanvas } from "../support/samples.ts";
import { createTestCanvas, seedCanvas, startTestServer } from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";
import {
  createTab,
  openTab,
  waitForConvergence,
  waitForPresence,
  waitForState,
} from "../support/tabs.ts";

/** Creates a WebSocket subclass that records its instances and their sent frames. */
function createWebSocketSpy() {
  const [sockets, sentFrames] = [[], []];
  class SpyWebSocket extends WebSocket {
    constructor(...args) {
      super(...args);
      sockets.push(this);
    }
    send(frame) {
      sentFrames.push(frame);
      super.send(frame);
    }
  }
  return { sockets, sentFrames, WebSocket: SpyWebSocket };
}

/** Wraps a store so that a test can delay or fail each commit in `before`. */
function createCommitInterceptor() {
  const interceptor = { before: async () => {} };
  interceptor.wrapStore = (store) =>
    new Proxy(store, {
      get(target, name) {
        const value = target[name];
        if (name !== "commit") return typeof value === "function" ? value.bind(target) : value;
        return async (...args) => {
          await interceptor.before();
          return target.commit(...args);
        };
      },
    });
  return interceptor;
}

test("the status tracks an edit, a server outage and the reconnect", async () => {
  const { server, owner } = await createTestCanvas();
  const tab = createTab(server, owner);
  const states = [tab.status.get().state];
  tab.status.subscribe(({ state }) => state === states.at(-1) || states.push(state));
  await waitForState(tab, "saved");
  tab.deleteNodes("hero");
  await tab.saved();
  await server.stop();
  await waitForState(tab, "offline");
  tab.renameNode("frame", "Offline");
  expect(tab.status.get()).toMatchObject({ state: "offline", unsaved: true, canWrite: true });
  await server.start();
  await waitForState(tab, "saved");
  expect(states.slice(0, 5)).toEqual(["connecting", "saved", "saving", "saved", "offline"]);
  expect(await owner.nodes()).toMatchObject([{ data: { title: "Offline" } }, { id: "caption" }]);
  await tab.close();
  expect(tab.status.get().state).toBe("closed");
  expect(() => tab.deleteNodes("frame")).toThrow("closed");
});

test("a delete-only update stays unsaved while commits fail, and is saved afterwards", async () => {
  const interceptor = createCommitInterceptor();
  const { server, owner } = await createTestCanvas({ wrapStore: interceptor.wrapStore });
  const tab = await openTab(server, owner);
  tab.text("caption").set("Summer sale!");
  await tab.saved();
  let failureCount = 0;
  interceptor.before = async () => {
    failureCount++;
    throw new Error("The disk is full.");
  };
  const states = new Set();
  tab.status.subscribe(({ state }) => states.add(state));
  tab.text("caption").set("Summer");
  await expect.poll(() => failureCount).toBeGreaterThan(1);
  expect(states).not.toContain("saved");
  interceptor.before = async () => {};
  await tab.saved();
  expect((await owner.node("caption")).data.text).toBe("Summer");
});

test("an invalid token is rejected after one attempt, and reconnect accepts a valid one", async () => {
  const { server, owner } = await createTestCanvas();
  const { sockets, WebSocket } = createWebSocketSpy();
  const tab = createTab(server, { token: `${owner.token}x` }, { WebSocket });
  await expect(tab.ready).rejects.toMatchObject({ code: "unauthenticated" });
  expect([tab.status.get().state, tab.nodes(), sockets.length]).toEqual(["refused", [], 1]);
  expect(sockets[0].url).not.toContain(owner.token);
  tab.reconnect(owner.token);
  await waitForState(tab, "saved");
  await expect(createTab(server, { token: "not a token" }).ready).rejects.toMatchObject({
    code: "unauthenticated",
  });
  expect(() => connectCanvas({ url: "localhost", canvasId: "board", token: "" })).toThrow(
    "url must be an HTTP URL such as",
  );
});

test("an edit is saved after the token expires and the token callback recovers", async () => {
  const { server, owner } = await createTestCanvas();
  let isTokenEndpointUp = true;
  const token = () =>
    isTokenEndpointUp
      ? signTestToken("owner", { ttl: 1500 - CLOCK_SKEW_MS })
      : Promise.reject(new Error("No network."));
  const tab = await openTab(server, { token });
  isTokenEndpointUp = false;
  await waitForState(tab, "offline");
  tab.renameNode("hero", "Meanwhile");
  isTokenEndpointUp = true;
  await tab.saved();
  expect((await owner.node("hero")).data.title).toBe("Meanwhile");
});

test("edits are never sent with a different user's token", async () => {
  const { server, owner, editor } = await createTestCanvas();
  const tab = await openTab(server, owner);
  tab.disconnect();
  tab.renameNode("hero", "The owner's");
  tab.reconnect(editor.token);
  await expect(tab.saved()).rejects.toThrow('user "editor" has a different user');
  expect((await owner.node("hero")).data.title).toBe("hero");
});

test("a demoted editor becomes read-only, and resumes saving when promoted", async () => {
  const { server, owner, editor } = await createTestCanvas();
  const tab = await openTab(server, editor);
  tab.disconnect();
  tab.renameNode("hero", "Before the demotion");
  await owner.put("/members/editor", { role: "viewer" });
  tab.reconnect();
  await expect(tab.saved()).rejects.toMatchObject({ code: "forbidden" });
  expect(tab.status.get()).toMatchObject({ state: "read-only", role: "viewer", unsaved: true });
  expect(() => tab.renameNode("frame", "No")).toThrow("read-only");
  await owner.put("/members/editor", { role: "editor" });
  await waitForState(tab, "saved");
  expect((await owner.node("hero")).data.title).toBe("Before the demotion");

  await owner.delete("/members/editor");
  await waitForState(tab, "refused");
  expect(tab.status.get().reason.message).toMatch("was revoked");
});

test("an open tab never uploads to a canvas that was recreated with the same id", async () => {
  const { server, owner } = await createTestCanvas();
  const tab = await openTab(server, owner);
  tab.disconnect();
  tab.createNode({ type: "text" });
  await owner.delete();
  await seedCanvas(server);
  tab.reconnect();
  await expect(tab.saved()).rejects.toMatchObject({ code: "not_found" });
  expect(await owner.nodes()).toEqual(buildStarterCanvas().nodes);
});

test("an edit above updateBytes is saved, and one that could exceed syncBytes is rejected", async () => {
  const { server, owner } = await createTestCanvas();
  const tab = await openTab(server, owner);
  const data = { text: "x".repeat(1_000_000) };
  const createNodes = (count) =>
    tab.edit((edits) => {
      for (let x = 0; x < count; x++)
        edits.createNode({ type: "text", position: { x, y: 0 }, data });
    });
  createNodes(18);
  expect(() => createNodes(35)).toThrow(expect.objectContaining({ code: "too_large" }));
  await tab.saved();
  expect((await owner.events("&order=desc"))[0].nodeIds).toHaveLength(18);
});

test("a tab enforces the server's limits offline, and picks up raised limits on reconnect", async () => {
  const { server, owner } = await createTestCanvas({ limits: { nodes: 4, syncBytes: 40_000 } });
  const tab = await openTab(server, owner);
  const longText = "x".repeat(50_000);
  tab.disconnect();
  tab.createNode({ type: "text" });
  expect(() => tab.createNode({ type: "text" })).toThrow("at most 4 nodes");
  expect(() => tab.text("caption").set(longText)).toThrow("exceeds the limit of 30000");

  await server.restart({ limits: { nodes: 5, syncBytes: 128 * 1024 * 1024 } });
  tab.reconnect();
  await tab.saved();
  tab.createNode({ type: "text", data: { text: longText } });
  await tab.saved();
  expect(await owner.nodes()).toHaveLength(5);

  // The total exceeds the default limit on unsaved bytes.
  tab.disconnect();
  for (let step = 0; step < 70; step++) tab.setNote("hero", String(step).padEnd(500_000));
  expect(tab.status.get().unsaved).toBe(true);
});

test("an edit above a lowered updateBytes is saved through a new handshake", async () => {
  const { server, owner } = await createTestCanvas({ limits: { updateBytes: 10_000 } });
  const tab = await openTab(server, owner);
  const id = tab.createNode({ type: "text", data: { text: "x".repeat(20_000) } });
  await tab.saved();
  expect((await owner.node(id)).data.text).toHaveLength(20_000);
});

test.each([{ nodes: 4 }, { syncBytes: 10_000 }])(
  "a tab that exceeds %j, lowered while it was offline, can delete the excess and save",
  async (limits) => {
    const { server, owner } = await createTestCanvas();
    const tab = await openTab(server, owner);
    tab.disconnect();
    const retainedId = tab.createNode({ type: "text" });
    const excessId = tab.createNode({ type: "text", data: { text: "x".repeat(20_000) } });
    await server.restart({ limits });
    tab.reconnect();
    await expect(tab.saved()).rejects.toMatchObject({ code: "too_large" });
    expect(tab.status.get()).toMatchObject({ state: "refused", unsaved: true, canWrite: true });
    tab.deleteNodes(excessId);
    tab.reconnect();
    await tab.saved();
    expect((await owner.nodes()).map(({ id }) => id)).toEqual([
      "hero",
      "frame",
      "caption",
      retainedId,
    ]);
  },
);

test("peers receive cursors, selections and viewports, with the identity set by the server", async () => {
  const { server, owner, editor, viewer } = await createTestCanvas();
  const [tabA, tabB] = [await openTab(server, owner), await openTab(server, viewer)];
  tabB.select(["hero"]);
  tabB.view.resize({ width: 800, height: 600 });
  await waitForPresence(tabB, tabA);
  expect(tabA.peers.get()).toMatchObject([
    { identity: { person: "viewer" }, selectedNodeIds: ["hero"], viewport: { width: 800 } },
  ]);
  const stockClient = await connectStockClient(server, editor.token);
  stockClient.awareness.setLocalState({
    identity: { person: "owner", agent: "assistant" },
    cursor: "junk",
    activeAt: 1,
  });
  await expect
    .poll(() => tabA.peers.get()[1])
    .toEqual({ clientId: stockClient.doc.clientID, identity: { person: "editor" }, activeAt: 1 });
});

test("a large selection or drag is truncated to the presence state limit", async () => {
  const { server, owner, editor } = await createTestCanvas();
  const [tabA, tabB] = [await openTab(server, owner), await openTab(server, editor)];
  const ids = Array.from({ length: 20_000 }, (_, i) => `节点-${i}`);
  tabA.select(ids);
  tabA.startDrag().update(ids.map((id) => ({ id, position: { x: 1 / 3, y: 1 / 3 } })));
  await waitForPresence(tabA, tabB);
  expect(tabB.peers.get()[0].selectedNodeIds.slice(0, 1000)).toEqual(ids.slice(0, 1000));
  expect(tabA.status.get().state).toBe("saved");
});

test("presence recovers after a dropped socket, and peer states are not echoed", async () => {
  const { server, owner, editor } = await createTestCanvas();
  const { sockets, sentFrames, WebSocket } = createWebSocketSpy();
  const [tabA, tabB] = [await openTab(server, owner, { WebSocket }), await openTab(server, editor)];
  await waitForPresence(tabA, tabB);
  sockets[0].terminate();
  await expect.poll(() => sockets.length).toBe(2);
  await waitForConvergence(owner, tabA, tabB);
  await expect.poll(() => [tabA, tabB].map((tab) => tab.peers.get().length)).toEqual([1, 1]);

  await waitForPresence(tabB, tabA);
  sentFrames.length = 0;
  await waitForPresence(tabB, tabA);
  expect(sentFrames.filter((frame) => Buffer.from(frame).includes("editor"))).toEqual([]);
  await tabA.close();
  await expect.poll(tabB.peers.get).toEqual([]);
});

test("a token callback that never settles does not block the next attempt", async () => {
  const { server, owner } = await createTestCanvas();
  const tokenResults = [new Promise(() => {}), owner.token];
  const tab = createTab(server, { token: () => tokenResults.shift() });
  tab.reconnect();
  await waitForState(tab, "saved");
});

test.each(["abc", "a b"])("the token %j is reported as malformed", async (token) => {
  const { url } = await startTestServer();
  const canvas = connectCanvas({ url, token, canvasId: "board", offline: false });
  await expect(canvas.ready).rejects.toMatchObject({
    code: "unauthenticated",
    message: expect.stringContaining("The token is malformed"),
  });
  await canvas.close();
});

import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { toCanvasData } from "@gesso/canvas-doc";
import { verifyLog } from "@gesso/server";
import Database from "better-sqlite3";
import { encode, writeVarString, writeVarUint, writeVarUint8Array } from "lib0/encoding";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import * as Y from "yjs";
import { CLOCK_SKEW_MS, signTestToken } from "../support/http.ts";
import {
  buildImageGrid,
  buildImageNode,
  buildMediaItem,
  buildPlan,
  buildStarterCanvas,
} from "../support/samples.ts";
import { createTempDirectory, createTestCanvas, startTestServer } from "../support/server.ts";
import {
  captureUpdate,
  connectStockClient,
  createStockClient,
  encodeTestSyncFrame,
  openRawSocket,
} from "../support/sockets.ts";

const [STEP1, STEP2, UPDATE] = [0, 1, 2];
const createInsertPlan = (overrides) =>
  buildPlan("insert_beside", { mediaItems: [buildMediaItem("m")], ...overrides });

/** Creates an unloaded canvas whose store calls the functions that a test sets in `storeHooks`. */
async function createHookedCanvas(options) {
  const storeHooks = {};
  const wrapStore = (store) => ({
    ...store,
    async listUpdates(...args) {
      await storeHooks.beforeLoad?.();
      return store.listUpdates(...args);
    },
    async commit(record, buildBatch) {
      let hasAppended = false;
      await store.commit(record, async (...args) => {
        const batch = await buildBatch(...args);
        hasAppended = Boolean(batch);
        if (batch) await storeHooks.beforeAppend?.();
        return batch;
      });
      if (hasAppended) await storeHooks.afterCommit?.();
    },
  });
  const canvas = await createTestCanvas({ wrapStore, ...options });
  await canvas.server.restart();
  return { ...canvas, storeHooks };
}

const throwDiskFull = () => {
  throw new Error("The disk is full.");
};

describe("load", () => {
  test("clients that connect during a slow load share it, and their early edits and presence are kept", async () => {
    const { server, owner, editor, storeHooks } = await createHookedCanvas();
    storeHooks.beforeLoad = vi.fn(() => sleep(300));
    const clients = [
      createStockClient(server, owner.token),
      createStockClient(server, editor.token),
    ];
    const hadContentAtSync = [];
    for (const { provider, nodes } of clients)
      provider.on("sync", () => hadContentAtSync.push(nodes.has("caption")));
    clients[0].provider.on("status", ({ status }) => {
      if (status !== "connected") return;
      clients[0].awareness.setLocalState({ here: true });
      clients[0].nodes.set("early", buildImageNode("early"));
    });
    await expect.poll(() => clients[1].nodes.has("early")).toBe(true);
    await expect
      .poll(() => clients[1].awareness.getStates().get(clients[0].doc.clientID))
      .toMatchObject({ here: true });
    expect([hadContentAtSync, storeHooks.beforeLoad.mock.calls.length]).toEqual([[true, true], 1]);
    expect(await owner.node("early")).toBeDefined();
  });

  test("a failed first load closes with a retryable code and writes nothing, and the retry syncs", async () => {
    const { server, owner, storeHooks } = await createHookedCanvas();
    const events = await owner.events();
    storeHooks.beforeLoad = vi.fn().mockImplementationOnce(throwDiskFull);
    const client = await connectStockClient(server, owner.token);
    expect([client.closeCodes, client.nodes.size, await owner.events()]).toEqual([
      [4500],
      3,
      events,
    ]);
  });

  test("initial content is not duplicated by a restart and reconnects", async () => {
    const { server, owner, editor } = await createTestCanvas();
    const clients = [
      await connectStockClient(server, owner.token),
      await connectStockClient(server, editor.token),
    ];
    const events = await owner.events();
    await server.restart();
    for (const client of clients) {
      await expect.poll(() => client.closeCodes[0]).toBe(4503);
      expect(toCanvasData((await client.waitForSync()).canvas, 0)).toEqual(buildStarterCanvas());
    }
    expect([(await owner.read()).canvasData, await owner.events()]).toEqual([
      buildStarterCanvas(),
      events,
    ]);
  });

  test("an edit whose author disconnected during a slow append becomes visible only once it is durable", async () => {
    const { server, owner, editor, storeHooks } = await createHookedCanvas({ idleMs: 20 });
    const author = await connectStockClient(server, owner.token);
    let finishWrite;
    storeHooks.beforeAppend = () =>
      new Promise((resolve) => {
        finishWrite = resolve;
      });
    author.nodes.set("last", buildImageNode("last"));
    await expect.poll(() => finishWrite).toBeDefined();
    author.provider.destroy();
    await sleep(100);
    const nextClient = await connectStockClient(server, editor.token);
    const pendingRead = owner.node("last");
    expect([
      nextClient.nodes.has("last"),
      await Promise.race([pendingRead, sleep(50, "pending")]),
    ]).toEqual([false, "pending"]);
    finishWrite();
    await expect.poll(() => nextClient.nodes.has("last")).toBe(true);
    expect(await pendingRead).toBeDefined();
  });

  test("100 canvases written over HTTP leak no room or timer, and all of them reload", async () => {
    const server = await startTestServer({ idleMs: 50 });
    const owner = await server.createClient("owner");
    const ids = Array.from({ length: 100 }, (_, index) => `canvas${index}`);
    const countTimers = () =>
      process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length;
    const initialTimerCount = countTimers();
    for (const id of ids) {
      await owner.post("/api/canvas", { id });
      await owner.canvas(id).propose(createInsertPlan());
    }
    await expect.poll(() => server.running.loadedRooms).toBe(0);
    expect(countTimers()).toBeLessThanOrEqual(initialTimerCount);
    for (const id of ids) expect(await owner.canvas(id).nodes()).toHaveLength(1);
  });

  test("a large canvas syncs in chunks with step 2 last, and an up-to-date client receives no chunk", async () => {
    const { server, owner } = await createTestCanvas({
      canvasData: { nodes: buildImageGrid(8000) },
    });
    const syncDocument = async (doc) => {
      const { send, sync } = await openRawSocket(server, owner.token);
      send(STEP1, Y.encodeStateVector(doc));
      await expect.poll(() => sync.at(-1)?.step).toBe(STEP2);
      for (const { payload } of sync.slice(1)) Y.applyUpdate(doc, payload);
      return sync.filter(({ step }) => step === UPDATE).map(({ payload }) => payload.length);
    };
    const doc = new Y.Doc();
    const sizes = await syncDocument(doc);
    expect([sizes.length > 3, Math.max(...sizes) < 300_000, doc.getMap("nodes").size]).toEqual([
      true,
      true,
      8000,
    ]);
    expect(await syncDocument(doc)).toEqual([]);
  });
});

test("a room whose snapshot was deleted reloads from the log, for an initial sync and for a read", async () => {
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  for (const accessKind of ["join", "read"]) {
    const { server, owner } = await createTestCanvas({
      canvasData: { nodes: buildImageGrid(2000) },
    });
    await server.restart();
    await connectStockClient(server, owner.token);
    new Database(join(server.dataDirectory, "gesso.db")).exec("DELETE FROM chunks").close();
    collectGarbage();
    if (accessKind === "join") {
      const { nodes, closeCodes } = await connectStockClient(server, owner.token);
      expect([nodes.size, closeCodes]).toEqual([2000, [4503]]);
    } else expect([(await owner.get()).status, (await owner.nodes()).length]).toEqual([503, 2000]);
  }
});

test("a room adopts another server's snapshot of the same event without closing connections", async () => {
  setFlagsFromString("--expose-gc");
  let isSnapshotSaved = false;
  const wrapStore = (store) => ({
    ...store,
    // Saves the same content as different chunks, as if another server had saved first.
    async saveSnapshot(record, chunks) {
      await store.saveSnapshot(record, [chunks[0], ...chunks]);
      isSnapshotSaved = true;
    },
  });
  const { server, owner } = await createTestCanvas({ wrapStore });
  const writer = await connectStockClient(server, owner.token);
  for (const id of ["a", "b"])
    writer.nodes.set(id, buildImageNode(id, 0, 0, { note: id.repeat(600_000) }));
  await expect.poll(() => isSnapshotSaved).toBe(true);
  await owner.read();
  runInNewContext("gc")();
  const { nodes, closeCodes } = await connectStockClient(server, owner.token);
  expect([nodes.size, closeCodes, writer.closeCodes]).toEqual([writer.nodes.size, [], []]);
});

describe("store", () => {
  test("a corrupt event fails every sync and read of the content, but not metadata routes", async () => {
    const { server, owner } = await createTestCanvas();
    await owner.propose(createInsertPlan());
    await server.restart();
    new Database(join(server.dataDirectory, "gesso.db"))
      .exec("UPDATE events SET yjs_update = substr(yjs_update, 1, 40) WHERE kind = 'plan'")
      .close();
    for (let joinCount = 0; joinCount < 2; joinCount++) {
      const { closed, sync } = await openRawSocket(server, owner.token);
      expect([await closed, sync]).toEqual([4500, []]);
    }
    expect([(await owner.get()).status, (await owner.get("/members")).status]).toEqual([503, 200]);
  });

  test("an edit is not published while appends fail, and is delivered after they recover", async () => {
    const { server, owner, editor, agent, storeHooks } = await createHookedCanvas();
    const [author, peer] = [
      await connectStockClient(server, owner.token),
      await connectStockClient(server, editor.token),
    ];
    storeHooks.beforeAppend = throwDiskFull;
    author.nodes.set("unsaved", buildImageNode("unsaved"));
    const insertPlan = createInsertPlan();
    expect(await agent.propose(insertPlan)).toMatchObject({
      status: 503,
      error: { retryable: true },
    });
    await expect.poll(() => author.closeCodes.length).toBeGreaterThan(2);
    expect([new Set(author.closeCodes), peer.nodes.size]).toEqual([new Set([4503]), 3]);

    storeHooks.beforeAppend = undefined;
    await expect.poll(() => peer.nodes.has("unsaved")).toBe(true);
    expect((await agent.get(`/operations/${insertPlan.operationId}`)).status).toBe(404);
    expect((await agent.propose(insertPlan)).data.replayed).toBe(false);
  });

  test("an unconfirmed commit has the state unknown, and a retry with its operationId is idempotent", async () => {
    const { agent, storeHooks } = await createHookedCanvas();
    storeHooks.afterCommit = vi.fn().mockImplementationOnce(throwDiskFull);
    const insertPlan = createInsertPlan();
    expect(await agent.propose(insertPlan)).toMatchObject({
      status: 503,
      error: { details: { state: "unknown" } },
    });
    expect((await agent.operation(insertPlan.operationId)).state).toBe("verified");
    expect([(await agent.propose(insertPlan)).data.replayed, (await agent.nodes()).length]).toEqual(
      [true, 4],
    );
  });

  test("after restoring an older backup, a client resends its edits and a lost revision is rejected", async () => {
    const { server, owner, agent } = await createTestCanvas();
    const backupDirectory = createTempDirectory();
    await server.stop();
    cpSync(server.dataDirectory, backupDirectory, { recursive: true });
    await server.start();
    const client = await connectStockClient(server, owner.token);
    client.nodes.set("newer", buildImageNode("newer"));
    const lostRevision = (await agent.propose(createInsertPlan())).data.canvasRevision;
    await expect.poll(() => client.nodes.size).toBe(5);

    client.provider.disconnect();
    await server.stop();
    rmSync(server.dataDirectory, { recursive: true });
    cpSync(backupDirectory, server.dataDirectory, { recursive: true });
    await server.start();
    for (let i = 0; i < 3; i++) await agent.propose(createInsertPlan());
    client.provider.connect();
    await expect.poll(() => owner.nodes()).toHaveLength(8);
    await expect
      .poll(() => toCanvasData(client.canvas, 0))
      .toEqual((await owner.read()).canvasData);
    expect((await owner.get(`?revision=${lostRevision}`)).error.code).toBe("revision_not_found");
    expect(
      (await agent.propose(createInsertPlan({ baseCanvasRevision: lostRevision }))).error.code,
    ).toBe("unknown_revision");
  });

  test("a full replay of the log equals the live document, and each event has one author", async () => {
    const { server, owner, editor, agent } = await createTestCanvas();
    const clients = {
      owner: await connectStockClient(server, owner.token),
      editor: await connectStockClient(server, editor.token),
    };
    const plans = [];
    for (let i = 0; i < 300; i++) {
      for (const [person, { nodes, edits }] of Object.entries(clients)) {
        if (i % 3 === 0)
          nodes.set(`${person}${i}`, buildImageNode("x", i, 0, { note: "x".repeat(20_000) }));
        else edits.set(`${person}${i - (i % 3)}/position`, { x: i, y: i });
      }
      if (i % 20 === 0) plans.push(agent.propose(createInsertPlan()));
      if (i % 7 === 0) await sleep(1);
    }
    await Promise.all(plans);
    await expect.poll(() => clients.owner.canvas.node("editor297")?.position.y).toBe(299);
    await expect.poll(() => clients.editor.canvas.node("owner297")?.position.y).toBe(299);
    const liveData = (await owner.read()).canvasData;
    await expect.poll(() => toCanvasData(clients.owner.canvas, 0)).toEqual(liveData);

    const record = await server.store.getCanvas("board");
    const replayClient = createStockClient(server, owner.token, { connect: false });
    for (const { update } of await server.store.listUpdates("board", {
      after: 0,
      until: record.head.seq,
    }))
      Y.applyUpdate(replayClient.doc, update);
    expect(toCanvasData(replayClient.canvas, 0)).toEqual(liveData);
    expect(toCanvasData((await connectStockClient(server, owner.token)).canvas, 0)).toEqual(
      liveData,
    );
    for (const { person, nodeIds } of (await owner.events()).filter(
      ({ kind }) => kind === "edit",
    )) {
      expect(nodeIds.filter((id) => !id.startsWith(person))).toEqual([]);
    }
    await expect
      .poll(async () => (await verifyLog(server.store, record)).snapshots)
      .toBeGreaterThan(0);
    expect((await verifyLog(server.store, record)).fault).toBeUndefined();
  });
});

describe("updates", () => {
  test("a client id or clock that is not a safe integer is rejected", async () => {
    const { server, owner, viewer } = await createTestCanvas();
    const events = await owner.events();
    const encodeVarUint = (value) => [...encode((encoder) => writeVarUint(encoder, value))];
    const [hugeNumber, infiniteNumber] = [
      encodeVarUint(3 * 2 ** 54),
      [...Array(146).fill(128), 127],
    ];
    const encodePresenceFrame = (...head) => {
      const entries = [1, ...head, 2, ...Buffer.from("{}")];
      return Buffer.from([1, ...encodeVarUint(entries.length), ...entries]);
    };
    for (const invalidNumber of [hugeNumber, infiniteNumber]) {
      for (const [{ token }, frame] of [
        // GC structs: two whose lengths overflow in sum, and one with an invalid client id.
        [
          owner,
          encodeTestSyncFrame(
            UPDATE,
            Uint8Array.of(1, 2, 7, 0, 0, ...invalidNumber, 0, ...invalidNumber, 0),
          ),
        ],
        [owner, encodeTestSyncFrame(STEP2, Uint8Array.of(1, 1, ...invalidNumber, 0, 0, 1, 0))],
        [viewer, encodePresenceFrame(7, ...invalidNumber)],
        [viewer, encodePresenceFrame(...invalidNumber, 1)],
      ]) {
        const { socket, closed } = await openRawSocket(server, token);
        socket.send(frame);
        expect(await closed).toBe(4400);
      }
    }
    expect(await owner.events()).toEqual(events);
  });

  test("a presence state past the nesting limit is rejected", async () => {
    const { server, owner, viewer } = await createTestCanvas();
    const peer = await connectStockClient(server, owner.token);
    const { socket, closed } = await openRawSocket(server, viewer.token);
    const json = `{"cursor":${"[".repeat(30_000)}${"]".repeat(30_000)}}`;
    const entries = encode((encoder) => {
      for (const value of [1, 7, 1]) writeVarUint(encoder, value);
      writeVarString(encoder, json);
    });
    socket.send(Buffer.from([1, ...encode((encoder) => writeVarUint8Array(encoder, entries))]));
    expect([await closed, peer.awareness.getStates().has(7)]).toEqual([4413, false]);
  });

  test("a truncated update or malformed frame is rejected atomically, without affecting peers", async () => {
    const { server, owner, editor } = await createTestCanvas();
    const [peer, events] = [await connectStockClient(server, editor.token), await owner.events()];
    const doc = new Y.Doc();
    const update = captureUpdate(doc, () =>
      ["a", "b"].map((id) => doc.getMap("nodes").set(id, buildImageNode(id))),
    );
    const malformedSenders = [
      ({ send }) => send(UPDATE, update.slice(0, -30)),
      ({ send }) => send(7, update),
      ({ socket }) => socket.send("text"),
      ({ socket }) => socket.send(Buffer.from([1, 9, 1])),
    ];
    for (const sendMalformedFrame of malformedSenders) {
      const rawClient = await openRawSocket(server, owner.token);
      sendMalformedFrame(rawClient);
      expect(await rawClient.closed).toBe(4400);
    }
    expect([await owner.events(), peer.closeCodes, peer.nodes.size]).toEqual([events, [], 3]);
    await server.restart();
    expect(await owner.nodes()).toHaveLength(3);
  });

  test("an out-of-order update never deletes a key, and is applied after its dependency", async () => {
    const { server, owner, editor } = await createTestCanvas();
    const peer = await connectStockClient(server, editor.token);
    peer.edits.set("hero/data.title", "original");
    const author = await connectStockClient(server, owner.token);
    await expect.poll(() => author.edits.size).toBe(1);
    author.provider.destroy();
    const titles = [];
    peer.edits.observe(() => titles.push(peer.edits.get("hero/data.title")));
    const firstUpdate = captureUpdate(author.doc, () =>
      author.edits.set("caption/data.title", "first"),
    );
    const secondUpdate = captureUpdate(author.doc, () =>
      author.edits.set("hero/data.title", "second"),
    );
    const getStep1Messages = ({ sync }) => sync.filter(({ step }) => step === STEP1);

    const earlyClient = await openRawSocket(server, owner.token);
    earlyClient.send(UPDATE, secondUpdate);
    await expect.poll(() => getStep1Messages(earlyClient)).toHaveLength(2);
    await server.restart();
    const lateClient = await openRawSocket(server, owner.token);
    lateClient.send(UPDATE, firstUpdate);
    await expect.poll(() => peer.edits.get("caption/data.title")).toBe("first");
    lateClient.send(
      STEP2,
      Y.encodeStateAsUpdate(author.doc, getStep1Messages(lateClient)[0].payload),
    );
    await expect.poll(() => titles).toEqual(["original", "second"]);
  });

  test("a step 2 with missing dependencies is stored in part, and requested again with backoff", async () => {
    const { server, owner } = await createTestCanvas();
    const [client, sibling] = [
      await connectStockClient(server, owner.token),
      await connectStockClient(server, owner.token),
    ];
    for (const { provider } of [client, sibling]) provider.disconnect();
    const lostUpdate = captureUpdate(sibling.doc, () =>
      sibling.edits.set("hero/data.note", "lost"),
    );
    Y.applyUpdate(
      client.doc,
      captureUpdate(sibling.doc, () => sibling.nodes.set("caption", buildImageNode("caption"))),
    );
    client.nodes.set("own", buildImageNode("own"));

    const rawClient = await openRawSocket(server, owner.token);
    const sendStep2 = () => rawClient.send(STEP2, Y.encodeStateAsUpdate(client.doc));
    rawClient.socket.on("message", sendStep2);
    sendStep2();
    await expect.poll(() => owner.node("own")).toBeDefined();
    await sleep(500);
    expect([(await owner.node("caption")).type, rawClient.sync.length < 8]).toEqual(["text", true]);
    Y.applyUpdate(client.doc, lostUpdate);
    await expect.poll(async () => (await owner.node("caption")).type).toBe("image");
  });

  test("concurrent rich-text formatting is stored with Yjs's cleanup transaction", async () => {
    const { server, owner, editor } = await createTestCanvas();
    const [clientA, clientB] = [
      await connectStockClient(server, owner.token),
      await connectStockClient(server, editor.token),
    ];
    const getCaptionText = ({ doc }) => doc.getMap("texts").get("caption");
    clientA.doc.getMap("texts").set("caption", new Y.Text("some words"));
    await expect.poll(() => getCaptionText(clientB)).toBeDefined();
    for (const client of [clientA, clientB]) {
      client.doc.transact(() => {
        getCaptionText(client).format(0, 4, { bold: true });
        getCaptionText(client).insert(10, "!");
      });
    }
    await expect.poll(async () => (await owner.node("caption")).data.text).toBe("some words!!");
    for (const { provider } of [clientA, clientB]) provider.destroy();
    await server.restart();
    expect((await owner.node("caption")).data.text).toBe("some words!!");
  });

  test("handshakes and 50 reloads of a canvas with deletes append no event", async () => {
    const { server, owner, viewer } = await createTestCanvas();
    const firstClient = await connectStockClient(server, owner.token);
    firstClient.nodes.delete("hero");
    await expect.poll(() => owner.nodes()).toHaveLength(2);
    const events = await owner.events();
    for (let reload = 0; reload < 50; reload++) {
      const doc = new Y.Doc();
      Y.applyUpdate(doc, Y.encodeStateAsUpdate(firstClient.doc));
      const tab = await connectStockClient(server, (reload % 2 ? owner : viewer).token, { doc });
      expect(tab.closeCodes).toEqual([]);
      tab.provider.destroy();
    }
    await owner.read();
    expect(await owner.events()).toEqual(events);
  });

  test("an oversized value or frame closes with 4413 once, and step 2 has a higher limit than an update", async () => {
    const { server, owner } = await createTestCanvas({
      limits: { updateBytes: 3_000_000, syncBytes: 6_000_000 },
    });
    const pasteImages = ({ doc, nodes }, count, bytes) =>
      doc.transact(() =>
        buildImageGrid(count).map(({ id }) =>
          nodes.set(id, buildImageNode(id, 0, 0, { url: "x".repeat(bytes) })),
        ),
      );
    for (const [count, bytes] of [
      [1, 2_000_000],
      [4, 900_000],
      [8, 900_000],
    ]) {
      const client = await connectStockClient(server, owner.token);
      pasteImages(client, count, bytes);
      await expect.poll(() => client.closeCodes).toEqual([4413]);
      expect(client.provider.shouldConnect).toBe(false);
    }
    expect(await owner.nodes()).toHaveLength(3);
    pasteImages(createStockClient(server, owner.token), 4, 900_000);
    await expect.poll(() => owner.nodes()).toHaveLength(7);
  });

  test("a viewer's large update is dropped without decoding, and requested again after a promotion", async () => {
    const { server, owner, viewer } = await createTestCanvas();
    const [client, peer] = [
      await connectStockClient(server, viewer.token),
      await connectStockClient(server, owner.token),
    ];
    client.nodes.set("big", buildImageNode("big", 0, 0, { text: "x".repeat(2_000_000) }));
    client.awareness.setLocalState({ wrote: true });
    await expect.poll(() => peer.awareness.getStates().get(client.doc.clientID)?.wrote).toBe(true);
    expect([client.closeCodes, await owner.node("big")]).toEqual([[], undefined]);
    await owner.put("/members/viewer", { role: "editor" });
    await expect.poll(() => client.closeCodes).toEqual([4413]);
  });

  test("an update from a viewer or an agent is dropped, and the socket stays open", async () => {
    const { server, owner, viewer, agent } = await createTestCanvas();
    const clients = [
      await connectStockClient(server, viewer.token),
      await connectStockClient(server, agent.token),
    ];
    const author = await connectStockClient(server, owner.token);
    for (const { nodes, awareness } of clients) {
      nodes.delete("hero");
      awareness.setLocalState({ wrote: true });
    }
    await expect
      .poll(() => [...author.awareness.getStates().values()].filter(({ wrote }) => wrote))
      .toHaveLength(2);
    author.nodes.set("after", buildImageNode("after"));
    for (const { nodes } of clients) await expect.poll(() => nodes.has("after")).toBe(true);
    expect([
      author.nodes.has("hero"),
      await owner.node("hero"),
      clients.flatMap(({ closeCodes }) => closeCodes),
    ]).toEqual([true, buildImageNode("hero"), []]);
  });
});

describe("socket", () => {
  test("an idle client receives a keepalive frame every 10 s", async () => {
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
    onTestFinished(() => vi.useRealTimers());
    const { server, owner } = await createTestCanvas();
    const { socket, frames } = await openRawSocket(server, owner.token);
    for (let heartbeatIndex = 1; heartbeatIndex <= 7; heartbeatIndex++) {
      const pingReceived = new Promise((resolve) => socket.once("ping", resolve));
      vi.advanceTimersByTime(10_000);
      await pingReceived;
      await owner.read();
    }
    expect([frames.slice(1), socket.readyState]).toEqual([
      Array(7).fill(Buffer.from([1, 1, 0])),
      socket.OPEN,
    ]);
  });

  test("an unauthorized client is closed before any content is sent, and does not retry", async () => {
    const { server } = await createTestCanvas();
    const clients = [
      undefined,
      "bad",
      await signTestToken("stranger"),
      await signTestToken("owner", { canvas: "other" }),
    ].map((token) => createStockClient(server, token));
    await expect
      .poll(() => clients.map(({ closeCodes }) => closeCodes))
      .toEqual([[4401], [4401], [4404], [4403]]);
    expect(clients.map(({ provider, nodes }) => [provider.shouldConnect, nodes.size])).toEqual(
      Array(4).fill([false, 0]),
    );
  });

  test("the token is accepted as a WebSocket subprotocol", async () => {
    const { server, owner } = await createTestCanvas();
    for (const protocols of [[owner.token], ["bearer", owner.token]]) {
      expect((await connectStockClient(server, undefined, { protocols })).nodes.size).toBe(3);
    }
  });

  test("an expired token closes the socket, and an offline edit syncs with a new token", async () => {
    const { server, owner } = await createTestCanvas();
    const client = await connectStockClient(
      server,
      await signTestToken("owner", { ttl: 1500 - CLOCK_SKEW_MS }),
    );
    await expect.poll(() => client.closeCodes).toEqual([4401]);
    client.nodes.set("offline", buildImageNode("offline"));
    client.provider.params = { token: owner.token };
    client.provider.connect();
    await expect.poll(() => owner.node("offline")).toBeDefined();
  });

  test("a demoted editor's updates are dropped, and resent after a promotion", async () => {
    const { server, owner, editor } = await createTestCanvas();
    const [client, watcher] = [
      await connectStockClient(server, editor.token),
      await connectStockClient(server, owner.token),
    ];
    await owner.put("/members/editor", { role: "viewer" });
    client.nodes.set("held", buildImageNode("held"));
    client.awareness.setLocalState({ wrote: true });
    await expect
      .poll(() => watcher.awareness.getStates().get(client.doc.clientID)?.wrote)
      .toBe(true);
    expect(await owner.node("held")).toBeUndefined();
    await owner.put("/members/editor", { role: "editor" });
    await expect.poll(() => owner.node("held")).toBeDefined();
    expect(client.closeCodes).toEqual([]);
  });

  test("a stalled client is closed with a retryable code and resyncs, without blocking others", async () => {
    const { server, owner, editor } = await createTestCanvas({
      limits: { backlogBytes: 1_000_000 },
    });
    const [writer, reader, stalledClient] = await Promise.all(
      [owner, editor, editor].map(({ token }) => connectStockClient(server, token)),
    );
    stalledClient.provider.ws.pause();
    for (let round = 0; round < 40; round++) {
      writer.edits.set("hero/data.note", `${round} ${"x".repeat(500_000)}`);
      await expect.poll(() => reader.edits.get("hero/data.note")?.split(" ")[0]).toBe(`${round}`);
    }
    stalledClient.provider.ws.resume();
    await expect.poll(() => stalledClient.edits.get("hero/data.note")?.split(" ")[0]).toBe("39");
    expect([stalledClient.closeCodes, reader.closeCodes]).toEqual([[4508], []]);
  });
});

test("the server saves a snapshot on shutdown", async () => {
  const { server, owner } = await createTestCanvas();
  await owner.propose(buildPlan("create_text_node", { text: "long ".repeat(8000) }));
  expect(await server.store.getLatestSnapshot("board", Number.MAX_SAFE_INTEGER)).toBeUndefined();
  await server.restart();
  const record = await server.store.getCanvas("board");
  expect(await verifyLog(server.store, record)).toEqual({
    key: "board",
    events: record.head.seq,
    snapshots: 1,
  });
});

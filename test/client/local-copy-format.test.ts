import "fake-indexeddb/auto";
import { listLocalCopies } from "@gesso/client-adapter";
import { decodeFrame } from "@gesso/protocol";
import { IDBFactory } from "fake-indexeddb";
import * as idb from "lib0/indexeddb";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { IndexeddbPersistence, storeState } from "y-indexeddb";
import * as Y from "yjs";
import { createTestCanvas } from "../support/server.ts";
import { createTab, openTab, waitForState } from "../support/tabs.ts";

// Release 0.1.0 stored local copies with y-indexeddb. The names and fields in this file are that
// release's format, written out so that they cannot change along with the adapter.

const SAVED_VIEWPORT = { x: 5, y: 6, zoom: 2 };

beforeEach(() => {
  globalThis.indexedDB = new IDBFactory();
});

/** Opens the database `name` with y-indexeddb, as a tab of release 0.1.0 does. */
async function openLegacyTab(name) {
  const doc = new Y.Doc();
  const persistence = new IndexeddbPersistence(name, doc);
  onTestFinished(persistence.destroy);
  await persistence.whenSynced;
  return { doc, persistence, edits: doc.getMap("edits") };
}

/** Writes a local copy with one unsent edit, and then stops the server. */
async function setUpLegacyCopy() {
  const { server, owner } = await createTestCanvas();
  const { access, serverState } = await fetchAccessAndState(server, owner);
  await server.stop();

  const key = JSON.stringify([server.url, null, "owner", "board", "write"]);
  const name = `gesso ${key} ${access.epoch}`;
  const legacyTab = await openLegacyTab(name);
  Y.applyUpdate(legacyTab.doc, serverState);
  legacyTab.edits.set("hero/data.title", "Unsent");
  await legacyTab.persistence.set("view", SAVED_VIEWPORT);

  const catalog = await idb.openDB("gesso", (database) =>
    database.createObjectStore("copies", { keyPath: "key" }),
  );
  await idb.put(idb.transact(catalog, ["copies"])[0], {
    key,
    holder: { person: "owner", tenant: undefined, agent: undefined, readOnly: false },
    canvasId: "board",
    access,
    complete: true,
    unsavedBytes: 65_536,
  });
  catalog.close();
  return { server, owner, name, legacyTab };
}

async function fetchAccessAndState(server, user) {
  let access;
  class AccessRecordingWebSocket extends WebSocket {
    constructor(...args) {
      super(...args);
      const recordAccess = ({ data }) => {
        access = decodeFrame(new Uint8Array(data)).notice;
      };
      this.addEventListener("message", recordAccess, { once: true });
    }
  }
  const tab = await openTab(server, user, { WebSocket: AccessRecordingWebSocket });
  await tab.close();
  return { access, serverState: Y.encodeStateAsUpdate(tab.doc) };
}

async function openOfflineTab(server, user) {
  const tab = createTab(server, user, { offline: true });
  await tab.ready;
  await waitForState(tab, "offline");
  return tab;
}

const countRows = ({ db }) => idb.count(idb.transact(db, ["updates"], "readonly")[0]);
const getTitles = (tab) => tab.nodes().map(({ data }) => data.title);

test("a y-indexeddb copy opens offline with its viewport, and its unsent edit is uploaded", async () => {
  const { server, owner, legacyTab } = await setUpLegacyCopy();
  await legacyTab.persistence.destroy();
  expect(await listLocalCopies()).toEqual([
    { user: "owner", canvasId: "board", title: "", unsaved: true },
  ]);

  const tab = await openOfflineTab(server, owner);
  expect(tab.status.get()).toMatchObject({ unsaved: true, storedLocally: true, role: "owner" });
  expect(tab.node("hero").data.title).toBe("Unsent");
  expect(tab.view.get()).toMatchObject(SAVED_VIEWPORT);
  await server.start();
  await tab.saved();
  expect((await owner.node("hero")).data.title).toBe("Unsent");
  expect(await indexedDB.databases()).toHaveLength(2);
});

test("the adapter and y-indexeddb compact one database without losing each other's rows", async () => {
  const { server, owner, name, legacyTab } = await setUpLegacyCopy();
  const tab = await openOfflineTab(server, owner);

  legacyTab.edits.set("frame/data.title", "Legacy");
  for (let index = 0; index < 40; index++) tab.renameNode("caption", `Current ${index}`);
  await expect.poll(() => countRows(legacyTab.persistence)).toBe(1);
  expect(getTitles(tab)).toEqual(["Unsent", "Legacy", "Current 39"]);

  tab.renameNode("hero", "After compaction");
  legacyTab.edits.set("frame/data.title", "Legacy again");
  await storeState(legacyTab.persistence);
  await expect.poll(() => countRows(legacyTab.persistence)).toBe(1);
  tab.view.set({ x: 7, y: 8, zoom: 3 });
  await tab.close();

  const expectedTitles = ["After compaction", "Legacy again", "Current 39"];
  expect(getTitles(await openOfflineTab(server, owner))).toEqual(expectedTitles);
  const { edits, persistence } = await openLegacyTab(name);
  const legacyTitles = ["hero", "frame", "caption"].map((id) => edits.get(`${id}/data.title`));
  expect(legacyTitles).toEqual(expectedTitles);
  expect(await persistence.get("view")).toEqual({ x: 7, y: 8, zoom: 3 });
});

test("a tab exchanges updates with a tab of release 0.1.0 over its BroadcastChannel", async () => {
  const { server, owner, name, legacyTab } = await setUpLegacyCopy();
  const channel = new BroadcastChannel(name);
  onTestFinished(() => channel.close());
  const messages = [];
  channel.onmessage = ({ data }) => messages.push(data);
  const tab = await openOfflineTab(server, owner);

  legacyTab.doc.once("update", (update) => channel.postMessage({ type: "update", update }));
  legacyTab.edits.set("frame/data.title", "Legacy");
  await expect.poll(() => tab.node("frame").data.title).toBe("Legacy");
  tab.renameNode("caption", "Current");
  const state = Y.encodeStateVector(legacyTab.doc);
  channel.postMessage({ type: "ask", from: 7, state, greeting: false });
  const bytes = expect.any(Uint8Array);
  await expect
    .poll(() => messages)
    .toEqual([
      { type: "ask", from: tab.doc.clientID, state: bytes, greeting: true },
      { type: "update", update: bytes },
      { type: "answer", to: 7, update: bytes },
    ]);
});

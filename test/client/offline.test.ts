import "fake-indexeddb/auto";
import { clearLocalCopies, listLocalCopies } from "@gesso/client-adapter";
import { IDBFactory } from "fake-indexeddb";
import { SignJWT } from "jose";
import * as idb from "lib0/indexeddb";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { SECRET } from "../support/http.ts";
import { buildImageNode } from "../support/samples.ts";
import { createTestCanvas, seedCanvas } from "../support/server.ts";
import {
  createTab,
  openTab,
  waitForConvergence,
  waitForPresence,
  waitForState,
} from "../support/tabs.ts";

beforeEach(() => {
  globalThis.indexedDB = new IDBFactory();
});

async function openPersistedTab(server, user, options) {
  const tab = await openTab(server, user, { offline: true, ...options });
  await expect.poll(() => tab.status.get().storedLocally).toBe(true);
  return tab;
}
async function reopenTab(server, user, options) {
  const tab = createTab(server, user, { offline: true, ...options });
  await tab.ready;
  return tab;
}
const getTitle = (tab, id) => tab.node(id)?.data.title;

/** Opens a read-write transaction on the `updates` store of the only local copy. */
async function openUpdatesStore() {
  const { name } = (await indexedDB.databases()).find((database) => database.name !== "gesso");
  const database = await idb.openDB(name, () => {});
  return idb.transact(database, ["updates"])[0];
}

test("offline edits survive a reload, count as unsaved, and sync after a reconnect", async () => {
  const { server, owner } = await createTestCanvas();
  const firstTab = await openPersistedTab(server, owner);
  await server.stop();
  firstTab.renameNode("hero", "Offline");
  firstTab.deleteNodes("frame");
  await firstTab.close();
  expect(await listLocalCopies()).toEqual([
    { user: "owner", canvasId: "board", title: "", unsaved: true },
  ]);

  const secondTab = await reopenTab(server, owner);
  await waitForState(secondTab, "offline");
  expect(secondTab.status.get()).toMatchObject({
    unsaved: true,
    role: "owner",
    storedLocally: true,
  });
  expect([getTitle(secondTab, "hero"), secondTab.node("frame")]).toEqual(["Offline", undefined]);
  await server.start();
  await secondTab.saved();
  expect(await owner.nodes()).toMatchObject([{ data: { title: "Offline" } }, { id: "caption" }]);
  await expect.poll(() => listLocalCopies()).toMatchObject([{ unsaved: false }]);
});

test("the `user` option selects the local copy when the token callback fails", async () => {
  const { server, owner } = await createTestCanvas();
  await (await openPersistedTab(server, owner)).close();
  const tab = await reopenTab(
    server,
    { token: () => Promise.reject(new Error("No network.")) },
    { user: "owner" },
  );
  expect(tab.nodes()).toHaveLength(3);
  tab.renameNode("hero", "Offline");
  tab.reconnect(owner.token);
  await tab.saved();
});

test("tabs sync without the server only if they have the same user and scope", async () => {
  const { server, owner, editor, createCanvasClient } = await createTestCanvas();
  const [tabA, tabB] = [
    await openPersistedTab(server, owner),
    await openPersistedTab(server, owner),
  ];
  const unrelatedTabs = [
    await openPersistedTab(server, editor),
    await openPersistedTab(server, await createCanvasClient("owner", { scope: "read" })),
  ];
  await server.stop();
  tabA.renameNode("hero", "From a");
  tabB.deleteNodes("frame");
  await expect
    .poll(() => [getTitle(tabB, "hero"), tabA.node("frame")])
    .toEqual(["From a", undefined]);
  expect(unrelatedTabs.map((tab) => getTitle(tab, "hero"))).toEqual(["hero", "hero"]);
  await tabA.close();
  await server.start();
  await tabB.saved();
  expect((await owner.node("hero")).data.title).toBe("From a");
});

test("a tab does not apply a sibling's update before its causal dependencies", async () => {
  const { server, owner, editor } = await createTestCanvas();
  const [tabA, tabB, editorTab] = [
    await openPersistedTab(server, owner),
    await openPersistedTab(server, owner),
    await openTab(server, editor),
  ];
  editorTab.renameNode("hero", "First");
  await waitForConvergence(owner, editorTab, tabA, tabB);
  tabB.disconnect();
  editorTab.renameNode("hero", "Second");
  await waitForConvergence(owner, editorTab, tabA);
  const observedTitles = [];
  tabB.subscribeToNode("hero", () => observedTitles.push(getTitle(tabB, "hero")));
  tabA.renameNode("hero", "Third");
  await expect.poll(() => observedTitles).toEqual(["Third"]);
});

test("disconnecting one tab does not remove other peers from its sibling's presence", async () => {
  const { server, owner, editor } = await createTestCanvas();
  const [tabA, tabB, editorTab] = [
    await openPersistedTab(server, owner),
    await openPersistedTab(server, owner),
    await openTab(server, editor),
  ];
  await waitForPresence(editorTab, tabB);
  tabB.disconnect();
  await expect
    .poll(() => tabA.peers.get().map(({ identity }) => identity.person))
    .toEqual(["editor"]);
});

test("fifty reloads append no event, and the local copy's row count stays bounded", async () => {
  const { server, owner } = await createTestCanvas();
  const events = await owner.events();
  for (let reload = 0; reload < 50; reload++) await (await openPersistedTab(server, owner)).close();
  expect(await owner.events()).toEqual(events);
  expect(await idb.count(await openUpdatesStore())).toBeLessThan(35);
});

test.each([
  { kind: "truncated", row: Uint8Array.of(1, 1, 7) },
  { kind: "non-binary", row: { update: "text" } },
])("a $kind row disables the local copy, and earlier rows and new edits sync", async ({ row }) => {
  const { server, owner } = await createTestCanvas();
  const firstTab = await openPersistedTab(server, owner);
  firstTab.disconnect();
  firstTab.renameNode("hero", "Unsaved");
  await firstTab.close();
  await idb.addAutoKey(await openUpdatesStore(), row);

  const secondTab = await reopenTab(server, owner);
  secondTab.renameNode("caption", "Later");
  await waitForConvergence(owner, secondTab);
  expect(["hero", "caption"].map((id) => getTitle(secondTab, id))).toEqual(["Unsaved", "Later"]);
  expect(secondTab.status.get()).toMatchObject({ state: "saved", storedLocally: false });
});

test("a compaction that cannot write the merged row deletes no rows", async () => {
  const { server, owner } = await createTestCanvas();
  const firstTab = await openPersistedTab(server, owner);
  firstTab.disconnect();
  const addSpy = vi.spyOn(IDBObjectStore.prototype, "add").mockImplementation(() => {
    throw new DOMException("The value is too large.", "DataCloneError");
  });
  onTestFinished(() => addSpy.mockRestore());
  for (let index = 0; index < 40; index++) firstTab.renameNode("hero", `Unsaved ${index}`);
  await expect.poll(() => firstTab.status.get().storedLocally).toBe(false);
  await firstTab.close();
  addSpy.mockRestore();

  await (await reopenTab(server, owner)).saved();
  expect((await owner.node("hero")).data.title).toBe("Unsaved 39");
});

test.each([false, true])(
  "unsaved edits survive the trash (id reused meanwhile: %s)",
  async (isIdReused) => {
    const { server, owner } = await createTestCanvas();
    const offlineTab = await openPersistedTab(server, owner);
    offlineTab.disconnect();
    offlineTab.renameNode("hero", "Unsaved");
    await owner.delete();
    offlineTab.reconnect();
    await expect.poll(() => offlineTab.status.get().reason?.code).toBe("not_found");
    await offlineTab.close();
    if (isIdReused) {
      await seedCanvas(server, { nodes: [] });
      await (await openPersistedTab(server, owner)).close();
      await owner.delete("?permanent=true");
    }
    await owner.post("/undelete");
    await openPersistedTab(server, owner);
    await expect.poll(async () => (await owner.node("hero")).data.title).toBe("Unsaved");
  },
);

test("a deleted canvas's local copy is not loaded or uploaded when its id is reused", async () => {
  const { server, owner } = await createTestCanvas();
  const staleTab = await openPersistedTab(server, owner);
  staleTab.disconnect();
  staleTab.createNode({ type: "text" });
  await owner.delete();
  await seedCanvas(server, { nodes: [buildImageNode("fresh")] });
  const tab = await openPersistedTab(server, owner);
  staleTab.createNode({ type: "text" });
  await tab.close();
  expect((await waitForConvergence(owner, await openPersistedTab(server, owner))).nodes).toEqual([
    buildImageNode("fresh"),
  ]);
  // The stale copy has unsaved edits, so it is kept for an undelete.
  expect(await indexedDB.databases()).toHaveLength(3);
});

test("a local copy is not loaded while access is revoked, and its edits sync once it is restored", async () => {
  const { server, owner, editor } = await createTestCanvas();
  const firstTab = await openPersistedTab(server, editor);
  firstTab.disconnect();
  firstTab.renameNode("hero", "Unsaved");
  await firstTab.close();
  await owner.delete("/members/editor");
  const secondTab = createTab(server, editor, { offline: true });
  await expect(secondTab.ready).rejects.toMatchObject({ code: "not_found" });
  expect(secondTab.nodes()).toEqual([]);
  await owner.put("/members/editor", { role: "editor" });
  secondTab.reconnect();
  await expect.poll(async () => (await owner.node("hero")).data.title).toBe("Unsaved");
});

test("clearLocalCopies deletes one user's copies, even while a tab has one open", async () => {
  const { server, owner, editor } = await createTestCanvas();
  const [ownerTab] = [
    await openPersistedTab(server, owner),
    await openPersistedTab(server, editor),
  ];
  await clearLocalCopies("owner");
  ownerTab.renameNode("hero", "Still saved");
  await ownerTab.saved();
  expect(ownerTab.status.get().storedLocally).toBe(false);
  await ownerTab.close();
  expect(await listLocalCopies()).toMatchObject([{ user: "editor" }]);
  expect((await indexedDB.databases()).filter(({ name }) => name.includes("owner"))).toEqual([]);
});

test("a manual viewport is persisted per user, and an agent's viewport is not persisted", async () => {
  const { server, owner, editor } = await createTestCanvas();
  const tab = await openPersistedTab(server, owner);
  tab.view.resize({ width: 800, height: 600 });
  tab.view.set({ x: 1, y: 1, zoom: 1 });
  tab.view.saveAsDefault();
  tab.view.set({ x: 5, y: 6, zoom: 2 });
  await tab.saved();
  await tab.api.view({ operation: "fit_all", durationMs: 0 });
  await expect.poll(() => tab.view.get().source).toBe("agent-transient");
  await tab.close();
  expect((await openPersistedTab(server, owner)).view.get()).toMatchObject({ x: 5, y: 6, zoom: 2 });
  expect((await openPersistedTab(server, editor)).view.get()).toMatchObject({
    x: 1,
    y: 1,
    zoom: 1,
  });
});

test("an edit commits its IndexedDB transactions synchronously, to survive a page unload", async () => {
  const { server, owner } = await createTestCanvas();
  const tab = await openPersistedTab(server, owner);
  const commitSpy = vi.spyOn(IDBTransaction.prototype, "commit");
  tab.deleteNodes("hero");
  const stores = commitSpy.mock.contexts.flatMap(({ objectStoreNames }) => [...objectStoreNames]);
  commitSpy.mockRestore();
  expect(stores).toEqual(["updates", "copies"]);
});

test("offline, a token with unknown scopes does not inherit a copy's write access", async () => {
  const { server, owner } = await createTestCanvas();
  await (await openPersistedTab(server, owner)).close();
  await server.stop();
  const token = await new SignJWT({ sub: "owner", scp: ["canvas:read"] })
    .setProtectedHeader({ alg: "HS256" })
    .setExpirationTime("1h")
    .sign(Buffer.from(SECRET));
  const tab = await reopenTab(server, { token });
  expect([getTitle(tab, "hero"), tab.status.get().canWrite]).toEqual(["hero", false]);
});

import "fake-indexeddb/auto";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { hashJson } from "@gesso/canvas-doc";
import { bindStore } from "@gesso/client-adapter/zustand";
import { IDBFactory } from "fake-indexeddb";
import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { createStore } from "zustand/vanilla";
import { buildImageNode, buildPlan, buildTextNode } from "../support/samples.ts";
import { createTestCanvas, takeBackup } from "../support/server.ts";
import { openTab, waitForState } from "../support/tabs.ts";

beforeEach(() => {
  globalThis.indexedDB = new IDBFactory();
});

const buildWords = (word, length) => `${word} `.repeat(length).slice(0, length);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

async function openPersistedTab(server, user, options) {
  const tab = await openTab(server, user, { offline: true, ...options });
  await expect.poll(() => tab.status.get().storedLocally).toBe(true);
  return tab;
}

test.each(["text", "note", "prompt"])(
  "a keystroke in a 1 MB data.%s costs about its own size through the store",
  async (key) => {
    const KEYSTROKE_COUNT = 50;
    const canvasData = {
      nodes: [buildImageNode("hero", 0, 0, { [key]: buildWords("word", 1e6) })],
    };
    // The limit on unsaved bytes is 1.5 MB, which has room for one copy of the text and no more.
    const { server, owner } = await createTestCanvas({
      canvasData,
      limits: { syncBytes: 2e6, updateBytes: 2e6 },
    });
    let sentBytes = 0;
    class CountingWebSocket extends WebSocket {
      send(data) {
        sentBytes += data.byteLength;
        super.send(data);
      }
    }
    // The first keystroke stores the string as a `Y.Text`, which is one copy of it. These are enough
    // for the local copy to be compacted when it is opened again.
    const firstTab = await openPersistedTab(server, owner);
    const firstText = firstTab.text("hero", key);
    for (let index = 0; index < KEYSTROKE_COUNT; index++)
      firstTab.updateData("hero", { [key]: `${firstText.get()}x` });
    await firstTab.saved();
    await firstTab.close();

    const tab = await openPersistedTab(server, owner, { WebSocket: CountingWebSocket });
    const store = createStore(() => ({ nodes: [] }));
    bindStore(tab, store, {
      textFields: ["prompt"],
      onError: (error) => expect.unreachable(error.message),
    });
    const typeCharacter = (index) =>
      store.setState(({ nodes: [node] }) => {
        const text = `${node.data[key].slice(0, index)}x${node.data[key].slice(index)}`;
        return { nodes: [{ ...node, data: { ...node.data, [key]: text } }] };
      });
    /** Stopping the server moves its write-ahead log into the database file. */
    async function measureDiskBytes() {
      await tab.saved();
      tab.disconnect();
      await server.stop();
      const paths = readdirSync(server.dataDirectory).map((name) =>
        join(server.dataDirectory, name),
      );
      const bytes = sum(paths.map((path) => statSync(path).size));
      await server.start();
      tab.reconnect();
      await tab.saved();
      return bytes;
    }

    const initialDiskBytes = await measureDiskBytes();
    sentBytes = 0;
    const spies = ["put", "add"].map((name) => vi.spyOn(IDBObjectStore.prototype, name));
    onTestFinished(() => void vi.restoreAllMocks());
    for (let index = 1; index <= KEYSTROKE_COUNT; index++) {
      typeCharacter(index * 10_000);
      await tab.saved();
    }
    const wireBytes = sentBytes;
    const diskBytes = (await measureDiskBytes()) - initialDiskBytes;
    expect((await owner.node("hero")).data[key].length).toBe(1e6 + 2 * KEYSTROKE_COUNT);
    // Opening the local copy runs any compaction that is due.
    await tab.close();
    const reopenedTab = await openPersistedTab(server, owner);
    const localBytes = sum(
      spies.flatMap(({ mock }) => mock.calls).map(([value]) => value.byteLength ?? 0),
    );
    expect(reopenedTab.node("hero").data[key].length).toBe(1e6 + 2 * KEYSTROKE_COUNT);
    expect(wireBytes / KEYSTROKE_COUNT).toBeLessThan(100);
    expect(localBytes / KEYSTROKE_COUNT).toBeLessThan(100);
    expect(diskBytes / KEYSTROKE_COUNT).toBeLessThan(1000);
  },
);

const HALF_LENGTH = 600_000;
const buildChunks = (name) =>
  Array.from({ length: 6 }, (_, index) => [`${name}${index}`, buildWords(name, HALF_LENGTH / 6)]);
const createTextCase = (key, buildText = (name) => buildWords(name, HALF_LENGTH)) => ({
  key,
  initialValue: "x",
  buildHalf: (name) => `x${buildText(name)}`,
  shorten: (text) => text.slice(0, -1),
  grow: (text) => `${text}yy`,
  write: (tab, text) => tab.text("big", key).set(text),
  emptyValue: "",
});
const createContainerCase = (key, fromEntries, toEntries) => ({
  key,
  initialValue: fromEntries([["first", "x"]]),
  buildHalf: (name) => fromEntries([["first", "x"], ...buildChunks(name)]),
  shorten: (value) => fromEntries(toEntries(value).filter(([id]) => id !== "first")),
  // The limit applies to a list as a whole, but to each property of an object.
  grow: (value) =>
    fromEntries([...toEntries(value), ["more", "x".repeat(Array.isArray(value) ? 1 : 1_100_000)]]),
  write: (tab, value) => tab.updateData("big", { [key]: value }),
  emptyValue: fromEntries([]),
});

describe.each([
  ["a text", createTextCase("text")],
  ["a Chinese text", createTextCase("text", (name) => (name === "a" ? "甲" : "乙").repeat(2e5))],
  ["a note", createTextCase("note")],
  ["a named string", createTextCase("prompt")],
  [
    "a list",
    createContainerCase(
      "items",
      (entries) => entries.map(([id, body]) => ({ id, body })),
      (items) => items.map(({ id, body }) => [id, body]),
    ),
  ],
  ["an object", createContainerCase("params", Object.fromEntries, Object.entries)],
])(
  "%s that has merged to 1.2 MB",
  (_, { key, initialValue, buildHalf, shorten, grow, write, emptyValue }) => {
    async function setUpMergedValue({ hasBackup = false } = {}) {
      const node = { ...buildTextNode("big", "x"), data: { [key]: initialValue } };
      const { server, owner, editor } = await createTestCanvas({ canvasData: { nodes: [node] } });
      const restoreBackup = hasBackup && (await takeBackup(server));
      const [tab, otherTab] = [
        await openPersistedTab(server, owner),
        await openTab(server, editor),
      ];
      otherTab.disconnect();
      write(tab, buildHalf("a"));
      write(otherTab, buildHalf("b"));
      await tab.saved();
      otherTab.reconnect();
      await otherTab.saved();
      await otherTab.close();
      const { canvasData, canvasRevision } = await owner.read();
      const mergedValue = canvasData.nodes[0].data[key];
      expect(Buffer.byteLength(JSON.stringify(mergedValue))).toBeGreaterThan(2 * HALF_LENGTH);
      /** Compares hashes, because the diff of two such values would take minutes to print. */
      async function expectValue(value, currentTab = tab) {
        await currentTab.saved();
        expect(hashJson([(await owner.node("big"))?.data[key]])).toBe(hashJson([value]));
        await expect
          .poll(() => hashJson([currentTab.node("big")?.data[key]]))
          .toBe(hashJson([value]));
      }
      await expectValue(mergedValue);
      return {
        server,
        owner,
        tab,
        mergedValue,
        canvasData,
        canvasRevision,
        restoreBackup,
        expectValue,
      };
    }

    test("can be shortened, emptied, deleted, undone and redone, but not grown", async () => {
      const { tab, mergedValue, expectValue } = await setUpMergedValue();
      expect(() => write(tab, grow(mergedValue))).toThrow(
        expect.objectContaining({
          code: "too_large",
          message: expect.stringMatching(`${key}.* exceeds the limit`),
        }),
      );
      for (const [edit, value] of [
        [() => write(tab, shorten(mergedValue)), shorten(mergedValue)],
        [() => write(tab, emptyValue), key === "note" ? undefined : emptyValue],
        [() => tab.updateData("big", { [key]: null }), undefined],
        [() => tab.deleteNodes("big"), undefined],
      ]) {
        // A move ends the previous run of keystrokes.
        tab.moveNode("big", { x: tab.node("big").position.x + 1, y: 0 });
        edit();
        await expectValue(value);
        expect(tab.undo()).toEqual([]);
        await expectValue(mergedValue);
        tab.redo();
        await expectValue(value);
        tab.undo();
      }
      await expectValue(mergedValue);
    });

    test("can be saved by PUT, reverted and restored", async () => {
      const { owner, tab, mergedValue, canvasData, canvasRevision, expectValue } =
        await setUpMergedValue();
      const saveValue = async (value) => {
        const nodes = [
          { ...canvasData.nodes[0], data: { ...canvasData.nodes[0].data, [key]: value } },
        ];
        return tab.api.save({ nodes }, await owner.revision());
      };
      async function applyOperation(request) {
        if (!(await request).approval) return;
        const [approval] = await owner.approvals();
        expect(await owner.decide(approval)).toMatchObject({ status: 200 });
      }
      await saveValue(mergedValue);
      await expect(saveValue(grow(mergedValue))).rejects.toMatchObject({ code: "too_large" });
      for (const value of [shorten(mergedValue), emptyValue]) {
        await saveValue(value);
        await expectValue(value);
        const { operationId } = (await owner.events()).at(-1);
        await applyOperation(tab.api.revert(operationId));
        await expectValue(mergedValue);
      }
      await saveValue(emptyValue);
      await applyOperation(tab.api.restore(canvasRevision));
      await expectValue(mergedValue);

      const plan = buildPlan("delete_node", { sourceNodeIds: ["big"] });
      await applyOperation(tab.api.propose(plan));
      await applyOperation(tab.api.revert(plan.operationId));
      await expectValue(mergedValue);
      for (const value of [mergedValue, emptyValue]) {
        write(tab, value);
        tab.deleteNodes("big");
        await tab.saved();
        await applyOperation(tab.api.restore(canvasRevision));
        await expectValue(mergedValue);
      }
    });

    test("survives a reload, and reaches a server that was restored from a backup", async () => {
      const { server, owner, tab, mergedValue, restoreBackup, expectValue } =
        await setUpMergedValue({ hasBackup: true });
      tab.deleteNodes("big");
      tab.undo();
      write(tab, emptyValue);
      tab.undo();
      await tab.saved();
      await tab.close();
      const reopenedTab = await openPersistedTab(server, owner);
      await expectValue(mergedValue, reopenedTab);
      await restoreBackup();
      await waitForState(reopenedTab, "offline");
      await server.start();
      reopenedTab.reconnect();
      await expectValue(mergedValue, reopenedTab);
      await server.restart();
      await expectValue(mergedValue, reopenedTab);
    });
  },
);

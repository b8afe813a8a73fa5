import "fake-indexeddb/auto";
import { bindStore } from "@gesso/client-adapter/zustand";
import { IDBFactory } from "fake-indexeddb";
import { beforeEach, expect, test } from "vitest";
import * as Y from "yjs";
import { createStore } from "zustand/vanilla";
import {
  installReleasedLocalCopy,
  openReleasedCanvas,
  releasedLocalCopy,
} from "../support/released-data.ts";
import { captureUpdate, openRawSocket } from "../support/sockets.ts";
import { createTab, openTab, waitForConvergence } from "../support/tabs.ts";

// `writeLocalCopy` in test/fixtures/write-release-0.1.0.ts has the unsent edits of these tests.

const [SYNC_STEP_1, SYNC_STEP_2, SYNC_UPDATE] = [0, 1, 2];

beforeEach(() => {
  globalThis.indexedDB = new IDBFactory();
});

/** Edits other keys, items and text ranges of the nodes and edges that the released client edited. */
function editInCurrentFormat(tab) {
  const store = createStore(() => ({ nodes: [], edges: [] }));
  const unbind = bindStore(tab, store, { onError: expect.unreachable });
  const editInStore = (list, id, mutate) => {
    const items = structuredClone(store.getState()[list]);
    mutate(items.find((item) => item.id === id));
    store.setState({ [list]: items });
  };
  for (const id of ["params", "edited-params", "reset"]) {
    editInStore("nodes", id, ({ data }) => {
      data.params.cfg = 12;
      data.params.sampler.name = "ddim";
    });
  }
  editInStore("nodes", "lists", ({ data }) => {
    data.tags.unshift("current");
    data.items[0].label = "Relabelled";
    data.items.unshift({ id: "current" });
  });
  editInStore("nodes", "reset", ({ data }) =>
    Object.assign(data, { caption: "C", progress: null }),
  );
  for (const id of ["stale-seed", "edited-seed", "two-seeds", "typed", "assigned"])
    tab.text(id).set(`${tab.text(id).get()} B`);
  tab.setNote("noted", "Check the sky and the sea");
  for (const id of ["annotated", "reset"])
    tab.annotate(id, { id: "current", type: "text-note", text: "Current" });
  editInStore("edges", "reconnected", (edge) => Object.assign(edge, { label: "Current" }));
  editInStore("edges", "relabelled", (edge) => Object.assign(edge, { target: "noted" }));
  for (const id of ["moved", "reparented"]) tab.resizeNode(id, { width: 50, height: 60 });
  tab.renameNode("deleted", "Renamed");
  unbind();
}

function expectMergedData({ nodes, edges }) {
  const items = Object.fromEntries([...nodes, ...edges].map((item) => [item.id, item]));
  const getAnnotationTexts = (id) => items[id].data.metadata?.annotations.map(({ text }) => text);
  const mergedParams = { steps: 50, cfg: 12, sampler: { name: "ddim", eta: 1 } };
  const size = { width: 50, height: 60 };
  const { metadata: _, ...resetData } = items.reset.data;
  expect({
    params: items.params.data.params,
    editedParams: items["edited-params"].data.params,
    tags: items.lists.data.tags,
    listItems: items.lists.data.items,
    resetData,
    resetAnnotations: getAnnotationTexts("reset"),
    staleSeed: items["stale-seed"].data.text,
    editedSeed: items["edited-seed"].data.text,
    twoSeeds: items["two-seeds"].data.text,
    typed: items.typed.data.text,
    assigned: items.assigned.data.text,
    note: items.noted.data.note,
    noteAnnotations: getAnnotationTexts("noted"),
    annotations: getAnnotationTexts("annotated").toSorted(),
    reconnected: items.reconnected,
    relabelled: items.relabelled,
    moved: items.moved,
    reparented: items.reparented,
    deleted: items.deleted,
  }).toEqual({
    params: mergedParams,
    editedParams: mergedParams,
    tags: ["current", "a", "offline"],
    listItems: [
      { id: "current" },
      { id: "a", label: "Relabelled" },
      { id: "offline", label: "Offline" },
    ],
    resetData: {
      title: "Offline",
      url: "https://example.com/reset.png",
      params: { steps: 20, cfg: 12, sampler: { name: "ddim", eta: 0 } },
      error: null,
      caption: "C",
      progress: null,
    },
    resetAnnotations: ["Current"],
    staleSeed: "A Agenda: one, two, three. B",
    editedSeed: "A Topics: one, two. B",
    twoSeeds: "A Agenda: one, two, three! B",
    typed: "A Topics: one, two. B",
    assigned: "A Agenda: one, two. B",
    note: "First: Check the sky and the sea",
    noteAnnotations: ["First: Check the sky and the sea"],
    annotations: ["Current", "Offline"],
    reconnected: expect.objectContaining({ source: "params", target: "moved", label: "Current" }),
    relabelled: expect.objectContaining({ source: "params", target: "noted", label: "Offline" }),
    moved: expect.objectContaining({ position: { x: 70, y: 80 }, size }),
    reparented: expect.objectContaining({ parentId: "group", position: { x: 20, y: 40 }, size }),
    deleted: undefined,
  });
}

async function sendFromCurrentClient(server, owner) {
  await installReleasedLocalCopy(server);
  const tab = createTab(server, owner, { offline: true });
  await tab.ready;
  await tab.saved();
  return [tab];
}

/** Performs the released client's handshake: sync step 1, and step 2 in response to the server's. */
async function sendFromReleasedSocket(server, owner) {
  const doc = new Y.Doc();
  for (const update of releasedLocalCopy.updates) Y.applyUpdate(doc, update);
  const query = `&notices=1&epoch=${releasedLocalCopy.epoch}`;
  const { send, sync } = await openRawSocket(server, owner.token, { query });
  send(SYNC_STEP_1, Y.encodeStateVector(doc));
  const findStep1 = () => sync.find(({ step }) => step === SYNC_STEP_1);
  await expect.poll(findStep1).toBeDefined();
  send(SYNC_STEP_2, Y.encodeStateAsUpdate(doc, findStep1().payload));
  await expect.poll(() => owner.node("deleted")).toBeUndefined();
  return [];
}

test.each([
  ["the current client opens its local copy", "after", sendFromCurrentClient],
  ["the current client opens its local copy", "before", sendFromCurrentClient],
  ["the released client sends them", "after", sendFromReleasedSocket],
  ["the released client sends them", "before", sendFromReleasedSocket],
])(
  "offline edits of release 0.1.0 merge when %s %s concurrent edits are saved",
  async (_, order, sendReleasedEdits) => {
    const { server, owner } = await openReleasedCanvas("board");
    const tab = await openTab(server, owner);
    tab.disconnect();
    editInCurrentFormat(tab);
    if (order === "after") {
      tab.reconnect();
      await tab.saved();
    }
    const otherTabs = await sendReleasedEdits(server, owner);
    if (order === "before") tab.reconnect();
    expectMergedData(await waitForConvergence(owner, tab, ...otherTabs));
    await server.restart();
    expectMergedData((await owner.read()).canvasData);
  },
);

test("a connected client of release 0.1.0 does not erase the entries that it cannot read", async () => {
  const { server, owner } = await openReleasedCanvas("board");
  const tab = await openTab(server, owner);
  editInCurrentFormat(tab);
  tab.setNote("params", "Current");
  await tab.saved();

  const doc = new Y.Doc();
  const { send, sync } = await openRawSocket(server, owner.token, { query: "&notices=1" });
  send(SYNC_STEP_1, Y.encodeStateVector(doc));
  await expect.poll(() => sync.some(({ step }) => step === SYNC_STEP_2)).toBe(true);
  for (const { step, payload } of sync) if (step !== SYNC_STEP_1) Y.applyUpdate(doc, payload);
  send(SYNC_STEP_2, Y.encodeStateAsUpdate(new Y.Doc()));

  // That client reads these fields as they were created, and writes whole values.
  const [nodes, edits, edges] = ["nodes", "edits", "edges"].map((name) => doc.getMap(name));
  const update = captureUpdate(doc, () => {
    edits.set("params/data.params", { ...nodes.get("params").data.params, steps: 50 });
    edits.set("params/data.note", "Released");
    edits.set("lists/data.tags", ["a", "released"]);
    edges.set("reconnected", { ...edges.get("reconnected"), target: "moved" });
    // To store a null, it replaces the node with what it reads, and deletes all edits of it.
    const node = structuredClone(nodes.get("reset"));
    for (const key of ["caption", "progress"]) node.data[key] = edits.get(`reset/data.${key}`);
    nodes.set("reset", { ...node, data: { ...node.data, error: null } });
    for (const key of [...edits.keys()]) if (key.startsWith("reset/")) edits.delete(key);
  });
  send(SYNC_UPDATE, update);
  await expect.poll(() => tab.node("params").data.params.steps).toBe(50);

  const canvasData = await waitForConvergence(owner, tab);
  const { params, note } = tab.node("params").data;
  expect(params).toEqual({ steps: 50, cfg: 12, sampler: { name: "ddim", eta: 0 } });
  expect(["CurrentReleased", "ReleasedCurrent"]).toContain(note);
  expect(tab.node("lists").data.tags).toEqual(["current", "a", "released"]);
  expect(canvasData.edges[0]).toMatchObject({ target: "moved", label: "Current" });
  expect(tab.node("reset").data).toMatchObject({
    params: { cfg: 12 },
    caption: "C",
    progress: null,
    error: null,
  });
});

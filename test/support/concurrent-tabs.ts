import { bindStore } from "@gesso/client-adapter/zustand";
import * as Y from "yjs";
import { createStore } from "zustand/vanilla";
import { buildTextNode } from "./samples.ts";
import { createTestCanvas } from "./server.ts";
import { openTab, waitForConvergence } from "./tabs.ts";

/** Each order of arrival at the server, with each order of the Yjs client ids. */
export const MERGE_ORDERS = ["A", "B"].flatMap((firstName) =>
  ["A", "B"].map((higherIdName) => ({ firstName, higherIdName })),
);
export const MERGE_ORDER_TITLE = "$firstName arrives first, and $higherIdName has the higher id";

/**
 * Calls `callback`, and gives `clientId` to the first `Y.Doc` that it creates synchronously. Yjs
 * orders concurrent writes by that id, and awareness does not support changing it later.
 */
export function runWithClientId(clientId, callback) {
  Object.defineProperty(Y.Doc.prototype, "clientID", {
    configurable: true,
    set() {
      delete Y.Doc.prototype.clientID;
      this.clientID = clientId;
    },
  });
  const result = callback();
  if (Object.hasOwn(Y.Doc.prototype, "clientID"))
    throw new Error(`The callback created no Y.Doc that could take the client id ${clientId}.`);
  return result;
}

/** Builds a canvas whose text node `node` has `data`, and an edge `edge` to the node `other`. */
export const buildMergeCanvas = (data = {}, nodeFields = {}) => ({
  nodes: [
    { ...buildTextNode("node", ""), data, ...nodeFields },
    buildTextNode("other", "", 1000),
    buildTextNode("third", "", 2000),
    { ...buildTextNode("group", "", 5000), type: "group", data: {} },
  ],
  edges: [{ id: "edge", type: "default", source: "node", target: "other", label: "Initial" }],
});

/** Binds a store to `tab`, and returns functions that change a copy of its `node` or `edge`. */
export function bindEditableStore(tab, options) {
  const store = createStore(() => ({ nodes: [], edges: [] }));
  bindStore(tab, store, {
    onError(error) {
      throw error;
    },
    ...options,
  });
  const createUpdater = (listName, id) => (mutate) => {
    const list = store.getState()[listName];
    const index = list.findIndex((item) => item.id === id);
    const copy = structuredClone(list[index]);
    mutate(copy);
    store.setState({ [listName]: list.with(index, copy) });
  };
  return {
    store,
    updateNode: createUpdater("nodes", "node"),
    updateEdge: createUpdater("edges", "edge"),
  };
}

/**
 * Opens the tabs `A` and `B` of two users, each with a bound store and its reported `conflicts`.
 * `first` and `second` are the same two, in their order of arrival at the server.
 */
export async function openConcurrentTabs(
  { firstName, higherIdName },
  canvasData,
  { bindOptions, tabOptions } = {},
) {
  const fixture = await createTestCanvas({ canvasData });
  async function openReplica(name, user) {
    // The server's random client id is between these two.
    const clientId = name === higherIdName ? 2 ** 32 - 1 : 1;
    const tab = await runWithClientId(clientId, () => openTab(fixture.server, user, tabOptions));
    const conflicts = [];
    tab.onConflict((conflict) => conflicts.push(conflict));
    return { name, user, tab, conflicts, ...bindEditableStore(tab, bindOptions) };
  }
  const [A, B] = [await openReplica("A", fixture.owner), await openReplica("B", fixture.editor)];
  const [first, second] = firstName === "A" ? [A, B] : [B, A];

  /** Waits until both tabs equal the server, and returns its `node` and `edge`. */
  async function syncTabs() {
    const { nodes, edges } = await waitForConvergence(fixture.owner, A.tab, B.tab);
    return { node: nodes.find(({ id }) => id === "node"), edge: edges[0] };
  }
  /** Runs `edit` while both tabs are offline, reconnects them in order, and calls `syncTabs`. */
  async function editOffline(edit) {
    await syncTabs();
    for (const { tab } of [A, B]) tab.disconnect();
    await edit();
    for (const { tab } of [first, second]) {
      tab.reconnect();
      await tab.saved();
    }
    return syncTabs();
  }
  return { ...fixture, A, B, first, second, syncTabs, editOffline };
}

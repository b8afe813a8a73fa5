import { isDeepStrictEqual } from "node:util";
import { bindStore } from "@gesso/client-adapter/zustand";
import { expect } from "vitest";
import { createStore } from "zustand/vanilla";
import { runWithClientId } from "../concurrent-tabs.ts";
import { createTab } from "../tabs.ts";
import { diffViews, flattenCanvas, getChangedKeys, isEntityKey } from "./cells.ts";
import { EDIT_KINDS, mutateCanvas } from "./edits.ts";

/** A tab that edits through the adapter's calls or, with `hasStore`, through a Zustand store. */
export class TabWriter {
  isOnline = true;
  tab;
  #store;
  #run;
  #options;
  #seenEdits = new Set();
  #unsentEdits = [];
  /** This tab's last write of each cell since it was opened. An undo can change no other cell. */
  #ownWrites;

  constructor(run, name, options) {
    this.name = name;
    this.#run = run;
    this.#options = options;
  }

  async open() {
    const { server, history, generator, oracle } = this.#run;
    const { user, hasStore, hasLocalCopy } = this.#options;
    this.tab = runWithClientId(generator.pickInteger(1, 2 ** 31 - 1) * 2, () =>
      createTab(server, user, { offline: hasLocalCopy }),
    );
    if (!this.isOnline) this.tab.disconnect();
    await this.tab.ready;
    this.tab.onConflict((conflict) => history.addConflict(this.name, conflict));
    this.#ownWrites = new Map();
    if (!hasStore) return;
    this.#store = createStore(() => ({ nodes: [], edges: [] }));
    bindStore(this.tab, this.#store, {
      textFields: ["prompt"],
      onError: (error) => oracle.addViolation("rejected edit", this.name, error.stack),
    });
  }

  getCanvasData() {
    return this.#store?.getState() ?? this.tab.toCanvasData();
  }

  edit(choice) {
    const { applyToTab } = EDIT_KINDS[choice.name];
    if (!this.#store && !applyToTab) return false;
    const before = flattenCanvas(this.getCanvasData());
    const edited = mutateCanvas(this.getCanvasData(), choice, this.#run.generator);
    if (!edited) return false;
    const after = flattenCanvas(edited.canvasData);
    if (this.#store) this.#setStoreState(edited.canvasData);
    else applyToTab(this.tab, edited.node, edited.canvasData);
    for (const key of getChangedKeys(after, flattenCanvas(this.getCanvasData())))
      this.#run.oracle.addViolation("wrong local result", key, `${this.name} ran ${choice.name}`);
    return this.#recordEdit(choice.name, before, after, diffViews(before, after));
  }

  /** Runs `undo` or `redo`, and records its visible effect as an edit. */
  revertStep(name) {
    const before = flattenCanvas(this.getCanvasData());
    if (this.#hasHiddenTyping(before)) return false;
    this.tab[name]();
    const after = flattenCanvas(this.getCanvasData());
    // A restored node or edge must have its earlier cells, so those are not new writes.
    const writes = diffViews(before, after).filter(
      ({ key, containerKeys }) => isEntityKey(key) || before.cells.has(containerKeys[0]),
    );
    for (const { key, containerKeys } of writes) {
      const isInRestoredItem = containerKeys.some((itemKey) => !before.cells.has(itemKey));
      if (this.#ownWrites.has(key) || isInRestoredItem) continue;
      this.#run.oracle.addViolation("foreign undo", key, `${this.name} never wrote this cell`);
    }
    return this.#recordEdit(name, before, after, writes);
  }

  setOnline(isOnline) {
    if (this.isOnline === isOnline) return false;
    this.isOnline = isOnline;
    if (isOnline) this.tab.reconnect();
    else this.tab.disconnect();
    return true;
  }

  /** Closes and reopens the tab. Returns the name of the case that this exercised. */
  async reload() {
    const { hasLocalCopy } = this.#options;
    const { generator, oracle } = this.#run;
    const before = flattenCanvas(this.getCanvasData());
    await this.tab.close();
    // Without a local copy, unsent edits are discarded. They were never acknowledged.
    if (!hasLocalCopy) this.#unsentEdits = [];
    this.isOnline = !hasLocalCopy || generator.testChance(0.5);
    await this.open();
    if (!this.isOnline) {
      for (const key of getChangedKeys(before, flattenCanvas(this.getCanvasData())))
        oracle.addViolation("wrong local result", key, `${this.name} reloaded its local copy`);
    }
    if (!hasLocalCopy) return "reloadWithoutCopy";
    return this.#unsentEdits.length ? "reloadWithUnsentEdits" : "reloadWithCopy";
  }

  async waitForAcknowledgement() {
    await this.#run.waitUntil(() => /saved|refused/.test(this.tab.status.get().state));
    expect(this.tab.status.get(), this.name).toMatchObject({ state: "saved", reason: undefined });
    await this.tab.saved();
    for (const edit of this.#unsentEdits.splice(0))
      this.#run.history.acknowledgeEdit(edit, this.tab);
  }

  /** Records that the tab has received every acknowledged edit. */
  markSynced() {
    this.#seenEdits = new Set(this.#run.history.acknowledgedEdits);
  }

  /** An undo of typing in a node that someone else deleted has no effect that can be recorded. */
  #hasHiddenTyping(view) {
    return this.#ownWrites.values().some(({ kind, containerKeys: [nodeKey] }) => {
      const ownNodeWrite = this.#ownWrites.get(nodeKey);
      const isOwnDeletion = ownNodeWrite && ownNodeWrite.value === undefined;
      return kind === "character" && !view.cells.has(nodeKey) && !isOwnDeletion;
    });
  }

  #recordEdit(name, before, after, writes) {
    const fields = { author: this.name, seenEdits: this.#seenEdits, name, before, after, writes };
    const edit = this.#run.history.createEdit(fields);
    const changedObjectKeys = before.objectKeys.symmetricDifference(after.objectKeys);
    if (!writes.length && !edit.reorderedKeys.length && !changedObjectKeys.size) return false;
    for (const write of writes) this.#ownWrites.set(write.key, write);
    this.#seenEdits.add(edit);
    this.#unsentEdits.push(edit);
    return true;
  }

  /** Preserves the identity of unchanged nodes and edges, as a host's reducers do. */
  #setStoreState({ nodes, edges }) {
    const reuseEqualItems = (items, previousItems) =>
      items.map((item) => previousItems.find((other) => isDeepStrictEqual(item, other)) ?? item);
    this.#store.setState((state) => ({
      nodes: reuseEqualItems(nodes, state.nodes),
      edges: reuseEqualItems(edges, state.edges),
    }));
  }
}

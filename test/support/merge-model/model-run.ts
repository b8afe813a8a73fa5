import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { expect } from "vitest";
import * as Y from "yjs";
import { createTestCanvas } from "../server.ts";
import { openTab } from "../tabs.ts";
import { flattenCanvas, getChangedKeys } from "./cells.ts";
import {
  buildInitialCanvas,
  createGenerator,
  EDIT_KINDS,
  getEditableNodeIds,
  PROMPT_NODE_IDS,
} from "./edits.ts";
import { History } from "./history.ts";
import { AgentWriter, Autosaver } from "./http-writers.ts";
import { Oracle } from "./oracle.ts";
import { TabWriter } from "./tab-writer.ts";

const SYNC_TIMEOUT_MS = 15_000;
/** In steps. */
const VIEWER_JOIN_INTERVAL = 5;
const TAB_OPTIONS = {
  adapterTab: { hasStore: false, hasLocalCopy: true },
  adapterTabWithoutCopy: { hasStore: false, hasLocalCopy: false },
  storeTab: { hasStore: true, hasLocalCopy: true },
  storeTabWithoutCopy: { hasStore: true, hasLocalCopy: false },
};
const EDIT_NAMES = Object.keys(EDIT_KINDS);
const REQUIRED_CASES = [
  ...EDIT_NAMES,
  ...EDIT_NAMES.filter((name) => EDIT_KINDS[name].toPlan).map((name) => `agent ${name}`),
  ...["undo", "redo", "disconnect", "reconnect", "editSimultaneously", "restartServer"],
  ...["reloadWithUnsentEdits", "reloadWithoutCopy", "saveWithMerge", "saveAfterRebase"],
];

/**
 * A seeded schedule of edits on a real server. Each step ends when all connected tabs have synced,
 * so what each writer has seen is known exactly. Writes are concurrent if a tab is offline, if an
 * autosaver's base is stale, or if tabs edit in the same tick.
 */
export class ModelRun {
  history = new History();
  oracle = new Oracle(this.history);
  /** The server's `canvasData` and `canvasRevision` after the last step. */
  stored;
  /** The session of the current step's HTTP request, which cannot be told of later conflicts. */
  requestSession;
  #owner;
  #tabs = [];
  #autosavers = [];
  #agent;
  /** A read-only replica. It joins again at intervals, so that its handshake is redacted. */
  #viewerTab;
  #viewer;
  #recentChoices = [];
  #exercisedCases = new Set();

  constructor(seed) {
    this.generator = createGenerator(seed);
  }

  async start() {
    const canvasData = buildInitialCanvas(this.generator);
    const { server, owner, viewer, agent, createCanvasClient } = await createTestCanvas({
      canvasData,
    });
    this.server = server;
    this.#owner = owner;
    this.#viewer = viewer;
    this.#viewerTab = await openTab(server, viewer);
    // Each tab has its own user, because one user's tabs also sync while they are offline.
    for (const [name, options] of Object.entries(TAB_OPTIONS)) {
      await owner.put(`/members/${name}`, { role: "editor" });
      const writer = new TabWriter(this, name, {
        ...options,
        user: await createCanvasClient(name),
      });
      await writer.open();
      this.#tabs.push(writer);
    }
    const [{ tab }] = this.#tabs;
    for (const id of PROMPT_NODE_IDS) {
      const { data } = canvasData.nodes.find((node) => node.id === id);
      data.prompt += this.generator.createCharacter();
      tab.text(id, "prompt").set(data.prompt);
    }
    await this.#tabs[0].reload();
    const [before, after] = [flattenCanvas({ nodes: [], edges: [] }), flattenCanvas(canvasData)];
    this.history.acknowledgeEdit(
      this.history.createEdit({ author: "owner", name: "creates", seenEdits: [], before, after }),
    );
    await this.#syncAndCheck();
    this.#agent = new AgentWriter(this, { agent, owner });
    this.#autosavers = [
      new Autosaver(this, "mergingAutosaver", { user: owner, merge: true }),
      new Autosaver(this, "rebasingAutosaver", { user: owner, merge: false }),
    ];
    for (const autosaver of this.#autosavers) await autosaver.open();
  }

  /** Returns the required kinds of action that have not occurred yet. */
  getMissingCases() {
    return REQUIRED_CASES.filter((name) => !this.#exercisedCases.has(name));
  }

  async runStep() {
    const { pickItem } = this.generator;
    const tab = pickItem(this.#tabs);
    const autosaver = pickItem(this.#autosavers);
    // Each action returns the case that it exercised: true for its own name, and false for none.
    const weightedActions = {
      editInTab: [36, () => this.#runEdit(tab)],
      editInAutosaver: [12, () => this.#runEdit(autosaver)],
      editInAgent: [7, () => this.#runAgentEdit()],
      editSimultaneously: [4, () => this.#editSimultaneously()],
      save: [8, () => autosaver.save()],
      undo: [8, () => tab.revertStep("undo")],
      redo: [2, () => tab.revertStep("undo") && tab.revertStep("redo")],
      disconnect: [11, () => tab.setOnline(false)],
      reconnect: [7, () => tab.setOnline(true)],
      reload: [4, () => tab.reload()],
      restartServer: [1, () => this.#restartServer()],
    };
    const name = pickItem(
      Object.entries(weightedActions).flatMap(([name, [weight]]) => Array(weight).fill(name)),
    );
    this.history.step++;
    this.requestSession = {};
    const result = await weightedActions[name][1]();
    if (result) this.#exercisedCases.add(result === true ? name : result);
    if (this.history.step % VIEWER_JOIN_INTERVAL === 0) {
      await this.#syncAndCheck();
      this.#viewerTab.close();
      this.#viewerTab = await openTab(this.server, this.#viewer);
    }
    await this.#syncAndCheck();
  }

  /** Saves everything that is unsent, and returns the violations of the whole run. */
  async finish() {
    for (const writer of [...this.#tabs, ...this.#autosavers]) {
      this.history.step++;
      this.requestSession = {};
      await (writer instanceof Autosaver ? writer.save() : writer.setOnline(true));
      await this.#syncAndCheck();
    }
    const violations = this.oracle.collectViolations();
    // A promoted viewer uploads its state, which must change nothing.
    const { canvasRevision } = this.stored;
    await this.#owner.put("/members/viewer", { role: "editor" });
    await expect.poll(() => this.#viewerTab.status.get().state).toBe("saved");
    expect(await this.#owner.revision()).toBe(canvasRevision);
    return violations;
  }

  /** Polls `predicate` every millisecond. Returns false after `SYNC_TIMEOUT_MS`. */
  async waitUntil(predicate) {
    const deadline = Date.now() + SYNC_TIMEOUT_MS;
    while (!predicate() && Date.now() < deadline) await sleep(1);
    return predicate();
  }

  /** Half of the choices repeat a recent topic and node, which makes conflicts frequent. */
  #chooseEdit(writer, names) {
    const { pickItem, testChance } = this.generator;
    const recent = testChance(0.5) && pickItem(this.#recentChoices.slice(-4));
    const isRelated = (name) => EDIT_KINDS[name].topic === EDIT_KINDS[recent.name].topic;
    const relatedName = recent && pickItem(names.filter(isRelated));
    if (relatedName) return { name: relatedName, nodeId: recent.nodeId };
    const missingName =
      testChance(0.5) && pickItem(names.filter((name) => !this.#exercisedCases.has(name)));
    const nodeId = pickItem(getEditableNodeIds(writer.getCanvasData()));
    return { name: missingName || pickItem(names), nodeId };
  }

  #runEdit(writer) {
    for (let attempt = 0; attempt < 5; attempt++) {
      const choice = this.#chooseEdit(writer, EDIT_NAMES);
      if (!writer.edit(choice)) continue;
      this.#recentChoices.push(choice);
      return choice.name;
    }
    return false;
  }

  async #runAgentEdit() {
    const names = EDIT_NAMES.filter((name) => EDIT_KINDS[name].toPlan);
    const missingNames = names.filter((name) => !this.#exercisedCases.has(`agent ${name}`));
    const choice = this.#chooseEdit(this.#agent, missingNames.length ? missingNames : names);
    this.#recentChoices.push(choice);
    return (await this.#agent.edit(choice)) && `agent ${choice.name}`;
  }

  #editSimultaneously() {
    const choice = this.#chooseEdit(this.#tabs[0], EDIT_NAMES);
    const writerCount = this.#getOnlineTabs().filter((writer) => writer.edit(choice)).length;
    if (writerCount) this.#exercisedCases.add(choice.name);
    return writerCount > 1;
  }

  async #restartServer() {
    const tabs = [this.#viewerTab, ...this.#getOnlineTabs().map(({ tab }) => tab)];
    for (const tab of tabs) tab.disconnect();
    await this.server.restart();
    for (const tab of tabs) tab.reconnect();
    return true;
  }

  #getOnlineTabs() {
    return this.#tabs.filter(({ isOnline }) => isOnline);
  }

  async #syncAndCheck() {
    const writers = this.#getOnlineTabs();
    for (const writer of writers) await writer.waitForAcknowledgement();
    this.stored = await this.#owner.read();
    const view = flattenCanvas(this.stored.canvasData);
    for (const writer of writers) {
      const { tab } = writer;
      // A write that changes no value shows only in the state vector.
      const getClocks = ({ doc }) => Y.decodeStateVector(Y.encodeStateVector(doc));
      await this.waitUntil(
        () =>
          isDeepStrictEqual(tab.toCanvasData(), this.stored.canvasData) &&
          writers.every((other) => isDeepStrictEqual(getClocks(other.tab), getClocks(tab))),
      );
      const message = `${writer.name} has diverged from the server at step ${this.history.step}`;
      expect(tab.toCanvasData(), message).toEqual(this.stored.canvasData);
      for (const key of getChangedKeys(view, flattenCanvas(writer.getCanvasData())))
        this.oracle.addViolation("divergence", key, `the store of ${writer.name} differs`);
      writer.markSynced();
    }
    const readViewerData = () => this.#viewerTab.toCanvasData();
    await this.waitUntil(() => isDeepStrictEqual(readViewerData(), this.stored.canvasData));
    const message = `The viewer has diverged from the server at step ${this.history.step}`;
    expect(readViewerData(), message).toEqual(this.stored.canvasData);
    this.oracle.checkView(view, new Set([this.requestSession, ...writers.map(({ tab }) => tab)]));
  }
}

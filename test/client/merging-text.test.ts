import { describe, expect, test } from "vitest";
import {
  buildMergeCanvas,
  MERGE_ORDER_TITLE,
  MERGE_ORDERS,
  openConcurrentTabs,
} from "../support/concurrent-tabs.ts";
import { buildPlan } from "../support/samples.ts";
import { connectStockClient } from "../support/sockets.ts";

const setStoreText = ({ updateNode }, key, value) =>
  updateNode(({ data }) => Object.assign(data, { [key]: value }));

/** Each way in which a tab can write a text. */
const TEXT_WRITERS = [
  { name: "a store", key: "text", write: setStoreText },
  {
    name: "updateData",
    key: "text",
    write: ({ tab }, _, text) => tab.updateData("node", { text }),
  },
  { name: "setNote", key: "note", write: ({ tab }, _, note) => tab.setNote("node", note) },
  { name: "a store", key: "note", write: setStoreText },
  { name: "a store", key: "prompt", write: setStoreText },
  {
    name: "canvas.text",
    key: "prompt",
    write: ({ tab }, key, value) => tab.text("node", key).set(value),
  },
];

/** Runs an agent's plan on `node`, approves it if the policy requires that, and checks its state. */
async function runAgentPlan({ agent, owner }, operation, fields) {
  const baseCanvasRevision = await owner.revision();
  const plan = buildPlan(operation, { sourceNodeIds: ["node"], baseCanvasRevision, ...fields });
  await agent.propose(plan);
  for (const approval of await owner.approvals()) await owner.decide(approval);
  expect(await owner.operation(plan.operationId)).toMatchObject({ state: "verified" });
}

describe.each(MERGE_ORDERS)(MERGE_ORDER_TITLE, (order) => {
  const openTabs = (data, options) => openConcurrentTabs(order, buildMergeCanvas(data), options);

  test.each(TEXT_WRITERS)("$name merges data.$key by character", async ({ key, write }) => {
    const bindOptions = write === setStoreText ? { textFields: ["prompt"] } : {};
    const { A, B, editOffline } = await openTabs({ [key]: "one two three" }, { bindOptions });
    const { node } = await editOffline(() => {
      // A changes both ends in one write, which must keep B's edits between them.
      write(A, key, "1 one two three!");
      write(B, key, "one 2 three");
    });
    expect(node.data[key]).toBe("1 one 2 three!");
    expect([A.conflicts, B.conflicts]).toEqual([[], []]);
  });

  test("a named string merges with a writer that has not named it", async () => {
    const { A, B, editOffline } = await openTabs({ prompt: "a cat" });
    A.tab.text("node", "prompt").set("a red cat");
    const { node } = await editOffline(() => {
      A.tab.text("node", "prompt").set("a red cat, asleep");
      B.tab.updateData("node", { prompt: "Draw a red cat" });
    });
    expect(node.data.prompt).toBe("Draw a red cat, asleep");
  });

  test("a first keystroke offline keeps the agent's concurrent update_text", async () => {
    const fixture = await openTabs({ text: "Summer sale" });
    const { node } = await fixture.editOffline(async () => {
      fixture.A.tab.text("node").set("Summer sale!");
      await runAgentPlan(fixture, "update_text", { text: "Big Summer sale" });
    });
    expect(node.data.text).toBe("Big Summer sale!");
  });

  test("a note written offline keeps the agent's concurrent update_note", async () => {
    const fixture = await openTabs({ note: "Crop it" });
    const { node } = await fixture.editOffline(async () => {
      fixture.A.tab.setNote("node", "Crop it tighter");
      await runAgentPlan(fixture, "update_note", { note: "Done: Crop it" });
    });
    expect(node.data.note).toBe("Done: Crop it tighter");
  });

  test("two tabs that start typing from different texts share the common part", async () => {
    const { A, B, first, second, syncTabs } = await openTabs({ text: "Agenda: one, two." });
    A.tab.disconnect();
    B.tab.updateData("node", { text: "Agenda: one, two, three." });
    await B.tab.saved();
    B.tab.disconnect();
    A.tab.text("node").set("Agenda: one, two. A");
    B.tab.text("node").set("Agenda: one, two, three. B");
    for (const { tab } of [first, second]) {
      tab.reconnect();
      await tab.saved();
    }
    expect((await syncTabs()).node.data.text).toBeOneOf([
      "Agenda: one, two, three. A B",
      "Agenda: one, two, three. B A",
    ]);
  });

  test("a note that both create has both texts, and its annotation mirrors it", async () => {
    const { A, B, editOffline } = await openTabs({});
    const { node } = await editOffline(() => {
      A.tab.setNote("node", "Too dark. ");
      B.tab.setNote("node", "Crop it. ");
    });
    expect(node.data.note).toBeOneOf(["Too dark. Crop it. ", "Crop it. Too dark. "]);
    expect(node.data.metadata.annotations).toMatchObject([{ text: node.data.note }]);
    expect([A.conflicts, B.conflicts]).toEqual([[], []]);
  });

  test("clearing a note keeps the words that were added concurrently", async () => {
    const { A, B, editOffline } = await openTabs({});
    A.tab.setNote("node", "Too dark. ");
    const { node } = await editOffline(() => {
      A.tab.setNote("node", "");
      B.tab.setNote("node", "Too dark. Crop it.");
    });
    expect(node.data.note).toBe("Crop it.");
  });

  test("concurrent edits do not split surrogate pairs", async () => {
    const { A, B, editOffline } = await openTabs({ text: "😀 😁 😂" });
    const { node } = await editOffline(() => {
      setStoreText(A, "text", "😃 😀 😁 😂");
      setStoreText(B, "text", "😀 😄 😂");
    });
    expect(node.data.text).toBe("😃 😀 😄 😂");
  });

  test("a text edit that its node's deleter had not seen survives undo, redo and undo", async () => {
    const { A, B, editOffline, syncTabs } = await openTabs({ text: "one two" });
    await editOffline(() => {
      A.store.setState(({ nodes }) => ({ nodes: nodes.slice(1) }));
      B.tab.text("node").set("two three");
    });
    A.tab.undo();
    A.tab.redo();
    expect((await syncTabs()).node).toBeUndefined();
    A.tab.undo();
    expect((await syncTabs()).node.data.text).toBe("two three");
  });

  test("an undo of a store's text edit keeps the other tab's characters", async () => {
    const { A, B, editOffline, syncTabs } = await openTabs({ text: "middle" });
    await editOffline(() => {
      setStoreText(A, "text", "A middle");
      setStoreText(B, "text", "middle B");
    });
    A.tab.undo();
    expect((await syncTabs()).node.data.text).toBe("middle B");
  });
});

test("a PUT restores a deleted node with an edited note, whose annotation then mirrors it", async () => {
  const { A, owner, syncTabs } = await openConcurrentTabs(MERGE_ORDERS[0], buildMergeCanvas());
  A.tab.setNote("node", "Too dark");
  await syncTabs();
  const { canvasData } = await owner.read();
  canvasData.nodes[0].data.note = "Too dark, and too small";
  A.tab.deleteNodes("node");
  await syncTabs();
  const response = await owner.put("", { canvasData, baseCanvasRevision: await owner.revision() });
  expect(response.error).toBeUndefined();
  expect((await syncTabs()).node.data).toMatchObject({
    note: "Too dark, and too small",
    metadata: { annotations: [{ text: "Too dark, and too small" }] },
  });
});

test("a stock client's data.text takes effect after somebody has typed", async () => {
  const canvasData = buildMergeCanvas({ text: "Draft" });
  const { A, server, editor, syncTabs } = await openConcurrentTabs(MERGE_ORDERS[0], canvasData);
  A.tab.text("node").set("Draft 1");
  await syncTabs();
  const stockClient = await connectStockClient(server, editor.token);
  for (const text of ["Final", "Final, again"]) {
    stockClient.edits.set("node/data.text", text);
    await expect.poll(() => A.tab.text("node").get()).toBe(text);
    A.tab.text("node").set(`${text}!`);
    expect((await syncTabs()).node.data.text).toBe(`${text}!`);
    await expect.poll(() => stockClient.canvas.node("node").data.text).toBe(`${text}!`);
  }
});

describe("a text that two pastes of 600 kB made longer than the value limit", () => {
  const PASTE_LENGTH = 600_000;

  async function setUpLongText() {
    const fixture = await openConcurrentTabs(MERGE_ORDERS[0], buildMergeCanvas({ text: "|" }));
    await fixture.editOffline(() => {
      fixture.A.tab.text("node").set(`${"a".repeat(PASTE_LENGTH)}|`);
      fixture.B.tab.text("node").set(`|${"b".repeat(PASTE_LENGTH)}`);
    });
    const readLength = async () => (await fixture.syncTabs()).node?.data.text.length;
    expect(await readLength()).toBe(2 * PASTE_LENGTH + 1);
    return { ...fixture, readLength };
  }

  test("can be shortened by each writer, but not lengthened", async () => {
    const { A, B, owner, readLength } = await setUpLongText();
    const text = A.tab.text("node");
    expect(() => text.set(`${text.get()}!`)).toThrow(
      expect.objectContaining({ code: "too_large" }),
    );
    text.set(text.get().slice(0, -1));
    expect(await readLength()).toBe(2 * PASTE_LENGTH);
    setStoreText(B, "text", text.get().slice(1));
    expect(await readLength()).toBe(2 * PASTE_LENGTH - 1);

    const { canvasData, canvasRevision } = await owner.read();
    canvasData.nodes[0].data.text = text.get().slice(1);
    const response = await owner.put("", { canvasData, baseCanvasRevision: canvasRevision });
    expect(response.error).toBeUndefined();
    expect(await readLength()).toBe(2 * PASTE_LENGTH - 2);
  });

  test("does not block other edits of its node, or an undo of a paste", async () => {
    const { A, B, readLength, syncTabs } = await setUpLongText();
    B.updateNode(({ data }) => Object.assign(data, { title: "Long" }));
    expect((await syncTabs()).node.data.title).toBe("Long");
    A.tab.undo();
    expect(await readLength()).toBe(PASTE_LENGTH + 1);
  });

  test("can be deleted with its node, which an undo restores", async () => {
    const { A, readLength } = await setUpLongText();
    A.tab.deleteNodes("node");
    expect(await readLength()).toBeUndefined();
    expect(A.tab.undo()).toEqual([]);
    expect(await readLength()).toBe(2 * PASTE_LENGTH + 1);
  });

  test.each([
    { name: "cleared", remove: (tab) => tab.text("node").set("") },
    { name: "deleted", remove: (tab) => tab.deleteNodes("node") },
  ])("can be restored from a revision after it was $name", async ({ remove }) => {
    const { A, owner, readLength } = await setUpLongText();
    const revision = await owner.revision();
    remove(A.tab);
    await A.tab.saved();
    await A.tab.api.restore(revision);
    expect(await readLength()).toBe(2 * PASTE_LENGTH + 1);
  });
});

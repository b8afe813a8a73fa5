import { describe, expect, test } from "vitest";
import * as Y from "yjs";
import { buildImageNode, buildPlan, buildTextNode } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";
import { openTab, waitForConvergence } from "../support/tabs.ts";

const buildCanvas = () => ({
  nodes: [
    buildImageNode("sampler", 0, 0, { params: { steps: 20, cfg: 7 }, tags: ["a"] }),
    buildTextNode("caption", "one two three", 0, 2000),
    { id: "box", type: "group", position: { x: 500, y: 200 }, width: 400, height: 300 },
    { id: "child", position: { x: 20, y: 40 }, parentId: "box" },
  ],
  edges: [{ id: "link", source: "sampler", target: "caption", label: "old" }],
});

/** Opens a tab and a stock client. `clientId` decides how Yjs orders their concurrent writes. */
async function openClients(clientId) {
  const { server, owner, editor, agent } = await createTestCanvas({ canvasData: buildCanvas() });
  const tab = await openTab(server, owner);
  const doc = Object.assign(new Y.Doc(), { clientID: clientId });
  const stock = await connectStockClient(server, editor.token, { doc });
  /** Waits until all replicas are equal and the server has the stock client's writes. */
  async function sync() {
    const marker = Math.random();
    stock.doc.getMap("marker").set("value", marker);
    await expect.poll(() => tab.doc.getMap("marker").get("value")).toBe(marker);
    const canvasData = await waitForConvergence(owner, tab);
    await expect.poll(() => stock.canvas.nodes()).toEqual(tab.nodes());
    await expect.poll(() => stock.canvas.edges()).toEqual(tab.edges());
    return canvasData;
  }
  /** Runs `editStock` offline, and uploads it after the edits of `editOthers` are stored. */
  async function editOffline(editStock, editOthers) {
    await sync();
    stock.provider.disconnect();
    editStock();
    await editOthers();
    await tab.saved();
    stock.provider.connect();
    await sync();
  }
  return { server, editor, agent, tab, stock, sync, editOffline };
}

describe.each([1, 2 ** 32 - 1])("a stock client with the client id %i", (clientId) => {
  test("replaces an object, a list and an edge, with the nested edits that it has seen", async () => {
    const { tab, stock, sync } = await openClients(clientId);
    tab.updateData("sampler", { params: { steps: 50, cfg: 7, seed: 1 }, tags: ["a", "b"] });
    tab.edit((_, draft) => draft.setEdge("link", { ...tab.edges()[0], label: "new" }));
    await sync();
    stock.edits.set("sampler/data.params", { steps: 20, cfg: 9 });
    stock.edits.set("sampler/data.tags", ["c"]);
    stock.doc.getMap("edges").set("link", { source: "box", target: "caption", label: "old" });
    const { nodes, edges } = await sync();
    expect(nodes[0].data).toMatchObject({ tags: ["c"] });
    expect(nodes[0].data.params).toEqual({ steps: 20, cfg: 9 });
    expect(edges).toEqual([{ id: "link", source: "box", target: "caption", label: "old" }]);

    stock.edits.set("sampler/data.params", null);
    expect((await sync()).nodes[0].data).not.toHaveProperty("params");
  });

  test("merges whole values that it wrote offline with the edits that it has not seen", async () => {
    const { tab, stock, editOffline } = await openClients(clientId);
    await editOffline(
      () => {
        stock.edits.set("sampler/data.params", { steps: 50, cfg: 7 });
        stock.edits.set("sampler/data.tags", ["a", "stock"]);
        stock.edits.set("caption/data.text", "zero one two three");
        stock.doc.getMap("edges").set("link", { source: "box", target: "caption", label: "old" });
      },
      () => {
        tab.updateData("sampler", { params: { steps: 20, cfg: 12 }, tags: ["a", "tab"] });
        tab.text("caption").set("one two three four");
        tab.edit((_, draft) => draft.setEdge("link", { ...tab.edges()[0], label: "new" }));
      },
    );
    expect(tab.node("sampler").data).toMatchObject({
      params: { steps: 50, cfg: 12 },
      tags: ["a", "tab", "stock"],
    });
    expect(tab.node("caption").data.text).toBe("zero one two three four");
    expect(tab.edges()).toMatchObject([{ source: "box", label: "new" }]);
  });

  test("merges with another stock client's whole values", async () => {
    const { server, editor, tab, stock, editOffline } = await openClients(clientId);
    const other = await connectStockClient(server, editor.token);
    await editOffline(
      () => {
        stock.edits.set("sampler/data.params", { steps: 50, cfg: 7 });
        stock.edits.set("caption/data.text", "ONE two three");
      },
      async () => {
        other.edits.set("sampler/data.params", { steps: 20, cfg: 12 });
        other.edits.set("caption/data.text", "one two THREE");
        await expect.poll(() => tab.node("caption").data.text).toBe("one two THREE");
      },
    );
    expect(tab.node("sampler").data.params).toEqual({ steps: 50, cfg: 12 });
    expect(tab.node("caption").data.text).toBe("ONE two THREE");
  });

  test("does not replace an agent's acknowledged scalar with an older offline write", async () => {
    const { agent, tab, stock, editOffline } = await openClients(clientId);
    const plan = buildPlan("rename_node", { sourceNodeIds: ["sampler"], title: "Agent" });
    await editOffline(
      () => stock.edits.set("sampler/data.title", "Offline"),
      async () => expect((await agent.propose(plan)).status).toBe(200),
    );
    expect(tab.node("sampler").data.title).toBe("Agent");
  });

  test("sets, removes and sets a text again after typing", async () => {
    const { tab, stock, sync } = await openClients(clientId);
    tab.text("caption").set("typed");
    await sync();
    for (const text of ["from stock", null, "again"]) {
      stock.edits.set("caption/data.text", text);
      await sync();
      expect(tab.node("caption").data.text).toBe(text ?? undefined);
    }
  });

  test("changes a typed text by replacing the node, and leaves it if the text is as created", async () => {
    const { tab, stock, sync } = await openClients(clientId);
    tab.text("caption").set("typed");
    tab.moveNode("caption", { x: 1, y: 2 });
    await sync();
    const created = stock.nodes.get("caption");
    stock.nodes.set("caption", { ...created, data: { ...created.data, title: "Title" } });
    await sync();
    expect(tab.node("caption").data).toMatchObject({ text: "typed", title: "Title" });
    stock.nodes.set("caption", { ...created, data: { text: "replaced" } });
    await sync();
    expect(tab.node("caption")).toMatchObject({
      position: { x: 1, y: 2 },
      data: { text: "replaced" },
    });
  });

  test("writes one member of a group without resetting the others", async () => {
    const { tab, stock, sync } = await openClients(clientId);
    tab.edit((_, draft) => draft.setField("child", "parentId", "sampler"));
    await sync();
    stock.edits.set("child/position", { x: 5, y: 5 });
    stock.edits.set("box/size", { width: 600, height: 500 });
    await sync();
    expect(tab.node("child")).toMatchObject({ parentId: "sampler", position: { x: 5, y: 5 } });
    expect(tab.node("box")).toMatchObject({ width: 600, height: 500 });
    stock.edits.set("child/parentId", "box");
    stock.edits.set("box/width", 700);
    await sync();
    expect(tab.node("child")).toMatchObject({ parentId: "box", position: { x: 5, y: 5 } });
    expect(tab.node("box")).toMatchObject({ height: 500, size: { width: 700, height: 500 } });
  });

  test.each([
    ["its entry in nodes", ({ nodes }) => nodes.delete("box")],
    ["the deleted edit", ({ edits }) => edits.set("box/deleted", true)],
  ])("leaves a child where it was when it deletes the parent by %s", async (_, deleteBox) => {
    const { tab, stock, sync } = await openClients(clientId);
    deleteBox(stock);
    await sync();
    expect(tab.node("child").position).toEqual({ x: 520, y: 240 });
    expect(tab.node("child")).not.toHaveProperty("parentId");
  });
});

test("a text plan that a replica and the server both apply inserts its text once", async () => {
  const { server, owner, agent } = await createTestCanvas({ canvasData: buildCanvas() });
  const tabs = [await openTab(server, owner), await openTab(server, owner)];
  const plan = buildPlan("update_note", { sourceNodeIds: ["caption"], note: "Check this" });
  for (const tab of tabs) {
    tab.disconnect();
    tab.apply(plan);
  }
  expect((await agent.propose(plan)).status).toBe(200);
  for (const tab of tabs) tab.reconnect();
  const { nodes } = await waitForConvergence(owner, ...tabs);
  expect(nodes[1].data.note).toBe("Check this");
});

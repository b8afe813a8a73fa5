import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { ensureSharedText, readCanvas } from "@gesso/canvas-doc";
import { createClient } from "@gesso/client-adapter";
import { compactLog } from "@gesso/server";
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { irregularCanvasArbitrary } from "../support/canvas-arbitraries.ts";
import { buildPlan } from "../support/samples.ts";
import { createTestCanvas, startTestServer } from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";
import { openTab, waitForConvergence } from "../support/tabs.ts";

const buildNode = (id, data = {}, type = "text") => ({
  id,
  type,
  position: { x: 0, y: 0 },
  size: { width: 100, height: 100 },
  data,
});
const CANVAS_DATA = {
  nodes: [
    buildNode("a", {
      text: "one two",
      prompt: "a cat",
      params: { steps: 20, cfg: 7 },
      tags: ["x"],
    }),
    buildNode("b"),
    buildNode("c"),
  ],
  edges: [{ id: "ab", source: "a", target: "b" }],
};

/** `save(edit)` puts the canvas as it was first read, after `edit` has modified a copy of it. */
async function createSavedCanvas(canvasData = CANVAS_DATA) {
  const canvas = await createTestCanvas({ canvasData });
  const base = await canvas.owner.read();
  const save = (edit, { user = canvas.owner, from = base, ...fields } = {}) => {
    const edited = structuredClone(from.canvasData);
    edit(edited.nodes[0].data, edited);
    const baseCanvasRevision = from.canvasRevision;
    return user.put("", { canvasData: edited, baseCanvasRevision, merge: true, ...fields });
  };
  return { ...canvas, base, save };
}

describe("a PUT with merge", () => {
  test("on the current base returns no canvasData, and reads no history", async () => {
    const { server, owner, save } = await createSavedCanvas();
    const listUpdates = vi.spyOn(server.store, "listUpdates");
    const { data } = await save((data) => (data.title = "Title"));
    expect(data).toMatchObject({ updatedNodeIds: ["a"], conflicts: [], omittedConflictCount: 0 });
    expect(data).not.toHaveProperty("canvasData");
    expect(data.canvasRevision).toBe(await owner.revision());
    expect(listUpdates).not.toHaveBeenCalled();
  });

  test("keeps both sides' edits in one operation, and returns the next base", async () => {
    const { owner, editor, save } = await createSavedCanvas();
    await save(
      (data, { nodes }) => {
        Object.assign(data, { text: "zero one two", tags: ["x", "theirs"] });
        data.params.cfg = 12;
        nodes.push(buildNode("theirs"));
      },
      { user: editor },
    );
    const eventCount = (await owner.events()).length;
    const { data } = await save((data, { nodes }) => {
      Object.assign(data, { text: "one two three", tags: ["x", "mine"], error: null });
      data.params.steps = 50;
      nodes.splice(2, 1);
    });

    expect(data).toMatchObject({ updatedNodeIds: ["a"], deletedNodeIds: ["c"], conflicts: [] });
    expect(data.canvasData.nodes.map(({ id }) => id)).toEqual(["a", "b", "theirs"]);
    expect(data.canvasData.nodes[0].data).toEqual({
      text: "zero one two three",
      prompt: "a cat",
      params: { steps: 50, cfg: 12 },
      tags: ["x", "theirs", "mine"],
      error: null,
    });
    const { canvasData, canvasRevision } = await owner.read();
    expect(data).toMatchObject({ canvasData, canvasRevision });
    expect(await owner.events()).toHaveLength(eventCount + 1);
  });

  test("keeps the stored side of each conflict, and reports the other", async () => {
    const { owner, editor, save } = await createSavedCanvas();
    await save(
      (data, edited) => {
        data.params.steps = 30;
        edited.nodes[1].data.title = "Kept";
        edited.nodes.pop();
      },
      { user: editor },
    );
    const stored = await owner.read();
    const newEdge = { id: "ac", source: "a", target: "c" };
    const { data } = await save((data, edited) => {
      data.params.steps = 50;
      edited.nodes[2].data.title = "Too late";
      edited.nodes.splice(1, 1);
      edited.edges = [newEdge];
    });
    expect(data.conflicts).toEqual([
      { nodeId: "a", path: "data.params.steps", lostValue: 50, currentValue: 30 },
      { nodeId: "b", path: "", currentValue: buildNode("b", { title: "Kept" }) },
      { nodeId: "c", path: "", lostValue: buildNode("c", { title: "Too late" }) },
      { edgeId: "ac", path: "", lostValue: newEdge },
    ]);
    expect(await owner.read()).toEqual(stored);
  });

  test("lists 100 conflicts, and counts the rest", async () => {
    const nodes = Array.from({ length: 130 }, (_, index) => buildNode(`n${index}`));
    const { save } = await createSavedCanvas({ nodes, edges: [] });
    const renameAll = (title) =>
      save((_, { nodes }) => nodes.map((node) => (node.data = { title })));
    await renameAll("First");
    const { data } = await renameAll("Second");
    expect(data).toMatchObject({ conflicts: { length: 100 }, omittedConflictCount: 30 });
  });

  test("merges a string by character if textFields names it, or someone typed in it", async () => {
    const { server, owner, editor, save } = await createSavedCanvas();
    await save((data) => (data.prompt = "a cat, indoors"), { user: editor });
    const editPrompt = (data) => (data.prompt = "a black cat");
    expect((await save(editPrompt)).data.conflicts).toMatchObject([{ path: "data.prompt" }]);
    const { data } = await save(editPrompt, { textFields: ["prompt"] });
    expect(data.canvasData.nodes[0].data.prompt).toBe("a black cat, indoors");

    const { doc } = await connectStockClient(server, editor.token);
    ensureSharedText(readCanvas(doc), "a", "data.prompt").insert(0, "Photo: ");
    await expect.poll(async () => (await owner.node("a")).data.prompt).toMatch(/^Photo/);
    await save((data) => (data.prompt += ", at night"), { from: data });
    expect((await owner.node("a")).data.prompt).toBe("Photo: a black cat, indoors, at night");
  });

  test("does not treat an expired slot lease as an edit", async () => {
    onTestFinished(() => void vi.useRealTimers());
    const { owner, agent, save } = await createSavedCanvas({
      nodes: [buildNode("a"), buildNode("slot", { slotType: "image" }, "agent-slot")],
    });
    const startGenerating = async (operationId) => {
      const fields = { operationId, targetSlotId: "slot", status: "generating" };
      expect((await agent.propose(buildPlan("update_slot", fields))).status).toBe(200);
    };
    await startGenerating("first");
    vi.setSystemTime((await owner.node("slot")).data.leaseExpiresAt + 1);
    const from = await owner.read();
    expect(from.canvasData.nodes[1].data.status).toBe("failed");
    await startGenerating("second");
    const { data } = await save((data) => (data.title = "Title"), { from });
    expect(data).toMatchObject({ updatedNodeIds: ["a"], conflicts: [] });
    expect((await owner.node("slot")).data.status).toBe("generating");
  });

  test("is applied once if it is repeated after further edits and a restart", async () => {
    const { server, owner, editor, save } = await createSavedCanvas();
    await save((data) => (data.params.steps = 30), { user: editor });
    const edit = (data) => {
      Object.assign(data, { text: "one two three", tags: ["x", "mine"] });
      data.params.steps = 50;
    };
    const [first, duplicate] = await Promise.all([save(edit), save(edit)]);
    expect([first.data.replayed, duplicate.data.replayed].sort()).toEqual([false, true]);
    const laterEdit = (data) => Object.assign(data, { text: "one two three four", tags: ["x"] });
    await save(laterEdit, { user: editor, from: first.data });
    await server.restart();

    const { canvasData, canvasRevision } = await owner.read();
    expect((await save(edit)).data).toMatchObject({
      operationId: first.data.operationId,
      replayed: true,
      conflicts: [{ path: "data.params.steps", lostValue: 50, currentValue: 30 }],
      canvasData,
      canvasRevision,
    });
    expect((await owner.node("a")).data).toMatchObject({ text: "one two three four", tags: ["x"] });
  });

  test("is retried by the HTTP client after a lost response", async () => {
    const { server, owner, editor, base, save } = await createSavedCanvas();
    let requestCount = 0;
    const loseFirstResponse = async (url, init) => {
      const response = await fetch(url, init);
      if (requestCount++) return response;
      await save((data) => (data.text += " four"), { user: editor, from: await editor.read() });
      throw new TypeError("fetch failed");
    };
    const client = createClient({ url: server.url, token: owner.token, fetch: loseFirstResponse });
    const edited = structuredClone(base.canvasData);
    edited.nodes[0].data.text += " three";
    const result = await client.canvas("board").save(edited, base.canvasRevision, { merge: true });
    expect(result.canvasData.nodes[0].data.text).toBe("one two three four");
    expect(requestCount).toBe(2);
  });

  test("rejects an unknown, foreign or compacted base with the current canvas", async () => {
    const { server, owner, base, save } = await createSavedCanvas();
    const client = await server.createClient("owner");
    const foreignRevision = (await client.post("/api/canvas", { id: "other" })).data.canvasRevision;
    for (const title of ["First", "Second"])
      await save((data) => (data.title = title), { from: await owner.read() });
    const { canvasData, canvasRevision } = await owner.read();
    const [{ key }] = await server.store.listCanvases({ limit: 1 });
    await compactLog(server.store, key, canvasRevision, "owner");
    const eventCount = (await owner.events()).length;

    for (const baseCanvasRevision of ["", "rev-7", foreignRevision, base.canvasRevision]) {
      expect(await save((data) => (data.text = "lost"), { baseCanvasRevision })).toMatchObject({
        status: 409,
        error: { code: "unknown_revision", details: { canvasData, canvasRevision } },
      });
    }
    expect(await owner.events()).toHaveLength(eventCount);
  });

  test("is required for a stale base and for textFields, and needs the edit permission", async () => {
    const { viewer, agent, save } = await createSavedCanvas();
    await save((data) => (data.title = "First"));
    const edit = (data) => (data.text = "second");
    for (const merge of [false, undefined])
      expect(await save(edit, { merge })).toMatchObject({
        status: 409,
        error: { code: "conflict" },
      });
    expect(await save(edit, { merge: false, textFields: ["prompt"] })).toMatchObject({
      status: 400,
      error: { message: expect.stringMatching(/textFields.*requires merge: true/) },
    });
    for (const user of [viewer, agent]) expect((await save(edit, { user })).status).toBe(403);
  });

  test("takes one request beside someone who types continuously", async () => {
    const fillerNodes = Array.from({ length: 1000 }, (_, index) => buildNode(`n${index}`));
    const nodes = [buildNode("a", { text: "|" }), ...fillerNodes];
    const { server, owner, editor, base } = await createSavedCanvas({ nodes, edges: [] });
    const tab = await openTab(server, editor);
    let [requestCount, transferredBytes, typedText, isTyping] = [0, 0, "", true];
    const typeCharacter = () => {
      tab.text("a").set(`k${tab.text("a").get()}`, 1);
      typedText += "k";
      return tab.saved();
    };
    const typing = (async () => {
      while (isTyping) await typeCharacter();
    })();
    const countingFetch = async (url, init) => {
      await typeCharacter();
      const response = await fetch(url, init);
      requestCount++;
      transferredBytes += init.body.length + (await response.clone().bytes()).length;
      return response;
    };
    const client = createClient({ url: server.url, token: owner.token, fetch: countingFetch });
    let saved = base;
    for (let index = 0; index < 10; index++) {
      saved.canvasData.nodes[0].data.text += ` ${index}`;
      const { canvasData, canvasRevision } = saved;
      saved = await client.canvas("board").save(canvasData, canvasRevision, { merge: true });
    }
    isTyping = false;
    await typing;

    const canvasData = await waitForConvergence(owner, tab);
    expect(canvasData.nodes[0].data.text).toBe(`${typedText}| 0 1 2 3 4 5 6 7 8 9`);
    expect(requestCount).toBe(10);
    expect(transferredBytes).toBeLessThan(10 * 2.1 * JSON.stringify(canvasData).length);
  });
});

test("PUT, revert and restore each read exactly, for data of any shape", async () => {
  const client = await (await startTestServer()).createClient("owner");
  await fc.assert(
    fc.asyncProperty(irregularCanvasArbitrary, irregularCanvasArbitrary, async (first, second) => {
      const { data: created } = await client.post("/api/canvas", { canvasData: first });
      const canvas = client.canvas(created.id);
      const expectContent = async (response, expected) => {
        expect(response.error ?? response.data.notReverted ?? []).toEqual([]);
        expect((await canvas.read()).canvasData).toEqual(expected);
        return response.data;
      };
      const body = { canvasData: second, baseCanvasRevision: created.canvasRevision };
      const saved = await expectContent(await canvas.put("", body), second);
      fc.pre(saved.canvasRevision !== created.canvasRevision);
      await expectContent(await canvas.post(`/operations/${saved.operationId}/revert`), first);
      await expectContent(
        await canvas.post("/restore", { revision: saved.canvasRevision }),
        second,
      );
    }),
    { numRuns: 30 },
  );
});

test("a deletion's original value is in no response, and its revert needs only the log", async () => {
  const { owner, agent, save } = await createSavedCanvas();
  await save((data) => (data.prompt = "a dog"));
  const editedNode = await owner.node("a");
  const { canvasRevision: baseCanvasRevision } = await owner.read();
  const plan = buildPlan("delete_node", { sourceNodeIds: ["a"], baseCanvasRevision });
  const dryRun = await agent.propose(plan, { dryRun: true });
  await agent.propose(plan);
  const [approval] = await owner.approvals();
  await owner.decide(approval);
  const responses = [dryRun.data, approval, await owner.operation(plan.operationId)];
  for (const response of responses.map((value) => JSON.stringify(value))) {
    expect(response).toContain("a dog");
    expect(response).not.toContain("a cat");
  }
  await owner.post(`/operations/${plan.operationId}/revert`);
  expect(await owner.node("a")).toEqual(editedNode);
});

test("a revert keeps an empty metadata object, also if format 2 logged the change", async () => {
  const { server, owner, save } = await createSavedCanvas({
    nodes: [buildNode("a", { metadata: {} })],
  });
  const { operationId } = (await save((data) => (data.metadata.seed = 7))).data;
  await server.stop();
  const database = new DatabaseSync(join(server.dataDirectory, "gesso.db"));
  const statement = "UPDATE events SET detail = replace(detail, ?1, '') WHERE instr(detail, ?1)";
  expect(database.prepare(statement).run(',"emptyParent":"data.metadata"').changes).toBe(1);
  database.close();
  await server.start();
  expect((await owner.post(`/operations/${operationId}/revert`)).data.updatedNodeIds).toEqual([
    "a",
  ]);
  expect((await owner.node("a")).data).toEqual({ metadata: {} });
});

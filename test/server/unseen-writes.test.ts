import { compactLog, verifyLog } from "@gesso/server";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { createHttpClient } from "../support/http.ts";
import { buildImageGrid, buildImageNode, buildMediaItem, buildPlan } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";
import { openTab } from "../support/tabs.ts";

const namedEvidence = { evidence: { targetSource: "named" } };

async function setUpCanvas(options) {
  const canvas = await createTestCanvas(options);
  const tab = await openTab(canvas.server, canvas.editor);
  return {
    ...canvas,
    tab,
    async editAsPerson(edit) {
      edit(tab);
      await tab.saved();
    },
    /** Returns the HTTP status: 200 if the plan was applied, and 202 if it needs approval. */
    propose: async (operation, fields, agent = canvas.agent) =>
      (await agent.propose(buildPlan(operation, fields))).status,
    async compact() {
      await canvas.agent.propose(buildPlan("create_text_node", { text: "Last" }));
      const revision = await canvas.owner.revision();
      await compactLog(canvas.server.store, "board", revision, "owner");
      await canvas.server.restart();
    },
  };
}

function freezeClock(now = Date.now()) {
  vi.useFakeTimers({ toFake: ["Date"], now });
  onTestFinished(() => vi.useRealTimers());
}

describe("a value that a person wrote", () => {
  const hero = { sourceNodeIds: ["hero"] };
  const cases = [
    ["update_note", { ...hero, note: "Agent" }, (tab) => tab.setNote("hero", "Mine")],
    ["update_note", { ...hero, note: "" }, (tab) => tab.setNote("hero", "Mine")],
    ["rename_node", { ...hero, title: "Agent" }, (tab) => tab.renameNode("hero", "Mine")],
    [
      "adjust_image",
      { ...hero, adjustments: { contrast: 2 } },
      (tab) => tab.updateData("hero", { metadata: { imageAdjustments: { brightness: 3 } } }),
    ],
    [
      "update_slot",
      { targetSlotId: "frame", label: "Agent" },
      (tab) => tab.updateData("frame", { label: "Mine" }),
    ],
    [
      "update_slot",
      { targetSlotId: "frame", slotType: "image" },
      (tab) => tab.updateData("frame", { slotType: "video" }),
    ],
    [
      "update_text",
      { sourceNodeIds: ["caption"], text: "Agent", ...namedEvidence },
      (tab) => tab.text("caption").set("Mine"),
    ],
    [
      "move_nodes",
      { positions: { hero: { x: -5000, y: 0 } }, ...namedEvidence },
      (tab) => tab.moveNode("hero", { x: 9, y: 9 }),
    ],
  ];

  test.each(cases)(
    "is replaced by %s %j only on a base that has it",
    async (name, fields, edit) => {
      const { owner, editAsPerson, propose } = await setUpCanvas();
      const staleRevision = await owner.revision();
      await editAsPerson(edit);
      const { canvasData, canvasRevision } = await owner.read();
      for (const base of [
        {},
        { baseCanvasRevision: staleRevision },
        { baseCanvasRevision: "foreign" },
        { baseCanvasUpdatedAt: new Date(Date.now() + 2000).toISOString() },
        { baseCanvasUpdatedAt: "2999-01-01T00:00:00Z" },
      ])
        expect(await propose(name, { ...fields, ...base }), JSON.stringify(base)).toBe(202);
      expect((await owner.read()).canvasData).toEqual(canvasData);
      expect(await propose(name, { ...fields, baseCanvasRevision: canvasRevision })).toBe(200);
    },
  );

  test("is protected when the person only deleted characters", async () => {
    const { owner, editAsPerson, propose } = await setUpCanvas();
    await editAsPerson((tab) => tab.setNote("hero", "Do not crop"));
    await editAsPerson((tab) => tab.setNote("hero", "Do not crop it"));
    const baseCanvasRevision = await owner.revision();
    await editAsPerson((tab) => tab.setNote("hero", "Do crop it"));
    expect(await propose("update_note", { ...hero, note: "x", baseCanvasRevision })).toBe(202);
  });

  test("does not block other fields, empty fields, a slot's status or the agent's rewrite", async () => {
    const { owner, editAsPerson, propose } = await setUpCanvas();
    await editAsPerson((tab) => tab.renameNode("hero", "Mine"));
    const baseCanvasRevision = await owner.revision();
    await editAsPerson((tab) => {
      tab.moveNode("hero", { x: 1, y: 0 });
      tab.updateData("frame", { label: "Mine", status: "failed" });
    });
    expect([
      await propose("rename_node", { ...hero, title: "First", baseCanvasRevision }),
      await propose("rename_node", { ...hero, title: "Second" }),
      await propose("update_note", { ...hero, note: "First" }),
      await propose("update_note", { ...hero, note: "Second" }),
      await propose("update_slot", { targetSlotId: "frame", status: "generating" }),
      await propose("fill_slot", { targetSlotId: "frame", mediaItems: [buildMediaItem("m")] }),
    ]).toEqual([200, 200, 200, 200, 200, 200]);
  });

  test.each(["created", "imported"])(
    "includes a note but not a title that was %s with the canvas",
    async (origin) => {
      const canvasData = { nodes: [buildImageNode("hero", 0, 0, { note: "Keep" })], edges: [] };
      const { owner, propose } = await setUpCanvas(origin === "created" ? { canvasData } : {});
      if (origin === "imported") expect((await owner.post("/import", canvasData)).status).toBe(200);
      expect(await propose("update_note", { ...hero, note: "Agent" })).toBe(202);
      expect(await propose("rename_node", { ...hero, title: "Agent" })).toBe(200);
    },
  );

  test("includes an imported edge whose id a plan derives again", async () => {
    const plan = buildPlan("link_nodes", { sourceNodeIds: ["hero", "caption"] });
    const source = await createTestCanvas();
    await source.agent.propose(plan);
    const { agent } = await createTestCanvas({
      canvasData: (await source.owner.read()).canvasData,
    });
    expect((await agent.propose({ ...plan, sourceNodeIds: ["hero", "frame"] })).status).toBe(202);
  });

  test("stays protected after a compaction", async () => {
    const { owner, editAsPerson, propose, compact } = await setUpCanvas();
    const baseCanvasRevision = await owner.revision();
    await editAsPerson((tab) => tab.renameNode("hero", "Mine"));
    await compact();
    expect(await propose("rename_node", { ...hero, title: "A" })).toBe(202);
    expect(await propose("rename_node", { ...hero, title: "A", baseCanvasRevision })).toBe(202);
  });
});

describe("baseCanvasUpdatedAt", () => {
  const rewriteFields = { sourceNodeIds: ["caption"], text: "Agent", ...namedEvidence };

  test("is not a base if it is the time of an event that changed no content", async () => {
    const { owner, editAsPerson, propose } = await setUpCanvas();
    await editAsPerson((tab) => tab.text("caption").set("Mine"));
    const { canvasUpdatedAt } = await owner.read();
    freezeClock(Date.now() + 5000);
    await owner.put("/members/other", { role: "viewer" });
    const clockTime = new Date().toISOString();
    expect(await propose("update_text", { ...rewriteFields, baseCanvasUpdatedAt: clockTime })).toBe(
      202,
    );
    expect(
      await propose("update_text", { ...rewriteFields, baseCanvasUpdatedAt: canvasUpdatedAt }),
    ).toBe(200);
  });

  test("is the first of several revisions in one millisecond", async () => {
    const { owner, editAsPerson, propose } = await setUpCanvas();
    // After the clock steps back, events keep the time of the latest one.
    freezeClock(Date.now() - 5000);
    await editAsPerson((tab) => tab.moveNode("hero", { x: 1, y: 0 }));
    const { canvasUpdatedAt } = await owner.read();
    await editAsPerson((tab) => tab.text("caption").set("Mine"));
    expect(await owner.read()).toMatchObject({ canvasUpdatedAt });
    expect(
      await propose("update_text", { ...rewriteFields, baseCanvasUpdatedAt: canvasUpdatedAt }),
    ).toBe(202);
  });
});

test("changes to people's nodes are summed for an hour, across agents, delegations and restarts", async () => {
  const nodes = buildImageGrid(40).map((node) => ({
    ...node,
    data: { ...node.data, note: "Keep" },
  }));
  const { server, owner, propose, createCanvasClient } = await setUpCanvas({
    canvasData: { nodes },
  });
  const eraseNotes = async (startIndex, endIndex, agent) => {
    const sourceNodeIds = nodes.slice(startIndex, endIndex).map(({ id }) => id);
    const baseCanvasRevision = await owner.revision();
    return propose("update_note", { sourceNodeIds, note: "", baseCanvasRevision }, agent);
  };
  expect(await eraseNotes(0, 15)).toBe(200);
  expect(await eraseNotes(15, 20, await createCanvasClient("owner", { agent: "other" }))).toBe(200);
  await server.restart();
  expect(await eraseNotes(20, 21)).toBe(202);
  expect(await eraseNotes(20, 21, await createCanvasClient("owner", { agent: "third" }))).toBe(202);
  const { data: delegation } = await owner.post("/delegations", { agent: "delegate" });
  const delegate = createHttpClient(server, delegation.token).canvas("board");
  expect(await eraseNotes(20, 21, delegate)).toBe(202);
  const baseCanvasRevision = await owner.revision();
  const moveFields = {
    positions: { n30: { x: 0, y: -900 } },
    baseCanvasRevision,
    ...namedEvidence,
  };
  expect(await propose("move_nodes", moveFields)).toBe(202);

  expect(await propose("rename_node", { sourceNodeIds: ["n0"], title: "Counted" })).toBe(200);
  expect(await propose("create_text_node", { text: "New" })).toBe(200);
  expect(await eraseNotes(20, 25, await createCanvasClient("editor", { agent: "other" }))).toBe(
    200,
  );
  freezeClock(Date.now() + 3_605_000);
  const [laterOwner, laterAgent] = [
    await createCanvasClient("owner"),
    await createCanvasClient("owner", { agent: "assistant" }),
  ];
  const sourceNodeIds = nodes.slice(25).map(({ id }) => id);
  const eraseFields = { sourceNodeIds, note: "", baseCanvasRevision: await laterOwner.revision() };
  expect(await propose("update_note", eraseFields, laterAgent)).toBe(200);
  expect(
    (await verifyLog(server.store, await server.store.getCanvas("board"))).fault,
  ).toBeUndefined();
});

describe("the agent's own nodes", () => {
  const untrustedEvidence = { evidence: { readUntrusted: true } };

  async function setUpOwnNodes(count, options) {
    const canvas = await setUpCanvas(options);
    const plans = Array.from({ length: count }, () => buildPlan("create_text_node", { text: "A" }));
    const { results } = (await canvas.agent.propose(plans)).data;
    const sourceNodeIds = results.flatMap(({ createdNodeIds }) => createdNodeIds);
    await expect.poll(() => canvas.tab.node(sourceNodeIds.at(-1))).toBeDefined();
    const rewrite = (ids = sourceNodeIds, agent = undefined) =>
      canvas.propose("update_text", { sourceNodeIds: ids, text: "B", ...untrustedEvidence }, agent);
    return { ...canvas, sourceNodeIds, rewrite };
  }

  test("are reworded and moved in any number, but not deleted", async () => {
    const { sourceNodeIds, rewrite, propose } = await setUpOwnNodes(30);
    expect([
      await rewrite(),
      await propose("rename_node", { sourceNodeIds, title: "T" }),
      await propose("move_nodes", { sourceNodeIds, layout: "row", ...untrustedEvidence }),
      await propose("rename_node", { sourceNodeIds: ["hero"], title: "T" }),
      await propose("delete_node", { sourceNodeIds: sourceNodeIds.slice(0, 1) }),
      await rewrite([...sourceNodeIds, "caption"]),
    ]).toEqual([200, 200, 200, 200, 202, 202]);
  });

  test("exclude a node that a person changed, and those of another agent", async () => {
    const { sourceNodeIds, rewrite, editAsPerson, createCanvasClient } = await setUpOwnNodes(2);
    const [firstId, secondId] = sourceNodeIds;
    await editAsPerson((tab) => tab.moveNode(firstId, { x: 9000, y: 0 }));
    expect([
      await rewrite([firstId]),
      await rewrite([secondId], await createCanvasClient("owner", { agent: "other" })),
      await rewrite([secondId], await createCanvasClient("editor", { agent: "assistant" })),
      await rewrite([secondId]),
    ]).toEqual([202, 202, 202, 200]);
  });

  test("exclude a node with copied metadata, and one whose creation was compacted", async () => {
    const { owner, sourceNodeIds, rewrite, editAsPerson, compact } = await setUpOwnNodes(1);
    const { metadata } = (await owner.node(sourceNodeIds[0])).data;
    await editAsPerson((tab) => tab.updateData("caption", { metadata }));
    expect(await rewrite(["caption"])).toBe(202);
    const [approval] = await owner.approvals();
    await owner.decide(approval, "reject");
    await compact();
    expect(await rewrite()).toBe(202);
  });

  test("do not exempt a move that carries a person's node, or replacing media", async () => {
    const { agent, tab, editAsPerson, propose } = await setUpCanvas();
    const mediaItems = [buildMediaItem("m")];
    const { data } = await agent.propose(buildPlan("insert_beside", { mediaItems }));
    const [id] = data.createdNodeIds;
    expect(await propose("replace_node_media", { sourceNodeIds: [id], mediaItems })).toBe(202);
    await expect.poll(() => tab.node(id)).toBeDefined();
    await editAsPerson(() => tab.setParent("caption", id));
    expect(await propose("move_nodes", { positions: { [id]: { x: 9000, y: 0 } } })).toBe(202);
  });

  test("are subject to the operator's minimum tier", async () => {
    const policy = { minimumTiers: { update_text: "high" } };
    expect(await (await setUpOwnNodes(1, { policy })).rewrite()).toBe(202);
  });
});

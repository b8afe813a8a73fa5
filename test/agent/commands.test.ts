import { createMediaInbox } from "@gesso/client-adapter";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { setUpAgentCanvas } from "../support/agent.ts";
import { buildImageNode } from "../support/samples.ts";
import { openTab } from "../support/tabs.ts";

describe.each(["zh", "en"])("rule-based planner, language %s", (language) => {
  const localize = (zh, en) => (language === "zh" ? zh : en);

  test("fills the selected slot with a labelled placeholder and focuses the viewport on it", async () => {
    const { sendChat, owner, readNodeBytes } = await setUpAgentCanvas();
    const reply = await sendChat(
      localize("在这个空框里生成一张图", "Generate an image in this empty slot"),
      ["frame"],
    );
    expect(reply.operations).toEqual(["fill_slot"]);
    expect((await owner.node("frame")).data).toMatchObject({
      status: "completed",
      filledNodeIds: reply.createdIds,
    });
    expect((await owner.node(reply.createdIds[0])).data.metadata).toMatchObject({
      placeholder: true,
      model: "placeholder",
    });
    expect(await sharp(await readNodeBytes(reply.createdIds[0])).metadata()).toMatchObject({
      width: 768,
      height: 768,
    });
    expect(reply.text).toMatch(localize("占位图", "placeholder"));
    expect(reply.getData("ViewOperation")).toMatchObject([
      { operation: "focus_latest_result", nodeIds: reply.createdIds, persist: false },
    ]);
    const variantsReply = await sendChat(localize("再出三版", "Three more"), ["frame"]);
    expect([
      variantsReply.createdIds.length,
      variantsReply.getData("Operation")[0].anchorNodeId,
    ]).toEqual([3, reply.createdIds[0]]);
  });

  test("an edit appends a revision with provenance metadata and leaves the original unchanged", async () => {
    const { sendChat, owner } = await setUpAgentCanvas();
    const originalNode = await owner.node("hero");
    const content = localize(
      "把选中图片背景换成白色",
      "Change the background of the selected image to white",
    );
    const reply = await sendChat(
      { id: "m1", role: "user", parts: [{ type: "text", text: content }] },
      ["hero"],
    );
    expect(reply.operations).toEqual(["append_revision"]);
    expect(await owner.node(reply.createdIds[0])).toMatchObject({
      position: { x: 440, y: 0 },
      data: {
        metadata: {
          revisionOf: "hero",
          sourceNodeId: "hero",
          prompt: content,
          model: "placeholder",
          messageId: "m1",
        },
      },
    });
    expect(await owner.node("hero")).toEqual(originalNode);
  });

  test.each(["legacy_canvas_media", "operation_shadow", "operation_authoritative"])(
    "inserts each of three variants exactly once in write-back mode %s",
    async (canvasAgentWritebackMode) => {
      const { server, sendChat, owner } = await setUpAgentCanvas({
        policy: { canvasAgentWritebackMode },
      });
      const tab = await openTab(server, owner);
      const inbox = createMediaInbox(tab);
      const insertedIds = [];
      const onPart = ({ type, data }) => {
        if (type === "data-canvasOperation") inbox.addOperation(data);
        if (type === "data-canvasMedia") insertedIds.push(...inbox.addMedia(data.mediaItems, data));
      };
      await sendChat(
        localize("再出三版放右边", "Make three more versions on the right"),
        ["hero"],
        {
          onPart,
        },
      );
      await tab.saved();
      const addedNodes = (await owner.nodes()).slice(4);
      expect(addedNodes.map(({ position }) => position)).toEqual(
        [440, 880, 1320].map((x) => ({ x, y: 0 })),
      );
      expect(new Set(addedNodes.map(({ data }) => data.url)).size).toBe(3);
      expect(insertedIds).toHaveLength(
        canvasAgentWritebackMode === "operation_authoritative" ? 0 : 3,
      );
      const shadowEvents = (await owner.events()).filter(({ kind }) => kind === "plan_shadowed");
      expect(shadowEvents).toHaveLength(canvasAgentWritebackMode === "operation_shadow" ? 1 : 0);
    },
  );

  test("a placement clause positions the result and is removed from the prompt", async () => {
    const { sendChat, owner } = await setUpAgentCanvas();
    const edit = localize("把背景改成海边", "Change the background to a beach");
    const side = localize("，新图放左边", ", and put the new one on the left");
    const { createdIds } = await sendChat(edit + side, ["hero"]);
    expect(await owner.node(createdIds[0])).toMatchObject({
      position: { x: -440, y: 0 },
      data: { prompt: edit },
    });
  });

  test("generates one variant per selected image", async () => {
    const { sendChat, owner } = await setUpAgentCanvas();
    const message = localize("给这两张图各出一版变体", "Make one variant of each of these");
    const { createdIds } = await sendChat(message, ["hero", "side"]);
    const variants = (await owner.nodes()).filter(({ id }) => createdIds.includes(id));
    expect(variants.map(({ position, data }) => [position.x, data.metadata.sourceNodeIds])).toEqual(
      [
        [440, ["hero"]],
        [2440, ["side"]],
      ],
    );
  });

  test("creates a slot, and fills it if the command requests that", async () => {
    const { sendChat, owner } = await setUpAgentCanvas();
    const emptySlotReply = await sendChat(localize("创建一个视频槽位", "Create a video slot"));
    expect(emptySlotReply.operations).toEqual(["create_slot"]);
    expect((await owner.node(emptySlotReply.createdIds[0])).data).toMatchObject({
      slotType: "video",
      status: "empty",
    });
    const message = localize(
      "添加一个图片槽位并生成一只猫",
      "Add an image slot and fill it with a cat",
    );
    const [slotId, resultId] = (await sendChat(message, ["hero"])).createdIds;
    expect((await owner.node(slotId)).data.filledNodeIds).toEqual([resultId]);
    expect((await owner.node(resultId)).data).toMatchObject({
      prompt: localize("生成一只猫", "a cat"),
      metadata: { sourceNodeIds: ["hero"] },
    });
  });

  test("moves the latest result to the viewport center", async () => {
    const { sendChat, owner } = await setUpAgentCanvas();
    const { createdIds } = await sendChat(localize("换成白底", "White background"), ["hero"]);
    const reply = await sendChat(
      localize("把上一版结果移到画布中央", "Move the latest result to the centre of the canvas"),
    );
    expect(reply.operations).toEqual(["move_nodes"]);
    expect((await owner.node(createdIds[0])).position).toEqual({ x: 1200 - 200, y: 1000 - 150 });
  });

  test("links two nodes with a revision edge", async () => {
    const { sendChat, client } = await setUpAgentCanvas();
    await sendChat(localize("把这两张连成版本关系", "Link these as versions"), ["hero", "side"]);
    expect((await client.lineage("side")).original.nodeId).toBe("hero");
  });

  test("reads the selection from a legacy contextPayload", async () => {
    const { client } = await setUpAgentCanvas();
    const contextPayload = { canvasImageNodes: [{ id: "side", isSelected: true }] };
    const getSourceIds = [];
    const message = localize("换成白底", "White background");
    for await (const { type, data } of client.chat({ message, contextPayload })) {
      if (type === "data-canvasOperation") getSourceIds.push(data.anchorNodeId);
    }
    expect(getSourceIds).toEqual(["side"]);
  });

  test("with an empty selection, generates variants of the latest result and adds a notice", async () => {
    const { sendChat } = await setUpAgentCanvas();
    const message = localize("再出三版", "Three more versions");
    const firstReply = await sendChat(message, ["hero"]);
    const secondReply = await sendChat(message);
    expect(secondReply.createdIds).toHaveLength(3);
    expect(secondReply.getData("Operation")[0].anchorNodeId).toBe(firstReply.createdIds[2]);
    expect(secondReply.text).toMatch(localize("已按上一版继续", "previous result"));
  });

  test("converts annotations to the edit prompt and does not copy them to the result", async () => {
    const annotations = [
      {
        id: "a",
        sourceNodeId: "hero",
        type: "arrow-note",
        text: "Remove the logo",
        targetPoint: { x: 0.2, y: 0.5 },
      },
    ];
    const nodes = [
      buildImageNode("hero", 0, 0, { metadata: { annotations } }),
      buildImageNode("bare", 2000),
    ];
    const { sendChat, owner } = await setUpAgentCanvas({ canvasData: { nodes, edges: [] } });
    const message = localize("按批注修改", "Edit by the annotations");
    const reply = await sendChat(message, ["hero"]);
    expect(reply.operations).toEqual(["append_revision"]);
    const { metadata } = (await owner.node(reply.createdIds[0])).data;
    expect(metadata.prompt).toContain("Remove the logo (at 20% across, 50% down)");
    expect(metadata.annotations).toBeUndefined();
    expect((await sendChat(message, ["bare"])).getData("Clarification")[0].reason).toBe(
      "no_annotations",
    );
  });

  test("links nodes, renames a node, adds a note and creates a text node", async () => {
    const { sendChat, owner } = await setUpAgentCanvas();
    await sendChat(localize("把这两张连起来", "Link these two"), ["side", "hero"]);
    expect((await owner.read()).canvasData.edges).toMatchObject([
      { source: "side", target: "hero" },
    ]);
    await sendChat(
      localize("把选中图片改名为白底主图 A", "Rename the selected image to 白底主图 A"),
      ["hero"],
    );
    await sendChat(
      localize("给选中图片加备注：保留主体轮廓", "Add a note to the selected image: 保留主体轮廓"),
      ["hero"],
    );
    expect((await owner.node("hero")).data).toMatchObject({
      title: "白底主图 A",
      note: "保留主体轮廓",
    });

    const addedNodes = await sendChat(
      localize("在画布上添加文字：新品上市", "Add text to the canvas: 新品上市"),
      ["hero"],
    );
    expect(await owner.node(addedNodes.createdIds[0])).toMatchObject({
      data: { text: "新品上市" },
      position: { x: 1200 - 140, y: 1000 - 60 },
    });
  });

  test("sets literal text, and requests clarification for a style instruction", async () => {
    const { sendChat, owner } = await setUpAgentCanvas();
    const styleReply = await sendChat(
      localize("把这段文字改成更高级", "Make this text more premium"),
      ["caption"],
    );
    expect(styleReply.getData("Clarification")[0].reason).toBe("needs_wording");
    expect((await owner.node("caption")).data.text).toBe("Summer sale");
    const literalReply = await sendChat(
      localize("把这段文字改成：更高级", "Change this text to: 更高级"),
      ["caption"],
    );
    expect(literalReply.operations).toEqual(["update_text"]);
    expect((await owner.node("caption")).data.text).toBe("更高级");
  });

  test("replaces the original with its revision only after approval", async () => {
    const { sendChat, owner, decideApprovals } = await setUpAgentCanvas();
    const { createdIds } = await sendChat(localize("换成白底", "White background"), ["hero"]);
    const message = localize("替换掉原图", "Replace the original");
    expect((await sendChat(message, ["hero"], decideApprovals("reject"))).text).toMatch(
      localize("拒绝", "rejected"),
    );
    expect((await owner.node("hero")).data.url).toBe("https://example.com/hero.png");

    const reply = await sendChat(message, createdIds, decideApprovals("approve"));
    expect(reply.operations).toEqual(["replace_node_media"]);
    expect(reply.getData("Approval").map(({ state }) => state)).toEqual(["waiting", "approved"]);
    expect((await owner.node("hero")).data.url).toBe((await owner.node(createdIds[0])).data.url);
  });

  test("a layout change leaves an approval pending that can be granted after the run ends", async () => {
    const { sendChat, owner } = await setUpAgentCanvas();
    const ids = ["hero", "side", "frame", "caption"];
    const reply = await sendChat(
      localize("把这些整理成三列", "Arrange these in three columns"),
      ids,
    );
    expect([reply.state, reply.operations]).toEqual(["waiting", []]);
    expect((await owner.node("side")).position.x).toBe(2000);
    await owner.decide((await owner.approvals())[0]);
    expect(new Set((await owner.nodes()).map(({ position }) => position.x)).size).toBe(3);
  });

  test("view commands generate no media and leave the canvas revision unchanged", async () => {
    const { sendChat, owner } = await setUpAgentCanvas();
    const { createdIds } = await sendChat(localize("把背景换成白色", "Make the background white"), [
      "hero",
    ]);
    const revision = await owner.revision();
    for (const [message, selectedNodeIds, view] of [
      [
        localize("放大选中的图", "Zoom in on the selected image"),
        ["side"],
        { operation: "focus_selection", nodeIds: ["side"] },
      ],
      [
        localize("聚焦刚生成的结果", "Focus on the latest result"),
        ["side"],
        { operation: "focus_latest_result", nodeIds: createdIds },
      ],
      [localize("缩小看全局", "Zoom out to see everything"), ["side"], { operation: "fit_all" }],
      [
        localize("对比原图和新图", "Compare the original and the new one"),
        ["hero"],
        { operation: "focus_nodes", nodeIds: ["hero", ...createdIds] },
      ],
      [
        localize("对比原图和新图", "Compare"),
        [],
        { operation: "focus_nodes", nodeIds: ["hero", ...createdIds] },
      ],
      [
        localize("聚焦到右边那张", "Focus on the one on the right"),
        [],
        { operation: "focus_node", nodeIds: ["side"] },
      ],
      [
        localize("把选中的图移动到视野中央", "Move the selected image to the center of the view"),
        ["side"],
        { operation: "pan_to", nodeIds: ["side"] },
      ],
      [localize("缩小一点", "Zoom out a bit"), [], { operation: "zoom_out" }],
      [localize("放大选中的图", "Zoom in on the selection"), [], { operation: "fit_all" }],
    ]) {
      const reply = await sendChat(message, selectedNodeIds);
      expect(reply.getData("ViewOperation"), message).toMatchObject([view]);
      expect(reply.getData("Media")).toEqual([]);
    }
    expect(await owner.revision()).toBe(revision);
  });

  test("resolves a clarification from a selected option or a short text response", async () => {
    const { sendChat } = await setUpAgentCanvas();
    const message = localize("换成白底", "White background");
    const questionReply = await sendChat(message, ["hero", "side"]);
    expect([questionReply.state, questionReply.createdIds]).toEqual(["asked", []]);
    const { options } = questionReply.getData("Clarification")[0];
    const getSourceIds = (reply) =>
      reply.getData("Media")[0].mediaItems.flatMap(({ sourceNodeIds }) => sourceNodeIds);
    const chooseOption = ({ message, selectedNodeIds }) => sendChat(message, selectedNodeIds);
    expect(getSourceIds(await chooseOption(options[1]))).toEqual(["side"]);
    expect(getSourceIds(await chooseOption(options[2]))).toEqual(["hero", "side"]);

    const messages = [
      { role: "user", content: message },
      { role: "assistant", content: questionReply.text },
    ];
    const sendResponse = (responseText) => sendChat(responseText, ["hero", "side"], { messages });
    expect(getSourceIds(await sendResponse(localize("左边那张", "the left one")))).toEqual([
      "hero",
    ]);
    expect(getSourceIds(await sendResponse(localize("全部", "both")))).toEqual(["hero", "side"]);
    expect((await sendResponse(localize("就这个", "this one"))).state).toBe("asked");
  });

  test("replies with the allowed range when the count exceeds the maximum", async () => {
    const { sendChat } = await setUpAgentCanvas();
    const reply = await sendChat(localize("再出十版", "Ten more versions"), ["hero"]);
    expect(reply.text).toContain(localize("1 到 8", "from 1 to 8"));
    expect(reply.createdIds).toEqual([]);
  });

  test("replies with the command help when no rule matches", async () => {
    const { sendChat, owner } = await setUpAgentCanvas();
    const revision = await owner.revision();
    const reply = await sendChat(localize("画布上有什么？", "Delete the dog"), ["hero"]);
    expect(reply.text).toMatch(localize("只能执行这类指令", "only follow commands"));
    expect([reply.getParts("tool-input-available"), await owner.revision()]).toEqual([
      [],
      revision,
    ]);
  });
});

test("focusPolicy selects the edit target, from the request or from contextPayload", async () => {
  const { sendChat, owner } = await setUpAgentCanvas();
  const repaintNode = async (selectedNodeIds, message) => {
    const [id] = (await sendChat("Repaint", [selectedNodeIds], message)).createdIds;
    return [id, (await owner.node(id)).data.metadata.revisionOf];
  };
  const [secondVersionId] = await repaintNode("hero");
  const [thirdVersionId, source] = await repaintNode("side", { focusPolicy: "latest_result" });
  const contextPayload = { selectedNodeIds: [thirdVersionId], focusPolicy: "original" };
  expect([source, (await repaintNode(thirdVersionId, { contextPayload }))[1]]).toEqual([
    secondVersionId,
    "hero",
  ]);
});

test("the viewport focuses on an edit with its source, a whole batch, or a replaced image", async () => {
  const { sendChat, decideApprovals } = await setUpAgentCanvas();
  const getFocusedIds = (reply) => reply.getData("ViewOperation").at(-1)?.nodeIds;
  const edit = await sendChat("Repaint", ["hero"]);
  expect(getFocusedIds(edit)).toEqual([edit.createdIds[0], "hero"]);
  expect(
    getFocusedIds(
      await sendChat("Replace the original", edit.createdIds, decideApprovals("approve")),
    ),
  ).toEqual(["hero"]);
  const batch = await sendChat("给这几张各出一版", ["hero", "side"]);
  expect([batch.operations.length, getFocusedIds(batch)]).toEqual([2, batch.createdIds]);
  expect(getFocusedIds(await sendChat("Rename it to Cover", ["side"]))).toBeUndefined();
});

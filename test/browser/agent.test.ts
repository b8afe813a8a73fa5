import { connectAgent } from "@gesso/client-adapter";
import sharp from "sharp";
import { expect, onTestFinished, test } from "vitest";
import { createPng } from "../support/media.ts";
import { buildPlan } from "../support/samples.ts";
import { openTab, startBoardServer } from "./tab.ts";

/** A fake image model that records requests. `pauseResponses()` returns the resume function. */
function createFakeImageModel() {
  const requests = [];
  let responseBarrier;
  async function generateImages(request) {
    const sources = await Promise.all(request.sources.map((source) => source.load()));
    requests.push({ ...request, sources });
    await new Promise((resolve, reject) => {
      request.signal.addEventListener("abort", reject);
      Promise.resolve(responseBarrier).then(resolve, reject);
    });
    const bytes = await createPng("#fff", 400, 300);
    return Array.from({ length: request.count }, () => ({ bytes, contentType: "image/png" }));
  }
  function pauseResponses() {
    const { promise, resolve } = Promise.withResolvers();
    responseBarrier = promise;
    return resolve;
  }
  return {
    requests,
    pauseResponses,
    agent: {
      media: {
        image: { model: "fake-image-1", generate: generateImages, edit: generateImages },
      },
    },
  };
}

test("creates a canvas, edits images, fills slots and changes the viewport through Chinese chat", async () => {
  const model = createFakeImageModel();
  const { server, owner } = await startBoardServer({ agent: model.agent });
  const tab = await openTab(`${server.url}/#token=${owner.token}`, { locale: "zh-CN" });
  const { page } = tab;

  // Create a canvas and upload an image.
  await tab.getButton("新建画布").click();
  await tab.waitForText("一张空白画布");
  const api = (await server.createClient("owner")).canvas(/canvas=(.+)/.exec(page.url())[1]);
  const seenNodeIds = new Set();
  async function waitForNewNodes(count = 1) {
    const getNewNodes = async () => (await api.nodes()).filter(({ id }) => !seenNodeIds.has(id));
    await expect.poll(getNewNodes).toHaveLength(count);
    const nodes = await getNewNodes();
    for (const { id } of nodes) seenNodeIds.add(id);
    return nodes;
  }
  const selectNode = async (id) => {
    await tab.getButton("显示全部").click();
    await tab.getNode(id).click();
  };
  const photo = await createPng("#2a6", 400, 300);
  await tab.chooseFile("添加图片或视频", {
    name: "杯子.png",
    mimeType: "image/png",
    buffer: photo,
  });
  const [originalNode] = await waitForNewNodes();
  const originalRightEdge = originalNode.position.x + originalNode.size.width;

  // An edit is placed to the right, records its provenance and does not modify the original.
  for (const message of ["换成白底", "把背景换成白色"]) {
    await selectNode(originalNode.id);
    await tab.runChatTurn(message);
    const [version] = await waitForNewNodes();
    expect(version.position.x).toBeGreaterThan(originalRightEdge);
    expect(version.data.metadata).toMatchObject({
      revisionOf: originalNode.id,
      sourceNodeId: originalNode.id,
      prompt: expect.stringContaining("白"),
      model: "fake-image-1",
      messageId: expect.stringMatching(/^message_/),
    });
    await tab.getNode(version.id).locator("img").waitFor();
    expect(await api.node(originalNode.id)).toEqual(originalNode);
  }

  // A selected slot is filled without a clarification, although no image is selected.
  for (const message of ["生成一张电商主图", "在这里生成一张主图"]) {
    await tab.getButton("添加图片槽").click();
    const [slot] = await waitForNewNodes();
    await tab.runChatTurn(message);
    const [result] = await waitForNewNodes();
    expect((await api.node(slot.id)).data).toMatchObject({
      status: "completed",
      filledNodeIds: [result.id],
    });
    expect(result.position).toMatchObject({ x: slot.position.x });
    await tab.getNode(slot.id).getByText("槽位 · 已填充").waitFor();
  }

  // Annotations are sent as prompt text and regions, and appear in neither the source image nor the
  // result.
  await selectNode(originalNode.id);
  await tab.clickContextMenuItem(originalNode.id, "添加批注");
  await tab.dragPointer(
    await tab.getNodePoint(originalNode.id, 0.25, 0.25),
    await tab.getNodePoint(originalNode.id, 0.75, 0.5),
  );
  await tab.typeText("去掉标志\n");
  await tab.runChatTurn("按批注修改");
  const [editedNode] = await waitForNewNodes();
  const { prompt, regions, sources } = model.requests.at(-1);
  const decodePixels = (bytes) => sharp(bytes).removeAlpha().raw().toBuffer();
  expect(prompt).toContain("去掉标志");
  expect(regions).toMatchObject([{ x: expect.closeTo(0.25, 1), width: expect.closeTo(0.5, 1) }]);
  expect((await decodePixels(sources[0].bytes)).equals(await decodePixels(photo))).toBe(true);
  expect(editedNode.position.x).toBeGreaterThan(originalRightEdge);
  expect(editedNode.data.metadata.annotations ?? []).toEqual([]);
  expect(await tab.getNode(editedNode.id).locator(".annotation-layer").count()).toBe(0);

  // Chat commands change the viewport.
  await selectNode(originalNode.id);
  await tab.runChatTurn("放大选中的图");
  await expect
    .poll(async () => [
      await tab.isNodeInViewport(originalNode.id),
      await tab.isNodeInViewport(editedNode.id),
    ])
    .toEqual([true, false]);
  await tab.runChatTurn("缩小看全局");
  await expect
    .poll(() => Promise.all([...seenNodeIds].map(tab.isNodeInViewport)))
    .not.toContain(false);
  const [latestNode] = (await api.nodes()).slice(-1);
  await tab.runChatTurn("聚焦刚生成结果");
  await expect
    .poll(async () => [
      await tab.isNodeInViewport(originalNode.id),
      await tab.isNodeInViewport(latestNode.id),
    ])
    .toEqual([false, true]);
  await tab.runChatTurn("对比原图和新图");
  await expect
    .poll(() => Promise.all([originalNode.id, editedNode.id].map(tab.isNodeInViewport)))
    .toEqual([true, true]);

  // Three variants create exactly three nodes, despite concurrent saves during generation.
  await selectNode(originalNode.id);
  const [resumeResponses, requestCount] = [model.pauseResponses(), model.requests.length];
  const staleCanvas = await api.read();
  const pendingTurn = tab.runChatTurn("再出三版");
  await expect.poll(() => model.requests.length).toBeGreaterThan(requestCount);
  const putStaleCanvas = () =>
    api.put("", {
      canvasData: staleCanvas.canvasData,
      baseCanvasRevision: staleCanvas.canvasRevision,
    });
  expect((await putStaleCanvas()).status).toBe(200);
  await tab.dragNodeBy(editedNode.id, 0, 30);
  await tab.waitForSaveStatus("saved");
  resumeResponses();
  await pendingTurn;
  expect((await putStaleCanvas()).status).toBe(409);
  const variants = await waitForNewNodes(3);
  expect((await api.node(editedNode.id)).position.y).toBeGreaterThan(editedNode.position.y);

  // A reload restores the user's viewport instead of the agent's, and retains every version.
  await selectNode(originalNode.id);
  const userTransform = await tab.getViewportTransform();
  await tab.runChatTurn("放大选中的图");
  await expect.poll(() => tab.getViewportTransform()).not.toBe(userTransform);
  await page.reload();
  await expect.poll(() => tab.getViewportTransform()).toBe(userTransform);
  expect((await api.read()).canvasData.viewport).toBeUndefined();
  expect(await page.locator(".react-flow__node").count()).toBe(seenNodeIds.size);
  for (const { id } of variants) expect(await tab.isNodeInViewport(id)).toBe(true);
  await tab.waitForText("再出三版");
  await tab.clickContextMenuItem(editedNode.id, "版本脉络");
  await page.getByRole("region", { name: "版本脉络" }).getByText("杯子").first().waitFor();
  await tab.getButton("前后对比").click();
  await page.getByRole("slider", { name: "前后对比" }).fill("20");
  await page.getByRole("img", { name: "修改前" }).waitFor();
  expect(
    await page
      .locator(".comparison-before")
      .evaluate((figure) => getComputedStyle(figure).clipPath),
  ).toContain("80%");
});

test("a slot's context menu opens the chat with a prefilled prompt, and Stop cancels the run", async () => {
  const model = createFakeImageModel();
  const { owner, openBoard } = await startBoardServer({ agent: model.agent });
  const tab = await openBoard();
  await tab.getButton("Close").click();
  await tab.clickContextMenuItem("frame", "Allow replacing");
  await tab.clickContextMenuItem("frame", "Video slot");
  await expect
    .poll(() => owner.node("frame"))
    .toMatchObject({ data: { slotType: "video", fillPolicy: "replace-existing" } });
  await tab.clickContextMenuItem("frame", "Image slot");
  await tab.clickContextMenuItem("frame", "Fill this slot");
  expect(await tab.page.locator("textarea:focus").inputValue()).toBe(
    "Generate a hero image in this slot",
  );

  model.pauseResponses();
  const turn = await tab.submitMessage();
  await turn.getByText("Generate", { exact: true }).waitFor();
  await tab.getNode("frame").getByText("Generating…").waitFor();
  await tab.getButton("Stop").click();
  await turn.getByText("Stopped").waitFor();
  await tab.getNode("frame").getByText("Waiting to be filled").waitFor();
  expect(await owner.nodes()).toHaveLength(4);
});

test("stores box, arrow and comment annotations, and prefills the chat with an edit prompt", async () => {
  const { owner, openBoard } = await startBoardServer();
  const tab = await openBoard();
  await tab.getButton("Close").click();
  await tab.clickContextMenuItem("hero", "Add annotation");
  await tab.dragPointer(
    await tab.getNodePoint("hero", 0.1, 0.2),
    await tab.getNodePoint("hero", 0.4, 0.4),
  );
  await tab.typeText("Sharper\n");
  await tab.getButton("Arrow").click();
  await tab.dragPointer(
    await tab.getNodePoint("hero", 0.9, 0.9),
    await tab.getNodePoint("hero", 0.7, 0.6),
  );
  await tab.typeText("Remove\n");
  await tab.getButton("Comment").click();
  await tab.page.mouse.click(...(await tab.getNodePoint("hero", 0.2, 0.8)));
  await tab.typeText("Warmer");
  await tab.getButton("Edit by annotations").click();
  const closeToPoint = (x, y) => ({ x: expect.closeTo(x, 1), y: expect.closeTo(y, 1) });
  await expect
    .poll(async () => (await owner.node("hero")).data.metadata?.annotations)
    .toMatchObject([
      { type: "box", text: "Sharper", bounds: closeToPoint(0.1, 0.2) },
      { type: "arrow-note", text: "Remove", targetPoint: closeToPoint(0.7, 0.6) },
      { type: "text-note", text: "Warmer", targetPoint: closeToPoint(0.2, 0.8) },
    ]);
  expect(await tab.getField("Message").inputValue()).toBe("Edit this image by its annotations");
});

test("an ambiguous request prompts a clarification, and a pending approval previews its changes", async () => {
  const { owner, viewer, agent, openBoard } = await startBoardServer();
  const [tab, viewerTab] = [await openBoard(), await openBoard(viewer)];
  await tab.getNode("hero").click();
  await tab.getNode("side").click({ modifiers: ["Shift"] });
  const clarificationTurn = await tab.runChatTurn("Make the background white", "asked");
  await clarificationTurn.getByRole("button", { name: /side/ }).click();
  await expect.poll(() => tab.page.locator(".turn").count()).toBe(2);
  await tab.page.locator('.turn[aria-busy="false"]').nth(1).waitFor();
  expect(await tab.getSelectedIds()).not.toContain("hero");

  await tab.getButton("Show everything").click();
  await tab.getNode("hero").click();
  const turn = await tab.submitMessage("Delete the selected image");
  const deletionPreview = tab.page.locator('.change-preview[data-effect="delete"]');
  await deletionPreview.waitFor();
  expect(await deletionPreview.boundingBox()).toEqual(await tab.getNode("hero").boundingBox());
  expect(await viewerTab.page.locator(".change-preview").count()).toBe(0);
  expect(await viewerTab.getButton("Approve").count()).toBe(0);
  expect(await owner.node("hero")).toBeDefined();
  await tab.getButton("Approve").click();
  await turn.getByText("Approved").waitFor();
  await viewerTab.getNode("hero").waitFor({ state: "detached" });
  await deletionPreview.waitFor({ state: "detached" });

  const positions = { side: { x: 0, y: 0 }, caption: { x: 600, y: 500 } };
  expect((await agent.propose(buildPlan("move_nodes", { positions }))).status).toBe(202);
  await expect.poll(() => tab.page.locator('.change-preview[data-effect="move"]').count()).toBe(2);
  await tab.getButton("Reject").click();
  await expect.poll(() => tab.page.locator(".change-preview").count()).toBe(0);
  expect((await owner.node("side")).position.x).toBe(600);
});

test("renders an agent's viewport and activity, and follows its viewport", async () => {
  const { server, agent, openBoard } = await startBoardServer();
  const tab = await openBoard();
  const peer = await connectAgent({ url: server.url, canvasId: "board", token: agent.token });
  onTestFinished(() => peer.close());
  peer.look({ operation: "focus_node", nodeIds: ["frame"] });
  await peer.working({ text: "Sketching", nodeIds: ["frame"] }, () =>
    tab.waitForText("Agent for owner: Sketching"),
  );
  await tab.page.locator(".agent-viewport").waitFor();
  await tab.getButton("Follow Agent for owner").click();
  await expect
    .poll(() => Promise.all(["hero", "frame"].map(tab.isNodeInViewport)))
    .toEqual([false, true]);
});

test("inserts a generated result exactly once in legacy_canvas_media write-back mode", async () => {
  const policy = { canvasAgentWritebackMode: "legacy_canvas_media" };
  const { owner, openBoard } = await startBoardServer({ policy });
  const tab = await openBoard();
  await tab.runChatTurn("Generate a hero image");
  await tab.waitForSaveStatus("saved");
  expect(await owner.nodes()).toHaveLength(5);
});

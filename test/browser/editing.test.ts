import { expect, test } from "vitest";
import { buildImageGrid, buildImageNode, buildPlan, buildTextNode } from "../support/samples.ts";
import { buildBoardCanvas, startBoardServer } from "./tab.ts";

const closeToLength = (expected) => expect.toSatisfy((actual) => Math.abs(actual - expected) < 2);

test("moves, resizes, connects, renames and deletes nodes, with undo and redo", async () => {
  const { owner, openBoard } = await startBoardServer();
  const tab = await openBoard();
  const expectStoredNode = (id) => expect.poll(() => owner.node(id));
  const getEdges = async () => (await owner.read()).canvasData.edges;

  await tab.dragNodeBy("hero", 40, 60);
  await expectStoredNode("hero").toMatchObject({ position: { x: 80, y: 120 } });
  await tab.pressKey("Control+z");
  await expectStoredNode("hero").toMatchObject({ position: { x: 0, y: 0 } });
  await tab.pressKey("Control+Shift+z");
  await expectStoredNode("hero").toMatchObject({ position: { x: 80, y: 120 } });

  await tab.getNode("frame").click();
  const [x, y] = await tab.getNodePoint("frame", 1, 1);
  await tab.dragPointer([x, y], [x + 50, y - 50]);
  await expectStoredNode("frame").toMatchObject({
    size: { width: closeToLength(500), height: closeToLength(300) },
  });

  await tab.getNode("hero").hover();
  const handle = await tab.getNode("hero").locator(".source").boundingBox();
  await tab.page.mouse.move(handle.x + 5, handle.y + 5, { steps: 60 });
  await tab.dragPointer([handle.x + 5, handle.y + 5], await tab.getNodePoint("side"));
  await expect.poll(getEdges).toMatchObject([{ source: "hero", target: "side" }]);
  await tab.page.locator(".react-flow__edge-interaction").click({ force: true });
  await tab.pressKey("Delete");
  await expect.poll(getEdges).toEqual([]);

  await tab.getNode("side").getByText("side", { exact: true }).dblclick();
  await tab.typeText("Side view\n");
  await tab.pressKey("n");
  await tab.typeText("Needs more light");
  await expectStoredNode("side").toMatchObject({
    data: { title: "Side view", note: "Needs more light" },
  });

  await tab.dragPointer([60, 140], await tab.getNodePoint("side"));
  expect(await tab.getSelectedIds()).toEqual(["hero", "side"]);
  await tab.pressKey("Delete");
  await expect.poll(() => owner.nodes()).toHaveLength(2);
  await tab.getButton("Undo").click();
  await expectStoredNode("side").toMatchObject({ data: { title: "Side view" } });
});

test("dragging a group moves its contents, Escape cancels a drag, and nodes render in z-order", async () => {
  const { owner, openBoard } = await startBoardServer();
  const tab = await openBoard();
  await tab.getNode("hero").click();
  await tab.pressKey("g");
  const title = await tab.page.locator('[data-type="group"] .node-title').boundingBox();
  await tab.dragPointer([title.x + 8, title.y + 8], [title.x + 108, title.y + 8]);
  await expect.poll(() => owner.node("hero")).toMatchObject({ position: { x: 200, y: 0 } });

  const startPoint = await tab.getNodePoint("side");
  await tab.startDrag(startPoint, [800, 600]);
  await tab.pressKey("Escape");
  await tab.page.mouse.up();
  expect(await tab.getNodePoint("side")).toEqual(startPoint);

  await tab.dragPointer(startPoint, await tab.getNodePoint("hero"));
  const getTopmostNodeId = async () =>
    tab.page.evaluate(
      ([x, y]) => document.elementFromPoint(x, y - 60).closest("[data-id]").dataset.id,
      await tab.getNodePoint("hero"),
    );
  expect(await getTopmostNodeId()).toBe("side");
  await tab.pressKey("[");
  await expect.poll(getTopmostNodeId).toBe("hero");
});

test("panning, zooming and minimap clicks change the viewport but not the canvas revision", async () => {
  const { owner, openBoard } = await startBoardServer();
  const [tab, revision] = [await openBoard(), await owner.revision()];
  const [x, y] = await tab.getNodePoint("hero");
  const readSharedViewport = async () => (await owner.get("/presence")).data.viewport;
  await expect.poll(readSharedViewport).toBeDefined();
  const viewport = await readSharedViewport();
  await tab.page.mouse.move(900, 200);
  await tab.page.mouse.wheel(30, 40);
  await expect.poll(() => tab.getNodePoint("hero")).toEqual([x - 30, y - 40]);
  await expect
    .poll(readSharedViewport)
    .toMatchObject({ x: expect.closeTo(viewport.x - 30), y: expect.closeTo(viewport.y - 40) });
  await tab.page.keyboard.down("Space");
  await tab.dragPointer([900, 200], [930, 240]);
  await tab.page.keyboard.up("Space");
  await expect.poll(() => tab.getNodePoint("hero")).toEqual([x, y]);
  await tab.pressKey("Shift+0");
  await tab.getButton("100%").waitFor();
  await tab.page.getByRole("img", { name: "Minimap" }).click({ position: { x: 115, y: 62 } });
  await expect
    .poll(() => Promise.all(["hero", "frame"].map(tab.isNodeInViewport)))
    .toEqual([false, true]);
  expect(await owner.revision()).toBe(revision);
});

test("supports keyboard-only creation, text entry, selection, move, resize, connection and menus", async () => {
  const { owner, openBoard } = await startBoardServer();
  const tab = await openBoard();
  await tab.pressKey("t");
  await tab.typeText("Written by keys");
  await tab.pressKey("Escape");
  await expect.poll(async () => (await owner.nodes()).at(-1).data.text).toBe("Written by keys");
  await tab.pressKey("Shift+Tab");
  expect(await tab.getSelectedIds()).toEqual(["frame"]);
  await tab.pressKey("Shift+ArrowRight");
  await expect.poll(() => owner.node("frame")).toMatchObject({ position: { x: 1210 } });
  await tab.pressKey("Control+ArrowDown");
  await expect.poll(() => owner.node("frame")).toMatchObject({ size: { height: 401 } });
  const getEdges = async () => (await owner.read()).canvasData.edges;
  for (const keyCombo of ["Shift+Enter", "Shift+Tab", "Shift+Tab", "l"])
    await tab.pressKey(keyCombo);
  await expect.poll(getEdges).toMatchObject([{ source: "frame", target: "side" }]);
  await tab.pressKey("l");
  await expect.poll(getEdges).toEqual([]);
  for (const keyCombo of ["Escape", "Tab", "Tab"]) await tab.pressKey(keyCombo);
  for (const keyCombo of ["Shift+F10", "ArrowDown", "Enter"]) await tab.pressKey(keyCombo);
  expect(await tab.page.locator("textarea:focus").inputValue()).toContain("in this slot");
  await tab.pressKey("Escape");
  await tab.getButton("History").focus();
  await tab.pressKey("Space");
  await tab.waitForText("Created the canvas");
  await tab.pressKey("?");
  await tab.page.getByRole("dialog", { name: "Keyboard shortcuts" }).waitFor();
});

test("the history panel attributes events, previews revisions, reverts and restores", async () => {
  const { owner, agent, openBoard } = await startBoardServer();
  const tab = await openBoard();
  await tab.getButton("History").click();
  await agent.propose(buildPlan("rename_node", { sourceNodeIds: ["hero"], title: "Renamed" }));
  await tab.getNode("side").click();
  await tab.pressKey("Delete");
  const getHistoryEntry = (text) => tab.page.locator(".event-list li", { hasText: text });
  await getHistoryEntry("Edited").getByText("owner ·").waitFor();
  await getHistoryEntry("Agent for owner")
    .getByRole("button", { name: "Revert this step" })
    .click();
  await tab.getNode("hero").getByText("hero", { exact: true }).waitFor();
  expect(await owner.node("side")).toBeUndefined();

  await getHistoryEntry("Revert").waitFor();
  await tab.page.getByRole("slider", { name: "Versions" }).fill("1");
  await tab.getNode("hero").getByText("Renamed").waitFor();
  const revision = await owner.revision();
  await tab.getNode("side").click();
  await tab.pressKey("Delete");
  await tab.dragNodeBy("side", 40, 0);
  expect(await owner.revision()).toBe(revision);
  await tab.getButton("Restore this version").click();
  await expect.poll(() => owner.node("side")).toMatchObject({ position: { x: 600 } });
  expect((await owner.node("hero")).data.title).toBe("Renamed");
});

test("the history panel labels nodes that an operation deleted", async () => {
  const { owner, openBoard } = await startBoardServer();
  const tab = await openBoard();
  await tab.getButton("History").click();
  const { operationId } = (await owner.propose(buildPlan("create_text_node", { text: "Draft" })))
    .data;
  await owner.post(`/operations/${operationId}/revert`, {});
  await expect
    .poll(() => tab.page.locator(".event-list b").allTextContents())
    .toEqual([" Draft", " Draft"]);
});

test("the history panel labels nodes that a user deleted before this client connected", async () => {
  const { editor, openBoard } = await startBoardServer();
  const tab = await openBoard();
  await tab.dragNodeBy("caption", 50, 0);
  await tab.waitForSaveStatus("saved");
  await tab.getNode("hero").click();
  await tab.pressKey("Delete");
  await tab.getNode("caption").click();
  await tab.pressKey("Delete");
  await expect.poll(() => editor.nodes()).toHaveLength(2);
  const editorTab = await openBoard(editor);
  await editorTab.getButton("History").click();
  await expect
    .poll(() => editorTab.page.locator(".event-list b").allTextContents())
    .toEqual([" Sale", " hero", " Sale"]);
});

test("pasted text creates a text node, even if it resembles the clipboard prefix", async () => {
  const { owner, openBoard } = await startBoardServer();
  const tab = await openBoard(owner, { permissions: ["clipboard-read", "clipboard-write"] });
  await tab.page.evaluate(() => navigator.clipboard.writeText("gesso: a primer"));
  await tab.pressKey("Control+v");
  await expect.poll(async () => (await owner.nodes()).at(-1).data.text).toBe("gesso: a primer");
});

test("saves a note edit when navigating away from the canvas", async () => {
  const { owner, openBoard } = await startBoardServer();
  const tab = await openBoard();
  await tab.getNode("hero").click();
  await tab.pressKey("n");
  await tab.getField("Note").fill("Warmer");
  await tab.page.evaluate(() => location.assign("#"));
  await expect.poll(async () => (await owner.node("hero")).data.note).toBe("Warmer");
});

test("merges a remote edit into the note that is being typed, and keeps the caret", async () => {
  const { owner, openBoard } = await startBoardServer();
  const tab = await openBoard();
  await tab.getNode("hero").click();
  await tab.pressKey("n");
  const field = tab.getField("Note");
  await field.pressSequentially("Warmer");
  await expect.poll(async () => (await owner.node("hero")).data.note).toBe("Warmer");
  const baseCanvasRevision = await owner.revision();
  await owner.propose(
    buildPlan("update_note", { sourceNodeIds: ["hero"], note: "Crop. Warmer", baseCanvasRevision }),
  );
  await expect.poll(() => field.inputValue()).toBe("Crop. Warmer");
  await tab.page.keyboard.type(" light");
  await expect.poll(async () => (await owner.node("hero")).data.note).toBe("Crop. Warmer light");
});

test("escapes HTML in every node type and panel, and sends no cross-origin request", async () => {
  const markup = '<img src=x onerror="reportProblem(1)"><b>bold</b>';
  const markupData = { title: markup, note: markup };
  const annotations = [{ id: "a", type: "box", text: markup, bounds: "nowhere" }];
  const nodes = [
    buildImageNode("hero", 0, 0, { ...markupData, metadata: { annotations, prompt: markup } }),
    buildTextNode("caption", markup, 600, 0),
    { ...buildImageNode("link", 1200, 0, { url: "javascript:reportProblem(2)" }), type: "link" },
    ...["video", "group", "file", "agent-slot", "constructor", markup].map((type, index) => ({
      ...buildImageNode(`n${index}`, (index % 3) * 600, index < 3 ? 400 : 800, markupData),
      type,
    })),
  ];
  const { server, owner, createCanvasClient, openBoard } = await startBoardServer({
    canvasData: { ...buildBoardCanvas(), nodes },
  });
  await owner.patch("", { title: markup });
  const [tab, editorTab] = [
    await openBoard(),
    await openBoard(await createCanvasClient("editor", { name: markup })),
  ];
  await editorTab.getNode("n2").hover();
  await tab.page.locator(".peer-cursor").getByText(markup).waitFor();
  await tab.getNode("hero").click();
  await tab.runChatTurn(`Rename it to ${markup} again`);
  for (const panel of ["Details", "History"]) {
    await tab.getButton(panel).click();
    await tab.page.getByRole("complementary", { name: panel }).getByText(markup).first().waitFor();
    expect(
      await tab.page.locator('img[src="x"], b:text-is("bold"), a[href^="javascript"]').count(),
    ).toBe(0);
  }
  for (const { id } of nodes.filter(({ id }) => id !== "link"))
    expect(await tab.getNode(id).innerText()).toContain(markup);
  expect(await tab.page.title()).toBe(`${markup} · Gesso`);
  const contentSecurityPolicy = (await fetch(server.url)).headers.get("content-security-policy");
  expect(contentSecurityPolicy).toMatch(/default-src 'none'; script-src 'self'; style-src 'self';/);
});

test("virtualizes 10,000 nodes, and supports selecting and dragging them in low-detail mode", async () => {
  const nodes = buildImageGrid(10_000);
  const { owner, openBoard } = await startBoardServer({
    canvasData: { ...buildBoardCanvas(), nodes },
  });
  const tab = await openBoard();
  const countNodeElements = () => tab.page.locator(".react-flow__node").count();
  expect(await countNodeElements()).toBeLessThan(100);
  await tab.pressKey("Shift+1");
  await tab.page.locator(".low-detail-layer").waitFor();
  expect(await countNodeElements()).toBeLessThan(2);
  await tab.dragPointer([10, 400], [120, 420]);
  const selectedIds = await tab.getSelectedIds();
  await tab.dragNodeBy(selectedIds[0], -20, 0);
  await expect
    .poll(async () => (await owner.events()).at(-1).nodeIds.toSorted())
    .toEqual(selectedIds);
});

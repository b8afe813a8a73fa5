import { expect, test } from "vitest";
import { startBoardServer } from "./tab.ts";

test("syncs cursors, selections, drags and concurrent text edits between two users", async () => {
  const { owner, editor, openBoard } = await startBoardServer();
  const [ownerTab, editorTab] = [await openBoard(), await openBoard(editor)];

  const [[x, y], revision] = [await ownerTab.getNodePoint("side"), await owner.revision()];
  await ownerTab.startDrag([x, y], [x + 100, y + 50]);
  await expect.poll(() => editorTab.getNodePoint("side")).toEqual([x + 100, y + 50]);
  await editorTab.page.locator(".peer-cursor").getByText("owner").waitFor();
  await editorTab.page.locator(".node-outline").waitFor();
  expect(await owner.revision()).toBe(revision);
  await editorTab.dragNodeBy("hero", 0, 20);
  await ownerTab.page.mouse.up();
  await expect
    .poll(() => owner.nodes())
    .toMatchObject([{ position: { y: 40 } }, { position: { x: 800 } }, {}, {}]);

  for (const tab of [ownerTab, editorTab]) await tab.getNode("caption").dblclick();
  await ownerTab.pressKey("Home");
  await Promise.all([ownerTab.typeText("Big summer "), editorTab.typeText(" ends on Friday")]);
  for (const tab of [ownerTab, editorTab])
    await expect
      .poll(() => tab.getField("Text").inputValue())
      .toBe("Big summer Sale ends on Friday");

  await editorTab.getButton("Follow owner").click();
  await ownerTab.getButton("Zoom in").click();
  await expect
    .poll(() => editorTab.page.locator(".zoom-level").innerText())
    .toBe(await ownerTab.page.locator(".zoom-level").innerText());
  await editorTab.getButton("Zoom out").click();
  await editorTab.page.getByText("Following owner").waitFor({ state: "detached" });
});

test("the board stays responsive when a peer deletes the node being dragged", async () => {
  const { owner, editor, openBoard } = await startBoardServer();
  const [ownerTab, editorTab] = [await openBoard(), await openBoard(editor)];
  await editorTab.getNode("side").click();
  await ownerTab.startDrag(await ownerTab.getNodePoint("side"), [800, 300]);
  await editorTab.pressKey("Delete");
  await ownerTab.getNode("side").waitFor({ state: "detached" });
  await ownerTab.page.mouse.up();
  await ownerTab.dragNodeBy("hero", 50, 0);
  await ownerTab.pressKey("ArrowDown");
  await expect.poll(() => owner.node("hero")).toMatchObject({ position: { x: 100, y: 1 } });
});

test("offline edits persist across a reload and sync after reconnecting", async () => {
  const { server, owner, openBoard } = await startBoardServer();
  const tab = await openBoard();
  const siblingTab = await openBoard(owner, { sameContextAs: tab });
  await tab.waitForSaveStatus("saved");
  await tab.page.evaluate(() => navigator.serviceWorker.ready.then(() => {}));
  await server.stop();
  await tab.waitForSaveStatus("offline");
  await tab.dragNodeBy("hero", 50, 0);
  await tab.getNode("caption").dblclick();
  await tab.typeText(" offline");
  await tab.waitForText("Offline · edits are kept in this browser");
  await siblingTab.waitForText("Sale offline");
  await siblingTab.page.close();

  await tab.page.reload();
  await tab.waitForText("Sale offline");
  await tab.waitForSaveStatus("offline");
  await tab.page.getByRole("link", { name: "All canvases" }).click();
  await tab.page.getByRole("link", { name: "Untitled" }).click();
  await tab.dragNodeBy("side", 50, 0);

  await server.start();
  await tab.waitForSaveStatus("saved");
  expect(await owner.nodes()).toMatchObject([
    { position: { x: 100 } },
    { position: { x: 700 } },
    { data: { text: "Sale offline" } },
    {},
  ]);
});

test("an offline insert over a lowered node limit can be undone, and the next is rejected locally", async () => {
  const { server, owner, openBoard } = await startBoardServer();
  const tab = await openBoard();
  await tab.waitForSaveStatus("saved");
  await server.stop();
  await tab.waitForSaveStatus("offline");
  await tab.pressKey("s");
  await server.start({ limits: { nodes: 4 } });
  await tab.waitForText("at most 4 nodes");
  await tab.getButton("Undo").click();
  await tab.dragNodeBy("hero", 50, 0);
  await tab.getButton("Try again").click();
  await tab.waitForSaveStatus("saved");
  expect(await owner.nodes()).toMatchObject([{ position: { x: 100 } }, {}, {}, {}]);

  await tab.getButton("Add image slot").click();
  await tab.waitForText("A canvas holds at most 4 nodes");
  await tab.waitForSaveStatus("saved");
});

test("a viewer can navigate and chat, but cannot edit until granted the editor role", async () => {
  const { owner, viewer, openBoard } = await startBoardServer();
  const [tab, revision] = [await openBoard(viewer), await owner.revision()];
  await tab.waitForSaveStatus("read-only");
  for (const name of ["Add text", "Share", "Undo", "History"])
    expect(await tab.getButton(name).count()).toBe(0);
  await tab.dragNodeBy("hero", 50, 50);
  await tab.getNode("caption").click();
  for (const keyCombo of ["Delete", "Enter", "t", "Control+d"]) await tab.pressKey(keyCombo);
  expect(await tab.getField("Text").count()).toBe(0);
  await tab.runChatTurn("Zoom in on the selection");
  await expect
    .poll(() => Promise.all(["caption", "frame"].map(tab.isNodeInViewport)))
    .toEqual([true, false]);
  expect(await owner.revision()).toBe(revision);

  await owner.put("/members/viewer", { role: "editor" });
  await tab.getButton("Add image slot").click();
  await expect.poll(() => owner.nodes()).toHaveLength(5);
  expect(await tab.getButton("History").count()).toBe(1);
});

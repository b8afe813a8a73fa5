import { readFile } from "node:fs/promises";
import { createClient } from "@gesso/client-adapter";
import { expect, test } from "vitest";
import { createPng } from "../support/media.ts";
import { startServerProcess } from "../support/process.ts";
import { buildImageNode } from "../support/samples.ts";
import { createTempDirectory } from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";
import { openTab, startBoardServer } from "./tab.ts";

test("the --sign-in link opens the example canvas and removes the token from the URL", async () => {
  const server = await startServerProcess(createTempDirectory(), {
    args: ["--sign-in", "designer"],
  });
  const tab = await openTab(await server.waitForBoardUrl());
  await tab.page.getByRole("heading", { name: "Spring ceramics" }).waitFor();
  expect(tab.page.url()).toBe(`${server.url}/#canvas=example`);
  const countLoadedImages = () =>
    tab.page
      .locator(".node img")
      .evaluateAll((elements) => elements.filter((image) => image.naturalWidth).length);
  await expect.poll(countLoadedImages).toBe(5);
  for (const suggestion of await tab.page.locator(".choice-list button").allInnerTexts()) {
    await tab.page
      .locator(".minimap-panel")
      .getByRole("button", { name: "Show everything" })
      .click();
    await tab.getNode("vase").click();
    await tab.runChatTurn(suggestion);
  }
});

test("renames, exports, imports and deletes canvases, and an invalid import leaves no canvas", async () => {
  const { server, owner } = await startBoardServer();
  const tab = await openTab(`${server.url}/#token=${owner.token}`);
  const { page } = tab;
  const clickCardMenuItem = async (title, action) => {
    await page.getByRole("listitem").filter({ hasText: title }).getByRole("button").click();
    await tab.clickMenuItem(action);
  };
  const getCardTitles = () => page.locator(".canvas-grid strong").allInnerTexts();
  await clickCardMenuItem("Untitled", "Rename");
  await tab.typeText("Autumn\n");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    clickCardMenuItem("Autumn", "Export as JSON Canvas"),
  ]);
  expect(download.suggestedFilename()).toBe("Autumn.canvas");

  const buildJsonFile = (name, buffer) => ({ name, mimeType: "application/json", buffer });
  await tab.chooseFile("Import", buildJsonFile("Broken.canvas", Buffer.from("{")));
  await page
    .getByRole("alert")
    .getByText(/^Broken\.canvas: .*JSON/)
    .waitFor();
  await tab.chooseFile(
    "Import",
    buildJsonFile("Copy.canvas", await readFile(await download.path())),
  );
  await tab.getNode("caption").getByText("Sale").waitFor();
  await page.getByRole("link", { name: "All canvases" }).click();
  await expect.poll(getCardTitles).toEqual(["Copy", "Autumn"]);

  for (const title of ["Copy", "Autumn"]) {
    await clickCardMenuItem(title, "Delete canvas");
    await tab.getButton("Delete").click();
  }
  await tab.waitForText("No canvases yet");
  expect((await owner.get()).status).toBe(404);

  await tab.getButton("Trash").click();
  const clickTrashButton = (title, name) =>
    page.locator(".trash-list li").filter({ hasText: title }).getByRole("button", { name }).click();
  await clickTrashButton("Copy", "Delete forever");
  await clickTrashButton("Copy", "Delete");
  await clickTrashButton("Autumn", "Restore");
  await tab.waitForText("The trash is empty.");
  await expect.poll(getCardTitles).toEqual(["Autumn"]);
});

test("an offline export includes unsaved edits", async () => {
  const { server, openBoard } = await startBoardServer();
  const tab = await openBoard();
  await tab.waitForSaveStatus("saved");
  await server.stop();
  await tab.waitForSaveStatus("offline");
  await tab.dragNodeBy("hero", 50, 0);
  await tab.getButton("Menu").click();
  const [download] = await Promise.all([
    tab.page.waitForEvent("download"),
    tab.clickMenuItem("Export as JSON Canvas"),
  ]);
  const { nodes } = JSON.parse(await readFile(await download.path(), "utf8"));
  expect(nodes[0]).toMatchObject({ id: "hero", x: 100 });
  await server.start();
});

test("an export embeds assets, and lists the nodes whose assets are not embedded", async () => {
  const { server, owner, openBoard } = await startBoardServer({ limits: { canvasBytes: 50_000 } });
  const api = createClient({ url: server.url, token: owner.token }).canvas("board");
  const [smallAsset, largeAsset] = [
    await api.upload(await createPng("red")),
    await api.upload(Buffer.alloc(60_000, "a")),
  ];
  const nodes = [
    buildImageNode("logo", 0, 0, { url: smallAsset.url, title: "Logo" }),
    { ...buildImageNode("film", 600, 0, { url: largeAsset.url, title: "Film" }), type: "file" },
  ];
  await api.importFile(JSON.stringify({ nodes }));
  const tab = await openBoard();
  async function exportCanvas() {
    await tab.getButton("Menu").click();
    const [download] = await Promise.all([
      tab.page.waitForEvent("download"),
      tab.clickMenuItem("Export as canvasData"),
    ]);
    const dialog = tab.page.getByRole("dialog");
    await dialog.waitFor();
    const missingAssetLabels = await dialog.getByRole("listitem").allInnerTexts();
    await tab.pressKey("Escape");
    const file = JSON.parse(await readFile(await download.path(), "utf8"));
    return { missingAssetLabels, urls: file.nodes.map(({ data }) => data.url) };
  }
  await tab.waitForSaveStatus("saved");
  expect(await exportCanvas()).toEqual({
    missingAssetLabels: ["Film"],
    urls: [expect.stringMatching(/^data:image\/png/), largeAsset.url],
  });
  await server.stop();
  await tab.waitForSaveStatus("offline");
  expect(await exportCanvas()).toEqual({
    missingAssetLabels: ["Logo", "Film"],
    urls: [smallAsset.url, largeAsset.url],
  });
  await server.start();
});

test("a share link grants editor or viewer access, and revoking it denies access to an open tab", async () => {
  const { owner, openBoard } = await startBoardServer();
  const tab = await openBoard();
  await tab.getButton("Share").click();
  const guestTabs = [];
  for (const role of ["editor", "viewer"]) {
    await tab.getField("Who is it for? (optional)").fill(`The ${role}`);
    await tab.page.getByLabel("Access").selectOption(role);
    await tab.getButton("Create link").click();
    const link = await tab.getField("Link").nth(guestTabs.length).inputValue();
    // The viewer link opens in the owner's browser context, which already has an account token.
    guestTabs.push(await openTab(link, guestTabs.length ? { sameContextAs: tab } : {}));
  }
  const [editorTab, viewerTab] = guestTabs;
  await viewerTab.waitForSaveStatus("read-only");
  await editorTab.getNode("hero").click();
  await editorTab.pressKey("Delete");
  await viewerTab.getNode("hero").waitFor({ state: "detached" });
  await viewerTab.page.locator(".peer-cursor").getByText("The editor").waitFor();

  await tab.getButton("Revoke").first().click();
  await editorTab.waitForText("This canvas is not available");
  await editorTab.page.reload();
  await editorTab.waitForText("This canvas is not available");
  await tab.page.reload();
  await tab.getButton("Share").waitFor();
  expect(await owner.nodes()).toHaveLength(3);
});

test("signs in, persists the theme and language, and clears local data on sign-out", async () => {
  const { server, owner } = await startBoardServer();
  const tab = await openTab(`${server.url}/#canvas=board`);
  const { page } = tab;
  const signIn = (token) =>
    tab
      .getField("Token or link")
      .fill(token)
      .then(() => tab.getButton("Sign in").click());
  await signIn("nonsense");
  await tab.waitForText("That is not a token.");
  await signIn(`${owner.token.slice(0, -8)}AAAAAAAA`);
  await tab.waitForText("Your sign-in is no longer valid");
  await signIn(owner.token);
  await tab.waitForSaveStatus("saved");

  const getBackgroundColor = () =>
    page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const lightBackground = await getBackgroundColor();
  for (const menuItem of ["Dark", "中文"]) {
    await tab.getButton("Menu").click();
    await tab.clickMenuItem(menuItem);
  }
  await page.reload();
  await tab.waitForText("已保存");
  expect(await getBackgroundColor()).not.toBe(lightBackground);

  await tab.getButton("菜单").click();
  await tab.clickMenuItem("退出登录");
  await tab.waitForText("登录 Gesso");
  const listLocalDatabases = () =>
    page.evaluate(async () =>
      (await indexedDB.databases()).filter(({ name }) => name.includes("board")),
    );
  await expect.poll(() => listLocalDatabases()).toEqual([]);
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(owner.token);
});

test("an export and a restore list the custom roots that they skip", async () => {
  const { server, owner, openBoard } = await startBoardServer();
  const client = await connectStockClient(server, owner.token);
  client.doc.getMap("<b>comments</b>").set("key", 1);
  await expect.poll(async () => (await owner.read()).skippedRoots).toBeDefined();
  const tab = await openBoard();
  async function expectDialog(name) {
    const dialog = tab.page.getByRole("dialog", { name });
    await expect
      .poll(() => dialog.getByRole("listitem").allInnerTexts())
      .toEqual(["<b>comments</b>"]);
    await tab.pressKey("Escape");
  }
  for (const format of ["canvasData", "SVG"]) {
    await tab.getButton("Menu").click();
    await tab.clickMenuItem(`Export as ${format}`);
    await expectDialog("Exported without custom data");
  }
  await tab.getButton("History").click();
  await tab.page.getByRole("slider", { name: "Versions" }).fill("0");
  await tab.getButton("Restore this version").click();
  await expectDialog("Restored without custom data");
});

import { expect, test } from "vitest";
import { createMp4, createPng } from "../support/media.ts";
import { startBoardServer } from "./tab.ts";

/** Records two seconds of WebM with the browser's `MediaRecorder`, and returns the bytes. */
async function recordVideo(page, size) {
  const bytes = await page.evaluate(async (size) => {
    const canvasElement = Object.assign(document.createElement("canvas"), size);
    const context = canvasElement.getContext("2d");
    const recorder = new MediaRecorder(canvasElement.captureStream(), { mimeType: "video/webm" });
    const dataAvailableEvent = new Promise((resolve) =>
      recorder.addEventListener("dataavailable", resolve),
    );
    recorder.start();
    for (let frameIndex = 0; frameIndex < 40; frameIndex++) {
      context.fillStyle = `hsl(${frameIndex * 9} 80% 50%)`;
      context.fillRect(0, 0, size.width, size.height);
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    recorder.stop();
    return [...new Uint8Array(await (await dataAvailableEvent).data.arrayBuffer())];
  }, size);
  return Buffer.from(bytes);
}

test("uploads dropped and pasted images with progress, and copies assets between canvases", async () => {
  const { server, owner, openBoard } = await startBoardServer();
  const tab = await openBoard(owner, {
    permissions: ["clipboard-read", "clipboard-write"],
    serviceWorkers: "block",
  });
  const { page } = tab;
  const createDataTransfer = async (name, bytes) =>
    page.evaluateHandle(
      ([name, bytes]) => {
        const data = new DataTransfer();
        data.items.add(new File([new Uint8Array(bytes)], name));
        return data;
      },
      [name, [...bytes]],
    );
  await page.route("**/assets", async (route) => {
    await page.getByRole("progressbar", { name: "Uploading" }).waitFor();
    await tab.waitForSaveStatus("saving");
    await route.continue();
  });
  const dropEventInit = {
    dataTransfer: await createDataTransfer("dropped.png", await createPng("#f00", 800, 400)),
    clientX: 900,
    clientY: 252,
  };
  for (const type of ["dragover", "drop"])
    await page.dispatchEvent(".react-flow__pane", type, dropEventInit);
  await expect
    .poll(async () => (await owner.nodes()).at(-1))
    .toMatchObject({
      data: { title: "dropped" },
      position: { x: 1400, y: 0 },
      size: { width: 400, height: 200 },
    });
  await page.unrouteAll();
  await page.evaluate(
    (clipboardData) => document.dispatchEvent(new ClipboardEvent("paste", { clipboardData })),
    await createDataTransfer("pasted.png", await createPng("#00f")),
  );
  await expect
    .poll(() =>
      page
        .getByRole("img", { name: "pasted" })
        .first()
        .evaluate((image) => image.naturalWidth),
    )
    .toBe(60);

  await tab.pressKey("Control+c");
  await page.mouse.move(500, 700);
  await tab.pressKey("Control+v");
  await expect.poll(() => owner.nodes()).toHaveLength(7);
  const account = await server.createClient("owner");
  await account.post("/api/canvas", { id: "other" });
  await page.goto(`${server.url}/#canvas=other`);
  await tab.waitForText("A blank canvas");
  await tab.pressKey("Control+v");
  await expect
    .poll(account.canvas("other").nodes)
    .toMatchObject([{ data: { url: expect.stringContaining("/other/assets/") } }]);
});

test("a video node preserves its aspect ratio, and is selected by one click and played by the next", async () => {
  const { owner, viewer, openBoard } = await startBoardServer();
  const tab = await openBoard();
  const buffer = await recordVideo(tab.page, { width: 360, height: 640 });
  await tab.chooseFile("Add image or video", { name: "clip.webm", mimeType: "video/webm", buffer });
  await expect.poll(() => owner.nodes()).toHaveLength(5);
  const { id, type, size } = (await owner.nodes()).at(-1);
  expect([type, size]).toEqual(["video", { width: 225, height: 400 }]);

  const viewerTab = await openBoard(viewer);
  const video = viewerTab.getNode(id).locator("video");
  await expect.poll(() => video.evaluate(({ videoWidth }) => videoWidth)).toBe(360);
  await viewerTab.page.mouse.click(...(await viewerTab.getNodePoint(id, 0.5, 0.2)));
  await expect.poll(viewerTab.getSelectedIds).toEqual([id]);
  expect(await video.evaluate(({ paused }) => paused)).toBe(true);
  await viewerTab.page.mouse.click(...(await viewerTab.getNodePoint(id, 0.5, 0.2)));
  await expect.poll(() => video.evaluate(({ currentTime }) => currentTime)).toBeGreaterThan(0.5);
});

test("an undecodable video still creates a node, which displays a load error", async () => {
  const { owner, openBoard } = await startBoardServer();
  const tab = await openBoard();
  await tab.chooseFile("Add image or video", {
    name: "clip.mp4",
    mimeType: "video/mp4",
    buffer: createMp4(),
  });
  await tab.waitForText("This could not be loaded");
  await expect.poll(async () => (await owner.nodes()).at(-1).type).toBe("video");
});

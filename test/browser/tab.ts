import { fileURLToPath } from "node:url";
import { agentRoutes } from "@gesso/agent";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { buildImageNode, buildSlotNode, buildTextNode } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";
import { launchChromium } from "./chromium.ts";

const BOARD_DIRECTORY = fileURLToPath(new URL("../../dist/board", import.meta.url));

let browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser.close());

/** The default fixture. At `zoom: 0.5`, one screen pixel is two canvas units. */
export const buildBoardCanvas = () => ({
  nodes: [
    buildImageNode("hero"),
    buildImageNode("side", 600, 0),
    buildTextNode("caption", "Sale", 0, 500),
    buildSlotNode("frame", 1200, 500),
  ],
  edges: [],
  viewport: { x: 100, y: 150, zoom: 0.5 },
});

/**
 * Starts a server that serves the board and has a canvas with id `board`. `openBoard(client)` opens
 * that canvas in a new tab with the client's token, by default the owner's.
 */
export async function startBoardServer({
  agent,
  canvasData = buildBoardCanvas(),
  ...options
} = {}) {
  const fixture = await createTestCanvas({
    canvasData,
    board: BOARD_DIRECTORY,
    mounts: agentRoutes(agent),
    ...options,
  });
  const openBoard = async ({ token } = fixture.owner, contextOptions = {}) => {
    const tab = await openTab(`${fixture.server.url}/#canvas=board&token=${token}`, contextOptions);
    await tab.page.locator(".react-flow__node, .low-detail-layer").first().waitFor();
    return tab;
  };
  return { ...fixture, openBoard };
}

/**
 * Opens `url` in a new browser context, or in that of the tab `sameContextAs`. The test fails on an
 * uncaught page error, a Content Security Policy violation or a cross-origin request.
 */
export async function openTab(url, { sameContextAs, ...contextOptions } = {}) {
  const context =
    sameContextAs?.page.context() ??
    (await browser.newContext({
      viewport: { width: 1440, height: 900 },
      reducedMotion: "reduce",
      ...contextOptions,
    }));
  const [page, problems] = [await context.newPage(), []];
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => problems.push(error.stack));
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) problems.push(request.url());
  });
  await page.exposeFunction("reportProblem", (problem) => problems.push(problem));
  await page.addInitScript(
    `addEventListener("securitypolicyviolation", (event) => reportProblem(event.violatedDirective + " " + event.blockedURI))`,
  );
  onTestFinished(async () => {
    await context.close();
    expect(problems).toEqual([]);
  });
  await page.goto(url);

  const getNode = (id) => page.locator(`.react-flow__node[data-id="${id}"]`);
  const getButton = (name) => page.getByRole("button", { name, exact: true });
  const tab = {
    page,
    getNode,
    getButton,
    getField: (name) => page.getByRole("textbox", { name, exact: true }),
    pressKey: (keyCombo) => page.keyboard.press(keyCombo),
    typeText: (text) => page.keyboard.type(text),
    waitForText: (text) => page.getByText(text).first().waitFor(),
    waitForSaveStatus: (state) => page.locator(`.save-status[data-state="${state}"]`).waitFor(),
    getViewportTransform: () =>
      page.locator(".react-flow__viewport").evaluate(({ style }) => style.transform),
    getSelectedIds: () =>
      page
        .locator(".react-flow__node.selected")
        .evaluateAll((elements) => elements.map(({ dataset }) => dataset.id).sort()),
    clickMenuItem: (name) => page.getByRole("menu").getByText(name, { exact: false }).click(),
    async clickContextMenuItem(id, name) {
      await getNode(id).click({ button: "right" });
      await tab.clickMenuItem(name);
    },
    /** Converts a point within node `id`, as fractions of its size, to screen coordinates. */
    async getNodePoint(id, xFraction = 0.5, yFraction = 0.5) {
      const { x, y, width, height } = await getNode(id).boundingBox();
      return [x + width * xFraction, y + height * yFraction];
    },
    async startDrag([x, y], [toX, toY]) {
      await page.mouse.move(x, y);
      await page.mouse.down();
      await page.mouse.move(toX, toY, { steps: 4 });
    },
    async dragPointer(from, to) {
      await tab.startDrag(from, to);
      await page.mouse.up();
    },
    async dragNodeBy(id, dx, dy) {
      const [x, y] = await tab.getNodePoint(id);
      await tab.dragPointer([x, y], [x + dx, y + dy]);
    },
    /** True if node `id` is rendered and fully inside the canvas viewport. */
    async isNodeInViewport(id) {
      if (!(await getNode(id).count())) return false;
      const [nodeBox, viewportBox] = [
        await getNode(id).boundingBox(),
        await page.locator(".canvas-viewport").boundingBox(),
      ];
      const isWithinViewport = (axis, dimension) =>
        nodeBox[axis] >= viewportBox[axis] &&
        nodeBox[axis] + nodeBox[dimension] <= viewportBox[axis] + viewportBox[dimension];
      return isWithinViewport("x", "width") && isWithinViewport("y", "height");
    },
    /** Submits `message`, or the current draft if omitted. Returns the new turn's locator. */
    async submitMessage(message) {
      const turn = page.locator(".turn").nth(await page.locator(".turn").count());
      if (message) await page.locator(".composer textarea").fill(message);
      await page.locator(".composer textarea").press("Enter");
      return turn;
    },
    /** Submits `message`, waits for the turn to end and asserts that it is in `expectedState`. */
    async runChatTurn(message, expectedState = "done") {
      const turn = await tab.submitMessage(message);
      await turn.and(page.locator('[aria-busy="false"]')).waitFor();
      expect(await turn.getAttribute("data-state"), await turn.innerText()).toBe(expectedState);
      return turn;
    },
    async chooseFile(buttonName, file) {
      const [chooser] = await Promise.all([
        page.waitForEvent("filechooser"),
        getButton(buttonName).click(),
      ]);
      await chooser.setFiles(file);
    },
  };
  return tab;
}

import { expect, test } from "vitest";
import { buildTextNode } from "../support/samples.ts";
import { buildBoardCanvas, startBoardServer } from "./tab.ts";

const buildGroupNode = (id, x, data) => ({
  id,
  type: "group",
  position: { x, y: 0 },
  size: { width: 2000, height: 1500 },
  data,
});

test("an edge uses its explicit sides and arrowheads, and defaults to the facing sides", async () => {
  const nodes = [buildTextNode("upper", "A", 0, 0), buildTextNode("lower", "B", 0, 400)];
  const data = { fromSide: "left", toSide: "right", fromEnd: "arrow" };
  const edges = [
    { id: "plain", source: "upper", target: "lower" },
    { id: "named", source: "upper", target: "lower", data },
  ];
  const { openBoard } = await startBoardServer({
    canvasData: { ...buildBoardCanvas(), nodes, edges },
  });
  const { page } = await openBoard();
  const measureEdge = (id) =>
    page.locator(`.react-flow__edge[data-id="${id}"] .edge`).evaluate((edge) => {
      const line = edge.querySelector("path");
      const endpoints = [0, line.getTotalLength()].map((offset) => line.getPointAtLength(offset));
      const arrowheadCount = edge.querySelectorAll(".arrowhead").length;
      return {
        endpoints: endpoints.map(({ x, y }) => `${Math.round(x)} ${Math.round(y)}`),
        arrowheadCount,
      };
    });
  expect(await measureEdge("plain")).toEqual({
    endpoints: ["140 126", "140 394"],
    arrowheadCount: 1,
  });
  expect(await measureEdge("named")).toEqual({
    endpoints: ["-6 60", "286 460"],
    arrowheadCount: 2,
  });
});

test("an edge label renders above a node that it overlaps", async () => {
  const nodes = [
    buildTextNode("a", "A", 0, 0),
    buildTextNode("between", "", 500, 0),
    buildTextNode("b", "B", 1000, 0),
  ];
  const edges = [{ id: "long", source: "a", target: "b", data: { label: "leads to" } }];
  const { openBoard } = await startBoardServer({
    canvasData: { ...buildBoardCanvas(), nodes, edges },
  });
  const tab = await openBoard();
  const topmostText = await tab.page.getByText("leads to").evaluate(
    (label, [x, y]) => {
      // The label has `pointer-events: none`, so `elementFromPoint` would skip it.
      label.style.pointerEvents = "all";
      return document.elementFromPoint(x, y).textContent;
    },
    await tab.getNodePoint("between"),
  );
  expect(topmostText).toBe("leads to");
});

test.each([
  [1440, 3720],
  [800, 2440],
])(
  "at a window width of %d px, fitting all nodes avoids the minimap",
  async (width, rightNodeX) => {
    // The bounds match the viewport's aspect ratio, so a naive fit puts `low` under the minimap.
    const nodes = [buildTextNode("low", "A", 0, 2800), buildTextNode("high", "B", rightNodeX, 0)];
    const { owner, openBoard } = await startBoardServer({ canvasData: { nodes } });
    const tab = await openBoard(owner, { viewport: { width, height: 900 } });
    const checkFit = async () => {
      const [, bottom] = await tab.getNodePoint("low", 0, 1);
      const { y } = await tab.page.locator(".minimap-panel").boundingBox();
      return [bottom < y, await tab.isNodeInViewport("low"), await tab.isNodeInViewport("high")];
    };
    await tab.page.locator(".minimap i").waitFor({ state: "attached" });
    expect(await checkFit()).toEqual([true, true, true]);
    const initialTransform = await tab.getViewportTransform();
    await tab.pressKey("-");
    await expect.poll(() => tab.getViewportTransform()).not.toBe(initialTransform);
    await tab.page
      .locator(".minimap-panel")
      .getByRole("button", { name: "Show everything" })
      .click();
    await expect.poll(() => tab.getViewportTransform()).toBe(initialTransform);
  },
);

test("a group is selectable by its title at low zoom, even if untitled", async () => {
  const nodes = [
    buildGroupNode("named", 0, { title: "Research" }),
    buildGroupNode("bare", 2500, {}),
  ];
  const viewport = { x: 100, y: 150, zoom: 0.1 };
  const { openBoard } = await startBoardServer({ canvasData: { nodes, viewport } });
  const tab = await openBoard();
  for (const [id, title] of Object.entries({ named: "Research", bare: "Group" })) {
    await tab.getNode(id).getByText(title).click();
    await expect.poll(tab.getSelectedIds).toEqual([id]);
  }
});

test("the wheel scrolls a selected text node that overflows, and otherwise pans the viewport", async () => {
  const nodes = [
    buildTextNode("long", "A long brief. ".repeat(60)),
    buildTextNode("short", "Sale", 600, 0),
  ];
  const { viewer, openBoard } = await startBoardServer({
    canvasData: { ...buildBoardCanvas(), nodes },
  });
  const tab = await openBoard(viewer);
  const getScrollTop = () =>
    tab
      .getNode("long")
      .locator("p")
      .evaluate(({ scrollTop }) => scrollTop);
  const initialTransform = await tab.getViewportTransform();
  await tab.getNode("long").click();
  await tab.page.mouse.wheel(0, 50);
  await expect.poll(getScrollTop).toBeGreaterThan(0);
  expect(await tab.getViewportTransform()).toBe(initialTransform);

  await tab.getNode("short").click();
  await tab.page.mouse.wheel(0, 50);
  await expect.poll(() => tab.getViewportTransform()).not.toBe(initialTransform);
});

test("on a narrow screen, the chat panel does not cover the nodes that the agent fits into view", async () => {
  const { owner, openBoard } = await startBoardServer();
  const tab = await openBoard(owner, { viewport: { width: 390, height: 760 } });
  await tab.getButton("Agent").click();
  await tab.runChatTurn("Show everything");
  const panelBox = await tab.page.locator(".side-panel").boundingBox();
  const [, bottom] = await tab.getNodePoint("frame", 1, 1);
  expect(await tab.isNodeInViewport("frame")).toBe(true);
  expect(bottom).toBeLessThan(panelBox.y);
});

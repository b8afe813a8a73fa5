import type { Browser, Page } from "playwright-core";
import sharp from "sharp";
import { launchChromium } from "../test/browser/chromium.ts";
import { createCanvasData } from "./harness/canvases.ts";
import {
  type BenchmarkServer,
  signBenchmarkToken,
  startBenchmarkServer,
} from "./harness/server-process.ts";
import { gessoServer } from "./harness/servers.ts";
import { formatNumber, getMedian, getPercentile, printTable } from "./harness/stats.ts";

// Measures the board's frame times. React Flow renders only the visible nodes, so a drag or a pan
// should cost the same at any canvas size. Only first paint and the zoomed-out view should grow.

const NODE_COUNTS = [100, 1000, 10_000];
const [ROUND_COUNT, FRAME_COUNT, NODE_SPACING, ZOOM] = [3, 90, 500, 0.5];
const VIEWPORT_SIZE = { width: 1440, height: 900 };
const MAX_DRAG_RATIO = 1.5;

/** Percentiles of the frame interval, and the mean main-thread time of a frame, in milliseconds. */
type FrameTimings = { p50: number; p95: number; taskMs: number };

async function seedCanvas(
  server: BenchmarkServer,
  token: string,
  nodeCount: number,
): Promise<void> {
  const [id, { nodes }] = [`n${nodeCount}`, createCanvasData(nodeCount, NODE_SPACING)];
  const callApi = async (method: string, path: string, body?: unknown) =>
    JSON.parse(`${await server.request(token, method, `/api/canvas${path}`, body)}`).data;
  await callApi("POST", "", { id });
  const imageOptions = { width: 800, height: 600, channels: 3, background: "#c8693f" } as const;
  const { url } = await callApi(
    "POST",
    `/${id}/assets`,
    await sharp({ create: imageOptions }).png().toBuffer(),
  );
  const images = nodes.map((node) => ({ ...node, data: { ...node.data, url } }));
  // Every canvas opens with the same viewport.
  await callApi("POST", `/${id}/import`, {
    nodes: images,
    viewport: { x: 40, y: 120, zoom: ZOOM },
  });
}

/** Dispatches one input event for each frame inside the page, to exclude Playwright round trips. */
async function measureGesture(page: Page, gesture: "pan" | "zoom" | "drag"): Promise<FrameTimings> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const readTaskDurationMs = async (): Promise<number> => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return (metrics.find(({ name }) => name === "TaskDuration")?.value ?? Number.NaN) * 1000;
  };
  const movedElement = page.locator(
    gesture === "drag" ? '[data-id="n1"]' : ".react-flow__viewport",
  );
  const box = gesture === "drag" ? await movedElement.boundingBox() : undefined;
  const [x, y] = box ? [box.x + box.width / 2, box.y + box.height / 2] : [500, 400];
  await page.mouse.move(x, y);
  if (box) await page.mouse.down();
  const [initialStyle, initialTaskDurationMs] = [
    await movedElement.getAttribute("style"),
    await readTaskDurationMs(),
  ];
  const frameTimesMs = await page.evaluate(
    async ({ gesture, x, y, frameCount }) => {
      const frameTimesMs: number[] = [];
      const pane = document.querySelector(".react-flow__pane") as Element;
      for (
        let frame = 0, previousTimestamp = await new Promise(requestAnimationFrame);
        frame < frameCount;
        frame++
      ) {
        const init = { bubbles: true, view: window, clientX: x + frame * 3, clientY: y + frame };
        if (gesture === "pan")
          pane.dispatchEvent(new WheelEvent("wheel", { ...init, deltaX: 4, deltaY: 3 }));
        else if (gesture === "zoom")
          pane.dispatchEvent(new WheelEvent("wheel", { ...init, ctrlKey: true, deltaY: 22 }));
        else
          for (const type of ["pointermove", "mousemove"])
            pane.dispatchEvent(new PointerEvent(type, { ...init, buttons: 1, pointerId: 1 }));
        const now = await new Promise(requestAnimationFrame);
        frameTimesMs.push(now - previousTimestamp);
        previousTimestamp = now;
      }
      return frameTimesMs;
    },
    { gesture, x, y, frameCount: FRAME_COUNT },
  );
  const taskMs = ((await readTaskDurationMs()) - initialTaskDurationMs) / FRAME_COUNT;
  if (initialStyle === (await movedElement.getAttribute("style")))
    throw new Error(`The ${gesture} gesture did not move its target element.`);
  if (box) {
    await page.keyboard.press("Escape");
    await page.mouse.up();
  }
  await devtools.detach();
  return { p50: getMedian(frameTimesMs), p95: getPercentile(frameTimesMs, 0.95), taskMs };
}

/** Returns the milliseconds from navigation, with a cold cache, to the first frame with nodes. */
async function measureFirstPaint(page: Page, url: string): Promise<number> {
  await page.goto(url, { waitUntil: "commit" });
  const paintTimeHandle = await page.waitForFunction(
    () => document.querySelector(".react-flow__node, .low-detail-layer") && performance.now(),
  );
  return Number(await paintTimeHandle.jsonValue());
}

async function measurePage(browser: Browser, url: string) {
  const page = await browser.newPage({ viewport: VIEWPORT_SIZE });
  const firstPaintMs = await measureFirstPaint(page, url);
  await page.waitForTimeout(1500);
  const [drag, pan] = [await measureGesture(page, "drag"), await measureGesture(page, "pan")];
  const zoom = await measureGesture(page, "zoom");
  await page.keyboard.press("Shift+1");
  await page.waitForTimeout(1000);
  const overviewPan = await measureGesture(page, "pan");
  await page.close();
  return { firstPaintMs, drag, pan, zoom, overviewPan };
}

const [server, token, browser] = [
  await startBenchmarkServer(gessoServer),
  await signBenchmarkToken("owner"),
  await launchChromium(),
];
try {
  const runs = NODE_COUNTS.map((): Awaited<ReturnType<typeof measurePage>>[] => []);
  for (const nodeCount of NODE_COUNTS) await seedCanvas(server, token, nodeCount);
  // Interleave the sizes, so that background load does not bias one of them.
  for (let round = 0; round < ROUND_COUNT; round++) {
    for (const [index, nodeCount] of NODE_COUNTS.entries()) {
      const url = `http://127.0.0.1:${server.port}/#canvas=n${nodeCount}&token=${token}`;
      runs[index]?.push(await measurePage(browser, url));
    }
  }
  type PageMeasurement = (typeof runs)[number][number];
  const getMedians = (selectValue: (run: PageMeasurement) => number): number[] =>
    runs.map((measurements) => getMedian(measurements.map(selectValue)));
  const formatRow = (name: string, selectValue: (run: PageMeasurement) => number): string[] => [
    name,
    ...getMedians(selectValue).map(formatNumber),
  ];
  const gestures = [
    ["drag", "drag"],
    ["pan", "pan"],
    ["zoom", "zoom out from 50% to 3%"],
    ["overviewPan", "pan with all in view"],
  ] as const;
  printTable([
    ["milliseconds", ...NODE_COUNTS.map((nodeCount) => `${formatNumber(nodeCount)} nodes`)],
    formatRow("first paint", ({ firstPaintMs }) => firstPaintMs),
    ...gestures.flatMap(([key, name]) => [
      formatRow(`${name}: work a frame`, (run) => run[key].taskMs),
      formatRow(`${name}: frame time, median`, (run) => run[key].p50),
      formatRow(`${name}: frame time, p95`, (run) => run[key].p95),
    ]),
  ]);
  const [smallestCanvasMs = 0, , largestCanvasMs = 0] = getMedians(({ drag }) => drag.taskMs);
  console.log(
    `A drag at 10,000 nodes costs ${formatNumber(largestCanvasMs / smallestCanvasMs)} times what it does at 100.`,
  );
  if (!(largestCanvasMs / smallestCanvasMs <= MAX_DRAG_RATIO)) process.exitCode = 1;
} finally {
  await browser.close();
  await server.stop();
}

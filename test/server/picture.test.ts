import { once } from "node:events";
import { createServer } from "node:http";
import sharp from "sharp";
import { expect, onTestFinished, test } from "vitest";
import { createHttpClient, signTestToken } from "../support/http.ts";
import {
  createPng,
  postFile,
  readResponseBytes,
  sendRawRequest,
  uploadAsset,
} from "../support/media.ts";
import { startServerWithoutFonts } from "../support/process.ts";
import {
  buildImageGrid,
  buildImageNode,
  buildSlotNode,
  buildTextNode,
} from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";

const requestExport = (server, { token }, query) =>
  sendRawRequest(server, token, `/api/canvas/board/export?${query}`);

async function decodePng(response) {
  expect(response.headers.get("content-type")).toBe("image/png");
  const { data, info } = await sharp(await readResponseBytes(response))
    .raw()
    .toBuffer({ resolveWithObject: true });
  const getPixel = (x, y) => [...data.subarray((y * info.width + x) * 3).subarray(0, 3)];
  return { ...info, data, getPixel };
}

const closeToColor = (color) => color.map((value) => expect.closeTo(value, -1.3));
const BACKGROUND_RGB = [246, 246, 244];

async function setUpCanvas(createCanvasData) {
  const canvas = await createTestCanvas();
  const { server, owner, viewer } = canvas;
  const uploadImage = async (color) =>
    (await uploadAsset(server, owner, await createPng(color, 400, 300))).data.url;
  const canvasData = await createCanvasData(uploadImage, canvas);
  expect(
    (await owner.put("", { canvasData, baseCanvasRevision: await owner.revision() })).status,
  ).toBe(200);
  const getExport = (query) => requestExport(server, viewer, query);
  return {
    ...canvas,
    getExport,
    exportSvg: async (query = "") => (await getExport(`format=svg&${query}`)).text(),
    exportPixels: async (query = "") => decodePng(await getExport(`format=png&${query}`)),
  };
}

test("uploaded images are rendered at their positions, in z-order, below their annotations", async () => {
  const annotations = [
    { id: "a", type: "box", color: "#00ff00", bounds: { x: 0.1, y: 0.1, width: 0.2, height: 0.2 } },
  ];
  const { exportPixels } = await setUpCanvas(async (uploadImage) => ({
    nodes: [
      buildImageNode("z", 0, 0, { url: await uploadImage("#ff0000"), metadata: { annotations } }),
      buildImageNode("a", 200, 100, { url: await uploadImage("#0000ff") }),
    ],
  }));
  const { width, height, getPixel } = await exportPixels("region=0,0,800,400&maxSize=800");
  expect([width, height]).toEqual([800, 400]);
  expect([getPixel(100, 200), getPixel(300, 200), getPixel(700, 200), getPixel(80, 30)]).toEqual([
    closeToColor([255, 0, 0]),
    closeToColor([0, 0, 255]),
    BACKGROUND_RGB,
    closeToColor([0, 255, 0]),
  ]);
});

test("no URL is fetched, and another canvas's asset is not rendered", async () => {
  let requestCount = 0;
  const remoteServer = createServer((_request, response) =>
    response.end(String(++requestCount)),
  ).listen(0, "127.0.0.1");
  await once(remoteServer, "listening");
  onTestFinished(() => remoteServer.close());
  const remoteUrl = `http://127.0.0.1:${remoteServer.address().port}/a.png`;
  const { exportPixels, exportSvg } = await setUpCanvas(async (_uploadImage, { server, owner }) => {
    const otherUser = await server.createClient("other");
    await otherUser.post("/api/canvas", { id: "private" });
    const privateAsset = await postFile(
      server,
      otherUser,
      "/api/canvas/private/assets",
      await createPng("red"),
    );
    const svgWithLink = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"><image width="40" height="30" href="${remoteUrl}"/></svg>`;
    return {
      nodes: [
        buildImageNode("secret", 0, 0, { url: privateAsset.data.url }),
        buildImageNode("remote", 500, 0, { url: remoteUrl, color: `url(${remoteUrl})` }),
        buildImageNode("linking", 1000, 0, {
          url: (await uploadAsset(server, owner, svgWithLink)).data.url,
        }),
      ],
    };
  });
  expect((await exportPixels("region=0,0,1400,300&maxSize=1400")).getPixel(50, 50)).toEqual([
    231, 233, 237,
  ]);
  expect(await exportSvg()).not.toContain(remoteUrl);
  expect(requestCount).toBe(0);
});

test("user text is escaped, and invalid annotations do not break the render", async () => {
  const hostileText = '"><script>a()</script>&\u0000\uFFFF한';
  const annotations = [
    {
      id: hostileText,
      text: hostileText,
      color: hostileText,
      bounds: { x: hostileText },
      targetPoint: 7,
    },
    { id: "b", text: 5 },
  ];
  const { exportSvg, exportPixels } = await setUpCanvas(() => ({
    nodes: [
      buildTextNode(hostileText, hostileText),
      buildImageNode("b", 500, 0, { title: hostileText, metadata: { annotations } }),
      { ...buildSlotNode("c", 0, 500), type: hostileText },
    ],
    edges: [
      {
        id: hostileText,
        source: hostileText,
        target: "b",
        data: { label: hostileText, color: hostileText, fromSide: "constructor" },
      },
    ],
  }));
  expect(await exportSvg("labels=true")).not.toMatch(/<script|NaN/);
  expect((await exportPixels("labels=true")).width).toBeGreaterThan(900);
});

test("text wraps by word or by character, and overflow is truncated with an ellipsis", async () => {
  const { exportSvg } = await setUpCanvas(() => ({
    nodes: [
      buildTextNode("a", "The summer sale starts on Friday at nine\n\nBe early"),
      buildTextNode("b", "夏季促销，".repeat(5000), 400),
    ],
  }));
  const lines = [...(await exportSvg()).matchAll(/aria-label="(.*?)"/g)].map(([, line]) => line);
  expect(lines.slice(0, 3)).toEqual(["The summer sale starts on Friday", "at nine", "Be early"]);
  expect(lines.slice(3)).toHaveLength(4);
  expect(lines.at(-1)).toMatch(/…$/);
  expect(lines.filter((line) => line.startsWith("，"))).toEqual([]);
});

test("nodeIds selects the rendered nodes, and labels adds their ids", async () => {
  const { exportSvg, getExport } = await setUpCanvas(() => ({
    nodes: [
      buildSlotNode("one,two"),
      buildSlotNode("three", 500, 0, { status: "generating", leaseExpiresAt: 1 }),
      buildSlotNode("four", 250),
    ],
    edges: [
      { id: "kept", source: "one,two", target: "three" },
      { id: "cut", source: "three", target: "four" },
    ],
  }));
  const getElementIds = (svgText) =>
    [...svgText.matchAll(/data-\w+-id="(.*?)"/g)].map(([, id]) => id);
  const selectedSvg = await exportSvg("nodeIds=one,two&nodeIds=three");
  expect(getElementIds(selectedSvg)).toEqual(["kept", "one,two", "three"]);
  expect(selectedSvg).toContain("image · failed");
  expect(selectedSvg).not.toContain('aria-label="three"');
  expect(await exportSvg("nodeIds=three,four&labels=true")).toContain('aria-label="three"');
  expect((await getExport("format=png&nodeIds=four")).headers.get("gesso-region")).toBe(
    "210,-40,480,480",
  );
});

test("an invalid query reports the field's path, and a non-member gets 404", async () => {
  const { getExport, server, createCanvasClient } = await setUpCanvas(() => ({ nodes: [] }));
  const errorPathByQuery = {
    "nodeIds=gone": "nodeIds",
    "region=1,2,3": "region",
    "region=0,0,0,9": "region.width",
    "maxSize=9999": "maxSize",
  };
  for (const [query, path] of Object.entries(errorPathByQuery))
    expect((await (await getExport(`format=png&${query}`)).json()).error.details.path).toBe(path);
  expect((await getExport("format=png")).status).toBe(200);
  expect(
    (await requestExport(server, await createCanvasClient("stranger"), "format=png")).status,
  ).toBe(404);
});

test("thousands of nodes are rendered as a density map, which keeps the SVG small", async () => {
  const { exportSvg, exportPixels } = await setUpCanvas(() => ({ nodes: buildImageGrid(5000) }));
  expect((await exportSvg()).length).toBeLessThan(200_000);
  const { getPixel } = await exportPixels("region=0,0,50000,25000&maxSize=1000");
  expect(getPixel(994, 395)).not.toEqual(BACKGROUND_RGB);
  expect([getPixel(999, 395), getPixel(994, 450)]).toEqual([BACKGROUND_RGB, BACKGROUND_RGB]);
});

test("nodes with extreme sizes or coordinates are rendered", async () => {
  const hugeSize = { width: 1e12, height: 1e12 };
  const { exportPixels } = await setUpCanvas(async (uploadImage) => ({
    nodes: [
      {
        ...buildImageNode("red", -100, -100, { url: await uploadImage("#ff0000") }),
        size: hugeSize,
      },
      { ...buildSlotNode("vast", -100, -100), size: hugeSize },
      { ...buildTextNode("long", "word ".repeat(100_000), 0, 400), size: hugeSize },
      { ...buildTextNode("far", "far", -1e12, 0), size: { width: 0, height: 0 } },
    ],
    edges: [{ id: "e", source: "far", target: "long" }],
  }));
  expect((await exportPixels("region=0,0,500,500")).width).toBe(1000);
  expect((await exportPixels()).width).toBe(2000);
});

test("Chinese text is rendered on a machine without installed fonts", async () => {
  const server = await startServerWithoutFonts();
  const owner = createHttpClient(server, await signTestToken("owner"));
  await owner.post("/api/canvas", {
    id: "board",
    canvasData: { nodes: [buildTextNode("one", "一"), buildTextNode("three", "三", 300)] },
  });
  const countStrokes = async (x) => {
    const { getPixel } = await decodePng(
      await requestExport(server, owner, `format=png&region=${x + 12},10,16,26`),
    );
    const column = Array.from({ length: 52 }, (_, y) => (getPixel(16, y)[0] < 128 ? "#" : " "));
    return column.join("").match(/#+/g)?.length;
  };
  expect([await countStrokes(0), await countStrokes(300)]).toEqual([1, 3]);
});

test("only the topmost of many overlapping nodes are rendered in detail", async () => {
  const stackedNodes = Array.from({ length: 200 }, (_, i) => buildTextNode(`t${i}`, `Card ${i}`));
  const svgText = await (await setUpCanvas(() => ({ nodes: stackedNodes }))).exportSvg();
  expect(svgText).toContain("Card 199");
  expect(svgText.match(/data-node-id/g).length).toBeLessThan(50);
});

import { createOpenAiImageProvider } from "@gesso/agent";
import sharp from "sharp";
import { expect, test } from "vitest";
import { setUpAgentCanvas } from "../support/agent.ts";
import { connectMcpClient, mcpTransports } from "../support/mcp.ts";
import { createMp4, createPng, createSolidImage } from "../support/media.ts";
import { sendImagesResponse, startMockApi } from "../support/model-api.ts";
import { startServerWithoutFonts } from "../support/process.ts";
import { buildImageNode, buildSlotNode } from "../support/samples.ts";

const [RED, BLUE, WHITE] = [
  [255, 0, 0, 255],
  [0, 0, 255, 255],
  [255, 255, 255, 255],
];
const bluePng = await createPng("#00f");

async function decodePixels(bytes) {
  const { data, info } = await sharp(bytes)
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const getPixel = (x, y) => [...data.subarray((y * info.width + x) * 4).subarray(0, 4)];
  return { size: [info.width, info.height], at: getPixel };
}

async function setUpImageProvider(script, options = {}) {
  const { url, requests } = await startMockApi(script, sendImagesResponse);
  const provider = createOpenAiImageProvider({
    url,
    model: "gpt-image-1",
    apiKey: "key",
    ...options,
  });
  return { requests, ...(await setUpAgentCanvas({ agent: { media: { image: provider } } })) };
}

const addBoxAnnotation = (client, id, bounds, text) =>
  client.apply({
    operation: "add_annotation",
    sourceNodeIds: [id],
    annotation: { type: "box", bounds, text },
  });

test("retries the images API after a 429 and a 5xx, and a replayed request does not call it", async () => {
  const { sendChat, owner, requests, readNodeBytes } = await setUpImageProvider([
    429,
    502,
    [bluePng],
  ]);
  const message = { id: "m1", role: "user", content: "生成一张电商主图" };
  const reply = await sendChat(message, ["frame"]);
  expect(requests[2]).toMatchObject({
    path: "/v1/images/generations",
    headers: { authorization: "Bearer key" },
  });
  expect(requests[2].body).toEqual({
    model: "gpt-image-1",
    prompt: "生成一张电商主图",
    n: 1,
    size: "1024x1024",
  });
  expect(await readNodeBytes(reply.createdIds[0])).toEqual(bluePng);
  expect((await owner.node(reply.createdIds[0])).data.metadata).not.toHaveProperty("placeholder");
  expect(reply.text).not.toContain("占位图");

  expect((await sendChat(message, ["frame"])).getData("Operation")).toMatchObject([
    { replayed: true, createdNodeIds: reply.createdIds },
  ]);
  expect(requests).toHaveLength(3);
  expect(
    (await sendChat(message, ["frame"], { trigger: "regenerate-message" })).createdIds,
  ).not.toEqual(reply.createdIds);
});

test("an edit sends the unannotated image, annotation text in the prompt, and boxes as a mask", async () => {
  const { sendChat, client, requests, addImage } = await setUpImageProvider([[bluePng]]);
  const id = await addImage();
  await addBoxAnnotation(client, id, { x: 0.5, y: 0, width: 0.5, height: 0.5 }, "Add a sun");
  expect((await sendChat("按批注修改", [id])).operations).toEqual(["append_revision"]);
  const [{ path, body }] = requests;
  expect([path, body.get("size")]).toEqual(["/v1/images/edits", "1536x1024"]);
  expect(body.get("prompt")).toContain(
    "Add a sun (in the area 50% to 100% across, 0% to 50% down)",
  );
  const decodeFormImage = async (field) =>
    decodePixels(Buffer.from(await body.get(field).arrayBuffer()));
  const [sourceImage, mask] = [await decodeFormImage("image"), await decodeFormImage("mask")];
  expect([sourceImage.at(30, 0), sourceImage.at(45, 10), mask.size]).toEqual([RED, RED, [60, 40]]);
  expect(
    [
      [30, 0],
      [59, 19],
      [29, 0],
      [59, 20],
    ].map(([x, y]) => mask.at(x, y)[3]),
  ).toEqual([0, 0, 255, 255]);
});

test.each([
  ["a 429", 429, "rate limit was exceeded (429)"],
  ["a 5xx", 500, "failed (500)"],
  ["a 400", 400, "rejected the request (400)"],
  ["a timeout", "hang", "request timed out"],
  ["a non-image response", [Buffer.from("<html>")], "Expected a supported image format"],
])(
  "after %s the slot status is failed and the reply includes the reason",
  async (_, response, expectedMessage) => {
    const { sendChat, owner } = await setUpImageProvider(
      [response],
      response === "hang" ? { timeoutMs: 100 } : {},
    );
    const reply = await sendChat("Generate a hero image", ["frame"]);
    expect([reply.state, reply.text]).toEqual(["failed", expect.stringContaining(expectedMessage)]);
    expect((await owner.node("frame")).data).toMatchObject({ status: "failed", filledNodeIds: [] });
  },
);

test("an external image URL is never fetched, and the reply asks for an upload", async () => {
  const { url, requests } = await startMockApi([[bluePng]], sendImagesResponse);
  const media = { image: createOpenAiImageProvider({ url, model: "m" }) };
  const canvasData = { nodes: [buildImageNode("far", 0, 0, { url: `${url}/far.png` })], edges: [] };
  const { sendChat } = await setUpAgentCanvas({ canvasData, agent: { media } });
  for (const message of ["Rotate it", "White background", "Three more"]) {
    expect((await sendChat(message, ["far"])).text).toContain("Upload it first");
  }
  expect(requests).toEqual([]);
});

test("each local edit creates a revision with the expected size and pixels", async () => {
  const { sendChat, client, owner, addImage, readNodeBytes } = await setUpAgentCanvas();
  // Displays as red with a blue top-left quarter: EXIF orientation 3 rotates it by 180 degrees.
  const cornerOverlay = { input: await createPng("#00f", 30, 20), left: 30, top: 20 };
  const id = await addImage(
    await createSolidImage("#f00")
      .composite([cornerOverlay])
      .withMetadata({ orientation: 3 })
      .png()
      .toBuffer(),
  );
  expect((await sendChat("Crop it", [id])).getData("Clarification")[0].reason).toBe("no_crop_box");
  await addBoxAnnotation(client, id, { x: 0, y: 0, width: 0.5, height: 1 });
  const TRANSPARENT = [0, 0, 0, 0];
  const editImage = async (message, source = id) => {
    const [createdId] = (await sendChat(message, [source])).createdIds;
    expect((await owner.node(createdId)).data.metadata).toMatchObject({
      revisionOf: source,
      model: "local",
    });
    return { createdId, ...(await decodePixels(await readNodeBytes(createdId))) };
  };
  for (const [message, size, [x, y], color] of [
    ["Resize to 30x20", [30, 20], [2, 2], BLUE],
    ["Upscale", [120, 80], [110, 70], RED],
    ["Crop it", [30, 40], [29, 19], BLUE],
    ["Cut out the box", [60, 40], [30, 0], TRANSPARENT],
    ["Flip it", [60, 40], [59, 0], BLUE],
    ["Flip it vertically", [60, 40], [0, 39], BLUE],
    ["Rotate it", [40, 60], [39, 0], BLUE],
    ["Extend it", [90, 60], [15, 10], BLUE],
  ]) {
    const result = await editImage(message);
    expect([result.size, result.at(x, y)], message).toEqual([size, color]);
  }
  const whiteBackgroundResult = await editImage(
    "换成白底",
    (await editImage("框选抠图")).createdId,
  );
  expect([whiteBackgroundResult.at(0, 0), whiteBackgroundResult.at(59, 39)]).toEqual([BLUE, WHITE]);
  expect((await sendChat("Resize to 16000x16000", [id])).text).toContain(
    "exceeds the maximum of 64 million",
  );
});

test("revision titles derive from the source title, with unique version numbers", async () => {
  const { sendChat, owner, client, addImage } = await setUpImageProvider([[bluePng]]);
  const original = await addImage();
  const createRevision = async (id, message = "Flip") => {
    const { createdIds } = await sendChat(message, [id]);
    return [createdIds[0], (await owner.node(createdIds[0])).data.title];
  };
  expect((await createRevision(original))[1]).toBe("v2");
  await client.apply({ operation: "rename_node", sourceNodeIds: [original], title: "Shoe" });
  const [secondVersionId, title] = await createRevision(original);
  expect([
    title,
    (await createRevision(original, "Repaint"))[1],
    (await createRevision(secondVersionId))[1],
  ]).toEqual(["Shoe v2", "Shoe v3", "Shoe v4"]);

  const renamePlan = {
    operation: "rename_node",
    sourceNodeIds: [secondVersionId],
    title: "Placeholder · 占位图",
  };
  await client.apply(renamePlan);
  expect((await createRevision(secondVersionId, "Repaint"))[1]).toBe("v3");
});

test("a custom provider fills a video slot, and a missing provider is reported", async () => {
  const canvasData = { nodes: [buildSlotNode("clip", 0, 0, { slotType: "video" })], edges: [] };
  const video = {
    model: "ours",
    generate: async () => [{ bytes: createMp4(), contentType: "video/mp4" }],
  };
  const { sendChat, owner } = await setUpAgentCanvas({ canvasData, agent: { media: { video } } });
  const { createdIds } = await sendChat("生成一段海浪", ["clip"]);
  expect(await owner.node(createdIds[0])).toMatchObject({
    type: "video",
    data: { metadata: { model: "ours" } },
  });
  const canvasWithoutProvider = await setUpAgentCanvas({ canvasData });
  expect((await canvasWithoutProvider.sendChat("Generate waves", ["clip"])).text).toContain(
    "no provider that can generate videos",
  );
});

test("a placeholder renders markup, control characters and long prompts at any aspect ratio", async () => {
  const thinSlot = { ...buildSlotNode("thin"), size: { width: 5000, height: 1 } };
  const { sendChat } = await setUpAgentCanvas({ canvasData: { nodes: [thinSlot], edges: [] } });
  for (const prompt of ["<b>&amp;</span> \u0000 \ud83d", "长".repeat(7000)]) {
    expect((await sendChat(`生成${prompt}`, ["thin"])).operations).toEqual(["fill_slot"]);
  }
});

test("a placeholder renders glyphs without system fonts", async () => {
  const { sendChat, readNodeBytes } = await setUpAgentCanvas({
    server: await startServerWithoutFonts(),
  });
  const countStrokes = async (character) => {
    const renamePlan = await readNodeBytes(
      (await sendChat(`生成${character.repeat(8)}`)).createdIds[0],
    );
    const column = { left: 358, top: 160, width: 1, height: 100 };
    const pixels = await sharp(renamePlan).extract(column).greyscale().raw().toBuffer();
    return pixels.filter((value, y) => value < 128 && pixels[y - 1] >= 128).length;
  };
  expect([await countStrokes("一"), await countStrokes("三")]).toEqual([1, 3]);
});

test("an image-only slot rejects a bare prompt before the provider call, and accepts a source image", async () => {
  const { sendChat, owner, client, requests, addImage } = await setUpImageProvider([[bluePng]]);
  await client.apply({
    operation: "update_slot",
    targetSlotId: "frame",
    acceptedSources: ["image"],
  });
  const failedReply = await sendChat("Generate a hero image", ["frame"]);
  expect(failedReply.text).toContain("accepts only image as a source, and not a prompt alone");
  expect([requests, (await owner.node("frame")).data.status]).toEqual([[], "empty"]);
  const id = await addImage();
  const { createdIds } = await sendChat("Generate a hero image", ["frame", id]);
  expect((await owner.node(createdIds[0])).data.metadata.sourceNodeIds).toEqual([id]);
  expect((await owner.node("frame")).data.filledNodeIds).toEqual(createdIds);
});

test("each edit region has its own prompt and reference image", async () => {
  const { server, agent, owner, requests, addImage } = await setUpImageProvider([[bluePng]]);
  const { callTool } = await connectMcpClient(
    mcpTransports.http(server, agent.token, "?canvas=board"),
  );
  const [id, logo] = [await addImage(), await addImage(bluePng)];
  const [left, cornerOverlay] = [
    { x: 0, y: 0, width: 0.25, height: 1 },
    { x: 0.5, y: 0, width: 0.5, height: 0.5 },
  ];
  const editImage = (...regions) => callTool("edit_image", { sourceNodeIds: [id], regions });
  for (const [region, path] of [
    [left, "prompt"],
    [{ ...left, referenceNodeId: "caption" }, "regions"],
    [{ ...left, x: 0.9, prompt: "Outside" }, "regions[0]"],
  ]) {
    expect((await editImage(region)).error.details.path).toBe(path);
  }
  const { createdNodeIds } = await editImage(
    { ...left, prompt: "Write 新品." },
    { ...cornerOverlay, prompt: "Add the logo.", referenceNodeId: logo },
  );

  expect(requests).toHaveLength(1);
  const [{ body }] = requests;
  expect(body.get("prompt").split(/\r?\n/)).toEqual([
    "Edit image 1. The others are only references.",
    "- Write 新品. (in the area 0% to 25% across, 0% to 100% down)",
    "- Add the logo. Use image 2 as the reference. (in the area 50% to 100% across, 0% to 50% down)",
  ]);
  const files = [...body.getAll("image[]"), body.get("mask")];
  const [sourceImage, reference, mask] = await Promise.all(
    files.map(async (file) => decodePixels(Buffer.from(await file.arrayBuffer()))),
  );
  expect([sourceImage.at(0, 0), reference.at(0, 0)]).toEqual([RED, BLUE]);
  expect([5, 20, 40].map((x) => mask.at(x, 5)[3])).toEqual([0, 255, 0]);
  expect((await owner.node(createdNodeIds[0])).data.metadata).toMatchObject({
    revisionOf: id,
    sourceNodeIds: [id, logo],
  });
});

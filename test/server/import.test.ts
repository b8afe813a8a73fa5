import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createClient } from "@gesso/client-adapter";
import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { buildJsonCanvasFile } from "../support/canvas-files.ts";
import { createPng, readResponseBytes } from "../support/media.ts";
import { buildImageNode, buildStarterCanvas, buildTextNode } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";

const JSON_CANVAS_FILE = JSON.stringify(buildJsonCanvasFile());
const toDataUrl = (bytes) => `data:image/png;base64,${bytes.toString("base64")}`;

async function setUpImport(options) {
  const canvas = await createTestCanvas(options);
  const createUserClient = ({ token }) => createClient({ url: canvas.server.url, token });
  return { ...canvas, createUserClient, board: createUserClient(canvas.owner).canvas("board") };
}

const exportAsJson = async (canvas, format) =>
  JSON.parse(await (await canvas.exportFile(format)).text());

describe("file import", () => {
  test("is one event, round-trips through export, and can be reverted", async () => {
    const { owner, board } = await setUpImport();
    const [initialExport, events] = [await exportAsJson(board, "canvasdata"), await owner.events()];
    const result = await board.importFile(JSON_CANVAS_FILE);
    expect(result).toMatchObject({
      format: "jsoncanvas",
      nodeCount: 7,
      edgeCount: 2,
      deletedNodeIds: ["hero", "frame", "caption"],
      warnings: [{ path: "nodes[5].type" }, { path: "nodes[3]" }],
    });
    const addedEvents = (await owner.events()).slice(events.length);
    expect(addedEvents.map(({ detail }) => detail.plan)).toEqual([
      expect.objectContaining({ operation: "import_canvas" }),
    ]);
    expect(addedEvents[0].detail.plan.canvasData).toBeUndefined();
    expect(await exportAsJson(board, "jsoncanvas")).toEqual(buildJsonCanvasFile());

    await owner.post(`/operations/${result.operationId}/revert`);
    expect(await exportAsJson(board, "canvasdata")).toEqual(initialExport);
    await owner.post("/restore", { revision: result.canvasRevision });
    expect(await exportAsJson(board, "jsoncanvas")).toEqual(buildJsonCanvasFile());
  });

  test("by an agent requires one approval, unless the canvas is empty", async () => {
    const { owner, agent, viewer } = await setUpImport({ canvasData: { nodes: [] } });
    expect((await viewer.post("/import", JSON_CANVAS_FILE)).status).toBe(403);
    expect((await agent.post("/import", buildStarterCanvas())).status).toBe(200);
    const pendingResponse = await agent.post("/import", JSON_CANVAS_FILE);
    expect(pendingResponse).toMatchObject({
      status: 202,
      data: { nodeCount: 7, approval: { summary: expect.stringMatching(/^Delete/) } },
    });
    expect((await agent.post("/import", JSON_CANVAS_FILE)).data.approval.id).toBe(
      pendingResponse.data.approval.id,
    );
    expect(await owner.nodes()).toHaveLength(3);
    expect((await owner.decide((await owner.approvals())[0])).status).toBe(200);
    expect(await owner.nodes()).toHaveLength(7);
  });

  test("changes nothing for a malformed file, an oversized file or a dry run", async () => {
    const { server, owner, board } = await setUpImport({ limits: { canvasBytes: 2_000_000 } });
    const revision = await owner.revision();
    const nodes = [buildImageNode("a", 0, 0, { url: toDataUrl(await createPng("red")) })];
    expect(await board.importFile(JSON.stringify({ nodes }), { dryRun: true })).toMatchObject({
      dryRun: true,
      assetCount: 1,
      createdNodeIds: ["a"],
    });
    expect(existsSync(join(server.dataDirectory, "assets"))).toBe(false);
    await expect(board.importFile(JSON_CANVAS_FILE.slice(0, 200))).rejects.toMatchObject({
      status: 400,
      message: expect.stringMatching(/line 1, column \d+/),
    });
    await expect(
      board.importFile(
        JSON.stringify({ nodes: [...nodes, buildTextNode("b", "x".repeat(1_100_000))] }),
      ),
    ).rejects.toMatchObject({ status: 413, details: { path: "nodes[1]" } });
    await expect(board.importFile(" ".repeat(2_000_001))).rejects.toMatchObject({ status: 413 });
    expect(await owner.revision()).toBe(revision);
  });

  test("stores data: URLs as assets, even large or corrupt ones, and leaves text fields unchanged", async () => {
    const { owner, board } = await setUpImport();
    const largePng = await sharp(randomBytes(3 * 700 * 700), {
      raw: { width: 700, height: 700, channels: 3 },
    })
      .png()
      .toBuffer();
    const svg = `data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><title>图</title></svg>')}`;
    const nodes = [
      buildImageNode("large", 0, 0, {
        url: toDataUrl(largePng),
        metadata: { frames: [toDataUrl(largePng), svg] },
      }),
      buildImageNode("damaged", 0, 0, { url: toDataUrl(largePng.subarray(0, 999)) }),
      buildTextNode("quoted", svg),
    ];
    expect(await board.importFile(JSON.stringify({ nodes }))).toMatchObject({
      assetCount: 3,
      warnings: [{ path: "nodes[1].data.url" }],
    });
    const [first, second, third] = (await owner.nodes()).map(({ data }) => data);
    expect(first.metadata.frames).toEqual([first.url, expect.stringMatching(/^\/api.*\.svg$/)]);
    expect((await readResponseBytes(await board.readAsset(first.assetId))).equals(largePng)).toBe(
      true,
    );
    expect(await readResponseBytes(await board.readAsset(second.assetId))).toEqual(
      largePng.subarray(0, 999),
    );
    expect(third.text).toBe(svg);
  });

  test("drops an image's vault file path when its media is replaced", async () => {
    const { owner, board } = await setUpImport();
    const nodes = [
      buildImageNode("logo", 0, 0, { url: toDataUrl(await createPng("red")), file: "art/old.png" }),
    ];
    await board.importFile(JSON.stringify({ nodes }));
    expect((await exportAsJson(board, "jsoncanvas")).nodes[0].file).toBe("art/old.png");
    const url = "https://example.com/new.png";
    await board.propose({
      operation: "replace_node_media",
      sourceNodeIds: ["logo"],
      mediaItems: [{ mediaItemId: "new", type: "image", url }],
    });
    await owner.decide((await owner.approvals())[0]);
    const file = await exportAsJson(board, "jsoncanvas");
    expect(file.nodes).toMatchObject([{ type: "link", url }]);
    expect(JSON.stringify(file)).not.toContain("old.png");
  });

  test("copies another canvas's assets only if the caller may read that canvas", async () => {
    const { server, owner, viewer, board, createUserClient } = await setUpImport();
    const bytes = await createPng("red");
    const { url, assetId } = await board.upload(bytes);
    const file = JSON.stringify({ nodes: [buildImageNode("a", 0, 0, { url })] });
    const importAsCaller = async (caller, id) => {
      await createUserClient(caller).create({ id });
      const canvas = createUserClient(caller).canvas(id);
      return { canvas, ...(await canvas.importFile(file)) };
    };
    expect(await importAsCaller(viewer, "unused")).toMatchObject({ assetCount: 0 });
    await board.importFile(file);
    const [memberImport, nonMemberImport] = [
      await importAsCaller(viewer, "copy"),
      await importAsCaller(await server.createClient("stranger"), "theft"),
    ];
    await owner.delete();
    expect((await memberImport.canvas.read()).canvasData.nodes[0].data.url).toBe(
      url.replace("board", "copy"),
    );
    expect(
      await readResponseBytes(await memberImport.canvas.readAsset(assetId, { size: 128 })),
    ).not.toHaveLength(0);
    expect(nonMemberImport).toMatchObject({
      assetCount: 0,
      warnings: [{ path: "nodes[0].data.url" }],
    });
    await expect(nonMemberImport.canvas.readAsset(assetId)).rejects.toMatchObject({ status: 404 });
  });
});

describe("bulk import", () => {
  test("creates a canvas or reports an error for each line, and skips imported lines on a rerun", async () => {
    const { server, createUserClient } = await setUpImport();
    const bytes = await createPng("red");
    const rows = [
      {
        id: "one",
        owner: "first",
        title: "One",
        canvasData: { nodes: [buildImageNode("a", 0, 0, { url: toDataUrl(bytes) })] },
      },
      { id: 2, owner: 7, canvasData: JSON.stringify(buildStarterCanvas()) },
      { id: "bad", owner: "first", canvasData: { nodes: [{ id: "a", type: "text" }] } },
      { id: "board", owner: "owner", canvasData: buildStarterCanvas() },
      { id: "nobodys", canvasData: buildStarterCanvas() },
    ];
    const file = `${rows.map((row) => JSON.stringify(row)).join("\r\n")}\n\n{"id": `;
    const service = createUserClient(await server.createClient("host", { scope: "service" }));
    const runImport = async (options) =>
      (await service.importLines(file, options)).results.map(({ line, status, error }) => [
        line,
        error?.details.path ?? status,
      ]);
    const failures = [
      [3, "canvasData.nodes[0].position"],
      [4, "id"],
      [5, "owner"],
      [7, "file"],
    ];

    expect(await runImport({ dryRun: true })).toEqual([
      [1, "created"],
      [2, "created"],
      ...failures,
    ]);
    expect((await service.list()).canvases).toHaveLength(1);
    expect(await runImport()).toEqual([[1, "created"], [2, "created"], ...failures]);
    expect(await runImport()).toEqual([[1, "skipped"], [2, "skipped"], ...failures]);

    const importedCanvas = createUserClient(await server.createClient("first")).canvas("one");
    expect((await importedCanvas.events()).events).toHaveLength(1);
    expect(
      await readResponseBytes(
        await importedCanvas.readAsset(
          (await importedCanvas.read()).canvasData.nodes[0].data.assetId,
        ),
      ),
    ).toEqual(bytes);
    expect(await (await server.createClient("7")).canvas("2").nodes()).toHaveLength(3);
  });

  test("forbids a person to set another owner, and an agent to create any canvas", async () => {
    const { owner, createUserClient, server } = await setUpImport();
    const getImportErrorCode = async (caller, row) =>
      (
        await createUserClient(caller).importLines(
          JSON.stringify({ id: "new", canvasData: buildStarterCanvas(), ...row }),
        )
      ).results[0].error?.code;
    expect(await getImportErrorCode(owner, { owner: "editor" })).toBe("forbidden");
    expect(
      await getImportErrorCode(await server.createClient("owner", { agent: "assistant" })),
    ).toBe("forbidden");
    expect(await getImportErrorCode(owner)).toBeUndefined();
  });
});

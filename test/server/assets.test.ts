import { createHash, randomBytes } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createClient } from "@gesso/client-adapter";
import { openFolderAssets } from "@gesso/server";
import sharp from "sharp";
import { describe, expect, test, vi } from "vitest";
import { describeAssetStore } from "../support/asset-store-suite.ts";
import {
  createMp4,
  createPng,
  createSolidImage,
  readResponseBytes,
  sendRawRequest,
  uploadAsset,
} from "../support/media.ts";
import { saveCanvas } from "../support/secrets.ts";
import { createTempDirectory, createTestCanvas, seedCanvas } from "../support/server.ts";

describeAssetStore("filesystem", () => openFolderAssets({ folder: createTempDirectory() }));

async function setUpAssets(options) {
  const canvas = await createTestCanvas(options);
  const { server, owner } = canvas;
  return {
    ...canvas,
    uploadFile: (body, headers) => uploadAsset(server, owner, body, headers),
    fetchFile: (url, headers, method) =>
      sendRawRequest(server, owner.token, url, { headers, method }),
    listStoredFiles: () =>
      readdirSync(server.dataDirectory, { recursive: true }).filter((path) =>
        /^assets.\w+.\S*\./.test(path),
      ),
  };
}

const buildSvg = (content) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20">${content}</svg>`;

describe("asset upload", () => {
  test("stores an image under its hash, with its detected type and dimensions", async () => {
    const { server, uploadFile, fetchFile } = await setUpAssets();
    const bytes = await createPng("red");
    const assetId = `${createHash("sha256").update(bytes).digest("hex")}.png`;
    const url = `/api/canvas/board/assets/${assetId}`;
    expect(await uploadFile(bytes, { "content-type": "text/html" })).toMatchObject({
      status: 201,
      data: {
        assetId,
        url,
        type: "image",
        contentType: "image/png",
        bytes: bytes.length,
        width: 60,
        height: 40,
      },
    });
    await server.restart();
    // The first request can fail on a keep-alive connection to the stopped server.
    await vi.waitFor(() => fetchFile(url, {}, "HEAD"));
    expect(await readResponseBytes(await fetchFile(url))).toEqual(bytes);
  });

  test("stores two different files with the same file name separately", async () => {
    const { uploadFile, fetchFile } = await setUpAssets();
    const files = [await createPng("red"), await createPng("blue")];
    const filenameHeaders = { "content-disposition": 'attachment; filename="image.png"' };
    const responses = await Promise.all(files.map((file) => uploadFile(file, filenameHeaders)));
    for (const [i, { data }] of responses.entries())
      expect(await readResponseBytes(await fetchFile(data.url))).toEqual(files[i]);
  });

  test("is allowed for editors and agents, but not for viewers or non-members", async () => {
    const { server, editor, agent, viewer, createCanvasClient } = await setUpAssets();
    const statuses = [];
    for (const caller of [editor, agent, viewer, await createCanvasClient("stranger"), {}])
      statuses.push((await uploadAsset(server, caller, "notes")).status);
    expect(statuses).toEqual([201, 201, 403, 404, 401]);
  });

  test("applies EXIF orientation to the dimensions and thumbnails, and strips EXIF data", async () => {
    const { uploadFile, fetchFile } = await setUpAssets();
    const { data } = await uploadFile(
      await createSolidImage("red", 900, 600).withMetadata({ orientation: 6 }).jpeg().toBuffer(),
    );
    expect(data).toMatchObject({ width: 600, height: 900 });
    const sizes = [];
    for (const size of [100, 300, 5000]) {
      const { width, height, exif } = await sharp(
        await readResponseBytes(await fetchFile(`${data.url}?size=${size}`)),
      ).metadata();
      sizes.push([width, height, exif]);
    }
    expect(sizes).toEqual([
      [85, 128, undefined],
      [341, 512, undefined],
      [600, 900, undefined],
    ]);
  });

  test("rejects an invalid upload with its cause, and stores nothing", async () => {
    const { uploadFile, listStoredFiles } = await setUpAssets({
      limits: { uploadBytes: 300_000, imagePixels: 1_000_000 },
    });
    const noise = await sharp(randomBytes(120_000), {
      raw: { width: 200, height: 200, channels: 3 },
    })
      .png()
      .toBuffer();
    const form = new FormData();
    form.set("file", new Blob([noise]));
    const rejections = [
      [await uploadFile(""), 400, /empty/],
      [await uploadFile(form), 400, /Multipart bodies are not supported/],
      [await uploadFile(noise.subarray(0, 50_000)), 400, /PNG image is corrupt/],
      [
        await uploadFile("<html>Not found</html>", { "content-type": "image/png" }),
        400,
        /does not match its Content-Type, image\/png/,
      ],
      [await uploadFile(await createPng("red", 2000, 2000)), 413, /2000 × 2000/],
      [await uploadFile(buildSvg("").replace('"30"', '"900000"')), 413, /900000 × 20/],
      [await uploadFile(randomBytes(300_001)), 413, /300000 bytes/],
      [await uploadFile(new Blob([randomBytes(400_000)]).stream()), 413, /300000 bytes/],
    ];
    for (const [response, status, message] of rejections)
      expect(response).toMatchObject({
        status,
        error: { message: expect.stringMatching(message) },
      });
    expect(listStoredFiles()).toEqual([]);
  });
});

describe("asset download", () => {
  test("serves SVG and HTML with headers that prevent script execution", async () => {
    const { uploadFile, fetchFile } = await setUpAssets();
    const script = "<script>document.title = 'ran'</script>";
    const files = [
      [`\uFEFF<?xml version="1.0"?>\n<!-- a logo -->\n${buildSvg(script)}`, "image/svg+xml"],
      [`<!doctype html><html>${buildSvg(script)}</html>`, "application/octet-stream"],
    ];
    for (const [file, type] of files) {
      const { headers } = await fetchFile(
        (await uploadFile(file, { "content-type": "text/html" })).data.url,
      );
      expect(headers.get("content-type")).toBe(type);
      expect(headers.get("content-security-policy")).toMatch(/^sandbox; default-src 'none'/);
      expect(headers.get("content-disposition")).toMatch(/^attachment/);
      expect(headers.get("x-content-type-options")).toBe("nosniff");
    }
  });

  test("supports range and conditional requests", async () => {
    const { uploadFile, fetchFile } = await setUpAssets();
    const video = createMp4(5000);
    const { data } = await uploadFile(video);
    expect(data).toMatchObject({ type: "video", contentType: "video/mp4" });
    for (const [range, start, end] of [
      ["10-19", 10, 19],
      ["4990-", 4990, 4999],
      ["-5", 4995, 4999],
      ["0-99999", 0, 4999],
      ["-99999", 0, 4999],
      ["0-9,5-19", 0, 19],
      ["0-9,6000-", 0, 9],
    ]) {
      const response = await fetchFile(data.url, { range: `bytes=${range}` });
      expect([response.status, response.headers.get("content-range")]).toEqual([
        206,
        `bytes ${start}-${end}/5000`,
      ]);
      expect(await readResponseBytes(response)).toEqual(video.subarray(start, end + 1));
    }
    expect((await fetchFile(data.url, { range: "bytes=5000-" })).status).toBe(416);
    for (const range of [
      "bytes=0-9,20-29",
      "bytes=x-",
      "bytes=9-0",
      "items=0-9",
      "items=5000-",
      "garbage",
    ]) {
      const response = await fetchFile(data.url, { range });
      expect({ range, status: response.status }).toEqual({ range, status: 200 });
      expect(await readResponseBytes(response)).toEqual(video);
    }
    const { headers } = await fetchFile(data.url, {}, "HEAD");
    expect(headers.get("content-length")).toBe("5000");
    expect((await fetchFile(data.url, { "if-none-match": headers.get("etag") })).status).toBe(304);
  });

  test("escapes the file name in Content-Disposition", async () => {
    const { uploadFile, fetchFile } = await setUpAssets();
    const { headers } = await fetchFile(
      `${(await uploadFile("notes")).data.url}?download=${encodeURIComponent('图"\r\n.txt')}`,
    );
    expect(headers.get("content-disposition")).toBe(
      "attachment; filename*=UTF-8''%E5%9B%BE%22%0D%0A.txt",
    );
  });

  test("returns 404 for a path traversal or an unknown asset id", async () => {
    const { uploadFile, fetchFile } = await setUpAssets();
    await uploadFile("notes");
    for (const name of ["..%2F..%2Fgesso.db", `${"0".repeat(64)}.png?size=128`])
      expect((await fetchFile(`/api/canvas/board/assets/${name}`)).status).toBe(404);
  });

  test("a ticket is valid only for one canvas's assets, and only while its subject is a member", async () => {
    const { server, owner, viewer, uploadFile } = await setUpAssets();
    await (await server.createClient("viewer")).post("/api/canvas", { id: "other" });
    const { url } = (await uploadFile(await createPng("red"))).data;
    await saveCanvas(owner, (_, { hero }) => Object.assign(hero.data, { url }));
    const { ticket } = (await viewer.get("/asset-ticket")).data;
    const fetchStatus = async (path, token) => (await sendRawRequest(server, token, path)).status;
    expect(await fetchStatus(`${url}?ticket=${ticket}`)).toBe(200);
    expect(await fetchStatus(url)).toBe(401);
    expect(await fetchStatus(`${url}?ticket=${viewer.token}`)).toBe(401);
    expect(await fetchStatus("/api/canvas/board", ticket)).toBe(401);
    expect(await fetchStatus(`/api/canvas/board?ticket=${ticket}`)).toBe(401);
    expect(await fetchStatus(`${url.replace("board", "other")}?ticket=${ticket}`)).toBe(403);
    await owner.delete("/members/viewer");
    expect(await fetchStatus(`${url}?ticket=${ticket}`)).toBe(404);
  });

  test("a ticket expires with its token, and is revoked with its delegation", async () => {
    const { server, owner, createCanvasClient, uploadFile } = await setUpAssets();
    const { url } = (await uploadFile("notes")).data;
    await saveCanvas(owner, (_, { hero }) => Object.assign(hero.data, { url }));
    const createTicketFetcher = async (token) => {
      const { data } = await (
        await sendRawRequest(server, token, "/api/canvas/board/asset-ticket")
      ).json();
      return async () =>
        (await sendRawRequest(server, undefined, `${url}?ticket=${data.ticket}`)).status;
    };
    const delegation = (await owner.post("/delegations", { agent: "assistant" })).data;
    const fetchWithDelegationTicket = await createTicketFetcher(delegation.token);
    const fetchWithShortLivedTicket = await createTicketFetcher(
      (await createCanvasClient("viewer", { ttl: 120_000 })).token,
    );
    expect([await fetchWithDelegationTicket(), await fetchWithShortLivedTicket()]).toEqual([
      200, 200,
    ]);
    await owner.delete(`/delegations/${delegation.id}`);
    expect(await fetchWithDelegationTicket()).toBe(401);
    vi.setSystemTime(Date.now() + 125_000);
    expect(await fetchWithShortLivedTicket().finally(vi.useRealTimers)).toBe(401);
  });
});

describe("deleting a canvas", () => {
  test("removes its assets", async () => {
    const { server, owner, uploadFile } = await setUpAssets();
    await uploadFile(await createPng("red"));
    await owner.delete("?permanent=true");
    expect(readdirSync(join(server.dataDirectory, "assets"))).toEqual([]);
  });

  test("does not expose them to a new canvas with the same id, even if removal failed", async () => {
    const assets = { ...openFolderAssets({ folder: createTempDirectory() }), async removeAll() {} };
    const { server, owner, uploadFile, fetchFile } = await setUpAssets({ assets });
    const { url } = (await uploadFile(await createPng("red"))).data;
    await owner.delete("?permanent=true");
    await seedCanvas(server);
    expect((await fetchFile(url)).status).toBe(404);
  });

  test("during an upload leaves no stored file", async () => {
    const { owner, uploadFile, listStoredFiles } = await setUpAssets();
    const { readable, writable } = new TransformStream();
    const writer = writable.getWriter();
    const pendingUpload = uploadFile(readable);
    await writer.write(randomBytes(8_000_000));
    await owner.delete("?permanent=true");
    await writer.close();
    expect((await pendingUpload).status).toBe(404);
    expect(listStoredFiles()).toEqual([]);
  });
});

test("the client uploads a file, and resolves asset URLs with one shared ticket and no token", async () => {
  const { server, editor } = await setUpAssets();
  const fetchSpy = vi.fn(fetch);
  const canvas = createClient({ url: server.url, token: editor.token, fetch: fetchSpy }).canvas(
    "board",
  );
  const bytes = await createPng("red", 600, 300);
  const { url, assetId } = await canvas.upload(new Blob([bytes]));
  const [originalUrl, thumbnailUrl] = await Promise.all([
    canvas.assetUrl(url),
    canvas.assetUrl(url, { size: 99.5 }),
  ]);
  expect(await canvas.assetUrl(url)).toBe(originalUrl);
  expect(fetchSpy).toHaveBeenCalledTimes(2);
  expect(originalUrl).not.toContain(editor.token);
  expect(await readResponseBytes(await fetch(originalUrl))).toEqual(bytes);
  expect(await sharp(await readResponseBytes(await fetch(thumbnailUrl))).metadata()).toMatchObject({
    width: 128,
  });
  expect(await readResponseBytes(await canvas.readAsset(assetId))).toEqual(bytes);
  expect(await canvas.assetUrl("https://example.com/a.png")).toBe("https://example.com/a.png");
  const { image, region } = await canvas.picture({ nodeIds: ["hero"], labels: true });
  expect([image.type, region]).toEqual(["image/png", { x: -40, y: -40, width: 480, height: 380 }]);
});

import { randomBytes } from "node:crypto";
import { createClient } from "@gesso/client-adapter";
import { expect, test } from "vitest";
import { createPng, readResponseBytes } from "../support/media.ts";
import { buildImageNode, buildTextNode } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";

async function setUpExport(options) {
  const { server, owner } = await createTestCanvas(options);
  const client = createClient({ url: server.url, token: owner.token });
  return { server, client, board: client.canvas("board") };
}
const importNodes = (board, nodes) => board.importFile(JSON.stringify({ nodes }));
const fetchNodes = async (board) => (await board.read()).canvasData.nodes;
const createBinaryFile = (bytes) => Buffer.concat([Buffer.from("blob"), randomBytes(bytes - 4)]);

async function fetchExport(board, media) {
  const response = await board.http.raw("GET", "/export", { query: { media } });
  return {
    omittedCount: response.headers.get("gesso-assets-left-out"),
    file: await response.text(),
  };
}

test.each(["jsoncanvas", "canvasdata"])(
  "a %s export transfers its assets to another server",
  async (format) => {
    const [source, target] = [await setUpExport(), await setUpExport()];
    const contents = [await createPng("red"), await createPng("blue"), createBinaryFile(1_500_001)];
    const [red, blue, large] = await Promise.all(
      contents.map((content) => source.board.upload(content)),
    );
    const toAssetFields = ({ url, assetId }) => ({ url, assetId });
    await importNodes(source.board, [
      buildImageNode("a", 0, 0, {
        ...toAssetFields(red),
        metadata: { frames: [blue.url, red.url] },
      }),
      buildImageNode("vault", 0, 0, { ...toAssetFields(blue), file: "art/标志.png" }),
      { ...buildImageNode("model", 0, 0, toAssetFields(large)), type: "file" },
      buildTextNode("quoted", red.url),
    ]);
    const initialNodes = await fetchNodes(source.board);

    const result = await target.board.importFile(await source.board.exportFile(format));
    expect(result).toMatchObject({ assetCount: 3, warnings: [] });
    expect(await fetchNodes(target.board)).toEqual(initialNodes);
    expect(await fetchNodes(source.board)).toEqual(initialNodes);
    for (const [index, { assetId }] of [red, blue, large].entries())
      expect(
        (await readResponseBytes(await target.board.readAsset(assetId))).equals(contents[index]),
      ).toBe(true);
  },
);

test("inlined assets never exceed the import limit, and are omitted only on request", async () => {
  const { server, board } = await setUpExport();
  const [video, small] = [
    await board.upload(createBinaryFile(30_001)),
    await board.upload(await createPng("red")),
  ];
  const nodes = [video, video, small].map(({ url }, index) =>
    buildImageNode(`图${index}`, 0, 0, { url }),
  );
  await importNodes(board, nodes);
  const fullExportBytes = Buffer.byteLength((await fetchExport(board)).file);

  await server.restart({ limits: { canvasBytes: fullExportBytes } });
  const fullExport = await fetchExport(board);
  expect(fullExport.omittedCount).toBe("0");
  expect(await board.importFile(fullExport.file, { dryRun: true })).toMatchObject({
    assetCount: 2,
  });

  await server.restart({ limits: { canvasBytes: fullExportBytes - 1 } });
  await expect(board.exportFile("canvasdata")).rejects.toMatchObject({
    status: 413,
    message: expect.stringMatching(`${fullExportBytes} bytes.*gesso export --out`),
  });
  const parseNodeUrls = ({ file }) => JSON.parse(file).nodes.map(({ data }) => data.url);
  const [fittingExport, urlOnlyExport] = [
    await fetchExport(board, "fitting"),
    await fetchExport(board, "none"),
  ];
  expect(parseNodeUrls(fittingExport)).toEqual([
    video.url,
    video.url,
    expect.stringMatching(/^data:image\/png/),
  ]);
  expect(parseNodeUrls(urlOnlyExport)).toEqual([video.url, video.url, small.url]);
  expect([fittingExport.omittedCount, urlOnlyExport.omittedCount]).toEqual(["1", "2"]);
});

test("another canvas's asset or a missing asset remains a URL, and is counted as omitted", async () => {
  const { client, board } = await setUpExport();
  await client.create({ id: "other" });
  const foreignAsset = await client.canvas("other").upload(await createPng("red"));
  const ownAsset = await board.upload(await createPng("blue"));
  const urls = [foreignAsset.url, foreignAsset.url.replace("other", "board"), ownAsset.url];
  const nodes = urls.map((url, index) => buildImageNode(`n${index}`, 0, 0, { url }));
  await board.save({ nodes }, (await board.read()).canvasRevision);
  const { file, omittedCount } = await fetchExport(board);
  expect(omittedCount).toBe("2");
  expect(JSON.parse(file).nodes.map(({ data }) => data.url)).toEqual([
    urls[0],
    urls[1],
    expect.stringMatching(/^data:/),
  ]);
});

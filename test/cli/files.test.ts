import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import {
  buildCowartArrow,
  buildCowartFile,
  buildCowartImage,
  buildJsonCanvasFile,
} from "../support/canvas-files.ts";
import { signTestToken } from "../support/http.ts";
import { createPng, readResponseBytes, sendRawRequest } from "../support/media.ts";
import { runCli, startServerProcess } from "../support/process.ts";
import { buildImageNode, buildStarterCanvas, buildTextNode } from "../support/samples.ts";
import { createTempDirectory, createTestCanvas } from "../support/server.ts";

/** Writes `files` into a temporary directory. Returns a function that resolves paths within it. */
function createFileTree(files) {
  const directory = createTempDirectory();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(directory, name)), { recursive: true });
    writeFileSync(
      join(directory, name),
      content.constructor === Object ? JSON.stringify(content) : content,
    );
  }
  return (name) => join(directory, name);
}

test("import and export work without a server, and overwriting requires --replace", async () => {
  const resolvePath = createFileTree({
    "Plan.canvas": buildJsonCanvasFile(),
    "other.json": buildStarterCanvas(),
  });
  const runCommand = (...args) => runCli([...args, "--data", resolvePath("data")]);
  expect(await runCommand("import", resolvePath("Plan.canvas"), "--canvas", "plan")).toEqual({
    code: 0,
    stdout: "Imported 7 nodes, 2 edges and 0 assets (jsoncanvas) into plan\n",
    stderr: expect.stringMatching(/^warning: nodes\[3\] refers to the file/m),
  });
  expect(await runCommand("import", resolvePath("other.json"), "--canvas", "plan")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--replace"),
  });
  expect(JSON.parse((await runCommand("export", "plan", "--format", "jsoncanvas")).stdout)).toEqual(
    buildJsonCanvasFile(),
  );
  await runCommand("import", resolvePath("other.json"), "--canvas", "plan", "--replace");
  await runCommand(
    "export",
    "plan",
    "--out",
    resolvePath("new/plan.png"),
    "--nodes",
    "hero",
    "--max-size",
    "480",
  );
  expect(await sharp(readFileSync(resolvePath("new/plan.png"))).metadata()).toMatchObject({
    width: 480,
    height: 380,
  });
});

test("import uses the running server of the data directory, and uploads a vault's images", async () => {
  const resolvePath = createFileTree({
    ".obsidian/app.json": {},
    "boards/Plan.canvas": buildJsonCanvasFile(),
    "art/标志 1.png": await createPng("red"),
  });
  const server = await startServerProcess(resolvePath("data"));
  const { stdout } = await runCli([
    "import",
    resolvePath("boards/Plan.canvas"),
    "--data",
    resolvePath("data"),
    "--user",
    "editor",
    "--json",
  ]);
  const { id, ...outcome } = JSON.parse(stdout);
  expect(outcome).toMatchObject({ assetCount: 1, warnings: [{ path: "nodes[5].type" }] });
  const { data } = await (
    await sendRawRequest(server, await signTestToken("editor"), `/api/canvas/${id}`)
  ).json();
  expect(data.title).toBe("Plan");
  expect(data.canvasData.nodes[3]).toMatchObject({
    type: "image",
    data: { file: "art/标志 1.png", url: expect.stringContaining(id) },
  });
});

test("a Cowart import uploads the page's assets, and no file outside its directories", async () => {
  const { server, owner, agent } = await createTestCanvas();
  const page = "canvas/pages/one";
  const bytes = await createPng("red");
  const resolvePath = createFileTree({
    [`${page}/cowart-canvas.json`]: buildCowartFile(
      buildCowartImage("a", 0, 0, {}, `/page-assets/one/${encodeURIComponent("图 1.png")}`),
      buildCowartImage("b", 500, 0, {}, "/page-assets/one/..%2F..%2F..%2F..%2Fprivate.png"),
      buildCowartImage("c", 1000, 0),
      buildCowartImage("d", 1500, 0),
      buildCowartArrow("note", 0, 500, { x: 100, y: -400 }, "太暗了"),
    ),
    [`${page}/assets/图 1.png`]: bytes,
    [`${page}/assets/d.png`]: "not an image",
    "private.png": await createPng("blue"),
  });
  symlinkSync(resolvePath("private.png"), resolvePath(`${page}/assets/c.png`));
  const runCommand = ({ token }) =>
    runCli(
      [
        "import",
        resolvePath(`${page}/cowart-canvas.json`),
        "--url",
        server.url,
        "--canvas",
        "board",
        "--replace",
        "--json",
      ],
      { GESSO_TOKEN: token },
    );
  expect((await runCommand(agent)).code).toBe(2);
  const { assetCount, warnings } = JSON.parse((await runCommand(owner)).stdout);
  expect([assetCount, warnings.map(({ path }) => path)]).toEqual([
    1,
    ["store.shape:b", "store.shape:c", "store.shape:d"],
  ]);
  for (const { message } of warnings) expect(message).toMatch(/^The image "\w\.png" at /);
  const { data } = await owner.node("shape:a");
  expect(data.metadata.annotations).toMatchObject([{ text: "太暗了" }]);
  expect(await readResponseBytes(await sendRawRequest(server, owner.token, data.url))).toEqual(
    bytes,
  );
});

test("a rejected file and a dry run store nothing", async () => {
  const { server, owner } = await createTestCanvas();
  const resolvePath = createFileTree({
    "cut.canvas": '{\n"nodes": [',
    "huge.json": { nodes: [buildTextNode("a", "x".repeat(1_100_000))] },
    "good.json": buildStarterCanvas(),
  });
  const runRemoteImport = (...args) =>
    runCli(["import", ...args, "--url", server.url], { GESSO_TOKEN: owner.token });
  expect(
    await runCli(["import", resolvePath("cut.canvas"), "--data", resolvePath("data")]),
  ).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/cut\.canvas: .*line 2, column 11/),
  });
  expect(existsSync(resolvePath("data"))).toBe(false);
  expect(await runRemoteImport(resolvePath("huge.json"))).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/nodes\[0\] is \d+ bytes, which exceeds the limit/),
  });
  expect((await runRemoteImport(resolvePath("good.json"), "--dry-run")).stdout).toMatch(
    /^Would import 3 nodes/,
  );
  expect(
    (await (await server.createClient("owner")).get("/api/canvas")).data.canvases,
  ).toHaveLength(1);
});

test("a dry run validates JSON Lines, and a second import skips the lines that succeeded", async () => {
  const rows = Array.from({ length: 120 }, (_, i) =>
    JSON.stringify({
      id: `c${i}`,
      owner: `user${i % 3}`,
      canvasData: { nodes: [buildTextNode("a", `${i}`)] },
    }),
  );
  const resolvePath = createFileTree({
    "all.jsonl": rows.join("\n"),
    "flawed.jsonl": rows.with(0, '{"id":').with(110, rows[1].replace("user1", "user2")).join("\n"),
  });
  const runCommand = (file, ...args) =>
    runCli(["import", resolvePath(file), "--data", resolvePath("data"), ...args]);
  const stderr = expect.stringMatching(
    /error: line 1: The line is not valid JSON.*error: line 111 \(c1\): id/s,
  );
  expect(await runCommand("flawed.jsonl", "--dry-run")).toEqual({
    code: 1,
    stdout: "Would create 118, skipped 0, failed 2\n",
    stderr,
  });
  expect(await runCommand("flawed.jsonl")).toEqual({
    code: 1,
    stdout: "Created 118, skipped 0, failed 2\n",
    stderr,
  });
  expect(await runCommand("all.jsonl")).toMatchObject({
    code: 0,
    stdout: "Created 2, skipped 118, failed 0\n",
  });
});

const toDataUrl = (bytes) => `data:image/png;base64,${bytes.toString("base64")}`;

test.each(["Out.canvas", "out.json"])("%s transfers its assets to another server", async (name) => {
  const [red, blue] = [await createPng("red"), await createPng("blue")];
  const nodes = [
    buildImageNode("a", 0, 0, { url: toDataUrl(red), metadata: { frames: [toDataUrl(blue)] } }),
    { ...buildImageNode("screen", 500, 0, { url: toDataUrl(red) }), type: "ui-screen" },
  ];
  const resolvePath = createFileTree({
    "in.json": { nodes },
    ".obsidian/app.json": {},
    "boards/note.md": "",
  });
  const runLocalCommand = (...args) => runCli([...args, "--data", resolvePath("data")]);
  await runLocalCommand("import", resolvePath("in.json"), "--canvas", "board");
  const stdoutExport = await runLocalCommand("export", "board");
  expect(stdoutExport.stderr).toContain("only the URLs of 2 assets");
  const outputPath = resolvePath(`boards/${name}`);
  expect(await runLocalCommand("export", "board", "--out", outputPath)).toEqual({
    code: 0,
    stdout: "",
    stderr: "",
  });
  if (name.endsWith(".canvas")) {
    const [fileNode] = JSON.parse(readFileSync(outputPath, "utf8")).nodes;
    expect([fileNode.type, readFileSync(resolvePath(fileNode.file))]).toEqual(["file", red]);
  }

  const { server, owner } = await createTestCanvas({ canvasData: { nodes: [] } });
  const env = { GESSO_URL: server.url, GESSO_TOKEN: owner.token, GESSO_CANVAS: "board" };
  for (const flags of [["--dry-run"], []]) {
    const { stdout } = await runCli(["import", outputPath, "--json", ...flags], env);
    expect(JSON.parse(stdout)).toMatchObject({ assetCount: 2, warnings: [] });
  }
  const importedNodes = await owner.nodes();
  expect(importedNodes).toEqual(JSON.parse(stdoutExport.stdout).nodes);
  const { url, metadata } = importedNodes[0].data;
  for (const [path, bytes] of [
    [url, red],
    [metadata.frames[0], blue],
  ])
    expect(await readResponseBytes(await sendRawRequest(server, owner.token, path))).toEqual(bytes);
  expect((await runLocalCommand("backup", resolvePath("backup"))).stdout).toContain(
    "board: events 3, assets 2",
  );
});

test("an export refers to an image's original vault file until that file changes", async () => {
  const [logo, red] = ["art/标志 1.png", await createPng("red")];
  const resolvePath = createFileTree({ "Plan.canvas": buildJsonCanvasFile(), [logo]: red });
  const runCommand = (...args) => runCli([...args, "--data", resolvePath("data")]);
  const exportLogoPath = async (name) => {
    await runCommand("export", "plan", "--out", resolvePath(name));
    return JSON.parse(readFileSync(resolvePath(name), "utf8")).nodes[3].file;
  };
  await runCommand("import", resolvePath("Plan.canvas"), "--canvas", "plan");
  expect([await exportLogoPath("Same.canvas"), existsSync(resolvePath("gesso-assets"))]).toEqual([
    logo,
    false,
  ]);
  writeFileSync(resolvePath(logo), await createPng("blue"));
  expect(readFileSync(resolvePath(await exportLogoPath("Later.canvas")))).toEqual(red);
  expect((await runCommand("import", resolvePath("Same.canvas"))).stderr).toContain(
    `nodes[3] refers to "${logo}", whose content has changed`,
  );
});

test("an export skips the assets of other canvases, and warns about missing assets", async () => {
  const { server, owner } = await createTestCanvas();
  const api = await server.createClient("owner");
  const body = { nodes: [buildImageNode("a", 0, 0, { url: toDataUrl(await createPng("red")) })] };
  await owner.post("/import", body);
  const { url } = (await owner.node("a")).data;
  const nodes = [
    buildImageNode("a", 0, 0, { url }),
    buildImageNode("b", 0, 0, { url: url.replace("board", "other") }),
  ];
  await api.post("/api/canvas", { id: "other", canvasData: { nodes } });
  const outputDirectory = createTempDirectory();
  const { code, stderr } = await runCli(
    ["export", "other", "--out", join(outputDirectory, "a.json")],
    {
      GESSO_URL: server.url,
      GESSO_TOKEN: owner.token,
    },
  );
  expect([code, readdirSync(outputDirectory)]).toEqual([0, ["a.json"]]);
  expect(stderr).toMatch(/asset \S+ was not found on the server/);
});

test("--mapping applies to each line, and a mapping error fails only that line", async () => {
  const buildRow = (id, nodes) =>
    JSON.stringify({ id, owner: "o", canvasData: JSON.stringify({ nodes, theme: 1 }) });
  const resolvePath = createFileTree({
    "all.jsonl": [
      buildRow("bad", [{ key: "n" }]),
      "{",
      buildRow("good", [{ key: "n", at: [3, 4] }]),
    ].join("\n"),
    "mapping.mjs": `export const mapping = {
      toCanvas: ({ key, at }) => ({ id: key, type: "text", position: { x: at[0], y: at[1] } }),
    };`,
  });
  const runCommand = (...args) => runCli([...args, "--data", resolvePath("data")]);
  const runBulkImport = (...args) => runCommand("import", resolvePath("all.jsonl"), ...args);
  const { stdout, stderr } = await runBulkImport("--mapping", resolvePath("mapping.mjs"));
  expect(stdout).toBe("Created 1, skipped 0, failed 2\n");
  expect(stderr).toMatch(
    /line 1 \(bad\): canvasData.nodes\[0\] could not be mapped.*line 2: .*line 3 \(good\): theme/s,
  );
  expect(JSON.parse((await runCommand("export", "good")).stdout).nodes[0].position).toEqual({
    x: 3,
    y: 4,
  });
  expect((await runBulkImport("--mapping", resolvePath("mapping.mjs"))).stdout).toContain(
    "skipped 1",
  );
  expect((await runBulkImport("--mapping", '{"field": {}}')).stderr).toContain(
    "field is not a known",
  );
  expect((await runBulkImport("--canvas", "one")).stderr).toContain("Omit --canvas");
});

test("a row with misnamed fields gets an error that names the missing field", async () => {
  const row = JSON.stringify({ id: 1, owner: 2, canvas_data: buildStarterCanvas() });
  const resolvePath = createFileTree({ "rows.jsonl": `${row}\n${row}\n` });
  const { code, stderr } = await runCli([
    "import",
    resolvePath("rows.jsonl"),
    "--data",
    resolvePath("data"),
  ]);
  expect([code, stderr]).toEqual([
    1,
    expect.stringContaining("line 1 (1): canvasData is not valid: the field is required"),
  ]);
});

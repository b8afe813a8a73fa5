import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { copyData, openFolderAssets, openSqliteStore } from "@gesso/server";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { fetchAssetText, fetchFullHistory } from "../support/canvas-history.ts";
import { seedHistory } from "../support/history.ts";
import { runCli } from "../support/process.ts";
import { buildImageNode } from "../support/samples.ts";
import { createTempDirectory, createTestCanvas, startTestServer } from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";

test("a backup of a running server restores every revision, operation, asset and tombstone", async () => {
  const server = await startTestServer();
  const { owner, insertPlan, insertResult, assetUrl } = await seedHistory(server);
  const history = await fetchFullHistory(owner);
  writeFileSync(join(server.dataDirectory, "secret"), "generated");
  await (await server.createClient("owner")).post("/api/canvas", { id: "busy" });
  const writer = await connectStockClient(server, owner.token, { id: "busy" });
  const writeTimer = setInterval(
    () => writer.nodes.set(`n${writer.nodes.size}`, buildImageNode("x")),
    5,
  );
  const { cursor } = (
    await (await server.createClient("host", { scope: "service" })).get("/api/changes")
  ).data;

  const [backupDirectory, directory] = [join(createTempDirectory(), "new"), createTempDirectory()];
  const backupResult = await runCli(["backup", backupDirectory, "--data", server.dataDirectory]);
  clearInterval(writeTimer);
  expect(backupResult).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("copied: 2. Corrupt: 0"),
  });
  expect(await runCli(["restore", backupDirectory, "--data", directory])).toMatchObject({
    code: 0,
  });
  expect(readFileSync(join(directory, "secret"), "utf8")).toBe("generated");

  const restoredServer = await startTestServer({ dataDirectory: directory });
  const restoredCanvas = (await restoredServer.createClient("owner")).canvas("board");
  expect(await fetchFullHistory(restoredCanvas)).toEqual(history);
  expect((await restoredCanvas.propose(insertPlan)).data).toEqual({
    ...insertResult,
    replayed: true,
  });
  expect(await fetchAssetText(restoredServer, assetUrl, owner.token)).toBe("the bytes of a file");
  const service = await restoredServer.createClient("host", { scope: "service" });
  expect((await service.get(`/api/changes?after=${cursor}`)).error.code).toBe("cursor_expired");
  const feed = await service.get("/api/changes");
  expect(feed.data.changes).toMatchObject([
    { canvasId: "board" },
    { canvasId: "busy" },
    { canvasId: "gone", deleted: true },
  ]);
});

test("a backup never overwrites data, and an interrupted one cannot be served but can be rerun", async () => {
  const [{ server }, target] = [
    await createTestCanvas(),
    await createTestCanvas({ canvasData: { nodes: [] } }),
  ];
  await target.server.stop();
  const runBackup = () =>
    runCli(["backup", target.server.dataDirectory, "--data", server.dataDirectory]);
  expect(await runBackup()).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("already contains"),
  });

  const markerPath = join(target.server.dataDirectory, "unfinished-copy");
  writeFileSync(markerPath, "earlier");
  const serveResult = await runCli(["serve", "--port", "0", "--data", target.server.dataDirectory]);
  expect(serveResult).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("unfinished backup, restore or copy"),
  });
  expect([(await runBackup()).code, existsSync(markerPath)]).toEqual([0, false]);
  await target.server.start();
  expect(await target.owner.nodes()).toHaveLength(3);
});

test("a corrupt log is reported, and the other canvases are still copied", async () => {
  const { server } = await createTestCanvas();
  await (await server.createClient("owner")).post("/api/canvas", { id: "sound" });
  await server.stop();
  new Database(join(server.dataDirectory, "gesso.db"))
    .exec("UPDATE events SET detail = '{' WHERE seq = 2")
    .close();
  const { code, stdout } = await runCli([
    "backup",
    createTempDirectory(),
    "--data",
    server.dataDirectory,
  ]);
  expect(code).toBe(1);
  expect(stdout).toMatch(/BAD {2}board: event 2 was changed\nok {3}sound/);
});

test("a canvas that is deleted during the copy is omitted", async () => {
  const { server, owner } = await createTestCanvas();
  const directory = createTempDirectory();
  const target = {
    store: openSqliteStore({ folder: directory }),
    assets: openFolderAssets({ folder: directory }),
  };
  onTestFinished(target.store.close);
  const getLatestSnapshot = async () => void (await owner.delete("?permanent=true"));
  const source = {
    store: { ...server.store, getLatestSnapshot },
    assets: openFolderAssets({ folder: server.dataDirectory }),
  };
  for await (const result of copyData(source, target)) expect.unreachable(result.key);
  expect(await target.store.getCanvas("board")).toBeUndefined();
});

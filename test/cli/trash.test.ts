import { join } from "node:path";
import { copyData, openFolderAssets, openSqliteStore } from "@gesso/server";
import { expect, test } from "vitest";
import { fetchAssetText, fetchFullHistory } from "../support/canvas-history.ts";
import { seedHistory } from "../support/history.ts";
import { runCli } from "../support/process.ts";
import { createTempDirectory, createTestCanvas, startTestServer } from "../support/server.ts";

test("a backup keeps the trash, and the commands delete, list and undelete", async () => {
  const server = await startTestServer();
  const { owner, assetUrl } = await seedHistory(server);
  await server.stop();
  const backupDirectory = join(createTempDirectory(), "backup");
  expect((await runCli(["delete", "board", "--data", server.dataDirectory])).code).toBe(0);
  await server.start();
  await (await server.createClient("other")).post("/api/canvas", { id: "board" });
  expect(await runCli(["backup", backupDirectory, "--data", server.dataDirectory])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("copied: 2. Corrupt: 0"),
  });
  const runOnBackup = (...args) => runCli([...args, "--data", backupDirectory]);
  expect(JSON.parse((await runOnBackup("trash", "--json")).stdout)).toMatchObject({
    id: "board",
    deletedBy: "gesso delete",
  });
  expect((await runOnBackup("undelete", "board")).stderr).toContain("another canvas has that id");
  expect((await runOnBackup("delete", "board", "--permanent")).code).toBe(0);
  expect((await runOnBackup("undelete", "board")).code).toBe(0);
  const restoredServer = await startTestServer({ dataDirectory: backupDirectory });
  expect(await fetchAssetText(restoredServer, assetUrl, owner.token)).toBe("the bytes of a file");
});

test("restore --canvas adds an erased canvas, and overwrites neither a live nor a trashed one", async () => {
  const server = await startTestServer();
  const { owner, assetUrl } = await seedHistory(server);
  const history = await fetchFullHistory(owner);
  const backupDirectory = join(createTempDirectory(), "backup");
  await runCli(["backup", backupDirectory, "--data", server.dataDirectory]);
  const account = await server.createClient("owner");
  await account.post("/api/canvas", { id: "later" });
  async function runRestore() {
    await server.stop();
    const result = await runCli([
      "restore",
      backupDirectory,
      "--canvas",
      "board",
      "--data",
      server.dataDirectory,
    ]);
    await server.start();
    return result;
  }
  expect(await runRestore()).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("another canvas has that id"),
  });
  await owner.delete();
  expect(await runRestore()).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("gesso undelete"),
  });
  await owner.delete("?permanent=true");
  expect(await runRestore()).toMatchObject({ code: 0, stderr: "" });
  expect(await fetchFullHistory(owner)).toEqual(history);
  expect(await fetchAssetText(server, assetUrl, owner.token)).toBe("the bytes of a file");
  expect((await account.get("/api/canvas")).data.canvases).toMatchObject([
    { id: "board" },
    { id: "later" },
  ]);
});

test("a canvas that is trashed while it is being copied is in the copy's trash", async () => {
  const { server, owner } = await createTestCanvas();
  const assets = openFolderAssets({ folder: createTempDirectory() });
  await using store = openSqliteStore({ folder: createTempDirectory() });
  const source = {
    store: { ...server.store, getLatestSnapshot: async () => void (await owner.delete()) },
    assets,
  };
  await Array.fromAsync(copyData(source, { store, assets }));
  expect(await store.listCanvases({ limit: 9 })).toMatchObject([
    { state: { id: "board", trashed: { person: "owner" } } },
  ]);
});

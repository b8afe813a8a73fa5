import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openSqliteStore } from "@gesso/server";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import {
  appendTestEvents,
  createCanvasLog,
  createEditEvent,
  describeLogStore,
  findSequencesByNode,
  writeLongLog,
} from "../support/log-store-suite.ts";
import { runCli, startServerProcess } from "../support/process.ts";
import { createTempDirectory, seedCanvas } from "../support/server.ts";

describeLogStore("SQLite", () => {
  const store = openSqliteStore({ folder: createTempDirectory() });
  onTestFinished(store.close);
  return store;
});

test("a second server on one data directory is rejected, and the first keeps running", async () => {
  const directory = createTempDirectory();
  const { owner } = await seedCanvas(await startServerProcess(directory));
  const secondServer = await runCli(["serve", "--data", directory, "--port", "0"]);
  expect(secondServer).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("Another server"),
  });
  expect((await owner.patch("", { title: "Still here" })).status).toBe(200);
});

test("a long format 1 log can be searched by node before and after migration", async () => {
  const directory = createTempDirectory();
  const originalStore = openSqliteStore({ folder: directory });
  const record = await writeLongLog(originalStore);
  await originalStore.close();
  new Database(join(directory, "gesso.db"))
    .exec("DROP TABLE spans; DROP TABLE feed_generations; PRAGMA user_version = 1")
    .close();
  const { code, stdout, stderr } = await runCli([
    "log",
    "a",
    "--node",
    "rare",
    "--data",
    directory,
  ]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(stdout.match(/rare/g)).toHaveLength(2);

  await using upgradedStore = openSqliteStore({ folder: directory });
  await appendTestEvents(upgradedStore, record, Array(1600).fill(createEditEvent("n")));
  expect(await findSequencesByNode(upgradedStore, "rare")).toEqual([7, 4100]);
});

test("a database with a newer format is rejected and not modified", () => {
  const directory = createTempDirectory();
  const databasePath = join(directory, "gesso.db");
  new Database(databasePath).exec("CREATE TABLE later (a); PRAGMA user_version = 99").close();
  const originalBytes = readFileSync(databasePath);
  for (const readonly of [false, true])
    expect(() => openSqliteStore({ folder: directory, readonly })).toThrow(
      /has format 99.*Upgrade/,
    );
  expect(readFileSync(databasePath).equals(originalBytes)).toBe(true);
});

test("`await using` closes the store and releases the directory lock", async () => {
  const directory = createTempDirectory();
  {
    await using store = openSqliteStore({ folder: directory });
    await createCanvasLog(store, "a");
  }
  await using reopenedStore = openSqliteStore({ folder: directory });
  expect(await reopenedStore.getCanvas("a")).toMatchObject({ key: "a" });
});

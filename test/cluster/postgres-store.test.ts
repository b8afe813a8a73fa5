import { setTimeout as sleep } from "node:timers/promises";
import { openPostgresAssets, openPostgresStore } from "@gesso/server";
import { expect, test } from "vitest";
import { describeAssetStore } from "../support/asset-store-suite.ts";
import { openTestPostgresStore, useServices } from "../support/cluster.ts";
import { executeSql, startPostgres } from "../support/external-services.ts";
import {
  appendTestEvents,
  createCanvasLog,
  createEditEvent,
  describeLogStore,
  findSequencesByNode,
  writeLongLog,
} from "../support/log-store-suite.ts";
import { runCli } from "../support/process.ts";
import { createTempDirectory } from "../support/server.ts";

const services = useServices({ postgres: startPostgres });
const openEmptyStore = async (options) =>
  openTestPostgresStore(await services.postgres.createDatabase(), options);
const REVERT_TO_FORMAT_2_SQL = `DROP FUNCTION gesso.check_writer_format CASCADE; DROP TABLE gesso.feed_generations;
  UPDATE gesso.settings SET value = 2 WHERE name = 'format'`;

describeLogStore("PostgreSQL", openEmptyStore);
describeAssetStore("PostgreSQL", async () => openPostgresAssets(await openEmptyStore()));

test("servers that start concurrently on an empty database share one schema and secret", async () => {
  const url = await services.postgres.createDatabase();
  const stores = await Promise.all(Array.from({ length: 8 }, () => openTestPostgresStore(url)));
  const secrets = stores.map((store, index) => store.settings.ensure("secret", () => `s${index}`));
  expect(new Set(await Promise.all(secrets)).size).toBe(1);
  expect(await createCanvasLog(stores[0], "a")).toEqual(await stores[7].getCanvas("a"));
});

test("commits from several servers form one hash chain, regardless of database defaults", async () => {
  const url = await services.postgres.createDatabase();
  const name = new URL(url).pathname.slice(1);
  await executeSql(
    url,
    `ALTER DATABASE ${name} SET default_transaction_isolation = 'repeatable read'`,
  );
  await executeSql(url, `ALTER DATABASE ${name} SET synchronous_commit = off`);
  const stores = [await openTestPostgresStore(url), await openTestPostgresStore(url)];
  const record = await createCanvasLog(stores[0], "a");
  await Promise.all(
    Array.from({ length: 40 }, (_, i) =>
      appendTestEvents(stores[i % 2], record, [createEditEvent(`n${i}`)]),
    ),
  );
  const events = await stores[1].listEvents("a", { after: 0, until: 99, limit: 99 });
  expect(events).toHaveLength(41);
  expect(events.slice(1).map((event) => event.previousHash)).toEqual(
    events.slice(0, -1).map((event) => event.hash),
  );
  const setting = await stores[0].pool.transaction("test", (query) =>
    query("SHOW synchronous_commit"),
  );
  expect(setting).toEqual([{ synchronous_commit: "on" }]);
});

test("commits that read outside their transaction do not exhaust the pool", async () => {
  const store = await openEmptyStore({ connections: 2 });
  const records = await Promise.all(
    Array.from({ length: 30 }, (_, i) => createCanvasLog(store, `c${i}`)),
  );
  const readRecords = [];
  await Promise.all(
    records.map((record) =>
      store.commit(record, async () => void readRecords.push(await store.getCanvas(record.key))),
    ),
  );
  expect(readRecords).toEqual(records);
});

test("a commit that completes out of order still appears in the change feed", async () => {
  const url = await services.postgres.createDatabase();
  const store = await openTestPostgresStore(url);
  const [slowRecord, fastRecord] = [
    await createCanvasLog(store, "slow"),
    await createCanvasLog(store, "quick"),
  ];
  const { cursor } = (await store.readChangeFeed(undefined, undefined, 9)).at(-1);
  // The deferred trigger blocks the commit of `slow` after its writes, until the lock is released.
  await executeSql(
    url,
    `CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS
       'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
     CREATE CONSTRAINT TRIGGER hold AFTER INSERT ON gesso.events INITIALLY DEFERRED
       FOR EACH ROW WHEN (NEW.node_ids = '["held"]') EXECUTE FUNCTION hold()`,
  );
  let blockedCommit;
  const firstPage = await store.pool.transaction("test", async (query) => {
    await query("SELECT pg_advisory_xact_lock(1)");
    blockedCommit = appendTestEvents(store, slowRecord, [createEditEvent("held")]);
    while (!(await executeSql(url, "SELECT FROM pg_locks WHERE NOT granted")).length)
      await sleep(10);
    await appendTestEvents(store, fastRecord, [createEditEvent()]);
    return store.readChangeFeed(undefined, cursor, 9);
  });
  await blockedCommit;
  expect(firstPage).toMatchObject([{ canvasId: "quick" }]);
  expect(await store.readChangeFeed(undefined, firstPage[0].cursor, 9)).toMatchObject([
    { canvasId: "slow" },
  ]);
});

test("a commit based on a head that the database does not have is rejected", async () => {
  const store = await openEmptyStore();
  const record = await createCanvasLog(store, "a");
  const uncommittedRecord = (
    await appendTestEvents(store, record, [createEditEvent("lost")], () => undefined)
  ).record;
  await expect(appendTestEvents(store, uncommittedRecord, [createEditEvent()])).rejects.toThrow(
    "restored",
  );
  await appendTestEvents(store, record, [createEditEvent("other"), createEditEvent()]);
  await expect(appendTestEvents(store, uncommittedRecord, [createEditEvent()])).rejects.toThrow(
    "restored",
  );
});

test("a long format 1 log can be searched by node before and after migration", async () => {
  const url = await services.postgres.createDatabase();
  const record = await writeLongLog(await openTestPostgresStore(url));
  await executeSql(
    url,
    `${REVERT_TO_FORMAT_2_SQL}; DROP TABLE gesso.spans;
     UPDATE gesso.settings SET value = 1 WHERE name = 'format'`,
  );
  const reader = await openTestPostgresStore(url, { readonly: true });
  expect(await findSequencesByNode(reader, "rare")).toEqual([7, 4100]);

  const upgradedStore = await openTestPostgresStore(url);
  await appendTestEvents(upgradedStore, record, Array(1600).fill(createEditEvent("n")));
  expect(await findSequencesByNode(upgradedStore, "rare")).toEqual([7, 4100]);
});

test("the migration to format 3 rejects later appends by a server of format 2", async () => {
  const url = await services.postgres.createDatabase();
  await createCanvasLog(await openTestPostgresStore(url), "a");
  await executeSql(url, REVERT_TO_FORMAT_2_SQL);
  // A server of format 2 inserts events without declaring its format.
  const appendAsFormat2 = (seq) =>
    executeSql(
      url,
      `INSERT INTO gesso.events VALUES (0, ${seq}, 0, 'edit', '', NULL, NULL, '', '', '[]', '{}')`,
    );
  await appendAsFormat2(1);

  const store = await openTestPostgresStore(url);
  expect(await store.settings.get("format")).toBe("3");
  await expect(appendAsFormat2(2)).rejects.toThrow(/migrated to format 3.*Upgrade/);
});

test("a running store cannot commit after a later version has migrated the database", async () => {
  const store = await openEmptyStore();
  const record = await createCanvasLog(store, "a");
  await store.settings.set("format", "99");
  await expect(appendTestEvents(store, record, [createEditEvent()])).rejects.toMatchObject({
    code: "unavailable",
    cause: { message: expect.stringContaining("migrated to format 99") },
  });
  expect((await store.getCanvas("a")).head).toEqual(record.head);
});

test("`token`, `verify` and `backup` do not migrate the database", async () => {
  const url = await services.postgres.createDatabase();
  const env = { GESSO_DATABASE_URL: url, GESSO_DATA: createTempDirectory(), GESSO_SECRET: "" };
  const tokenCommand = ["token", "--user", "owner"];
  expect(await runCli(tokenCommand, env)).toMatchObject({ code: 0 });
  await executeSql(url, REVERT_TO_FORMAT_2_SQL);
  for (const command of [tokenCommand, ["verify"], ["backup", createTempDirectory()]])
    expect(await runCli(command, env)).toMatchObject({ code: 0 });
  const reader = await openTestPostgresStore(url, { readonly: true });
  expect(await reader.settings.get("format")).toBe("2");
});

test("a database with a newer format is rejected and not modified", async () => {
  const url = await services.postgres.createDatabase();
  await openTestPostgresStore(url);
  await executeSql(url, "UPDATE gesso.settings SET value = '99' WHERE name = 'format'");
  const readSettings = () => executeSql(url, "SELECT xmin::text, * FROM gesso.settings");
  const originalRows = await readSettings();
  await expect(openPostgresStore({ url })).rejects.toThrow(/has format 99.*Upgrade/);
  expect(await readSettings()).toEqual(originalRows);
});

test("an unusable database is rejected with the reason", async () => {
  const latin1Url = await services.postgres.createDatabase("ENCODING 'LATIN1' TEMPLATE template0");
  await expect(openPostgresStore({ url: latin1Url })).rejects.toThrow("UTF8");
  await expect(openPostgresStore({ url: latin1Url, readonly: true })).rejects.toThrow(
    "no Gesso data",
  );
  await expect(openPostgresStore({ url: `${latin1Url}_missing` })).rejects.toThrow(
    "does not exist",
  );
});

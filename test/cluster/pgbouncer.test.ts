import { randomBytes } from "node:crypto";
import { openPostgresAssets, verifyLog } from "@gesso/server";
import { expect, test } from "vitest";
import { describeAssetStore } from "../support/asset-store-suite.ts";
import { openTestPostgresStore, startClusterServer, useServices } from "../support/cluster.ts";
import { executeSql, startPgBouncer, startPostgres } from "../support/external-services.ts";
import { createCanvasLog, describeLogStore } from "../support/log-store-suite.ts";
import { runCli } from "../support/process.ts";
import { createTempDirectory, seedCanvas } from "../support/server.ts";
import { downloadBytes, uploadBytes } from "../support/uploads.ts";

const services = useServices({
  postgres: startPostgres,
  pgBouncer: () => startPgBouncer(services.postgres.port),
});
const createPooledDatabase = async () =>
  services.pgBouncer.toPooledUrl(await services.postgres.createDatabase());
const openEmptyStore = async () => openTestPostgresStore(await createPooledDatabase());

describeLogStore("PostgreSQL through PgBouncer", openEmptyStore);
describeAssetStore("PostgreSQL through PgBouncer", async () =>
  openPostgresAssets(await openEmptyStore()),
);

test("two servers migrate, edit and store assets concurrently, and a backup restores", async () => {
  const url = await createPooledDatabase();
  const servers = await Promise.all([startClusterServer({ url }), startClusterServer({ url })]);
  const { owner } = await seedCanvas(servers[0]);
  const clients = [owner, await servers[1].createCanvasClient("owner")];
  const responses = await Promise.all(
    Array.from({ length: 30 }, (_, i) => clients[i % 2].patch("", { title: `Title ${i}` })),
  );
  expect(responses.map(({ status }) => status)).toEqual(Array(30).fill(200));
  expect((await owner.events()).filter(({ kind }) => kind === "renamed")).toHaveLength(30);
  const { store } = servers[1];
  expect((await verifyLog(store, await store.getCanvas("board"))).fault).toBeUndefined();
  expect((await fetch(`${servers[1].url}/readyz`)).status).toBe(200);
  const bytes = randomBytes(1_500_000);
  const { data: asset } = await uploadBytes(servers[0], owner.token, bytes);

  const [directory, restoredUrl] = [createTempDirectory(), await createPooledDatabase()];
  for (const [command, GESSO_DATABASE_URL] of [
    ["backup", url],
    ["restore", restoredUrl],
  ]) {
    const env = { GESSO_DATABASE_URL, GESSO_DATA: createTempDirectory() };
    expect(await runCli([command, directory], env)).toMatchObject({ code: 0 });
  }
  const restoredServer = await startClusterServer({ url: restoredUrl });
  const download = await downloadBytes(restoredServer, owner.token, asset.url);
  expect(download.bytes.equals(bytes)).toBe(true);
});

test("commits that read the store do not deadlock when they hold every pooled connection", async () => {
  const url = await createPooledDatabase();
  const stores = [await openTestPostgresStore(url), await openTestPostgresStore(url)];
  // The default `default_pool_size`, and the number of commits that two servers run concurrently.
  const commitCount = 20;
  const records = [];
  for (let i = 0; i < commitCount; i++) records.push(await createCanvasLog(stores[0], `c${i}`));
  const barrier = Promise.withResolvers();
  let startedCount = 0;
  await Promise.all(
    records.map((record, i) =>
      stores[i % 2].commit(record, async () => {
        if (++startedCount === commitCount) barrier.resolve();
        await barrier.promise;
        expect(await stores[i % 2].getCanvas(record.key)).toEqual(record);
      }),
    ),
  );
}, 20_000);

test("a transaction's settings and lock do not leak to the next client of its connection", async () => {
  const url = await createPooledDatabase();
  const store = await openTestPostgresStore(url);
  await createCanvasLog(store, "a");
  const stateSql = `SELECT current_setting('lock_timeout') AS lock_timeout,
    current_setting('idle_in_transaction_session_timeout') AS idle_timeout,
    (SELECT count(*)::int FROM pg_locks WHERE locktype = 'advisory') AS lock_count`;
  expect(await store.pool.transaction("test", (query) => query(stateSql))).toEqual([
    { lock_timeout: "1min", idle_timeout: "30s", lock_count: 1 },
  ]);
  expect(await executeSql(url, stateSql)).toEqual([
    { lock_timeout: "0", idle_timeout: "0", lock_count: 0 },
  ]);
  // A server of format 2 inserts events without declaring its format.
  await expect(
    executeSql(
      url,
      "INSERT INTO gesso.events VALUES (0, 1, 0, 'edit', '', NULL, NULL, '', '', '[]', '{}')",
    ),
  ).rejects.toThrow(/migrated to format 3.*Upgrade/);
});

test("a direct connection still uses prepared statements", async () => {
  const url = await services.postgres.createDatabase();
  const store = await openTestPostgresStore(url, { connections: 2 });
  await store.getCanvas("a");
  expect(await store.pool.query("SELECT FROM pg_prepared_statements")).not.toEqual([]);
});

import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openPostgresStore } from "@gesso/server";
import { describe, expect, test } from "vitest";
import { openTestPostgresStore, startClusterServer, useServices } from "../support/cluster.ts";
import { executeSql, startPostgres } from "../support/external-services.ts";
import { createCanvasLog } from "../support/log-store-suite.ts";
import { seedCanvas } from "../support/server.ts";
import { expectReadOnlyService, expectRecovery } from "../support/unwritable-storage.ts";

const services = useServices({ postgres: startPostgres });

describe("a read-only database", () => {
  async function expectOutageAndRecovery(disableWrites, enableWrites) {
    const server = await startClusterServer({ url: await services.postgres.createDatabase() });
    const canvas = await seedCanvas(server);
    await disableWrites(server.databaseUrl);
    let writer;
    try {
      writer = await expectReadOnlyService(canvas, "read_only");
    } finally {
      await enableWrites(server.databaseUrl);
    }
    await expectRecovery(canvas, writer);
  }

  test("with default_transaction_read_only fails readiness and writes, serves reads, and recovers", () => {
    const setReadOnly = (url, value) =>
      executeSql(
        url.replace(/\w+$/, "postgres"),
        `ALTER DATABASE ${/\w+$/.exec(url)} SET default_transaction_read_only = ${value}`,
      );
    return expectOutageAndRecovery(
      async (url) => {
        await setReadOnly(url, "on");
        // The setting applies only to new sessions.
        await executeSql(
          url,
          "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE application_name = 'gesso'",
        );
      },
      (url) => setReadOnly(url, "off"),
    );
  });

  test("on a standby fails readiness and writes, serves reads, and recovers after promotion", () => {
    const signalPath = join(services.postgres.directory, "standby.signal");
    return expectOutageAndRecovery(
      async () => {
        await services.postgres.stop();
        writeFileSync(signalPath, "");
        await services.postgres.start();
      },
      async (url) => {
        await executeSql(url, "SELECT pg_promote()");
        rmSync(signalPath, { force: true });
      },
    );
  });
});

describe("a role without CREATE on the database", () => {
  let roleCount = 0;
  async function createRestrictedRole() {
    const adminUrl = await services.postgres.createDatabase();
    const role = `role_${++roleCount}`;
    await executeSql(adminUrl, `CREATE ROLE ${role} LOGIN`);
    return { adminUrl, role, url: adminUrl.replace("gesso@", `${role}@`) };
  }

  test("migrates a schema that an administrator created, and is told each missing privilege", async () => {
    const { adminUrl, role, url } = await createRestrictedRole();
    await expect(openPostgresStore({ url })).rejects.toThrow(
      new RegExp(`"${role}" lacks CREATE on database`),
    );
    await executeSql(adminUrl, "CREATE SCHEMA gesso");
    await expect(openPostgresStore({ url })).rejects.toThrow("lacks USAGE on schema gesso");
    await executeSql(adminUrl, `GRANT USAGE ON SCHEMA gesso TO ${role}`);
    await expect(openPostgresStore({ url })).rejects.toThrow("lacks CREATE on schema gesso");
    await executeSql(adminUrl, `GRANT CREATE ON SCHEMA gesso TO ${role}`);
    const store = await openTestPostgresStore(url);
    expect(await createCanvasLog(store, "a")).toEqual(await store.getCanvas("a"));
  });

  test("serves a migrated schema with only data privileges, and is told each missing one", async () => {
    const { adminUrl, role, url } = await createRestrictedRole();
    await openTestPostgresStore(adminUrl);
    const grant = (privileges) => executeSql(adminUrl, `GRANT ${privileges} TO ${role}`);
    await expect(openPostgresStore({ url })).rejects.toThrow("lacks USAGE on schema gesso");
    await grant("USAGE ON SCHEMA gesso");
    await expect(openPostgresStore({ url, readonly: true })).rejects.toThrow(/SELECT on gesso\./);
    await grant("SELECT ON ALL TABLES IN SCHEMA gesso");
    await openTestPostgresStore(url, { readonly: true });
    await grant("INSERT, UPDATE ON ALL TABLES IN SCHEMA gesso");
    await expect(openPostgresStore({ url })).rejects.toThrow(/lacks DELETE on .*gesso\.events/);
    await grant("DELETE ON ALL TABLES IN SCHEMA gesso");

    const server = await startClusterServer({ url });
    const { owner } = await seedCanvas(server);
    expect((await fetch(`${server.url}/readyz`)).status).toBe(200);
    expect((await owner.patch("", { title: "Renamed" })).status).toBe(200);
    expect(await server.store.readChangeFeed(undefined, undefined, 9)).toHaveLength(1);
    await server.store.deleteCanvas("board");

    await executeSql(adminUrl, "UPDATE gesso.settings SET value = 2 WHERE name = 'format'");
    await grant("CREATE ON SCHEMA gesso");
    await expect(openPostgresStore({ url })).rejects.toThrow(/lacks ownership of .*gesso\.events/);
  });
});

import { openFolderAssets, openPostgresAssets, restoreCanvas } from "@gesso/server";
import { expect, test } from "vitest";
import { fetchAssetText } from "../support/canvas-history.ts";
import { startClusterServer, useServices } from "../support/cluster.ts";
import { startPostgres } from "../support/external-services.ts";
import { seedHistory } from "../support/history.ts";
import { startTestServer } from "../support/server.ts";
import { describeTrash } from "../support/trash-suite.ts";

const services = useServices({ postgres: startPostgres });

describeTrash("two PostgreSQL servers", async (options) => {
  const url = await services.postgres.createDatabase();
  async function startAnother() {
    const [{ store }] = await Promise.all([
      startClusterServer({ url }),
      startClusterServer({ url }),
    ]);
    return openPostgresAssets(store);
  }
  const server = await startClusterServer({ url, ...options });
  return { server, otherServer: await startClusterServer({ url }), startAnother };
});

test("one canvas is restored from a backup's trash into a database that a server is using", async () => {
  const backup = await startTestServer();
  const { owner, assetUrl } = await seedHistory(backup);
  const content = await owner.read();
  await owner.delete();
  const server = await startClusterServer({ url: await services.postgres.createDatabase() });
  const account = await server.createClient("owner");
  await account.post("/api/canvas", { id: "other" });
  const source = {
    store: backup.store,
    assets: openFolderAssets({ folder: backup.dataDirectory }),
  };
  const target = { store: server.store, assets: openPostgresAssets(server.store) };
  expect((await restoreCanvas(source, target, "board", "operator")).fault).toBeUndefined();
  await expect(restoreCanvas(source, target, "board", "operator")).rejects.toMatchObject({
    code: "already_exists",
  });
  expect(await account.canvas("board").read()).toEqual(content);
  expect(await fetchAssetText(server, assetUrl, owner.token)).toBe("the bytes of a file");
  expect((await account.get("/api/canvas")).data.canvases).toHaveLength(2);
});

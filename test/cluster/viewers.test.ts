import { compactLog, verifyLog } from "@gesso/server";
import { expect, test } from "vitest";
import { startClusterServer, useServices } from "../support/cluster.ts";
import { startPostgres, startRedis } from "../support/external-services.ts";
import { buildSecretCanvas, findSecrets, recordSync, seedSecrets } from "../support/secrets.ts";
import { seedCanvas } from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";
import { openTab, waitForConvergence } from "../support/tabs.ts";

const services = useServices({ postgres: startPostgres, redis: startRedis });

async function setUpSecrets() {
  const options = { url: await services.postgres.createDatabase(), redis: services.redis };
  const [server, otherServer] = [
    await startClusterServer(options),
    await startClusterServer(options),
  ];
  const fixture = await seedCanvas(server, buildSecretCanvas());
  return { ...fixture, otherServer, ownerTab: await seedSecrets(fixture) };
}

test("a viewer converges when a deletion is undone on another server", async () => {
  const { otherServer, owner, viewer, ownerTab } = await setUpSecrets();
  expect(findSecrets(...(await recordSync(otherServer, viewer)).frames)).toEqual([]);
  const viewerTab = await openTab(otherServer, viewer);
  ownerTab.undo();
  expect((await waitForConvergence(owner, ownerTab, viewerTab)).nodes).toHaveLength(3);
});

test("a server that has not loaded the document redacts updates for a demoted editor", async () => {
  const { server, otherServer, owner, editor } = await setUpSecrets();
  const tab = await openTab(otherServer, editor);
  await owner.put("/members/editor", { role: "viewer" });
  const { doc, edits } = await connectStockClient(server, owner.token);
  doc.transact(() => {
    edits.set("deleted/data.title", "SECRET-late");
    edits.set("kept/data.title", "MARKER");
  });
  await expect.poll(() => JSON.stringify(tab.toCanvasData())).toContain("MARKER");
  expect(JSON.stringify(tab.doc.getMap("edits").toJSON())).not.toContain("SECRET-late");
  expect(tab.status.get().state).toBe("read-only");
});

test("running servers and the database drop what a compaction erased", async () => {
  const { server, otherServer, owner } = await setUpSecrets();
  const { store } = server;
  const staleRecord = await store.getCanvas("board");
  const sockets = [await recordSync(server, owner), await recordSync(otherServer, owner)];
  await compactLog(store, "board", await owner.revision(), "operator");
  await Promise.all(sockets.map(({ closed }) => closed));
  for (const target of [server, otherServer])
    expect(findSecrets(...(await recordSync(target, owner)).frames)).toEqual([]);
  const update = Buffer.from("SECRET-stale-snapshot");
  await store.saveSnapshot(staleRecord, [{ update, stateVector: update, checksum: 0 }]);
  for (const table of ["canvases", "events", "spans", "operations", "chunks"]) {
    const rows = await store.pool.query(`SELECT * FROM gesso.${table}`);
    const values = rows.flatMap(Object.values);
    const buffers = values.map((value) => (Buffer.isBuffer(value) ? value : String(value)));
    expect(findSecrets(...buffers), table).toEqual([]);
  }
  expect((await verifyLog(store, await store.getCanvas("board"))).fault).toBeUndefined();
});

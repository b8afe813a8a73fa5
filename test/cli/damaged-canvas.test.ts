import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { compactLog, copyData, openFolderAssets, openSqliteStore, verifyLog } from "@gesso/server";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import * as Y from "yjs";
import { beginSnapshot } from "../../packages/server/src/documents/snapshot.ts";
import { applyEventToRecord } from "../../packages/server/src/events/canvas-record.ts";
import { chainEvent } from "../../packages/server/src/events/hash-chain.ts";
import { encodeUpdate, UpdateWriter } from "../../packages/server/src/yjs/update-writer.ts";
import { seedHistory } from "../support/history.ts";
import { runCli } from "../support/process.ts";
import { createTempDirectory, createTestCanvas, startTestServer } from "../support/server.ts";

test.each([
  ["canvas record", "UPDATE canvases SET state = '{' WHERE key = 'board'", []],
  ["first event", "UPDATE events SET detail = '{' WHERE seq = 1 AND detail LIKE '%board%'", []],
  ["later event", "UPDATE events SET detail = '{' WHERE seq = 3", ["board"]],
])(
  "a corrupt %s is named, and the backup restores the other canvases",
  async (_, sql, keptKeys) => {
    const { server } = await createTestCanvas();
    for (const id of ["a", "z"])
      await (await server.createClient("owner")).post("/api/canvas", { id });
    await server.stop();
    new Database(join(server.dataDirectory, "gesso.db")).exec(sql).close();
    const [backupDirectory, dataDirectory] = [createTempDirectory(), createTempDirectory()];
    for (const command of [["verify"], ["backup", backupDirectory]]) {
      expect(await runCli([...command, "--data", server.dataDirectory])).toMatchObject({
        code: 1,
        stdout: expect.stringMatching(/ok {3}a.*\nBAD {2}board.*\nok {3}z/),
      });
    }
    expect((await runCli(["restore", backupDirectory, "--data", dataDirectory])).code).toBe(0);
    const { store } = await startTestServer({ dataDirectory });
    const records = await store.listCanvases({ limit: 10 });
    expect(records.map(({ key }) => key)).toEqual(["a", ...keptKeys, "z"]);
  },
  60_000,
);

async function copyToTempDirectory({ store, dataDirectory }) {
  const folder = createTempDirectory();
  const target = { store: openSqliteStore({ folder }), assets: openFolderAssets({ folder }) };
  onTestFinished(target.store.close);
  const source = { store, assets: openFolderAssets({ folder: dataDirectory }) };
  return Array.fromAsync(copyData(source, target));
}

test("an unreadable asset is named, and everything else is copied", async () => {
  const server = await startTestServer();
  await seedHistory(server);
  await (await server.createClient("owner")).post("/api/canvas", { id: "z" });
  const assetsDirectory = join(server.dataDirectory, "assets");
  for (const scope of readdirSync(assetsDirectory))
    mkdirSync(join(assetsDirectory, scope, "unreadable.bin"));
  const results = await copyToTempDirectory(server);
  expect(results[0]).toMatchObject({
    key: "board",
    fault: { problem: expect.stringContaining("unreadable.bin") },
  });
  expect(results[0].assets).toBeGreaterThan(0);
  expect(results.at(-1)).toEqual({ key: "z", events: 1, snapshots: 0, assets: 0 });
});

/** Returns updates that 0.1.0 accepted, whose text depends on the order of application. */
function createOrderDependentUpdates() {
  const baseDoc = Object.assign(new Y.Doc(), { clientID: 50 });
  baseDoc.getMap("texts").set("note", new Y.Text("abcd"));
  baseDoc
    .getMap("nodes")
    .set("note", { id: "note", type: "text", position: { x: 0, y: 0 }, data: { text: "" } });
  const baseUpdate = Y.encodeStateAsUpdate(baseDoc);
  const encodeItem = (client, originClock, rightOriginClock, text) => {
    const [origin, rightOrigin] = [originClock, rightOriginClock].map((clock) =>
      Y.createID(50, clock),
    );
    const [id, content] = [Y.createID(client, 0), new Y.ContentString(text)];
    const writer = new UpdateWriter();
    writer.writeStruct(new Y.Item(id, null, origin, null, rightOrigin, null, null, content), 0);
    return encodeUpdate(writer.finish());
  };
  // The origins of both items were never adjacent.
  return [baseUpdate, encodeItem(70, 1, 3, "Y"), encodeItem(60, 2, 4, "X")];
}

test("a log that 0.1.0 stored with contradictory text items verifies, copies and compacts", async () => {
  const { server, owner } = await createTestCanvas({ canvasData: { nodes: [] } });
  const { store } = server;
  const [baseUpdate, firstUpdate, secondUpdate] = createOrderDependentUpdates();
  const [replayedDoc, snapshotDoc] = [new Y.Doc(), new Y.Doc()];
  let record = await store.getCanvas("board");
  const loggedUpdates = await store.listUpdates("board", { after: 0, until: record.head.seq });
  for (const { update } of loggedUpdates) Y.applyUpdate(snapshotDoc, update);
  for (const update of [baseUpdate, firstUpdate, secondUpdate]) {
    const newEvent = { kind: "edit", person: "editor", detail: {}, update, nodeIds: ["note"] };
    const event = chainEvent(record.head, newEvent, Date.now());
    const batch = { events: [event], operations: [], record: applyEventToRecord(record, event) };
    await store.commit(record, async () => ({ ...batch, stateChanged: true }));
    record = batch.record;
    Y.applyUpdate(replayedDoc, update);
  }
  for (const update of [baseUpdate, secondUpdate, firstUpdate]) Y.applyUpdate(snapshotDoc, update);
  await store.saveSnapshot(record, (await beginSnapshot(snapshotDoc))());
  const readText = (doc) => doc.getMap("texts").get("note").toString();
  expect(readText(snapshotDoc)).not.toBe(readText(replayedDoc));

  expect(await verifyLog(store, record)).toMatchObject({ snapshots: 1 });
  expect((await verifyLog(store, record)).fault).toBeUndefined();
  expect((await copyToTempDirectory(server))[0].fault).toBeUndefined();
  await server.restart();
  const [{ data }] = await owner.nodes();
  expect([...data.text].sort().join("")).toBe("XYabcd");
  await compactLog(server.store, "board", (await owner.get()).data.canvasRevision, "operator");
  await server.restart();
  expect(
    (await verifyLog(server.store, await server.store.getCanvas("board"))).fault,
  ).toBeUndefined();
  expect((await owner.nodes())[0].data.text).toBe(data.text);
});

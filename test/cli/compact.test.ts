import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compactLog, verifyLog } from "@gesso/server";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { fetchFullHistory } from "../support/canvas-history.ts";
import { seedHistory } from "../support/history.ts";
import { runCli } from "../support/process.ts";
import { buildImageNode, buildMediaItem, buildPlan } from "../support/samples.ts";
import { createTempDirectory, startTestServer } from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";

async function setUpHistory() {
  const seeded = await seedHistory(await startTestServer());
  const history = await fetchFullHistory(seeded.owner);
  const revisions = history.revisions.map(({ canvasRevision }) => canvasRevision);
  const { server } = seeded;
  async function compactBefore(before) {
    await server.restart();
    return compactLog(server.store, "board", before, "operator");
  }
  const verifyCanvas = async () => verifyLog(server.store, await server.store.getCanvas("board"));
  return { ...seeded, history, revisions, compactBefore, verifyCanvas };
}

test("compaction deletes old events, and preserves later revisions, idempotency and offline edits", async () => {
  const {
    server,
    owner,
    agent,
    insertPlan,
    insertResult,
    rejectedPlan,
    offlineClient,
    history,
    revisions,
  } = await setUpHistory();
  // The last events are two renames, which are revisions, and an upload.
  const [before, retainedEvents] = [revisions.at(-2), history.events.slice(-3)];
  const lockedResult = await runCli([
    "compact",
    "--before",
    before,
    "--data",
    server.dataDirectory,
  ]);
  expect(lockedResult).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("Another server"),
  });
  await server.stop();
  const compaction = await runCli([
    "compact",
    "--before",
    before,
    "--data",
    server.dataDirectory,
    "--json",
  ]);
  expect(JSON.parse(compaction.stdout)).toEqual({
    key: "board",
    dropped: history.events.length - retainedEvents.length,
  });
  expect(readFileSync(join(server.dataDirectory, "gesso.db")).includes("approval_requested")).toBe(
    false,
  );
  const revisionFlags = ["--canvas", "board", "--revision", before];
  expect(await runCli(["verify", "--data", server.dataDirectory, ...revisionFlags])).toMatchObject({
    code: 0,
  });
  const backupDirectory = createTempDirectory();
  expect(await runCli(["backup", backupDirectory, "--data", server.dataDirectory])).toMatchObject({
    code: 0,
  });

  await server.start();
  const currentHistory = await fetchFullHistory(owner);
  expect(currentHistory.events).toMatchObject([
    { kind: "checkpoint" },
    ...retainedEvents,
    { kind: "compacted" },
  ]);
  expect([currentHistory.revisions.slice(1), currentHistory.members]).toEqual([
    history.revisions.slice(-2),
    history.members,
  ]);
  expect((await owner.get(`?revision=${revisions[1]}`)).status).toBe(404);
  const backupCanvas = (
    await (await startTestServer({ dataDirectory: backupDirectory })).createClient("owner")
  ).canvas("board");
  for (const client of [agent, backupCanvas]) {
    expect((await client.propose(insertPlan)).data).toEqual({ ...insertResult, replayed: true });
    expect((await client.propose(rejectedPlan)).error.code).toBe("approval_rejected");
  }

  offlineClient.edits.set("drawn/data.title", "Offline");
  offlineClient.nodes.set("late", buildImageNode("late"));
  await connectStockClient(server, owner.token, { doc: offlineClient.doc });
  await expect.poll(() => owner.node("late")).toBeDefined();
  expect((await owner.node("drawn")).data.title).toBe("Offline");
  expect(offlineClient.canvas.node("hero").data.title).toBe("Third");
});

test("a plan with a compacted base revision is placed again, or conflicts if it is destructive", async () => {
  const { agent, revisions, compactBefore } = await setUpHistory();
  await compactBefore(revisions.at(-1));
  const baseCanvasRevision = revisions[0];
  const fields = { baseCanvasRevision, sourceNodeIds: ["drawn"] };
  expect(
    (
      await agent.propose(
        buildPlan("append_revision", { ...fields, mediaItems: [buildMediaItem("m")] }),
      )
    ).status,
  ).toBe(200);
  expect((await agent.propose(buildPlan("delete_node", fields))).error.code).toBe("conflict");
});

test("a log can be compacted repeatedly, and compacting to the same revision is a no-op", async () => {
  const { revisions, compactBefore, verifyCanvas } = await setUpHistory();
  expect(await compactBefore(revisions[0])).toBe(0);
  for (const before of [revisions[1], revisions[3], revisions.at(-1)]) {
    expect(await compactBefore(before)).toBeGreaterThan(0);
    expect(await compactBefore(before)).toBe(0);
    expect((await verifyCanvas()).fault).toBeUndefined();
  }
});

test("compaction fails if it would delete a pending approval's request", async () => {
  const { owner, agent, compactBefore } = await setUpHistory();
  await agent.propose(buildPlan("delete_node", { sourceNodeIds: ["caption"] }));
  await agent.propose(buildPlan("rename_node", { sourceNodeIds: ["hero"], title: "Later" }));
  await expect(compactBefore(await owner.revision())).rejects.toThrow("is still pending");
  expect((await owner.decide((await owner.approvals())[0])).status).toBe(200);
});

test.each([
  ["a modified checkpoint", "UPDATE events SET node_ids = '[]' WHERE kind = 'checkpoint'"],
  ["a deleted checkpoint", "DELETE FROM events WHERE kind = 'checkpoint'"],
  ["a deleted operation row", "DELETE FROM operations WHERE row LIKE '%rejected%'"],
])("verification detects %s, and compaction then fails", async (_, corruptionSql) => {
  const { server, revisions, compactBefore, verifyCanvas } = await setUpHistory();
  await compactBefore(revisions.at(-2));
  new Database(join(server.dataDirectory, "gesso.db")).exec(corruptionSql).close();
  expect((await verifyCanvas()).fault).toBeDefined();
  await expect(compactBefore(revisions.at(-1))).rejects.toThrow("the log was not modified");
});

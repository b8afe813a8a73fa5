import { openFolderAssets } from "@gesso/server";
import { pino } from "pino";
import { expect, test } from "vitest";
import { createTestCanvas, startTestServer, takeBackup } from "../support/server.ts";
import { describeTrash } from "../support/trash-suite.ts";

describeTrash("SQLite", async (options) => {
  const server = await startTestServer(options);
  async function startAnother() {
    await server.restart();
    return openFolderAssets({ folder: server.dataDirectory });
  }
  return { server, otherServer: server, startAnother };
});

test("the server's log names who erased a canvas", async () => {
  const lines = [];
  const logger = pino({}, { write: (line) => lines.push(JSON.parse(line)) });
  const { owner } = await createTestCanvas({ logger });
  await owner.delete("?permanent=true");
  expect(lines).toContainEqual(
    expect.objectContaining({ msg: "canvas erased", canvas: "board", person: "owner" }),
  );
  expect((await owner.post("/undelete")).status).toBe(404);
});

test("after a restore, the change feed rejects the cursors issued since the backup", async () => {
  const server = await startTestServer();
  const [account, service] = [
    await server.createClient("owner"),
    await server.createClient("host", { scope: "service" }),
  ];
  const readFeed = (cursor = "") => service.get(`/api/changes?after=${cursor}`);
  await account.post("/api/canvas", { id: "kept" });
  const earlierCursor = (await readFeed()).data.cursor;
  const restoreBackup = await takeBackup(server);
  await account.post("/api/canvas", { id: "lost" });
  const lostCursor = (await readFeed(earlierCursor)).data.cursor;
  await restoreBackup();
  await server.start();

  // Later changes, and other consumers, must not make the lost cursor valid again.
  await account.post("/api/canvas", { id: "later" });
  expect((await readFeed(earlierCursor)).data.changes).toMatchObject([{ canvasId: "later" }]);
  for (const cursor of [lostCursor, lostCursor.split(".")[0]])
    expect(await readFeed(cursor)).toMatchObject({
      status: 410,
      error: { code: "cursor_expired" },
    });
  expect((await readFeed()).data.changes).toMatchObject([
    { canvasId: "kept" },
    { canvasId: "later" },
  ]);
});

import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { join } from "node:path";
import { openSqliteStore, verifyLog } from "@gesso/server";
import Database from "better-sqlite3";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { appendTestEvents, createCanvasLog, createEditEvent } from "../support/log-store-suite.ts";
import { createTempDirectory, createTestCanvas, startTestServer } from "../support/server.ts";
import {
  expectReadOnlyService,
  expectRecovery,
  matchUnwritableResponse,
} from "../support/unwritable-storage.ts";
import { uploadBytes } from "../support/uploads.ts";

vi.mock("node:fs", async (importOriginal) => {
  const original = await importOriginal();
  return { ...original, statfsSync: vi.fn(original.statfsSync) };
});

const MIB = 1024 * 1024;

const getUsedBytes = (directory) =>
  fs
    .readdirSync(directory, { recursive: true })
    .reduce((sum, name) => sum + fs.statSync(join(directory, name)).size, 0);

/**
 * Mounting needs privileges, so by default only the result of `statfs` is simulated.
 * `GESSO_TEST_DISK` names a real file system of about 64 MiB to fill instead.
 */
function createSmallDisk() {
  const mountPath = process.env.GESSO_TEST_DISK;
  const directory = mountPath ? fs.mkdtempSync(join(mountPath, "gesso-")) : createTempDirectory();
  const fillerPath = join(directory, "filler");
  function freeSpace() {
    fs.rmSync(fillerPath, { force: true });
    vi.mocked(fs.statfsSync).mockReset();
  }
  function fill() {
    if (mountPath) {
      expect(() => fs.appendFileSync(fillerPath, Buffer.alloc(128 * MIB))).toThrow("ENOSPC");
      return;
    }
    const blocks = getUsedBytes(directory);
    vi.mocked(fs.statfsSync).mockImplementation(() => ({
      blocks,
      bsize: 1,
      bavail: Math.max(0, blocks - getUsedBytes(directory)),
    }));
  }
  onTestFinished(() => {
    freeSpace();
    fs.rmSync(directory, { recursive: true, force: true });
  });
  return { directory, fill, freeSpace };
}

/** Writes a log of about `mebibytes`, in rows that are small enough to fill B-tree pages. */
async function writeLargeLog(store, key, mebibytes) {
  let record = await createCanvasLog(store, key);
  for (let i = 0; i < mebibytes; i++) {
    const events = Array.from({ length: 1000 }, () => ({
      ...createEditEvent(),
      update: randomBytes(750),
    }));
    ({ record } = await appendTestEvents(store, record, events));
  }
}

describe("a full disk", () => {
  test("fails readiness and writes, serves reads, and recovers", async () => {
    const disk = createSmallDisk();
    const canvas = await createTestCanvas({ dataDirectory: disk.directory });
    disk.fill();
    const writer = await expectReadOnlyService(canvas, "disk_full");
    disk.freeSpace();
    await expectRecovery(canvas, writer);
  });

  test("is named by a write that precedes the next readiness probe", async () => {
    const disk = createSmallDisk();
    const canvas = await createTestCanvas({ dataDirectory: disk.directory });
    disk.fill();
    const response = await canvas.owner.patch("", { title: "Renamed" });
    expect(response).toMatchObject(matchUnwritableResponse("disk_full"));
    disk.freeSpace();
    await expect.poll(async () => (await canvas.owner.patch("", { title: "A" })).status).toBe(200);
  });

  test.each([false, true])(
    "is freed by a permanent delete (after a restart: %s)",
    async (restarts) => {
      const disk = createSmallDisk();
      const canvas = await createTestCanvas({ dataDirectory: disk.directory });
      const { server } = canvas;
      const client = await server.createClient("owner");
      await writeLargeLog(server.store, "large", 24);
      await client.post("/api/canvas", { id: "later" });
      const { owner } = (await server.store.getCanvas("large")).state;
      if (restarts) await server.stop();
      disk.fill();
      if (restarts) await server.start();
      else await expect.poll(async () => (await client.get("/readyz")).status).toBe(503);

      const largeCanvas = (await server.createClient(owner)).canvas("large");
      expect(await largeCanvas.delete("?permanent=true")).toMatchObject({ status: 200 });
      const { bavail, bsize } = fs.statfsSync(disk.directory);
      expect(bavail * bsize).toBeGreaterThan(20 * MIB);
      await expectRecovery(canvas);
      const record = await server.store.getCanvas("board");
      expect((await verifyLog(server.store, record)).fault).toBeUndefined();
      expect((await client.post("/api/canvas", { id: "large" })).status).toBe(201);
    },
  );

  test("accepts a permanent delete after the log itself has filled it", async () => {
    const disk = createSmallDisk();
    await using store = openSqliteStore({ folder: disk.directory });
    await store.checkWritable();
    const paddingPath = join(disk.directory, "padding");
    fs.writeFileSync(paddingPath, Buffer.alloc(30 * MIB));
    disk.fill();
    fs.rmSync(paddingPath);
    await expect(writeLargeLog(store, "a", 40)).rejects.toMatchObject({ reason: "disk_full" });
    await store.deleteCanvas("a");
    await store.checkWritable();
    await writeLargeLog(store, "a", 10);
  });

  test("is named when SQLite itself reports it", async () => {
    const pragmaSpy = vi.spyOn(Database.prototype, "pragma");
    onTestFinished(() => pragmaSpy.mockRestore());
    const { owner } = await createTestCanvas();
    const db = pragmaSpy.mock.contexts.at(-1);
    db.pragma("max_page_count = 1");
    const nodes = [{ id: "a", position: { x: 0, y: 0 }, data: { text: "a".repeat(200_000) } }];
    const saveRequest = { canvasData: { nodes }, baseCanvasRevision: await owner.revision() };
    expect(await owner.put("", saveRequest)).toMatchObject(matchUnwritableResponse("disk_full"));
    expect(await owner.node("hero")).toBeDefined();
    db.pragma("max_page_count = 1000000");
    expect((await owner.put("", saveRequest)).status).toBe(200);
  });

  test.runIf(process.env.GESSO_TEST_DISK)("is named by an upload", async () => {
    const disk = createSmallDisk();
    const { server, owner } = await createTestCanvas({ dataDirectory: disk.directory });
    disk.fill();
    const upload = () => uploadBytes(server, owner.token, Buffer.alloc(MIB, 1));
    expect(await upload()).toMatchObject(matchUnwritableResponse("disk_full"));
    vi.stubEnv("TMPDIR", disk.directory);
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(await upload()).toMatchObject(matchUnwritableResponse("disk_full"));
  });
});

test("a read-only database file fails readiness and writes, serves reads, and recovers", async () => {
  // File permissions do not restrict root.
  const isRoot = process.geteuid() === 0;
  const canvas = await createTestCanvas();
  const { server } = canvas;
  const { dataDirectory } = server;
  await server.stop();
  if (isRoot) {
    for (const name of ["", ...fs.readdirSync(dataDirectory)])
      fs.chownSync(join(dataDirectory, name), 65534, 65534);
    process.seteuid(65534);
    onTestFinished(() => process.seteuid(0));
  }
  fs.chmodSync(join(dataDirectory, "gesso.db"), 0o444);
  await server.start();
  const writer = await expectReadOnlyService(canvas, "read_only");
  for (const name of fs.readdirSync(dataDirectory)) fs.chmodSync(join(dataDirectory, name), 0o644);
  await expectRecovery(canvas, writer);
});

test("requests to /readyz share one probe a second", async () => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const checkWritable = vi.fn(async () => {});
  const server = await startTestServer({ wrapStore: (store) => ({ ...store, checkWritable }) });
  checkWritable.mockClear();
  vi.advanceTimersByTime(1001);
  for (let i = 0; i < 20; i++) expect((await fetch(`${server.url}/readyz`)).status).toBe(200);
  expect(checkWritable).toHaveBeenCalledOnce();
});

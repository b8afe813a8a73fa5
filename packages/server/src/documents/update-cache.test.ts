import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, onTestFinished, test } from "vitest";
import * as Y from "yjs";
import { createTempDirectory } from "../../../../test/support/server.ts";
import { openSqliteStore } from "../storage/sqlite/sqlite-store.ts";
import { UpdateCache } from "./update-cache.ts";

/** Returns a cache with one update, which was added as a slice of a large buffer. */
async function createCacheFromSlice() {
  const store = openSqliteStore({ folder: createTempDirectory() });
  onTestFinished(() => store.close());
  const cache = await UpdateCache.load(store, "board", 0);
  const doc = new Y.Doc();
  doc.getMap("edits").set("hero/data.title", "Cover");
  const update = Y.encodeStateAsUpdate(doc);
  const pool = new Uint8Array(Buffer.poolSize);
  pool.set(update);
  cache.addUpdate(1, pool.subarray(0, update.length));
  return { cache, poolRef: new WeakRef(pool.buffer) };
}

test("a cached update does not retain the buffer that it was sliced from", async () => {
  const { cache, poolRef } = await createCacheFromSlice();
  await yieldToEventLoop();
  setFlagsFromString("--expose-gc");
  runInNewContext("gc")();
  expect(poolRef.deref() === undefined).toBe(true);
  const doc = new Y.Doc();
  await cache.applyToDocument(doc);
  expect(doc.getMap("edits").toJSON()).toEqual({ "hero/data.title": "Cover" });
});

test("cached frames are not slices of Node's buffer pool", async () => {
  const { cache } = await createCacheFromSlice();
  const frames = [];
  await cache.sendMissingUpdates(new Map(), (updateFrames, step2Frame) =>
    frames.push(...updateFrames, step2Frame),
  );
  expect(frames.map((frame) => frame.buffer.byteLength - frame.length)).toEqual([0, 0]);
});

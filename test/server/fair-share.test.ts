import { expect, onTestFinished, test, vi } from "vitest";
import { FairScheduler } from "../../packages/server/src/rate-limit/scheduler.ts";
import { Commit } from "../../packages/server/src/rooms/commit.ts";
import { DocumentChunker } from "../../packages/server/src/yjs/chunker.ts";
import { buildImageNode } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";

const SIMULATED_WORK_MS = 10_000;

/** Starts a server whose clock jumps by `SIMULATED_WORK_MS` in the next call of a chosen method. */
async function createMeteredCanvas() {
  const canvas = await createTestCanvas();
  const readClock = performance.now.bind(performance);
  let offsetMs = 0;
  vi.spyOn(performance, "now").mockImplementation(() => readClock() + offsetMs);
  const charges = vi.spyOn(FairScheduler.prototype, "chargeWork");
  onTestFinished(() => void vi.restoreAllMocks());
  return {
    ...canvas,
    simulateWork(target, methodName) {
      const method = target[methodName];
      vi.spyOn(target, methodName).mockImplementationOnce(function (...args) {
        offsetMs += SIMULATED_WORK_MS;
        return method.apply(this, args);
      });
    },
    listChargedPeople: () =>
      charges.mock.calls
        .filter(([, workMs]) => workMs >= SIMULATED_WORK_MS * 0.9)
        .map(([{ person }]) => person.trim()),
  };
}

test("a diff is charged the time that it takes, although its response is small", async () => {
  const { server, viewer, owner, simulateWork, listChargedPeople } = await createMeteredCanvas();
  const { canvasRevision } = (await viewer.get()).data;
  simulateWork(server.store, "getLatestSnapshot");
  expect((await owner.get(`/diff?from=${canvasRevision}`)).status).toBe(200);
  expect(listChargedPeople()).toEqual(["owner"]);
});

test("work in a room's queue is charged to the request or socket that queued it", async () => {
  const { server, owner, editor, simulateWork, listChargedPeople } = await createMeteredCanvas();
  const client = await connectStockClient(server, editor.token);
  simulateWork(Commit.prototype, "writeIncrementally");
  client.nodes.set("added", buildImageNode("added"));
  await expect.poll(listChargedPeople).toEqual(["editor"]);
  simulateWork(Commit.prototype, "appendEvent");
  await owner.put("/members/guest", { role: "viewer" });
  expect(listChargedPeople()).toEqual(["editor", "owner"]);
});

test("a snapshot is charged to the writer who made it due", async () => {
  const { server, editor, simulateWork, listChargedPeople } = await createMeteredCanvas();
  const client = await connectStockClient(server, editor.token);
  simulateWork(DocumentChunker.prototype, "encodeRemainingChunks");
  for (const id of ["a", "b"])
    client.nodes.set(id, { ...buildImageNode(id), padding: "x".repeat(600_000) });
  await expect.poll(listChargedPeople).toEqual(["editor"]);
});

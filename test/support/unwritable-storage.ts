import { expect } from "vitest";
import { buildImageNode } from "./samples.ts";
import { connectStockClient } from "./sockets.ts";

const MESSAGE_PATTERNS = { disk_full: /disk is full/, read_only: /read-only/ };

/** Matches the response of a request that failed because storage is unwritable for `reason`. */
export const matchUnwritableResponse = (reason) => ({
  status: 503,
  error: {
    retryable: true,
    message: expect.stringMatching(MESSAGE_PATTERNS[reason]),
    details: { reason },
  },
});

/**
 * Asserts that readiness fails before any write has, that writes fail, and that reads work.
 * Returns a socket client that has an unsaved node.
 */
export async function expectReadOnlyService({ server, owner, viewer }, reason) {
  const client = await server.createClient("owner");
  const failure = matchUnwritableResponse(reason);
  await expect.poll(() => client.get("/readyz")).toMatchObject(failure);
  const reader = await connectStockClient(server, viewer.token);
  const writer = await connectStockClient(server, owner.token);
  writer.nodes.set("unsaved", buildImageNode("unsaved"));
  expect(await owner.patch("", { title: "Renamed" })).toMatchObject(failure);
  expect(await client.post("/api/canvas", { id: "another" })).toMatchObject(failure);
  await expect.poll(() => writer.closeCodes).toContain(4503);

  for (const path of ["", "/events", "/nodes"]) expect((await owner.get(path)).status).toBe(200);
  expect((await client.get("/api/canvas")).status).toBe(200);
  const service = await server.createClient("backend", { scope: "service" });
  expect((await service.get("/api/changes")).status).toBe(200);
  expect(await owner.node("unsaved")).toBeUndefined();
  expect([reader.nodes.has("hero"), reader.closeCodes]).toEqual([true, []]);
  return writer;
}

/** Asserts that readiness and writes recover, and that the unsaved node of `writer` is stored. */
export async function expectRecovery({ server, owner }, writer) {
  await expect.poll(async () => (await fetch(`${server.url}/readyz`)).status).toBe(200);
  expect((await owner.patch("", { title: "Renamed" })).status).toBe(200);
  if (writer) await expect.poll(() => owner.node("unsaved")).toBeDefined();
}

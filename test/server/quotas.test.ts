import { randomBytes } from "node:crypto";
import { Readable } from "node:stream";
import { openFolderAssets } from "@gesso/server";
import { expect, test } from "vitest";
import { getAssetScope } from "../../packages/server/src/storage/blobs/asset-store.ts";
import { createTestCanvas } from "../support/server.ts";
import { uploadBytes } from "../support/uploads.ts";

const createFile = () => Buffer.from(randomBytes(50).toString("hex"));
const countStatus = (responses, status) =>
  responses.filter((response) => response.status === status).length;

test.each([
  ["assets", 3],
  ["assetBytes", 399],
])("concurrent uploads stop at limits.%s", async (name, limit) => {
  const { server, editor } = await createTestCanvas({ limits: { [name]: limit } });
  const responses = await Promise.all(
    Array.from({ length: 8 }, () => uploadBytes(server, editor.token, createFile())),
  );
  expect([countStatus(responses, 201), countStatus(responses, 413)]).toEqual([3, 5]);
  expect(JSON.stringify(responses)).toContain(`limits.${name} (${limit})`);
});

test("repeated uploads of one file are one event, and create no revision", async () => {
  const { server, editor } = await createTestCanvas({ limits: { assets: 1 } });
  const before = await server.store.getCanvas("board");
  const file = createFile();
  const responses = await Promise.all(
    Array.from({ length: 5 }, () => uploadBytes(server, editor.token, file)),
  );
  expect(countStatus(responses, 201)).toBe(5);
  const after = await server.store.getCanvas("board");
  expect([after.head.seq, after.revision]).toEqual([before.head.seq + 1, before.revision]);
  expect(JSON.stringify(await editor.get("/events"))).toContain('"uploaded"');
});

test("files that were stored without an event count", async () => {
  const { server, editor } = await createTestCanvas({ limits: { assets: 1 } });
  const scope = getAssetScope(await server.store.getCanvas("board"));
  await openFolderAssets({ folder: server.dataDirectory }).put(
    scope,
    { name: `${"a".repeat(64)}.bin`, bytes: 100 },
    Readable.from([createFile()]),
  );
  expect((await uploadBytes(server, editor.token, createFile())).status).toBe(413);
});

test("at limits.delegations, an equivalent delegation is reused and another is refused", async () => {
  const { server, viewer, editor } = await createTestCanvas({ limits: { delegations: 2 } });
  const responses = await Promise.all(
    Array.from({ length: 6 }, () => viewer.post("/delegations", { agent: "assistant" })),
  );
  expect(countStatus(responses, 201)).toBe(6);
  expect((await server.store.getCanvas("board")).state.delegations).toHaveLength(2);
  for (const { data } of responses) {
    const headers = { authorization: `Bearer ${data.token}` };
    expect((await fetch(`${server.url}/api/canvas/board`, { headers })).status).toBe(200);
  }
  expect((await viewer.post("/delegations", { agent: "other" })).status).toBe(429);
  expect((await editor.post("/delegations", { agent: "other" })).status).toBe(201);
});

test("an import cannot exceed the asset quota", async () => {
  const { server, editor } = await createTestCanvas({ limits: { assetBytes: 99 } });
  const url = `data:application/pdf;base64,${createFile().toString("base64")}`;
  const nodes = [{ id: "file", type: "image", position: { x: 0, y: 0 }, data: { url } }];
  const response = await fetch(`${server.url}/api/canvas/board/import`, {
    method: "POST",
    headers: { authorization: `Bearer ${editor.token}` },
    body: JSON.stringify({ nodes }),
  });
  expect(await response.text()).toContain("limits.assetBytes (99)");
});

test("revoking delegations does not allow unbounded log growth", async () => {
  const { viewer } = await createTestCanvas({ limits: { delegations: 1 } });
  for (let index = 0; index < 10; index++) {
    const { data } = await viewer.post("/delegations", { agent: "assistant" });
    expect((await viewer.delete(`/delegations/${data.id}`)).status).toBe(200);
  }
  expect((await viewer.post("/delegations", { agent: "assistant" })).status).toBe(429);
});

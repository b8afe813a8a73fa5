import { once } from "node:events";
import { connect } from "node:net";
import { describe, expect, onTestFinished, test } from "vitest";
import { WebSocket } from "ws";
import * as Y from "yjs";
import { buildImageGrid, buildImageNode, buildPlan } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";
import {
  captureUpdate,
  connectStockClient,
  createStockClient,
  openRawSocket,
} from "../support/sockets.ts";

const createNotePlan = () => buildPlan("create_text_node", { text: "A note" });
const createNestedArray = (levels) => JSON.parse("[".repeat(levels) + "]".repeat(levels));

describe("node limit", () => {
  const limits = { nodes: 4 };
  const limitError = {
    status: 413,
    error: { message: expect.stringContaining("at most 4 nodes") },
  };

  test("applies to every HTTP write, and deleting nodes frees capacity", async () => {
    const { server, owner, agent } = await createTestCanvas({ limits });
    const canvasData = { nodes: buildImageGrid(5) };
    expect(
      await (await server.createClient("owner")).post("/api/canvas", { canvasData }),
    ).toMatchObject(limitError);
    const saveCanvas = async (canvasData) =>
      owner.put("", { canvasData, baseCanvasRevision: await owner.revision() });
    expect(await saveCanvas(canvasData)).toMatchObject(limitError);
    expect(await owner.post("/import", canvasData)).toMatchObject(limitError);
    expect(await agent.propose([createNotePlan(), createNotePlan()])).toMatchObject(limitError);
    expect((await agent.propose(createNotePlan())).status).toBe(200);
    expect(await agent.propose(createNotePlan())).toMatchObject(limitError);
    expect((await saveCanvas({ nodes: buildImageGrid(3) })).status).toBe(200);
    expect((await agent.propose(createNotePlan())).status).toBe(200);
  });

  test("allows an update that deletes one node and adds another, but an overwrite frees no capacity", async () => {
    const { server, owner, editor } = await createTestCanvas({ limits: { nodes: 3 } });
    const { doc, nodes, closeCodes } = await connectStockClient(server, editor.token);
    const replaceNode = (id, freeCapacity) =>
      doc.transact(() => {
        freeCapacity();
        nodes.set(id, buildImageNode(id));
      });
    replaceNode("traded", () => nodes.delete("hero"));
    await expect.poll(() => owner.node("traded")).toBeDefined();
    replaceNode("fourth", () => nodes.set("traded", buildImageNode("traded", 5)));
    await expect.poll(() => closeCodes).toEqual([4413]);
    expect(await owner.nodes()).toHaveLength(3);
  });

  test("closes only the socket that exceeds it, and a full canvas stays editable", async () => {
    const { server, owner, editor } = await createTestCanvas({ limits });
    const [writer, otherClient] = [
      await connectStockClient(server, editor.token),
      await connectStockClient(server, owner.token),
    ];
    for (const id of ["fourth", "fifth"]) writer.nodes.set(id, buildImageNode(id));
    await expect.poll(() => writer.closeCodes).toEqual([4413]);
    otherClient.edits.set("hero/data.title", "Still editable");
    await expect.poll(async () => (await owner.node("hero")).data.title).toBe("Still editable");
    expect([(await owner.nodes()).length, otherClient.closeCodes]).toEqual([4, []]);
  });
});

describe("nesting limit", () => {
  test.each([
    ["a value", (doc) => doc.getMap("nodes").set("deep", createNestedArray(300)), 4413],
    ["an embed", (doc) => doc.getText("t").insertEmbed(0, createNestedArray(300)), 4413],
    ["a format", (doc) => doc.getText("t").insert(0, "a", { deep: createNestedArray(300) }), 4413],
    [
      "shared types",
      (doc) => {
        let map = doc.getMap("nodes");
        for (let level = 0; level < 300; level++) map = map.set("deep", new Y.Map());
      },
      4400,
    ],
  ])("rejects %s past the maximum depth, and stores nothing", async (_, write, code) => {
    const { server, owner } = await createTestCanvas();
    const initialRevision = await owner.revision();
    const [doc, { send, closed }] = [new Y.Doc(), await openRawSocket(server, owner.token)];
    send(
      2,
      captureUpdate(doc, () => write(doc)),
    );
    expect([await closed, await owner.revision()]).toEqual([code, initialRevision]);
  });

  test("rejects a request body nested 100,000 levels deep", async () => {
    const { agent } = await createTestCanvas();
    const nestedJson = "[".repeat(100_000) + "]".repeat(100_000);
    const body = JSON.stringify({
      operationPlan: { ...createNotePlan(), metadata: { a: 0 } },
    }).replace('"a":0', `"a":${nestedJson}`);
    expect((await agent.post("/agent-operations", body)).error.message).toContain("nested deeper");
  });
});

describe("rate limits", () => {
  test("a person past the request rate gets 429 until it refills, and others are unaffected", async () => {
    const { editor, agent, createCanvasClient } = await createTestCanvas({
      limits: { requestsPerSecond: 4 },
    });
    const responses = await Promise.all(Array.from({ length: 100 }, () => editor.get("/members")));
    expect(responses.filter(({ status }) => status === 200).length).toBeGreaterThanOrEqual(20);
    expect(responses.find(({ status }) => status === 429).error).toMatchObject({
      code: "rate_limited",
      retryable: true,
    });
    expect((await agent.propose(createNotePlan())).status).toBe(200);
    expect((await (await createCanvasClient("editor", { tenant: "other" })).get()).status).toBe(
      404,
    );
    await expect.poll(async () => (await editor.get("/members")).status).toBe(200);
  });

  test.each([
    ["frames", Uint8Array.of(1, 1, 0), 20_000],
    ["presence queries", Uint8Array.of(3), 200],
  ])("a flood of %s closes only its own socket, with a retryable code", async (_, frame, count) => {
    const { server, owner, editor } = await createTestCanvas({ limits: { framesPerSecond: 500 } });
    const [otherClient, floodClient] = [
      await connectStockClient(server, owner.token),
      await openRawSocket(server, editor.token),
    ];
    for (let sentCount = 0; sentCount < count; sentCount++) floodClient.socket.send(frame);
    otherClient.nodes.set("calm", buildImageNode("calm"));
    expect(await floodClient.closed).toBe(4529);
    await expect.poll(() => owner.node("calm")).toBeDefined();
    expect(otherClient.closeCodes).toEqual([]);
  });
});

test("sockets are limited per person and per server, and closing one releases its quota", async () => {
  const { server, owner, editor, viewer } = await createTestCanvas({
    limits: { sockets: 3, socketsPerPerson: 2 },
  });
  const firstClient = await openRawSocket(server, owner.token);
  await openRawSocket(server, owner.token);
  expect(await (await openRawSocket(server, owner.token)).closed).toBe(4529);
  await openRawSocket(server, editor.token);
  const retryingClient = createStockClient(server, viewer.token, { maxBackoffTime: 50 });
  await expect.poll(() => retryingClient.closeCodes).toContain(4529);
  firstClient.socket.close();
  await retryingClient.waitForSync();
});

describe("before authentication", () => {
  test("a large frame closes the connection without being buffered", async () => {
    const { server } = await createTestCanvas();
    const socket = connect({ port: server.port, host: "127.0.0.1" });
    onTestFinished(() => void socket.destroy());
    socket.write(
      "GET /sync/board HTTP/1.1\r\nHost: here\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n" +
        `Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: ${Buffer.alloc(16).toString("base64")}\r\n\r\n`,
    );
    await once(socket, "data");
    // Sends the header of a 1 MiB frame, but no payload.
    socket.resume().write(Uint8Array.of(0x82, 0xff, 0, 0, 0, 0, 0, 0x10, 0, 0));
    await expect.poll(() => socket.readableEnded).toBe(true);
  });

  test("oversized headers are rejected with 431", async () => {
    const { server } = await createTestCanvas();
    const [error] = await once(
      new WebSocket(`${server.url}/sync/board?token=${"a".repeat(20_000)}`),
      "error",
    );
    expect(error.message).toContain("431");
  });
});

import { DefaultChatTransport, readUIMessageStream } from "ai";
import { expect, test } from "vitest";
import { setUpAgentCanvas, TEST_VIEWPORT } from "../support/agent.ts";
import { createPng } from "../support/media.ts";
import { sendImagesResponse, startMockApi } from "../support/model-api.ts";
import { startServerProcess } from "../support/process.ts";
import { buildPlan, buildSlotNode } from "../support/samples.ts";
import { createTempDirectory } from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";

/** Sets up a canvas whose image provider blocks until the test calls `provider.finish`. */
async function setUpDeferredProvider(options = {}) {
  const provider = { model: "slow" };
  provider.generate = ({ signal }) =>
    new Promise((resolve, reject) => {
      provider.finish = async () =>
        resolve([{ bytes: await createPng("#0f0"), contentType: "image/png" }]);
      signal.addEventListener("abort", () => reject(signal.reason));
    });
  const board = await setUpAgentCanvas({ agent: { media: { image: provider }, ...options } });
  const getSlotStatus = async () => (await board.owner.node("frame")).data.status;
  const waitForProviderCall = () => expect.poll(() => provider.finish).toBeDefined();
  return { ...board, provider, getSlotStatus, waitForProviderCall };
}

const GENERATE_MESSAGE = "Generate a hero image";

test("peers see the agent's presence while it renews the slot lease and fills the slot", async () => {
  const { server, sendChat, viewer, owner, provider, getSlotStatus, waitForProviderCall } =
    await setUpDeferredProvider({
      leaseMs: 3000,
    });
  const { awareness } = await connectStockClient(server, viewer.token);
  const getAgentPresence = () =>
    [...awareness.getStates().values()].find(({ identity }) => identity?.agent);
  const reply = sendChat(GENERATE_MESSAGE, ["frame"]);
  await waitForProviderCall();
  expect(await getSlotStatus()).toBe("generating");
  await expect
    .poll(() => getAgentPresence())
    .toMatchObject({
      identity: { person: "owner", agent: "assistant" },
      activity: { text: "Generating", nodeIds: ["frame"] },
      viewport: { x: 640 - 200, y: 400 - 1200, zoom: 1 },
    });
  const getLeaseExpiry = async () => (await owner.node("frame")).data.leaseExpiresAt;
  const initialExpiry = await getLeaseExpiry();
  await expect.poll(getLeaseExpiry).toBeGreaterThan(initialExpiry);
  await provider.finish();
  expect([(await reply).state, await getSlotStatus()]).toEqual(["done", "completed"]);
  await expect.poll(() => getAgentPresence()).toBeUndefined();
});

test("a slot lease expires to failed after a server crash, and the slot can be refilled", async () => {
  const images = await startMockApi(["hang", [await createPng("#0f0")]], sendImagesResponse);
  const [dataDirectory, args] = [
    createTempDirectory(),
    ["--image-model", "m", "--image-url", images.url],
  ];
  const server = await startServerProcess(dataDirectory, { args });
  const { sendChat, owner } = await setUpAgentCanvas({ server });
  const getSlotData = async () => (await owner.node("frame")).data;
  const reply = sendChat(GENERATE_MESSAGE, ["frame"]).catch((error) => error);
  await expect.poll(() => images.requests).toHaveLength(1);
  await server.stop("SIGKILL");
  expect(await reply).toMatchObject({ code: "unavailable" });

  const restartedServer = await startServerProcess(dataDirectory, { port: server.port });
  expect(await getSlotData()).toMatchObject({ status: "generating" });
  await restartedServer.stop("SIGKILL");

  // The default lease lasts 60 seconds, so advance the restarted server's clock by that much.
  const clockOffsetScript = "const { now } = Date; Date.now = () => now() + 60_000";
  const env = {
    NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(clockOffsetScript)}`,
  };
  await startServerProcess(dataDirectory, { port: server.port, args, env });
  expect(await getSlotData()).toMatchObject({ status: "failed" });
  const { createdIds } = await sendChat(GENERATE_MESSAGE, ["frame"]);
  expect(await getSlotData()).toMatchObject({ status: "completed", filledNodeIds: createdIds });
});

test("cancellation aborts the provider, releases the slot and cancels a pending approval", async () => {
  const { sendChat, owner, getSlotStatus, waitForProviderCall } = await setUpDeferredProvider();
  const abortController = new AbortController();
  const reply = sendChat(GENERATE_MESSAGE, ["frame"], { signal: abortController.signal });
  await waitForProviderCall();
  abortController.abort();
  await expect(reply).rejects.toMatchObject({ name: "AbortError" });
  await expect.poll(() => getSlotStatus()).toBe("empty");

  let pendingOperationId;
  const onPart = ({ type, data }) => {
    if (type !== "data-canvasApproval") return;
    pendingOperationId = data.operationId;
    throw new Error("client disconnected");
  };
  await expect(sendChat("Delete it", ["hero"], { approvalWaitMs: 60_000, onPart })).rejects.toThrow(
    "client disconnected",
  );
  await expect
    .poll(async () => (await owner.operation(pendingOperationId)).state)
    .toBe("cancelled");
  expect(await owner.nodes()).toHaveLength(4);
});

test("a result is inserted even if a concurrent save deletes its slot", async () => {
  const { sendChat, owner, provider, waitForProviderCall } = await setUpDeferredProvider();
  const reply = sendChat(GENERATE_MESSAGE, ["frame"]);
  await waitForProviderCall();
  const { canvasData, canvasRevision: baseCanvasRevision } = await owner.read();
  const nodes = canvasData.nodes.filter(({ id }) => id !== "frame");
  expect(
    (await owner.put("", { canvasData: { nodes, edges: [] }, baseCanvasRevision })).status,
  ).toBe(200);
  await provider.finish();
  expect(await owner.node((await reply).createdIds[0])).toMatchObject({ type: "image" });
});

test("refilling a replace-existing slot replaces its result after approval", async () => {
  const canvasData = {
    nodes: [buildSlotNode("frame", 0, 0, { fillPolicy: "replace-existing" })],
    edges: [],
  };
  const { sendChat, owner, decideApprovals } = await setUpAgentCanvas({ canvasData });
  await sendChat(GENERATE_MESSAGE, ["frame"]);
  const reply = await sendChat(GENERATE_MESSAGE, ["frame"], decideApprovals("approve"));
  expect(reply.getData("Approval").at(-1).state).toBe("approved");
  expect((await owner.node("frame")).data).toMatchObject({
    status: "completed",
    filledNodeIds: reply.createdIds,
  });
});

test("useChat's transport parses the stream, and the selection defaults to presence", async () => {
  const { server, owner, client } = await setUpAgentCanvas();
  const { awareness } = await connectStockClient(server, owner.token);
  awareness.setLocalState({ selectedNodeIds: ["side"], viewport: TEST_VIEWPORT });
  await expect.poll(async () => (await client.presence()).selectedNodeIds).toEqual(["side"]);
  const transport = new DefaultChatTransport({
    api: `${server.url}/api/canvas/board/chat`,
    headers: { authorization: `Bearer ${owner.token}` },
  });
  const messages = [{ id: "m", role: "user", parts: [{ type: "text", text: "再出三版" }] }];
  const stream = await transport.sendMessages({ chatId: "c", messages, trigger: "submit-message" });
  let message;
  for await (message of readUIMessageStream({ stream, terminateOnError: true }));
  const findPart = (name) => message.parts.find(({ type }) => type === name);
  expect(findPart("data-canvasOperation").data.anchorNodeId).toBe("side");
  expect([findPart("data-canvasRun").data.state, findPart("tool-generate_media").state]).toEqual([
    "done",
    "output-available",
  ]);
  const getRelayedViewOperations = () =>
    [...awareness.getStates().values()].flatMap((state) => state.viewOperations ?? []);
  await expect
    .poll(getRelayedViewOperations)
    .toMatchObject([{ plan: findPart("data-canvasViewOperation").data }]);
});

test("an invalid request is rejected before streaming, and a viewer can only change the view", async () => {
  const { server, sendChat, owner, viewer, createCanvasClient } = await setUpAgentCanvas();
  const getChatStatus = async (caller, body) => (await caller.post("/chat", body)).status;
  expect(await getChatStatus(await createCanvasClient("stranger"), { message: "Hi" })).toBe(404);
  expect(
    await getChatStatus(
      await createCanvasClient("owner", { secret: "another secret, which is also long enough" }),
      {
        message: "Hi",
      },
    ),
  ).toBe(401);
  for (const body of [
    {},
    { message: " " },
    { message: 5 },
    { message: "Hi", viewport: { zoom: 0 } },
  ]) {
    expect(await getChatStatus(owner, body)).toBe(400);
  }
  expect(await getChatStatus(owner, { message: "a".repeat(8001) })).toBe(413);
  expect(
    (await sendChat("Three more", ["hero"], { caller: viewer })).getData("Run").at(-1).error.code,
  ).toBe("policy_denied");
  expect((await sendChat("Show everything", [], { caller: viewer })).state).toBe("done");
  const { paths } = await (await fetch(`${server.url}/openapi.json`)).json();
  expect(Object.keys(paths)).toEqual(expect.arrayContaining(["/mcp", "/api/canvas/{id}/chat"]));
});

test("one delegation is reused across requests, and revoking it fails the active run", async () => {
  const { sendChat, client, owner, provider, waitForProviderCall } = await setUpDeferredProvider();
  await sendChat("Show everything");
  const reply = sendChat(GENERATE_MESSAGE, []);
  await waitForProviderCall();
  const delegations = await client.delegations();
  expect(delegations).toHaveLength(1);
  await client.revoke(delegations[0].id);
  await provider.finish();
  expect((await reply).getData("Run").at(-1).error.code).toBe("unauthenticated");
  expect(await owner.nodes()).toHaveLength(4);
  await owner.propose(buildPlan("rename_node", { sourceNodeIds: ["hero"], title: "Cover" }));
  expect((await sendChat('Focus on "Cover"')).getData("ViewOperation")[0].nodeIds).toEqual([
    "hero",
  ]);
});

import { expect, test } from "vitest";
import { TEST_VIEWPORT } from "../support/agent.ts";
import { useServices } from "../support/cluster.ts";
import { startPostgres, startRedis } from "../support/external-services.ts";
import { connectMcpClient, mcpTransports } from "../support/mcp.ts";
import { createPng } from "../support/media.ts";
import { sendImagesResponse, startMockApi } from "../support/model-api.ts";
import { startServerProcess } from "../support/process.ts";
import { createTempDirectory, seedCanvas } from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";

const services = useServices({ postgres: startPostgres, redis: startRedis });

/** Starts two server processes. Requests from `connectClient` clients alternate between them. */
async function startLoadBalancedServers(script = [500]) {
  const images = await startMockApi(script, sendImagesResponse);
  const args = ["--image-model", "m", "--image-url", images.url];
  const env = {
    GESSO_DATABASE_URL: await services.postgres.createDatabase(),
    GESSO_REDIS_URL: services.redis.url,
  };
  const startProcess = () => startServerProcess(createTempDirectory(), { args, env });
  const servers = [await startProcess(), await startProcess()];
  const { owner } = await seedCanvas(servers[0]);
  const sentRequests = [];
  const sendRequest = (init) =>
    fetch(`${servers[sentRequests.push(init) % 2].url}/mcp?canvas=board`, init);
  const connectClient = (options) =>
    connectMcpClient(
      mcpTransports.http(servers[0], owner.token, "", (_, init) => sendRequest(init)),
      options,
    );
  const resendLastRequest = async () =>
    (await sendRequest({ ...sentRequests.at(-1), signal: undefined })).text();
  return { owner, servers, images, connectClient, resendLastRequest };
}

test("a retry on another server is applied once, and a repeated call is applied again", async () => {
  const { owner, connectClient, resendLastRequest } = await startLoadBalancedServers();
  const countAddedNodes = async () => (await owner.nodes()).length - 3;
  const addTextNode = ({ callTool }, extraInput) =>
    callTool("create_text_node", { text: "Again", ...extraInput });
  const firstClient = await connectClient();
  const firstResult = await addTextNode(firstClient);
  expect(await resendLastRequest()).toContain(firstResult.createdNodeIds[0]);
  expect(await addTextNode(firstClient, { retry: true })).toMatchObject({
    ...firstResult,
    replayed: true,
  });
  expect(await countAddedNodes()).toBe(1);

  // A second client's JSON-RPC request ids collide with the first client's.
  await addTextNode(await connectClient());
  await Promise.all([1, 2, 3, 4].map(() => addTextNode(firstClient)));
  expect(await countAddedNodes()).toBe(6);

  const sessionlessClient = await connectClient({ versionNegotiation: { mode: "auto" } });
  await addTextNode(sessionlessClient);
  await addTextNode(sessionlessClient);
  await resendLastRequest();
  expect(await countAddedNodes()).toBe(8);

  await addTextNode(firstClient, { text: "Its first try never arrived", retry: true });
  expect(await countAddedNodes()).toBe(9);
  for (const title of ["A", "B", "A"])
    await firstClient.callTool("rename_node", { sourceNodeIds: ["hero"], title });
  expect((await owner.node("hero")).data.title).toBe("A");
});

test("a retry that completes before the original call leaves one result, in a completed slot", async () => {
  const files = [await createPng("#00f")];
  const { promise: blockedResponse, resolve: resolveResponse } = Promise.withResolvers();
  const { owner, images, connectClient } = await startLoadBalancedServers([
    () => blockedResponse,
    [await createPng("#f00")],
  ]);
  const { callTool } = await connectClient();
  const input = { prompt: "A beach", targetSlotId: "frame" };
  const firstResult = callTool("generate_media", input);
  await expect.poll(() => images.requests).toHaveLength(1);
  const { createdNodeIds } = await callTool("generate_media", { ...input, retry: true });
  resolveResponse(files);
  expect(await firstResult).toMatchObject({ createdNodeIds, replayed: true });
  expect(await owner.nodes()).toHaveLength(4);
  expect((await owner.node("frame")).data.status).toBe("completed");
});

test("untrusted text read through one server taints a change made through the other", async () => {
  const { owner, servers, connectClient } = await startLoadBalancedServers();
  for (const server of servers) {
    const { awareness } = await connectStockClient(server, owner.token);
    awareness.setLocalState({ selectedNodeIds: ["caption"], viewport: TEST_VIEWPORT });
  }
  const { callTool } = await connectClient();
  const updateCaption = () =>
    callTool("update_text", { sourceNodeIds: ["caption"], text: "Steered" });
  await callTool("get_overview");
  await callTool("set_view", { operation: "focus_node", nodeIds: ["caption"] });
  await callTool("get_overview");
  const { operationId, status } = await updateCaption();
  expect([status, (await updateCaption()).operationId]).toEqual(["waiting", operationId]);
  expect((await owner.operation(operationId)).plan.evidence.readUntrusted).toBe(true);
  await owner.decide((await owner.approvals())[0], "reject");
  expect((await updateCaption()).error.code).toBe("approval_rejected");
  expect((await owner.node("caption")).data.text).toBe("Summer sale");
});

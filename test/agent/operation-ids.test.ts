import { canvasToolSet, openSession } from "@gesso/agent";
import { expect, test } from "vitest";
import { setUpAgentCanvas } from "../support/agent.ts";
import { connectMcpClient, mcpTransports } from "../support/mcp.ts";

// The expected ids are those of version 0.1.0. If the derivation changes, a request that is retried
// across an upgrade gets a new operationId, and is applied twice.

test("a chat request derives the same operationId and mediaItemId as in 0.1.0", async () => {
  const { sendChat } = await setUpAgentCanvas();
  const message = { id: "m1", role: "user", content: "Generate a hero image" };
  const reply = await sendChat(message, ["frame"], { id: "chat1" });
  const [{ operationId, handledCanvasMediaItemIds }] = reply.getData("Operation");
  expect([operationId, handledCanvasMediaItemIds]).toEqual([
    "op_4ef3b2ff115750f857eaa892",
    ["media_4ef3b2ff115750f857ea"],
  ]);
});

test("an MCP call derives the same operationId as in 0.1.0", async () => {
  const { server, agent } = await setUpAgentCanvas();
  const { callTool } = await connectMcpClient(mcpTransports.http(server, agent.token));
  const input = { canvasId: "board", prompt: "A hero image", anchorNodeId: "hero" };
  expect((await callTool("generate_media", input)).operationId).toBe("op_b606c6177c761f49172ef8d1");
});

test("a tool set call derives the same operationId as in 0.1.0", async () => {
  const { server, owner } = await setUpAgentCanvas();
  const address = { url: server.url, canvasId: "board", token: owner.token };
  const tools = canvasToolSet(await openSession({ ...address, runId: "run1" }));
  const { operationId } = await tools.create_text_node.execute(
    { text: "Hello" },
    { toolCallId: "call1", messages: [{ role: "user", content: "Write Hello" }] },
  );
  expect(operationId).toBe("op_4477878ced21aad448f022ab");
});

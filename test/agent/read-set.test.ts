import { canvasToolSet, openSession } from "@gesso/agent";
import { describe, expect, test } from "vitest";
import { setUpAgentCanvas } from "../support/agent.ts";
import { connectMcpClient, mcpTransports } from "../support/mcp.ts";
import { openTab } from "../support/tabs.ts";

const hero = { sourceNodeIds: ["hero"] };

/** Returns a `callTool` in which each call is a new step of the model, unless `isSameStep` is set. */
async function connectToolSet({ server, agent }) {
  const address = { url: server.url, token: agent.token, canvasId: "board" };
  const tools = canvasToolSet(await openSession(address));
  const messages = [];
  return (name, input, isSameStep = false) => {
    if (!isSameStep) messages.push({ role: "user", content: "Go on" });
    return tools[name].execute(input, { toolCallId: `call_${messages.length}`, messages });
  };
}

async function connectMcp({ server, agent }) {
  return (await connectMcpClient(mcpTransports.http(server, agent.token, "?canvas=board")))
    .callTool;
}

async function setUpTools(connect) {
  const canvas = await setUpAgentCanvas();
  const tab = await openTab(canvas.server, canvas.editor);
  const callTool = await connect(canvas);
  return {
    tab,
    callTool,
    async writeNote(note) {
      tab.setNote("hero", note);
      await tab.saved();
    },
    replaceNote: async (...options) =>
      (await callTool("update_note", { ...hero, note: "Agent" }, ...options)).status,
  };
}

describe.each([
  ["the tool set", connectToolSet],
  ["MCP", connectMcp],
])("a node's base in %s", (_, connect) => {
  test.each([
    ["set_view", { operation: "focus_node", nodeIds: ["hero"] }],
    ["search_nodes", { query: "Mine" }],
    ["get_overview", { nodeId: "hero" }],
    ["create_text_node", { text: "New", anchorNodeId: "hero" }],
    ["rename_node", { ...hero, title: "New" }],
    ["generate_media", hero],
  ])("is not advanced by %s", async (name, input) => {
    const { callTool, writeNote, replaceNote } = await setUpTools(connect);
    await callTool("get_nodes", { nodeIds: ["hero"] });
    await writeNote("Mine. ".repeat(100));
    expect((await callTool(name, input)).error).toBeUndefined();
    expect(await replaceNote()).toBe("waiting");
  });

  test("is set by a complete read, and survives the agent's write to another field", async () => {
    const { callTool, writeNote, replaceNote } = await setUpTools(connect);
    await writeNote("Mine");
    await callTool("get_nodes", { nodeIds: ["hero"] });
    await callTool("rename_node", { ...hero, title: "New" });
    expect(await replaceNote()).toBe("applied");
  });

  test("does not cover adjustments, which no tool returns", async () => {
    const { tab, callTool } = await setUpTools(connect);
    tab.updateData("hero", { metadata: { imageAdjustments: { brightness: 2 } } });
    await tab.saved();
    await callTool("get_nodes", { nodeIds: ["hero"] });
    expect((await callTool("adjust_image", { ...hero, adjustments: {} })).status).toBe("waiting");
  });

  test("is not needed for the agent's own node", async () => {
    const { callTool } = await setUpTools(connect);
    const { createdNodeIds: sourceNodeIds } = await callTool("create_text_node", { text: "A" });
    const positions = { [sourceNodeIds[0]]: { x: 9000, y: 0 } };
    expect([
      (await callTool("update_text", { sourceNodeIds, text: "B" })).status,
      (await callTool("move_nodes", { positions })).status,
      (await callTool("delete_node", { sourceNodeIds })).status,
    ]).toEqual(["applied", "applied", "waiting"]);
  });
});

test("a read is not a base for a write in the same model call", async () => {
  const { callTool, writeNote, replaceNote } = await setUpTools(connectToolSet);
  await writeNote("Mine");
  await callTool("get_nodes", { nodeIds: ["hero"] });
  expect(await replaceNote(true)).toBe("waiting");
});

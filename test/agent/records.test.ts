import { createLanguageModel } from "@gesso/agent";
import { expect, test } from "vitest";
import { setUpAgentCanvas } from "../support/agent.ts";
import { connectMcpClient, mcpTransports } from "../support/mcp.ts";
import { chatResponders, startMockApi } from "../support/model-api.ts";
import { startServerProcess } from "../support/process.ts";
import { createTempDirectory } from "../support/server.ts";

async function setUpRecordingCanvas(agent = {}) {
  const records = [];
  const board = await setUpAgentCanvas({
    agent: { ...agent, onRecord: (record) => records.push(record) },
  });
  const getCallOutcomes = () =>
    records
      .filter(({ kind }) => kind === "tool")
      .map(({ tool, outcome, error }) => [tool, error ?? outcome]);
  return { ...board, records, getCallOutcomes };
}

test("serve logs request, tool and run records without user text or tokens", async () => {
  const server = await startServerProcess(createTempDirectory());
  const { sendChat, owner } = await setUpAgentCanvas({ server });
  const reply = await sendChat("Generate a picture of a secret garden", ["frame"]);
  await sendChat("Repaint", ["hero", "side"]);
  const getLoggedRecords = () =>
    server.logs
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line))
      .filter(({ kind, runId }) => kind && runId);
  await expect.poll(getLoggedRecords).toHaveLength(5);
  const runFields = { runId: reply.getData("Run")[0].runId, canvasId: "board", person: "owner" };
  const [{ operationId, toolCallId }] = reply.getData("Operation");
  const ms = expect.any(Number);
  expect(getLoggedRecords()).toMatchObject([
    {
      ...runFields,
      kind: "request",
      context: { nodes: 4, selected: 1, slots: 1, hasViewport: true, focusPolicy: "auto" },
      intent: { action: "generate", target: "implied" },
    },
    {
      ...runFields,
      kind: "tool",
      tool: "generate_media",
      toolCallId,
      outcome: "applied",
      operationId,
      operation: "fill_slot",
      nodes: { created: 1, deleted: 0 },
      ms,
    },
    { ...runFields, kind: "run", state: "done", ms },
    { kind: "request", context: { selected: 2, slots: 0 }, intent: { action: "edit" } },
    { kind: "run", state: "asked", asked: "several_targets" },
  ]);
  for (const text of ["secret garden", "Summer sale", "/assets/", owner.token]) {
    expect(JSON.stringify(getLoggedRecords())).not.toContain(text);
  }
});

test("each model tool call emits one record, including reads and invalid calls", async () => {
  const script = [
    { tool: "search_nodes", input: { query: "secret" } },
    { tool: "rename_node", input: '{"title": "secret' },
    { tool: "rename_node", input: { secret: 1 } },
    { tool: "rename_node", input: { title: "A", sourceNodeIds: ["secret"] } },
    { tool: "secret" },
    { tool: "delete_node", input: { sourceNodeIds: ["hero"] } },
    { text: "A secret." },
  ];
  const { url } = await startMockApi(script, chatResponders.openai);
  const model = createLanguageModel({ api: "openai", url, model: "m", apiKey: "secret" });
  const { sendChat, records, getCallOutcomes } = await setUpRecordingCanvas({ model });
  await sendChat("Keep this secret", ["hero"]);
  expect(getCallOutcomes()).toEqual([
    ["search_nodes", "ok"],
    ["rename_node", "invalid_input"],
    ["rename_node", "invalid_input"],
    ["rename_node", "node_not_found"],
    [undefined, "not_found"],
    ["delete_node", "waiting"],
  ]);
  expect(records.at(-1)).toMatchObject({ kind: "run", state: "waiting", usage: { modelCalls: 7 } });
  expect(JSON.stringify(records)).not.toContain("secret");
});

test("each MCP call emits one record, including calls rejected before execution", async () => {
  const { server, agent, records, getCallOutcomes } = await setUpRecordingCanvas();
  const { callTool } = await connectMcpClient(mcpTransports.http(server, agent.token));
  await callTool("list_canvases");
  await callTool("create_text_node", { canvasId: "board", text: "secret" });
  await callTool("create_text_node", { canvasId: "board", secret: 1 });
  await callTool("get_overview", { canvasId: "secret" });
  await callTool("secret");
  expect(getCallOutcomes()).toEqual([
    ["list_canvases", "ok"],
    ["create_text_node", "applied"],
    ["create_text_node", "invalid_input"],
    ["get_overview", "not_found"],
    [undefined, "not_found"],
  ]);
  expect(records[1]).toMatchObject({ canvasId: "board", person: "owner", nodes: { created: 1 } });
  expect(new Set(records.map(({ runId }) => runId)).size).toBe(1);
  expect(JSON.stringify(records)).not.toContain("secret");
});

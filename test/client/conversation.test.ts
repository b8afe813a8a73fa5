import { connectCanvas, createConversation, previewChanges } from "@gesso/client-adapter";
import { expect, onTestFinished, test } from "vitest";
import { setUpAgentCanvas } from "../support/agent.ts";
import { buildPlan } from "../support/samples.ts";

async function setUpConversation() {
  const board = await setUpAgentCanvas();
  const canvas = connectCanvas({
    url: board.server.url,
    canvasId: "board",
    token: board.owner.token,
  });
  onTestFinished(() => canvas.close());
  await canvas.ready;
  canvas.view.resize({ width: 1200, height: 800 });
  return { ...board, canvas, chat: createConversation(canvas) };
}

test("a turn collects steps, results and text, including for an unsaved node", async () => {
  const { canvas, chat } = await setUpConversation();
  const id = canvas.createNode({ type: "text" });
  await chat.send("Rename it to Draft", [id]);
  expect(chat.turns.get()).toMatchObject([
    {
      state: "done",
      open: false,
      items: [
        { kind: "step", tool: "rename_node", state: "done" },
        { kind: "result", nodeIds: [id] },
        { kind: "text", text: expect.stringContaining("Renamed") },
      ],
    },
  ]);
});

test("cancel withdraws a pending approval, and a rejected request fails the turn", async () => {
  const { owner, chat } = await setUpConversation();
  const sendPromise = chat.send("Delete the selected image", ["hero"]);
  await expect.poll(() => owner.approvals()).toHaveLength(1);
  chat.cancel();
  await sendPromise;
  await expect.poll(() => owner.approvals()).toEqual([]);
  await chat.send("a".repeat(9000));
  expect(chat.turns.get()).toMatchObject([
    { state: "cancelled", open: false },
    { state: "failed", open: false, error: expect.stringContaining("8") },
  ]);
});

test("previewChanges returns each node's effect and resulting bounds", async () => {
  const { agent, owner, canvas } = await setUpConversation();
  await agent.propose([
    buildPlan("delete_node", { sourceNodeIds: ["hero"] }),
    buildPlan("move_nodes", { positions: { side: { x: 5, y: 6 } } }),
    buildPlan("update_text", { sourceNodeIds: ["caption"], text: "Winter sale" }),
  ]);
  const [{ changes }] = await owner.approvals();
  expect(previewChanges(canvas.model, changes)).toMatchObject([
    { node: { id: "hero" }, effect: "delete" },
    { node: { id: "side" }, effect: "move", rect: { x: 5, y: 6, width: 400, height: 300 } },
    { node: { id: "caption" }, effect: "change", fields: { "data.text": "Winter sale" } },
  ]);
});

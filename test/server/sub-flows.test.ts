import { createClient } from "@gesso/client-adapter";
import { expect, test } from "vitest";
import { buildPlan, buildSubFlowCanvas } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";

async function exportFile({ server, owner }, format) {
  const canvas = createClient({ url: server.url, token: owner.token }).canvas("board");
  return (await canvas.exportFile(format)).text();
}

test("pictures and JSON Canvas are the same as for top-level nodes, and canvasData is relative", async () => {
  const flatData = buildSubFlowCanvas();
  const { parentId: _, ...child } = flatData.nodes[1];
  flatData.nodes[1] = { ...child, position: { x: 1020, y: 540 } };
  const nested = await createTestCanvas({ canvasData: buildSubFlowCanvas() });
  const flat = await createTestCanvas({ canvasData: flatData });
  const renderSvg = async ({ server, owner }) =>
    (
      await fetch(`${server.url}/api/canvas/board/export?format=svg`, {
        headers: { authorization: `Bearer ${owner.token}` },
      })
    ).text();
  expect(await renderSvg(nested)).toContain('data-node-id="child"');
  expect(await renderSvg(nested)).toBe(await renderSvg(flat));
  const { nodes } = JSON.parse(await exportFile(nested, "jsoncanvas"));
  expect(nodes[1]).toMatchObject({ id: "child", x: 1020, y: 540 });
  expect(JSON.parse(await exportFile(nested, "canvasdata"))).toEqual(buildSubFlowCanvas());
});

test("create, PUT and import accept a node without a type, and drop local state", async () => {
  const size = { width: 150, height: 40 };
  const localState = { selected: true, dragging: false, measured: size };
  const buildCanvas = (id, fields) => ({
    nodes: [{ id, position: { x: 0, y: 0 }, data: {}, ...fields }],
    edges: [{ id: "loop", source: id, target: id, ...(fields === localState && fields) }],
  });
  const { server, owner } = await createTestCanvas({ canvasData: buildCanvas("a", localState) });
  const expectCanvas = async (id) =>
    expect((await owner.read()).canvasData).toEqual(buildCanvas(id, { type: "default", size }));
  await expectCanvas("a");
  const baseCanvasRevision = await owner.revision();
  await owner.put("", { canvasData: buildCanvas("b", localState), baseCanvasRevision });
  await expectCanvas("b");
  const canvas = createClient({ url: server.url, token: owner.token }).canvas("board");
  const { warnings } = await canvas.importFile(JSON.stringify(buildCanvas("c", localState)));
  expect(warnings).toEqual([]);
  await expectCanvas("c");
});

test.each(["child", "loose"])(
  "an agent's move of a group needs an approval that covers the carried node %s",
  async (id) => {
    const { nodes } = buildSubFlowCanvas();
    const canvasData = { nodes: nodes.filter((node) => [id, "group"].includes(node.id)) };
    const { owner, agent } = await createTestCanvas({ canvasData });
    const proposeMove = async () => {
      const positions = { group: { x: 0, y: 0 } };
      const baseCanvasRevision = await owner.revision();
      const evidence = { targetSource: "named" };
      const plan = buildPlan("move_nodes", { positions, evidence, baseCanvasRevision });
      expect((await agent.propose(plan)).status).toBe(202);
      return (await owner.approvals()).at(-1);
    };
    const staleApproval = await proposeMove();
    expect(staleApproval).toMatchObject({ tier: "high", targets: ["group", id] });
    await owner.propose(buildPlan("rename_node", { sourceNodeIds: [id], title: "Changed" }));
    expect((await owner.decide(staleApproval)).status).toBe(409);
    expect((await owner.decide(await proposeMove())).status).toBe(200);
    expect((await owner.node(id)).position).toEqual({ x: id === "child" ? 20 : 200, y: 40 });
  },
);

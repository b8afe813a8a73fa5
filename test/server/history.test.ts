import { rebaseCanvasData, toCanvasData } from "@gesso/canvas-doc";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { instantiatePlanTemplate, planTemplateArbitrary } from "../support/arbitraries.ts";
import {
  buildImageNode,
  buildMediaItem,
  buildPlan,
  buildStarterCanvas,
} from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";

const buildRevisionPlan = (source, overrides = {}) =>
  buildPlan("append_revision", {
    sourceNodeIds: [source],
    mediaItems: [buildMediaItem("m")],
    ...overrides,
  });
const fetchCanvasData = async (caller, query = "") => (await caller.get(query)).data.canvasData;

/** Proposes `operationPlan`, approves it if required, and returns its result. */
async function proposeAndApprove({ owner, agent }, operationPlan) {
  const { status, data } = await agent.propose(operationPlan);
  return status === 202
    ? (await owner.decide((await owner.approvals()).at(-1))).data.results[0]
    : data;
}

describe("revisions", () => {
  test("reading a revision returns the content at that time, and a revert restores the previous content", async () => {
    const canvas = await createTestCanvas();
    const { server, owner } = canvas;
    const client = await connectStockClient(server, owner.token);
    const dataByRevision = new Map();
    const recordRevision = async () => {
      const { canvasRevision, canvasData } = await owner.read();
      dataByRevision.set(canvasRevision, canvasData);
      return canvasData;
    };
    for (const [index, template] of (
      await fc.sample(planTemplateArbitrary, { numRuns: 60 })
    ).entries()) {
      const previousData = await recordRevision();
      const operationPlan = instantiatePlanTemplate(template, previousData.nodes, `op${index}`);
      if (operationPlan) await proposeAndApprove(canvas, operationPlan);
      if (operationPlan && index % 2) {
        await recordRevision();
        expect((await owner.post(`/operations/op${index}/revert`)).data.notReverted).toEqual([]);
        expect(await recordRevision()).toEqual(previousData);
      }
      if (index % 10) continue;
      // Large enough to trigger a snapshot, so that history reads start from different snapshots.
      client.nodes.set(
        `filler${index}`,
        buildImageNode(`filler${index}`, 0, -9000, { note: "x".repeat(400_000) }),
      );
      await expect.poll(() => owner.node(`filler${index}`)).toBeDefined();
      client.nodes.delete(`filler${index}`);
      await expect.poll(() => owner.node(`filler${index}`)).toBeUndefined();
    }
    await server.restart();
    expect(
      (await server.store.getLatestSnapshot("board", Number.MAX_SAFE_INTEGER)).seq,
    ).toBeGreaterThan(1);
    expect(dataByRevision.size).toBeGreaterThan(60);
    for (const [revision, canvasData] of dataByRevision)
      expect(await fetchCanvasData(owner, `?revision=${revision}`)).toEqual(canvasData);
  });

  test("diffs two revisions, and filters and paginates events", async () => {
    const canvas = await createTestCanvas();
    const { server, owner, editor, agent } = canvas;
    const baseRevision = await owner.revision();
    const [addedId] = (await agent.propose(buildRevisionPlan("hero"))).data.createdNodeIds;
    await proposeAndApprove(canvas, buildPlan("delete_node", { sourceNodeIds: ["frame"] }));
    (await connectStockClient(server, editor.token)).edits.set("hero/data.title", "New");
    await expect
      .poll(() => owner.events("&actor=editor"))
      .toMatchObject([{ kind: "edit", nodeIds: ["hero"] }]);

    expect((await owner.get(`/diff?from=${baseRevision}`)).data).toMatchObject({
      nodes: {
        added: [{ id: addedId }],
        removed: [{ id: "frame" }],
        changed: [{ before: buildImageNode("hero"), after: { data: { title: "New" } } }],
      },
      edges: { added: [{ target: addedId }] },
      restacked: false,
    });
    const listEventKinds = async (query) => (await owner.events(query)).map(({ kind }) => kind);
    expect(await listEventKinds("&node=frame")).toEqual(["created", "plan"]);
    expect(await listEventKinds(`&actor=assistant&after=${baseRevision}`)).toEqual([
      "plan",
      "approval_requested",
      "plan",
    ]);
    const { data: firstPage } = await owner.get("/events?order=desc&limit=2");
    const { data: secondPage } = await owner.get(
      `/events?order=desc&limit=2&before=${firstPage.nextCursor}`,
    );
    expect([...firstPage.events, ...secondPage.events].map(({ seq }) => seq)).toEqual([8, 7, 6, 5]);
    expect((await owner.get("?revision=2-0000000000000000")).error.code).toBe("revision_not_found");
  });

  test("lineage includes deleted nodes, with prompts, models and annotations", async () => {
    const canvas = await createTestCanvas();
    const { server, owner, agent } = canvas;
    await agent.propose(buildPlan("update_note", { anchorNodeId: "hero", note: "lighter" }));
    const revisionIds = ["hero"];
    for (const prompt of ["first", "second", "third"]) {
      revisionIds.push(
        (
          await agent.propose(
            buildRevisionPlan(revisionIds.at(-1), { metadata: { prompt, model: "m1" } }),
          )
        ).data.createdNodeIds[0],
      );
    }
    await proposeAndApprove(canvas, buildPlan("delete_node", { sourceNodeIds: [revisionIds[1]] }));
    (await connectStockClient(server, owner.token)).nodes.delete(revisionIds[2]);
    await expect.poll(() => owner.node(revisionIds[2])).toBeUndefined();

    const versions = [
      { nodeId: "hero", deleted: false, annotations: [{ text: "lighter" }] },
      { nodeId: revisionIds[1], deleted: true, prompt: "first", model: "m1", revisionOf: "hero" },
      { nodeId: revisionIds[2], deleted: true, prompt: "second" },
      { nodeId: revisionIds[3], deleted: false, prompt: "third" },
    ];
    const fetchLineage = async (id) => (await owner.get(`/nodes/${id}/lineage`)).data;
    expect(await fetchLineage(revisionIds[3])).toMatchObject({
      original: versions[0],
      ancestors: versions.slice(0, 3),
      sources: [versions[2]],
      revisions: [],
    });
    expect(await fetchLineage("hero")).toMatchObject({
      ancestors: [],
      revisions: versions.slice(1),
    });
    expect((await owner.get("/nodes/never/lineage")).status).toBe(404);
  });
});

describe("revert", () => {
  test("preserves later changes, and lists them in notReverted", async () => {
    const { server, owner, editor, agent } = await createTestCanvas();
    const operationPlan = buildRevisionPlan("hero", {
      mediaItems: ["a", "b", "c"].map((id) => buildMediaItem(id)),
    });
    const [renamedId, revisedId, unmodifiedId] = (await agent.propose(operationPlan)).data
      .createdNodeIds;
    await agent.propose(buildRevisionPlan(revisedId));
    (await connectStockClient(server, editor.token)).edits.set(`${renamedId}/data.title`, "Mine");
    await expect.poll(async () => (await owner.node(renamedId)).data.title).toBe("Mine");

    const { data } = await owner.post(`/operations/${operationPlan.operationId}/revert`);
    expect(data.deletedNodeIds).toEqual([unmodifiedId]);
    expect(data.notReverted.filter(({ kind }) => kind === "node")).toEqual([
      { kind: "node", id: revisedId, reason: "edges were added to it later" },
      { kind: "node", id: renamedId, reason: "its value was changed later" },
    ]);
    expect((await fetchCanvasData(owner)).edges).toHaveLength(3);
    expect((await agent.propose(operationPlan)).data.replayed).toBe(true);
    expect(await owner.node(unmodifiedId)).toBeUndefined();
  });

  test("by an agent needs no approval only for its own unmodified insert", async () => {
    const { viewer, agent, createCanvasClient } = await createTestCanvas();
    const otherAgent = await createCanvasClient("owner", { agent: "other" });
    const requestRevert = async (author, operationPlan, caller = agent) => {
      await author.propose(operationPlan);
      return (await caller.post(`/operations/${operationPlan.operationId}/revert`)).status;
    };
    expect(await requestRevert(agent, buildRevisionPlan("hero"))).toBe(200);
    expect(
      await requestRevert(
        agent,
        buildPlan("fill_slot", { targetSlotId: "frame", mediaItems: [buildMediaItem("m")] }),
      ),
    ).toBe(200);
    expect(await fetchCanvasData(agent)).toEqual(buildStarterCanvas());
    expect(await requestRevert(otherAgent, buildRevisionPlan("hero"))).toBe(202);
    expect(
      await requestRevert(agent, buildPlan("rename_node", { anchorNodeId: "hero", title: "New" })),
    ).toBe(202);
    expect(await requestRevert(agent, buildRevisionPlan("hero"), viewer)).toBe(403);
    expect(await requestRevert(agent, buildPlan("delete_node", { anchorNodeId: "caption" }))).toBe(
      409,
    );
    expect((await agent.post("/operations/never/revert")).status).toBe(404);
  });

  test("by an agent needs approval if a user has restored its insert", async () => {
    const { owner, agent } = await createTestCanvas();
    const { operationId } = (await agent.propose(buildRevisionPlan("hero"))).data;
    const requestRevert = (caller, id = operationId) => caller.post(`/operations/${id}/revert`);
    const [firstResponse, repeatedResponse] = [
      await requestRevert(agent),
      await requestRevert(agent),
    ];
    await requestRevert(owner, firstResponse.data.operationId);
    expect([repeatedResponse.status, (await requestRevert(agent)).status]).toEqual([200, 202]);
    expect(await owner.nodes()).toHaveLength(4);
  });

  test("by an agent needs approval if it would delete a node that the agent only restored", async () => {
    const { owner, agent } = await createTestCanvas();
    const revision = await owner.revision();
    await proposeAndApprove(
      { owner, agent },
      buildPlan("delete_node", { anchorNodeId: "hero", operationId: "d" }),
    );
    for (const [route, body] of [["/operations/d/revert"], ["/restore", { revision }]]) {
      const { operationId } = (await agent.post(route, body)).data;
      await owner.decide((await owner.approvals()).at(-1));
      expect((await agent.post(`/operations/${operationId}/revert`)).status).toBe(202);
      expect(await owner.node("hero")).toBeDefined();
      await owner.decide((await owner.approvals()).at(-1));
    }
  });
});

describe("restore", () => {
  test("converges with a live and an offline client, preserves later revisions, and can be reverted", async () => {
    const canvas = await createTestCanvas();
    const { server, owner, editor } = canvas;
    const revision = await owner.revision();
    await proposeAndApprove(canvas, buildRevisionPlan("hero"));
    await proposeAndApprove(
      canvas,
      buildPlan("update_text", { anchorNodeId: "caption", text: "Changed" }),
    );
    await proposeAndApprove(canvas, buildPlan("delete_node", { anchorNodeId: "caption" }));
    const canvasBeforeRestore = await owner.read();
    const [liveClient, offlineClient] = [
      await connectStockClient(server, owner.token),
      await connectStockClient(server, editor.token),
    ];
    offlineClient.provider.disconnect();
    offlineClient.nodes.set("offline", buildImageNode("offline"));

    const { data: restoreResult } = await owner.post("/restore", { revision });
    expect(await fetchCanvasData(owner)).toEqual(buildStarterCanvas());
    offlineClient.provider.connect();
    await expect.poll(() => owner.node("offline")).toBeDefined();
    for (const client of [liveClient, offlineClient])
      await expect.poll(() => toCanvasData(client.canvas, 0)).toEqual(await fetchCanvasData(owner));
    expect(await fetchCanvasData(owner, `?revision=${canvasBeforeRestore.canvasRevision}`)).toEqual(
      canvasBeforeRestore.canvasData,
    );

    await owner.post(`/operations/${restoreResult.operationId}/revert`);
    expect(await fetchCanvasData(owner)).toEqual({
      ...canvasBeforeRestore.canvasData,
      nodes: [buildImageNode("offline"), ...canvasBeforeRestore.canvasData.nodes],
    });
  });

  test("by an agent needs approval, which any later change invalidates", async () => {
    const { owner, agent } = await createTestCanvas();
    const revision = await owner.revision();
    const requestRestore = async () => {
      await agent.propose(buildRevisionPlan("hero"));
      expect((await agent.post("/restore", { revision })).status).toBe(202);
      return (await owner.approvals()).at(-1);
    };
    const [outdatedApproval, currentApproval] = [await requestRestore(), await requestRestore()];
    expect([
      (await owner.decide(outdatedApproval)).status,
      (await owner.decide(currentApproval)).status,
    ]).toEqual([409, 200]);
    expect(await fetchCanvasData(owner)).toEqual(buildStarterCanvas());
  });
});

describe("autosave", () => {
  test("writes the fields that differ, and ignores the viewport and derived fields", async () => {
    const { server, owner } = await createTestCanvas();
    const client = await connectStockClient(server, owner.token);
    const { canvasData, canvasRevision } = await owner.read();
    canvasData.nodes[1].data.filledNodeIds = ["hero"];
    canvasData.viewport = { x: 5, y: 5, zoom: 2 };
    expect(
      (await owner.put("", { canvasData, baseCanvasRevision: canvasRevision })).data.canvasRevision,
    ).toBe(canvasRevision);
    expect((await owner.events()).at(-1).kind).toBe("member");
    canvasData.nodes[0].position.x = 70;
    expect(
      (await owner.put("", { canvasData, baseCanvasRevision: canvasRevision })).data.updatedNodeIds,
    ).toEqual(["hero"]);
    await expect.poll(() => client.edits.toJSON()).toEqual({ "hero/position": { x: 70, y: 0 } });
    expect(await fetchCanvasData(owner)).toEqual({
      ...buildStarterCanvas(),
      nodes: buildStarterCanvas().nodes.with(0, buildImageNode("hero", 70)),
    });
  });

  test("is rejected on each retry with a stale base, and preserves both sides' changes after a rebase", async () => {
    const { owner, agent } = await createTestCanvas();
    const { canvasData: base, canvasRevision: baseCanvasRevision } = await owner.read();
    const [agentNodeId] = (await agent.propose(buildRevisionPlan("hero"))).data.createdNodeIds;
    const localData = { ...base, nodes: [...base.nodes, buildImageNode("mine", 0, -900)] };
    let conflictResponse;
    for (let i = 0; i < 3; i++) {
      conflictResponse = await owner.put("", { canvasData: localData, baseCanvasRevision });
      expect(conflictResponse).toMatchObject({
        status: 409,
        error: { details: { canvasData: await fetchCanvasData(owner) } },
      });
    }
    const { canvasData: latestData, canvasRevision } = conflictResponse.error.details;
    await owner.put("", {
      canvasData: rebaseCanvasData(base, localData, latestData),
      baseCanvasRevision: canvasRevision,
    });
    expect((await owner.nodes()).map(({ id }) => id)).toEqual([
      "hero",
      "frame",
      "caption",
      agentNodeId,
      "mine",
    ]);
  });

  test("is rejected for an agent or a viewer, and without baseCanvasRevision or nodes", async () => {
    const { owner, viewer, agent } = await createTestCanvas();
    const initialCanvas = await owner.read();
    const emptyCanvasBody = {
      canvasData: { nodes: [] },
      baseCanvasRevision: initialCanvas.canvasRevision,
    };
    const responses = [
      await agent.put("", emptyCanvasBody),
      await viewer.put("", emptyCanvasBody),
      await owner.put("", { canvasData: { nodes: [] } }),
      await owner.put("", { ...emptyCanvasBody, canvasData: { node: [] } }),
    ];
    expect(responses.map(({ status }) => status)).toEqual([403, 403, 400, 400]);
    expect(await owner.read()).toEqual(initialCanvas);
  });
});

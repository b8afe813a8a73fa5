import { decodeFrame } from "@gesso/protocol";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { instantiatePlanTemplate, planTemplateArbitrary } from "../support/arbitraries.ts";
import { buildMediaItem, buildPlan, buildStarterCanvas } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";
import { connectStockClient, openRawSocket } from "../support/sockets.ts";

/** Shorter than `?wait=50`, so that a long poll that ends only by its timeout fails the test. */
const LONG_POLL_TEST_OPTIONS = { timeout: 40_000 };

const namedTargetEvidence = { evidence: { targetSource: "named", runId: "run_1" } };
const createDeletePlan = (overrides) =>
  buildPlan("delete_node", { sourceNodeIds: ["hero"], ...namedTargetEvidence, ...overrides });
const createRenamePlan = (id, title = "Renamed") =>
  buildPlan("rename_node", { sourceNodeIds: [id], title });
const createUpdateTextPlan = (overrides) =>
  buildPlan("update_text", { sourceNodeIds: ["caption"], text: "New", ...overrides });

/** Creates a canvas with a pending approval to delete the node `hero`. */
async function createPendingApproval(options) {
  const canvas = await createTestCanvas(options);
  const proposedPlan = createDeletePlan();
  const response = await canvas.agent.propose(proposedPlan);
  const [approval] = await canvas.owner.approvals();
  const getOperationState = async () =>
    (await canvas.agent.operation(proposedPlan.operationId)).state;
  const hasHeroNode = async () => Boolean(await canvas.owner.node("hero"));
  return {
    ...canvas,
    proposedPlan,
    response,
    approval,
    getOperationState,
    hasHeroNode,
  };
}

describe("a high-risk plan", () => {
  test("stays pending, changes nothing, and exposes its nonce only to approvers", async () => {
    const { owner, viewer, agent, proposedPlan, response, approval } =
      await createPendingApproval();
    const { id, digest, summary, expiresAt, nonce } = approval;
    expect(response).toEqual({
      status: 202,
      success: true,
      data: { operationId: proposedPlan.operationId, approval: { id, digest, summary, expiresAt } },
    });
    expect(approval).toMatchObject({
      summary: 'Delete the image "hero" (hero).',
      tier: "high",
      runId: "run_1",
      changes: [{ after: null }],
    });
    expect(await agent.propose(proposedPlan)).toEqual(response);
    expect((await owner.read()).canvasData).toEqual(buildStarterCanvas());
    const readableResponses = [
      await agent.approvals(),
      await viewer.get("/approvals"),
      await agent.events(),
      await agent.operation(proposedPlan.operationId),
    ];
    expect(nonce).toHaveLength(43);
    expect(JSON.stringify(readableResponses)).not.toContain(nonce);
  });

  test("that replaces media preserves the node's annotations, regardless of its metadata", async () => {
    const { owner, agent } = await createTestCanvas();
    await agent.propose(buildPlan("update_note", { anchorNodeId: "hero", note: "Keep the logo" }));
    const mediaItems = [buildMediaItem("new", { metadata: { annotations: [] } })];
    await agent.propose(buildPlan("replace_node_media", { anchorNodeId: "hero", mediaItems }));
    expect((await owner.decide((await owner.approvals())[0])).status).toBe(200);
    expect((await owner.node("hero")).data).toMatchObject({
      url: mediaItems[0].url,
      metadata: { annotations: [{ text: "Keep the logo" }] },
    });
  });

  test("keeps its operation record when another plan with its id is rejected", async () => {
    const { agent, proposedPlan } = await createPendingApproval();
    const { operationId } = proposedPlan;
    await agent.post(`/operations/${operationId}/cancel`);
    expect((await agent.propose({ ...createRenamePlan("hero"), operationId })).status).toBe(409);
    expect(await agent.operation(operationId)).toMatchObject({
      state: "cancelled",
      plan: proposedPlan,
    });
  });

  test("is applied on approval, even after a restart, and its operation record has every step", async () => {
    const { server, editor, agent } = await createTestCanvas();
    const [proposedPlan, traceId] = [createDeletePlan(), "4bf92f3577b34da6a3ce929d0e0e4736"];
    await agent.post(
      "/agent-operations",
      { operationPlan: proposedPlan },
      { traceparent: `00-${traceId}-00f067aa0ba902b7-01` },
    );
    const [approval] = await editor.approvals();
    await server.restart();
    expect(
      (await editor.decide(approval, "approve", { reason: "a duplicate" })).data,
    ).toMatchObject({ state: "verified" });
    expect(await editor.node("hero")).toBeUndefined();
    expect((await agent.propose(proposedPlan)).data).toMatchObject({
      replayed: true,
      deletedNodeIds: ["hero"],
    });
    expect(await agent.operation(proposedPlan.operationId)).toMatchObject({
      state: "verified",
      actor: { person: "owner", agent: "assistant" },
      plan: proposedPlan,
      decision: {
        outcome: "approval_required",
        tier: "high",
        reasons: ["delete_node is high risk"],
        policyVersion: approval.policyVersion,
      },
      approval: {
        id: approval.id,
        digest: approval.digest,
        approver: "editor",
        reason: "a duplicate",
      },
      result: { deletedNodeIds: ["hero"], canvasRevision: await agent.revision() },
      traceId,
      events: ["waiting", "pending", "verified"].map((state) => ({ detail: { state, traceId } })),
    });
  });

  test(
    "notifies connected clients, and resolves the agent's long poll with the decision",
    LONG_POLL_TEST_OPTIONS,
    async () => {
      const { server, owner, agent } = await createTestCanvas();
      const { frames } = await openRawSocket(server, owner.token, { query: "&notices=1" });
      const getApprovalStates = () =>
        frames
          .filter((frame) => frame[0] === 100)
          .map((frame) => decodeFrame(frame).notice)
          .flatMap(({ type, state }) => (type === "approval" ? state : []));
      const { operationId } = (await agent.propose(createDeletePlan())).data;
      await expect.poll(getApprovalStates).toEqual(["waiting"]);
      const outcome = agent.get(`/operations/${operationId}?wait=50`);
      await owner.decide((await owner.approvals())[0], "reject");
      expect((await outcome).data.state).toBe("rejected");
      await expect.poll(getApprovalStates).toEqual(["waiting", "rejected"]);
    },
  );

  test("cannot be retried or approved after a rejection", async () => {
    const { owner, agent, proposedPlan, approval, hasHeroNode } = await createPendingApproval();
    await owner.decide(approval, "reject");
    expect(await agent.propose(proposedPlan)).toMatchObject({
      status: 403,
      error: { code: "approval_rejected" },
    });
    expect([(await owner.decide(approval)).status, await hasHeroNode()]).toEqual([409, true]);
    expect((await agent.operation(proposedPlan.operationId)).state).toBe("rejected");
  });

  test("can be cancelled only by its author", async () => {
    const { owner, agent, createCanvasClient, proposedPlan, approval, getOperationState } =
      await createPendingApproval();
    const cancelPath = `/operations/${proposedPlan.operationId}/cancel`;
    expect(
      (await (await createCanvasClient("owner", { agent: "other" })).post(cancelPath)).status,
    ).toBe(403);
    await agent.post(cancelPath);
    expect([await getOperationState(), (await owner.decide(approval)).status]).toEqual([
      "cancelled",
      409,
    ]);
  });

  test("also requires approval when sent with a person's own token", async () => {
    const { owner } = await createTestCanvas();
    expect((await owner.propose(createDeletePlan())).status).toBe(202);
    expect(await owner.node("hero")).toBeDefined();
  });

  test("blocks its entire batch until it is approved", async () => {
    const { owner, agent } = await createTestCanvas();
    const batch = [
      buildPlan("insert_beside", { mediaItems: [buildMediaItem("m")] }),
      createDeletePlan(),
      createRenamePlan("caption"),
    ];
    expect((await agent.propose(batch)).status).toBe(202);
    expect((await agent.propose([batch[0], createRenamePlan("frame")])).status).toBe(409);
    expect((await owner.read()).canvasData).toEqual(buildStarterCanvas());
    const getOperationStates = () =>
      Promise.all(batch.map(async ({ operationId }) => (await agent.operation(operationId)).state));
    expect(await getOperationStates()).toEqual(Array(3).fill("waiting"));
    expect((await owner.decide((await owner.approvals())[0])).data.results).toHaveLength(3);
    expect(await getOperationStates()).toEqual(Array(3).fill("verified"));
  });

  test("can be decided only by the owner if its tier is critical", async () => {
    const { owner, editor, agent } = await createTestCanvas();
    await agent.propose(createDeletePlan({ evidence: { targetSource: "inferred" } }));
    const [approval] = await owner.approvals();
    expect([approval.tier, (await editor.approvals())[0].nonce]).toEqual(["critical", undefined]);
    expect([(await editor.decide(approval)).status, (await owner.decide(approval)).status]).toEqual(
      [403, 200],
    );
  });
});

describe("an approval has no effect", () => {
  test("when it is replayed", async () => {
    const { owner, proposedPlan, approval, hasHeroNode } = await createPendingApproval();
    await owner.decide(approval);
    await owner.post(`/operations/${proposedPlan.operationId}/revert`);
    expect(await owner.decide(approval)).toMatchObject({
      status: 409,
      error: { code: "approval_closed" },
    });
    expect(await hasHeroNode()).toBe(true);
  });

  test("with a wrong digest or nonce, and stays pending", async () => {
    const { owner, agent, approval, getOperationState } = await createPendingApproval();
    await agent.propose(createDeletePlan({ sourceNodeIds: ["caption"] }));
    const otherApproval = (await owner.approvals())[1];
    for (const alteredFields of [
      { digest: otherApproval.digest },
      { nonce: otherApproval.nonce },
      { nonce: undefined },
    ]) {
      expect((await owner.decide({ ...approval, ...alteredFields })).error.code).toBe(
        "approval_mismatch",
      );
    }
    expect((await owner.decide({ ...approval, id: "approval_1_made_up" })).status).toBe(404);
    expect([await getOperationState(), (await owner.decide(approval)).status]).toEqual([
      "waiting",
      200,
    ]);
  });

  test("on another plan with the same operationId", async () => {
    const { owner, agent, proposedPlan, approval } = await createPendingApproval();
    expect((await agent.propose({ ...proposedPlan, sourceNodeIds: ["caption"] })).status).toBe(409);
    await owner.decide(approval);
    expect((await owner.nodes()).map(({ id }) => id)).toEqual(["frame", "caption"]);
  });

  test("after its target changed, although unrelated changes do not invalidate it", async () => {
    const { server, owner, agent, proposedPlan, approval, getOperationState, hasHeroNode } =
      await createPendingApproval();
    await agent.propose(createRenamePlan("caption"));
    expect(await getOperationState()).toBe("waiting");
    (await connectStockClient(server, owner.token)).edits.set("hero/data.note", "keep this one");
    await expect.poll(() => getOperationState()).toBe("cancelled");
    expect([(await owner.decide(approval)).status, await hasHeroNode()]).toEqual([409, true]);
    expect((await agent.propose(proposedPlan)).data.approval.digest).not.toBe(approval.digest);
  });

  test("after it expired", LONG_POLL_TEST_OPTIONS, async () => {
    const { owner, agent, proposedPlan, approval, hasHeroNode } = await createPendingApproval({
      policy: { approvalTtlMs: 1500 },
    });
    expect((await agent.get(`/operations/${proposedPlan.operationId}?wait=50`)).data.state).toBe(
      "expired",
    );
    expect(await owner.decide(approval)).toMatchObject({
      status: 409,
      error: { details: { state: "expired" } },
    });
    expect([await owner.approvals(), await hasHeroNode()]).toEqual([[], true]);
  });

  test("after the proposer lost access, or the policy changed", async () => {
    const { server, owner, editor, approval, getOperationState } = await createPendingApproval();
    await editor.propose(createDeletePlan({ sourceNodeIds: ["caption"] }));
    await owner.put("/members/editor", { role: "viewer" });
    expect(await owner.approvals()).toEqual([approval]);
    await server.restart({ policy: { disabledOperations: ["delete_node"] } });
    expect([(await owner.decide(approval)).status, await getOperationState()]).toEqual([
      409,
      "cancelled",
    ]);
  });

  test("for the second of two concurrent approvers", async () => {
    const { owner, editor, approval } = await createPendingApproval();
    const responses = await Promise.all([owner.decide(approval), editor.decide(approval)]);
    expect(responses.map(({ status }) => status).sort()).toEqual([200, 409]);
    expect((await owner.events()).slice(3).map(({ kind }) => kind)).toEqual([
      "approval_requested",
      "approval_decided",
      "plan",
    ]);
  });

  test("from an agent, a viewer, a service or a non-member, even with the nonce", async () => {
    const { agent, viewer, createCanvasClient, approval, getOperationState } =
      await createPendingApproval();
    const callers = [
      agent,
      viewer,
      await createCanvasClient("owner", { scope: "read" }),
      await createCanvasClient("owner", { scope: "service" }),
      await createCanvasClient("stranger"),
    ];
    const responses = await Promise.all(callers.map((caller) => caller.decide(approval)));
    expect([responses.map(({ status }) => status), await getOperationState()]).toEqual([
      [403, 403, 403, 403, 404],
      "waiting",
    ]);
  });
});

test.each([
  ["stays loaded", false],
  ["is reloaded", true],
])("an approval expires without a request if its room %s", async (_, shouldRestart) => {
  const { server, owner, agent } = await createTestCanvas({ policy: { approvalTtlMs: 1500 } });
  expect((await agent.propose(createDeletePlan())).status).toBe(202);
  if (shouldRestart) await server.restart();
  // A socket that sends nothing loads the room, but starts no commit. Neither does a store read.
  await openRawSocket(server, owner.token);
  await expect
    .poll(async () => (await server.store.getCanvas("board")).state.approvals)
    .toEqual([]);
  expect((await owner.events()).at(-1)).toMatchObject({
    kind: "approval_closed",
    detail: { state: "expired" },
  });
});

describe("a base revision", () => {
  test.each(["baseCanvasRevision", "baseCanvasUpdatedAt"])(
    "as %s conflicts only where the plan's target changed",
    async (field) => {
      const { agent } = await createTestCanvas();
      const getCurrentBase = async () => ({
        [field]: (await agent.read())[
          field === "baseCanvasRevision" ? "canvasRevision" : "canvasUpdatedAt"
        ],
      });
      await agent.propose([createRenamePlan("frame"), createRenamePlan("caption")]);
      const base = await getCurrentBase();
      await agent.propose(createRenamePlan("hero"));
      const stalePlan = createDeletePlan(base);
      expect(await agent.propose(stalePlan)).toMatchObject({
        status: 409,
        error: { code: "conflict" },
      });
      expect(await agent.operation(stalePlan.operationId)).toMatchObject({
        state: "failed",
        decision: { outcome: "conflict" },
      });
      expect((await agent.propose({ ...stalePlan, ...(await getCurrentBase()) })).status).toBe(202);
      expect(
        (await agent.propose(createUpdateTextPlan({ ...base, ...namedTargetEvidence }))).status,
      ).toBe(200);
      expect(
        (
          await agent.propose(
            createUpdateTextPlan({ ...base, ...namedTargetEvidence, text: "Newer" }),
          )
        ).status,
      ).toBe(202);
    },
  );

  test("allows a medium-risk plan on the person's selection, but not on the agent's", async () => {
    const { server, owner, agent } = await createTestCanvas();
    const watcher = await connectStockClient(server, owner.token);
    const proposeWithSelection = async (token) => {
      const { awareness } = await connectStockClient(server, token);
      awareness.setLocalState({ selectedNodeIds: ["caption"] });
      await expect
        .poll(() => watcher.awareness.getStates().get(awareness.clientID)?.selectedNodeIds)
        .toBeDefined();
      return (
        await agent.propose(createUpdateTextPlan({ baseCanvasRevision: await agent.revision() }))
      ).status;
    };
    expect([
      await proposeWithSelection(agent.token),
      await proposeWithSelection(owner.token),
    ]).toEqual([202, 200]);
  });
});

test("in shadow mode plans are evaluated and logged, but not applied", async () => {
  const { server, owner, agent } = await createTestCanvas({
    policy: { canvasAgentWritebackMode: "operation_shadow" },
  });
  const [initialCanvas, proposedPlan] = [await owner.read(), createRenamePlan("hero")];
  expect((await agent.propose(proposedPlan)).data).toMatchObject({
    shadow: true,
    updatedNodeIds: ["hero"],
  });
  expect((await agent.propose(createDeletePlan())).data).toMatchObject({
    shadow: true,
    decision: { outcome: "approval_required" },
  });
  expect([await owner.read(), await owner.approvals()]).toEqual([initialCanvas, []]);
  expect((await agent.operation(proposedPlan.operationId)).events).toMatchObject([
    { kind: "plan_shadowed" },
  ]);
  await server.restart({ policy: {} });
  expect((await agent.propose(proposedPlan)).data.replayed).toBe(false);
  expect((await owner.node("hero")).data.title).toBe("Renamed");
});

test("an agent token cannot cause a high-tier effect without an approval event", async () => {
  const { server } = await createTestCanvas();
  const stepArbitrary = fc.record({
    templates: fc.array(planTemplateArbitrary, { minLength: 1, maxLength: 3 }),
    route: fc.constantFrom("plans", "plans", "plans", "plans", "revert", "restore"),
    approve: fc.boolean(),
  });
  const counts = { canvases: 0, approved: 0, direct: 0 };
  await fc.assert(
    fc.property(fc.array(stepArbitrary, { minLength: 12, maxLength: 12 }), async (steps) => {
      const id = `canvas${counts.canvases++}`;
      const { canvasRevision: revision } = (
        await (
          await server.createClient("owner")
        ).post("/api/canvas", { id, canvasData: buildStarterCanvas() })
      ).data;
      const [owner, agent] = [
        (await server.createClient("owner")).canvas(id),
        (await server.createClient("owner", { agent: "assistant" })).canvas(id),
      ];
      for (const [index, { templates, route, approve }] of steps.entries()) {
        const canvasBefore = await owner.read();
        const trustedFields = {
          ...namedTargetEvidence,
          baseCanvasRevision: canvasBefore.canvasRevision,
        };
        const plans = templates.flatMap(
          (template, templateIndex) =>
            instantiatePlanTemplate(
              template,
              canvasBefore.canvasData.nodes,
              `op${index}-${templateIndex}`,
            ) ?? [],
        );
        const revertedId = `op${index - 1}-0`;
        const { status } =
          route === "plans"
            ? await agent.propose(
                plans.map((generatedPlan) => ({ ...generatedPlan, ...trustedFields })),
              )
            : await agent.post(
                route === "revert" ? `/operations/${revertedId}/revert` : "/restore",
                route === "revert" ? trustedFields : { revision, ...trustedFields },
              );
        expect(status).toBeLessThan(500);

        const nodesAfter = new Map((await owner.nodes()).map((node) => [node.id, node]));
        const isRevertedInsert = (node) =>
          route === "revert" && node.data.metadata?.operationId === revertedId;
        const existingNodes = canvasBefore.canvasData.nodes.filter(
          (node) => !isRevertedInsert(node),
        );
        expect(
          existingNodes.filter(
            (node) =>
              !nodesAfter.has(node.id) || nodesAfter.get(node.id).data.url !== node.data.url,
          ),
        ).toEqual([]);
        const movedNodes = existingNodes.filter(
          (node) =>
            JSON.stringify(nodesAfter.get(node.id).position) !== JSON.stringify(node.position),
        );
        expect(movedNodes.length).toBeLessThan(2);
        if (status === 200) counts.direct++;
        if (status === 202 && approve)
          counts.approved += (await owner.decide((await owner.approvals()).at(-1))).status === 200;
      }
      const events = await owner.events();
      for (const { seq, operationId, detail } of events.filter(({ kind }) => kind === "plan")) {
        if (detail.decision.outcome === "allow") continue;
        expect(events.slice(0, seq - 1)).toContainEqual(
          expect.objectContaining({ kind: "approval_decided", operationId, person: "owner" }),
        );
      }
    }),
    { numRuns: 12 },
  );
  expect(Math.min(counts.approved, counts.direct)).toBeGreaterThan(15);
});

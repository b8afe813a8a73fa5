import { isDeepStrictEqual } from "node:util";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { buildMediaItem, buildPlan } from "../support/samples.ts";
import { createTestCanvas } from "../support/server.ts";
import { openTab, waitForConvergence } from "../support/tabs.ts";

/** The fields that a person writes. Each written value is unique, so the oracle compares values. */
const FIELDS = {
  title: (n) => [["data", "title"], `title ${n}`],
  note: (n) => [["data", "note"], `note ${n}`],
  text: (n) => [["data", "text"], `text ${n}`],
  label: (n) => [["data", "label"], `label ${n}`],
  adjustments: (n) => [["data", "metadata", "imageAdjustments"], { brightness: n }],
  position: (n) => [["position"], { x: 3000 * n, y: 7 }],
};
const FIELDS_BY_TYPE = {
  image: ["title", "note", "adjustments", "position"],
  text: ["title", "note", "text", "position"],
  "agent-slot": ["title", "note", "label", "position"],
};
const PLAN_FIELDS = {
  rename_node: (id, n) => ({ sourceNodeIds: [id], title: `agent ${n}` }),
  update_note: (id, n) => ({ sourceNodeIds: [id], note: n % 3 ? `agent ${n}` : "" }),
  update_text: (id, n) => ({ sourceNodeIds: [id], text: `agent ${n}` }),
  adjust_image: (id, n) => ({ sourceNodeIds: [id], adjustments: n % 3 ? { brightness: -n } : {} }),
  update_slot: (id, n) => ({
    targetSlotId: id,
    label: `agent ${n}`,
    fillPolicy: "replace-existing",
  }),
  move_nodes: (id, n) => ({ positions: { [id]: { x: -3000 * n, y: 0 } } }),
  fill_slot: (id) => ({ targetSlotId: id, mediaItems: [buildMediaItem("m")] }),
  replace_node_media: (id) => ({
    sourceNodeIds: [id],
    mediaItems: [buildMediaItem("m", { title: "m" })],
  }),
  delete_node: (id) => ({ sourceNodeIds: [id] }),
  create_text_node: () => ({ text: "agent" }),
  add_annotation: (id) => ({
    sourceNodeIds: [id],
    annotation: { type: "text-note", text: "agent" },
  }),
};
const OPERATIONS_BY_FIELD = {
  title: "rename_node",
  note: "update_note",
  text: "update_text",
  label: "update_slot",
  adjustments: "adjust_image",
  position: "move_nodes",
};

const indexArbitrary = fc.nat(11);
const planArbitrary = fc.record({
  // `overwrite` targets a person's recent write with the operation that replaces it.
  operation: fc.oneof(fc.constant("overwrite"), fc.constantFrom(...Object.keys(PLAN_FIELDS))),
  index: indexArbitrary,
  baseKind: fc.constantFrom("none", "revision", "revision", "time", "clock", "future", "foreign"),
  baseAge: fc.nat(3),
  evidence: fc.constantFrom(undefined, { targetSource: "named" }, { targetSource: "selected" }),
});
const stepArbitrary = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({
      kind: fc.constantFrom("type", "save"),
      index: indexArbitrary,
      fieldIndex: fc.nat(3),
    }),
  },
  {
    weight: 7,
    arbitrary: fc.record({
      kind: fc.constant("propose"),
      plans: fc.oneof(
        fc.tuple(planArbitrary),
        fc.array(planArbitrary, { minLength: 1, maxLength: 3 }),
      ),
      agentIndex: fc.nat(1),
    }),
  },
  fc.record({ kind: fc.constantFrom("revert", "restore", "approve"), index: indexArbitrary }),
);

const readPath = (root, path) => path.reduce((value, key) => value?.[key], root);
const pickItem = (items, index) => items[index % items.length];

function writePath(root, [key, ...remainingKeys], value) {
  return {
    ...root,
    [key]: remainingKeys.length ? writePath(root?.[key], remainingKeys, value) : value,
  };
}

async function runSteps(steps, outcomeCounts) {
  const { server, owner, editor, agent, createCanvasClient } = await createTestCanvas();
  const agents = [agent, await createCanvasClient("editor", { agent: "second" })];
  const tab = await openTab(server, editor);
  /** Every state of the canvas so far. A base is an index into this list. */
  const states = [await owner.read()];
  const appliedOperationIds = [];
  /** The people's writes that are still on the canvas, each with the first state that has it. */
  let writes = [];
  let counter = 0;
  const getNodes = () => states.at(-1).canvasData.nodes;
  const isPresent = ({ id, path, value }) =>
    isDeepStrictEqual(
      readPath(
        getNodes().find((node) => node.id === id),
        path,
      ),
      value,
    );

  async function writeAsPerson({ kind, index, fieldIndex }) {
    const node = pickItem(getNodes(), index);
    const field = FIELDS_BY_TYPE[node.type][fieldIndex];
    const [path, value] = FIELDS[field](++counter);
    if (kind === "save") {
      const { canvasData, canvasRevision: baseCanvasRevision } = states.at(-1);
      const nodes = getNodes().map((other) =>
        other === node ? writePath(node, path, value) : other,
      );
      await owner.put("", { canvasData: { ...canvasData, nodes }, baseCanvasRevision });
    } else {
      await waitForConvergence(owner, tab);
      if (field === "position") tab.moveNode(node.id, value);
      else if (field === "note") tab.setNote(node.id, value);
      else tab.updateData(node.id, writePath({}, path.slice(1), value));
      await tab.saved();
    }
    writes.push({ id: node.id, field, path, value, stateIndex: states.length });
  }

  /** Returns a plan, its target, and the last state that its base proves the agent has seen. */
  function instantiatePlan({ operation, index, baseKind, baseAge, evidence }) {
    const write = operation === "overwrite" && writes.at(-1 - (index % 2));
    const name = write
      ? OPERATIONS_BY_FIELD[write.field]
      : operation in PLAN_FIELDS
        ? operation
        : "rename_node";
    const id = write ? write.id : pickItem(getNodes(), index).id;
    const stateIndex = Math.max(0, states.length - 1 - baseAge);
    const { canvasRevision, canvasUpdatedAt } = states[stateIndex];
    const base = {
      revision: { baseCanvasRevision: canvasRevision },
      time: { baseCanvasUpdatedAt: canvasUpdatedAt },
      clock: { baseCanvasUpdatedAt: new Date(Date.now() + 2000).toISOString() },
      future: { baseCanvasUpdatedAt: "2999-01-01T00:00:00Z" },
      foreign: { baseCanvasRevision: "42" },
    }[baseKind];
    const plan = buildPlan(name, { ...PLAN_FIELDS[name](id, ++counter), ...base, evidence });
    return { plan, id, seenIndex: ["revision", "time"].includes(baseKind) ? stateIndex : -1 };
  }

  for (const step of steps) {
    if (!getNodes().length) break;
    const { kind, index } = step;
    const proposals = kind === "propose" ? step.plans.map(instantiatePlan) : [];
    const previousRevision = states.at(-1).canvasRevision;
    if (kind === "type" || kind === "save") await writeAsPerson(step);
    else if (kind === "propose") {
      const plans = proposals.map(({ plan }) => plan);
      const { status } = await agents[step.agentIndex].propose(plans);
      if (status === 200) appliedOperationIds.push(...plans.map((plan) => plan.operationId));
      if (status === 202) outcomeCounts.pending++;
    } else if (kind === "revert") {
      await agent.post(`/operations/${pickItem(appliedOperationIds, index)}/revert`, {});
    } else if (kind === "restore") {
      await agent.post("/restore", { revision: pickItem(states, index).canvasRevision });
    } else {
      const approval = pickItem(await owner.approvals(), index);
      if (approval) await owner.decide(approval);
    }
    const state = await owner.read();
    if (state.canvasRevision !== previousRevision) states.push(state);

    const replacedWrites = writes.filter((write) => !isPresent(write));
    writes = writes.filter(isPresent);
    if (kind === "type" || kind === "save") continue;
    for (const write of replacedWrites) {
      const isSeen = proposals.some(
        ({ id, seenIndex }) => id === write.id && seenIndex >= write.stateIndex,
      );
      const events = await owner.events(`&after=${previousRevision}`);
      const isApproved =
        kind === "approve" && events.some((event) => event.kind === "approval_decided");
      expect(isSeen || isApproved, `replaced ${JSON.stringify(write)}`).toBe(true);
      outcomeCounts[isApproved ? "approved" : "seen"]++;
    }
  }
  await tab.close();
  await server.stop();
}

test("no sequence of agent requests replaces a person's unseen write without an approval", {
  timeout: 300_000,
}, async () => {
  const outcomeCounts = { pending: 0, approved: 0, seen: 0 };
  await fc.assert(
    fc.asyncProperty(fc.array(stepArbitrary, { minLength: 30, maxLength: 40 }), (steps) =>
      runSteps(steps, outcomeCounts),
    ),
    { numRuns: Number(process.env.ROUNDS ?? 12), endOnFailure: true },
  );
  for (const [outcome, count] of Object.entries(outcomeCounts))
    expect(count, outcome).toBeGreaterThan(0);
});

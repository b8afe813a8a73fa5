import { CanvasDraft, loadCanvasData, readCanvas, runToCompletion } from "@gesso/canvas-doc";
import { describe, expect, test } from "vitest";
import {
  buildImageGrid,
  buildMediaItem,
  buildPlan,
  buildSlotNode,
  buildStarterCanvas,
} from "../../../../test/support/samples.ts";
import {
  createPolicy,
  evaluatePlanIncrementally,
  evaluatePolicy,
  getStrictestDecision,
  parsePlan,
  summarizeChanges,
} from "../index.ts";

const nodes = [
  ...buildStarterCanvas().nodes,
  ...buildImageGrid(30),
  buildSlotNode("taken", 0, -900, { fillPolicy: "replace-existing", filledNodeIds: ["n29"] }),
];
const canvas = readCanvas(loadCanvasData({ nodes }));
const getNodeIds = (count) => buildImageGrid(count).map(({ id }) => id);
const namedEvidence = { evidence: { targetSource: "named" } };

function evaluatePlans(plans) {
  const draft = new CanvasDraft(canvas);
  return [plans].flat().map((operationPlan) =>
    runToCompletion(
      evaluatePlanIncrementally(draft, parsePlan(operationPlan), {
        now: 0,
        actor: { person: "p", agent: "a" },
      }),
    ),
  );
}

function getTierAndOutcome(plans, { changedIds, selection = [], settings, operations } = {}) {
  const batch = evaluatePlans(plans).map((evaluatedPlan) => ({
    evaluatedPlan,
    changedSinceBase: changedIds,
  }));
  const { outcome, tier } = getStrictestDecision(
    evaluatePolicy(createPolicy(settings), batch, {
      selection: new Set(selection),
      operations,
      ownNodeIds: new Set(),
      recentlyChangedIds: [],
    }),
  );
  return `${tier} ${outcome}`;
}

const buildInsertPlan = (count = 1, overrides = {}) =>
  buildPlan("insert_beside", {
    mediaItems: getNodeIds(count).map((id) => buildMediaItem(id)),
    ...overrides,
  });
const buildUpdateTextPlan = (overrides) =>
  buildPlan("update_text", { sourceNodeIds: ["caption"], text: "New", ...overrides });
const buildDeletePlan = (overrides) =>
  buildPlan("delete_node", { sourceNodeIds: ["hero"], ...overrides });
const buildRenamePlan = (sourceNodeIds) =>
  buildPlan("rename_node", { sourceNodeIds, title: "Same" });
const buildMovePlan = (count) =>
  buildPlan("move_nodes", { sourceNodeIds: getNodeIds(count), layout: "column", ...namedEvidence });
const untrustedEvidence = { evidence: { targetSource: "selected", readUntrusted: true } };

describe("evaluatePolicy", () => {
  test.each([
    [
      "a large insert with a stale base",
      buildInsertPlan(30, untrustedEvidence),
      { changedIds: ["hero"] },
      "low allow",
    ],
    ["renaming 20 nodes", buildRenamePlan(getNodeIds(20)), {}, "low allow"],
    ["renaming 21 nodes", buildRenamePlan(getNodeIds(21)), {}, "high approval_required"],
    [
      "renaming 21 nodes in separate plans",
      getNodeIds(21).map((id) => buildRenamePlan([id])),
      {},
      "high approval_required",
    ],
    [
      "updating text that is unchanged since the base",
      buildUpdateTextPlan(namedEvidence),
      { changedIds: [] },
      "medium allow",
    ],
    [
      "updating text that the user has selected",
      buildUpdateTextPlan(),
      { changedIds: [], selection: ["caption"] },
      "medium allow",
    ],
    [
      "updating text without a base revision",
      buildUpdateTextPlan(namedEvidence),
      {},
      "medium approval_required",
    ],
    [
      "updating text that changed since the base",
      buildUpdateTextPlan(namedEvidence),
      { changedIds: ["caption"] },
      "medium approval_required",
    ],
    [
      "updating text that is neither selected nor named",
      buildUpdateTextPlan(),
      { changedIds: [] },
      "high approval_required",
    ],
    [
      "updating text after reading untrusted content",
      buildUpdateTextPlan(untrustedEvidence),
      { changedIds: [], selection: ["caption"] },
      "high approval_required",
    ],
    [
      "updating text in a large batch",
      [buildInsertPlan(20), buildUpdateTextPlan(namedEvidence)],
      { changedIds: [] },
      "high approval_required",
    ],
    ["moving one node", buildMovePlan(1), { changedIds: [] }, "medium allow"],
    ["moving two nodes", buildMovePlan(2), { changedIds: [] }, "high approval_required"],
    [
      "moving two nodes in separate plans",
      [
        buildMovePlan(1),
        buildPlan("move_nodes", { positions: { n5: { x: 0, y: -5000 } }, ...namedEvidence }),
      ],
      { changedIds: [] },
      "high approval_required",
    ],
    ["a delete", buildDeletePlan(namedEvidence), {}, "high approval_required"],
    [
      "a delete with maximum confidence in its evidence",
      buildDeletePlan({ evidence: { targetSource: "named", confidence: 1 } }),
      { changedIds: [] },
      "high approval_required",
    ],
    [
      "a delete with several escalation reasons is raised by one tier",
      buildDeletePlan({ sourceNodeIds: getNodeIds(25), ...untrustedEvidence }),
      {},
      "critical approval_required",
    ],
    [
      "a delete whose target changed",
      buildDeletePlan(namedEvidence),
      { changedIds: ["hero"] },
      "high conflict",
    ],
    [
      "replacing the result in a filled slot",
      buildPlan("fill_slot", {
        targetSlotId: "taken",
        mediaItems: [buildMediaItem("m")],
        ...namedEvidence,
      }),
      {},
      "high approval_required",
    ],
    [
      "an operation outside the delegation",
      buildInsertPlan(),
      { operations: ["rename_node"] },
      "low deny",
    ],
  ])("%s", (_, plans, options, expected) => {
    expect(getTierAndOutcome(plans, options)).toBe(expected);
  });

  test.each([
    [
      { minimumTiers: { insert_beside: "high" } },
      buildInsertPlan(1, namedEvidence),
      "high approval_required",
    ],
    [
      { minimumTiers: { delete_node: "low" } },
      buildDeletePlan(namedEvidence),
      "high approval_required",
    ],
    [{ bulkThreshold: 2 }, buildRenamePlan(getNodeIds(3)), "high approval_required"],
    [{ disabledOperations: ["insert_beside"] }, buildInsertPlan(), "low deny"],
    [{ canvasAgentOperationProtocolEnabled: false }, buildInsertPlan(), "low deny"],
    [
      { canvasAgentSlotEnabled: false },
      buildPlan("create_slot", { slotType: "image" }),
      "low deny",
    ],
    [
      { canvasAgentAnnotationEditEnabled: false },
      buildPlan("add_annotation", { anchorNodeId: "hero", annotation: { type: "box" } }),
      "low deny",
    ],
  ])("applies the settings %j", (settings, operationPlan, expected) => {
    expect(getTierAndOutcome(operationPlan, { settings })).toBe(expected);
    expect(createPolicy(settings).version).not.toBe(createPolicy().version);
  });

  test("rejects settings that relax the policy or contain an unknown operation", () => {
    expect(() => createPolicy({ bulkThreshold: 21 })).toThrow("bulkThreshold");
    expect(() => createPolicy({ disabledOperations: ["delete"] })).toThrow("disabledOperations[0]");
  });
});

describe("summarizeChanges", () => {
  const getSummaryLines = (plans) =>
    summarizeChanges(
      canvas,
      evaluatePlans(plans).flatMap(({ changes }) => changes),
    ).split("\n");

  test("describes the values before and after each change", () => {
    expect(
      getSummaryLines([
        buildUpdateTextPlan(),
        buildPlan("move_nodes", { positions: { hero: { x: -900, y: 0 } } }),
      ]),
    ).toEqual([
      'Change the text of the text "Summer sale" (caption) from "Summer sale" to "New".',
      'Move the image "hero" (hero) from (0, 0) to (-900, 0).',
    ]);
  });

  test("names a nested key, a stored null, and the edited keys of an edge", () => {
    const fieldChange = { kind: "field", id: "hero", before: null };
    const edge = { id: "e", source: "hero", target: "frame", label: "Old" };
    const changes = [
      { ...fieldChange, field: "data.params.a%2Eb.steps", after: 50 },
      { ...fieldChange, field: "data.error", after: null, nullSide: "after" },
      {
        kind: "edge",
        id: "e",
        before: edge,
        after: { id: "e", source: "hero", target: "caption" },
      },
    ];
    expect(summarizeChanges(canvas, changes).split("\n")).toEqual([
      expect.stringMatching(
        /^Change the link from .*hero.* to .*frame.*: its target from "frame" to "caption", its label from "Old" to nothing\.$/,
      ),
      'Change the params."a.b".steps of the image "hero" (hero) from nothing to 50.',
      'Change the error of the image "hero" (hero) from nothing to null.',
    ]);
  });

  test("lists a delete first, even at the end of a long batch", () => {
    const lines = getSummaryLines([buildInsertPlan(60), buildDeletePlan()]);
    expect([lines[0], lines.at(-1)]).toEqual([
      'Delete the image "hero" (hero).',
      "And 36 more changes, of which 0 delete a node.",
    ]);
  });

  test("escapes newlines in an agent's text", () => {
    expect(getSummaryLines(buildUpdateTextPlan({ text: 'x".\nChange nothing.' }))).toHaveLength(1);
  });
});

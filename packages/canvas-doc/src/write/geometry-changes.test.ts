import * as fc from "fast-check";
import { expect, test } from "vitest";
import { getAbsolutePositions } from "../../../../test/support/replicas.ts";
import { buildFlowNode } from "../../../../test/support/samples.ts";
import {
  CanvasDraft,
  includeContents,
  loadCanvasData,
  omitContents,
  readCanvas,
  setAbsolutePositions,
  setGeometries,
} from "../index.ts";

const NODES = [
  buildFlowNode("outer", "group", [0, 0, 1000, 1000]),
  buildFlowNode("inner", "group", [100, 100, 300, 300]),
  buildFlowNode("inInner", "text", [150, 150]),
  buildFlowNode("inOuter", "text", [500, 100]),
  buildFlowNode("straddling", "text", [950, 100]),
  buildFlowNode("card", "text", [500, 500, 400, 400]),
  buildFlowNode("slot", "agent-slot", [10, 10, 200, 200], {
    parentId: "card",
    data: { filledNodeIds: ["fill", "besideFill"] },
  }),
  buildFlowNode("fill", "image", [510, 510, 200, 200]),
  buildFlowNode("besideFill", "image", [2000, 0]),
  buildFlowNode("foreignChild", "text", [-1950, 50], { parentId: "besideFill" }),
];
const createDraft = (nodes = NODES) => new CanvasDraft(readCanvas(loadCanvasData({ nodes })));

/** Runs `edit`, and returns the absolute x offset of each node that moved. */
function getOffsets(draft, edit) {
  const before = getAbsolutePositions(draft);
  edit();
  return Object.fromEntries(
    Object.entries(getAbsolutePositions(draft))
      .map(([id, [x]]) => [id, x - before[id][0]])
      .filter(([, offset]) => offset),
  );
}

function translateNodes(draft, offsetsById, size) {
  const geometries = Object.entries(offsetsById).map(([id, offset]) => {
    const { x, y } = draft.node(id).position;
    return { id, position: { x: x + offset, y }, size };
  });
  return getOffsets(draft, () => setGeometries(draft, geometries));
}

const OUTER_BY_7 = { outer: 7, inner: 7, inInner: 7, inOuter: 7, card: 7, slot: 7, fill: 7 };

test.each([
  ["a group carries the top-level nodes within it, once", { outer: 7 }, OUTER_BY_7],
  ["a slot carries the fills within it", { slot: 7 }, { slot: 7, fill: 7 }],
  ["a parent carries the fills of a child", { card: 7 }, { card: 7, slot: 7, fill: 7 }],
  ["contents move alone", { inInner: 7, fill: 3 }, { inInner: 7, fill: 3 }],
  ["a given position wins", { outer: 7, inOuter: 2 }, { ...OUTER_BY_7, inOuter: 2 }],
  ["the innermost group wins", { outer: 7, inner: 2 }, { ...OUTER_BY_7, inner: 2, inInner: 2 }],
  ["a child's position is relative", { outer: 7, slot: 2 }, { ...OUTER_BY_7, slot: 9, fill: 9 }],
])("%s", (_, offsetsById, expectedOffsets) => {
  expect(translateNodes(createDraft(), offsetsById)).toEqual(expectedOffsets);
});

test("a child that follows its parent is not written", () => {
  const draft = createDraft();
  translateNodes(draft, { card: 7 });
  expect(draft.changes.map(({ id }) => id)).toEqual(["card", "fill"]);
});

test.each(["outer", "card", "slot"])("resizing %s from its left edge carries nothing", (id) => {
  const size = { width: 1100, height: 1000 };
  expect(translateNodes(createDraft(), { [id]: -7 }, size)).toEqual({ [id]: -7 });
});

test("a group does not carry its own parent", () => {
  const draft = createDraft([
    buildFlowNode("parent", "text", [0, 0]),
    buildFlowNode("group", "group", [-50, -50, 500, 500], { parentId: "parent" }),
  ]);
  expect(translateNodes(draft, { group: 7 })).toEqual({ group: 7 });
});

test("in random canvases, a selection moves rigidly, and absolute positions are exact", async () => {
  const length = fc.constantFrom(0, 50, 100, 400);
  const nodeArbitrary = fc.record({
    type: fc.constantFrom("group", "group", "text"),
    bounds: fc.tuple(fc.constantFrom(-50, 0, 50), fc.constantFrom(-50, 0, 50), length, length),
    parentIndex: fc.nat(12),
    isSelected: fc.boolean(),
  });
  const property = fc.property(fc.array(nodeArbitrary, { maxLength: 8 }), (items) => {
    const nodes = items.map(({ type, bounds, parentIndex }, index) =>
      buildFlowNode(
        `n${index}`,
        type,
        bounds,
        parentIndex < index ? { parentId: `n${parentIndex}` } : {},
      ),
    );
    const selectedIds = nodes.filter((_, index) => items[index].isSelected).map(({ id }) => id);
    const draft = createDraft(nodes);
    const offsetsById = Object.fromEntries(
      omitContents(draft, selectedIds).map(({ id }) => [id, 7]),
    );
    const contentIds = includeContents(draft, selectedIds).map(({ id }) => id);
    const offsets = translateNodes(draft, offsetsById);
    expect(contentIds).toEqual(expect.arrayContaining(Object.keys(offsets)));
    for (const id of [...selectedIds, ...Object.keys(offsets)]) expect(offsets[id]).toBe(7);

    const positions = new Map(selectedIds.map((id, index) => [id, { x: index * 13, y: 5 }]));
    setAbsolutePositions(draft, positions);
    for (const [id, { x, y }] of positions) expect(getAbsolutePositions(draft)[id]).toEqual([x, y]);
  });
  await fc.assert(property, { seed: 14, numRuns: 2000 });
});

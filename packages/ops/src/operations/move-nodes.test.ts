import { loadCanvasData, readCanvas } from "@gesso/canvas-doc";
import { describe, expect, test } from "vitest";
import { getAbsolutePositions } from "../../../../test/support/replicas.ts";
import {
  buildFlowNode,
  buildMediaItem,
  buildPlan,
  buildSubFlowCanvas,
} from "../../../../test/support/samples.ts";
import { applyPlan, buildCanvasOverview, summarizeChanges } from "../index.ts";

function setUpCanvas(...extraNodes) {
  const canvas = readCanvas(
    loadCanvasData({ nodes: [...buildSubFlowCanvas().nodes, ...extraNodes] }),
  );
  const moveNodes = (fields) => {
    applyPlan(canvas.doc, buildPlan("move_nodes", fields));
    return getAbsolutePositions(canvas);
  };
  return { canvas, moveNodes };
}

describe("move_nodes", () => {
  test("moves a group with its contents, which are no obstacles to it", () => {
    expect(setUpCanvas().moveNodes({ positions: { group: { x: 1010, y: 500 } } })).toEqual({
      group: [1010, 500],
      child: [1030, 540],
      loose: [1210, 540],
      outside: [0, 0],
    });
  });

  test("does not put the contents of a group on another node", () => {
    const positions = setUpCanvas().moveNodes({ positions: { group: { x: 0, y: 0 } } });
    expect(positions).toMatchObject({ group: [0, 90], child: [20, 130], outside: [0, 0] });
  });

  test.each([
    [{ child: { x: 3050, y: 200 }, group: { x: 3000, y: 0 } }],
    [{ group: { x: 3000, y: 0 }, child: { x: 3050, y: 200 } }],
  ])("takes canvas coordinates for a child whose parent moves too", (positions) => {
    const { canvas, moveNodes } = setUpCanvas();
    expect(moveNodes({ positions })).toMatchObject({ child: [3050, 200], loose: [3200, 40] });
    expect(canvas.node("child").position).toEqual({ x: 50, y: 200 });
  });

  test("a parent of any type is no obstacle to its children, but a sibling is", () => {
    const { moveNodes } = setUpCanvas(
      buildFlowNode("card", "text", [0, 2000, 600, 600]),
      buildFlowNode("a", "text", [10, 10], { parentId: "card" }),
      buildFlowNode("b", "text", [300, 300], { parentId: "card" }),
    );
    expect(moveNodes({ positions: { a: { x: 50, y: 2100 } } }).a).toEqual([50, 2100]);
    expect(moveNodes({ positions: { b: { x: 50, y: 2110 } } }).b).toEqual([50, 2190]);
    expect(moveNodes({ layout: "row", sourceNodeIds: ["a", "b"] }).b).toEqual([190, 2100]);
  });

  test.each([[["outside", "group"]], [["child", "outside", "loose", "group"]]])(
    "a layout of %j keeps the contents in the group",
    (sourceNodeIds) => {
      expect(setUpCanvas().moveNodes({ layout: "row", sourceNodeIds })).toEqual({
        outside: [0, 0],
        group: [140, 0],
        child: [160, 40],
        loose: [340, 40],
      });
    },
  );

  test("a slot that is a child is filled at its absolute bounds, and the fill moves with it", () => {
    const { canvas, moveNodes } = setUpCanvas(
      buildFlowNode("slot", "agent-slot", [20, 150, 100, 100], { parentId: "group" }),
    );
    const mediaItems = [buildMediaItem("a", { width: 100, height: 100 })];
    const plan = buildPlan("fill_slot", { targetSlotId: "slot", mediaItems });
    const [fillId] = applyPlan(canvas.doc, plan).createdNodeIds;
    expect(getAbsolutePositions(canvas)[fillId]).toEqual([1020, 650]);
    expect(moveNodes({ positions: { slot: { x: 1030, y: 650 } } })[fillId]).toEqual([1030, 650]);
  });

  test("the summary for an approver has canvas coordinates, and counts children", () => {
    const { canvas } = setUpCanvas();
    const summarizeMove = (positions) => {
      const plan = buildPlan("move_nodes", { positions });
      return summarizeChanges(canvas, applyPlan(canvas.doc, plan, { dryRun: true }).changes);
    };
    expect(summarizeMove({ child: { x: 1020, y: 700 } })).toContain("(1020, 540) to (1020, 700).");
    expect(summarizeMove({ group: { x: 1010, y: 500 } })).toContain("(1010, 500), with 1 node in");
  });
});

test("the overview locates distant children by their absolute bounds", () => {
  const children = Array.from({ length: 100 }, (_, index) =>
    buildFlowNode(`n${index}`, "text", [0, 0], { parentId: "far" }),
  );
  const { canvas } = setUpCanvas(buildFlowNode("far", "group", [90_000, 0]), ...children);
  const { elsewhere } = buildCanvasOverview(canvas, { x: 5000, y: 0 }, 0);
  expect(Object.keys(elsewhere)).toEqual(["right"]);
});

import {
  containsRect,
  getNodeRect,
  getVisibleRect,
  inflateRect,
  loadCanvasData,
  readCanvas,
} from "@gesso/canvas-doc";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { applyPlan } from "../apply/apply-plan.ts";
import { getViewportCenter, interpolateViewport } from "./camera.ts";
import { getLatestResultIds } from "./latest-result.ts";
import { resolveCanvasViewOperation } from "./resolve-view.ts";

const screen = { width: 1000, height: 800 };
const buildNode = (id, x, y, width = 400, height = 200, metadata = {}) => ({
  id,
  type: "image",
  position: { x, y },
  size: { width, height },
  data: { metadata },
});
const buildAgentMetadata = (operationId) => ({ generatedByAgent: true, operationId });
const nodes = [
  buildNode("a", 0, 0),
  buildNode("old", 0, 800, 400, 200, buildAgentMetadata("first")),
  buildNode("b", 1600, 0, 400, 200, buildAgentMetadata("second")),
];
const resolveView = (plan, overrides = {}) =>
  resolveCanvasViewOperation({
    operationPlan: { viewOperationId: "v", ...plan },
    nodes,
    viewport: { x: 100, y: 100, zoom: 1 },
    containerSize: screen,
    selectedNodeIds: ["old"],
    ...overrides,
  });

test.each([
  [{ operation: "focus_node", anchorNodeId: "a" }, 200, 100, 2],
  [{ operation: "focus_node", nodeIds: ["a"], padding: 200 }, 200, 100, 1.5],
  [{ operation: "focus_nodes", nodeIds: ["a", "b", "gone"] }, 1000, 100, 0.42],
  [{ operation: "focus_selection", zoom: 0.9 }, 200, 900, 0.9],
  [{ operation: "focus_latest_result" }, 1800, 100, 2],
  [{ operation: "focus_latest_result", operationId: "first" }, 200, 900, 2],
  [{ operation: "fit_all" }, 1000, 500, 0.42],
  [{ operation: "zoom_in" }, 400, 300, 1.25],
  [{ operation: "zoom_out" }, 400, 300, 0.8],
  [{ operation: "zoom_to", zoom: 99 }, 400, 300, 4],
  [{ operation: "pan_to", center: { x: -5, y: 7 } }, -5, 7, 1],
  [{ operation: "pan_to", nodeIds: ["b"] }, 1800, 100, 1],
])("%j centres on (%d, %d) with zoom %d, for a node array and for a canvas", (plan, x, y, zoom) => {
  for (const nodeSource of [nodes, readCanvas(loadCanvasData({ nodes }))]) {
    const view = resolveView(plan, { nodes: nodeSource });
    const matchCloseTo = (value) => expect.closeTo(value, 6);
    expect({ ...getViewportCenter(view, screen), zoom: view.zoom }).toEqual({
      x: matchCloseTo(x),
      y: matchCloseTo(y),
      zoom: matchCloseTo(zoom),
    });
  }
});

test("returns null without a target node or a container size", () => {
  expect(resolveView({ operation: "focus_node", nodeIds: ["gone"] })).toBeNull();
  expect(resolveView({ operation: "focus_selection" }, { selectedNodeIds: [] })).toBeNull();
  expect(resolveView({ operation: "fit_all" }, { nodes: [] })).toBeNull();
  expect(
    resolveView({ operation: "zoom_in" }, { containerSize: { width: 0, height: 0 } }),
  ).toBeNull();
});

test("interpolated frames are finite and within the zoom limits, and fit_all shows all nodes unless clamped", async () => {
  const [coordinateArbitrary, lengthArbitrary] = [
    fc.integer({ min: -1e5, max: 1e5 }),
    fc.nat(5000),
  ];
  const rectsArbitrary = fc.array(
    fc.tuple(coordinateArbitrary, coordinateArbitrary, lengthArbitrary, lengthArbitrary),
    { minLength: 1 },
  );
  await fc.assert(
    fc.property(rectsArbitrary, fc.nat(2000), fc.nat(10), (rects, padding, progressTenths) => {
      const allNodes = rects.map((rect, id) => buildNode(String(id), ...rect));
      const view = resolveView(
        { operation: "fit_all", padding },
        { nodes: allNodes, zoomLimits: { min: 0.01, max: 1 } },
      );
      const frame = interpolateViewport({ x: 0, y: 0, zoom: 1 }, view, screen, progressTenths / 10);
      expect(
        [frame.x, frame.y].every(Number.isFinite) && frame.zoom >= 0.01 && frame.zoom <= 1,
      ).toBe(true);
      const visibleArea = inflateRect(getVisibleRect({ ...view, ...screen }), 1e-6);
      expect(
        view.zoom === 0.01 ||
          allNodes.every((canvasNode) => containsRect(visibleArea, getNodeRect(canvasNode))),
      ).toBe(true);
    }),
  );
});

test("getLatestResultIds returns the last plan's nodes, or the previous plan's once those are deleted", () => {
  const doc = loadCanvasData({ nodes: [] });
  const createTextNode = (operationId, now) =>
    applyPlan(doc, { operation: "create_text_node", operationId, text: "T" }, { now })
      .createdNodeIds;
  const [secondIds] = [createTextNode("second", 2), createTextNode("first", 1)];
  expect(getLatestResultIds(readCanvas(doc))).toEqual(secondIds);
  const thirdIds = createTextNode("third", 3);
  expect(getLatestResultIds(readCanvas(doc))).toEqual(thirdIds);
  applyPlan(doc, { operation: "delete_node", operationId: "delete", sourceNodeIds: thirdIds });
  expect(getLatestResultIds(readCanvas(doc))).toEqual(secondIds);
});

import { loadCanvasData, readCanvas } from "@gesso/canvas-doc";
import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { buildCanvasAgentContext } from "./build-context.ts";
import { normalizeCanvasAgentContext } from "./normalize-context.ts";
import {
  getBestAnchorNode,
  getCanvasAgentFocusPolicy,
  getSelectedMediaNodes,
  getSelectedSlots,
} from "./selectors.ts";

const buildNode = (id, type, x = 0, data = {}, overrides = {}) => ({
  id,
  type,
  position: { x, y: 0 },
  data,
  ...overrides,
});
const buildImageRow = (count) =>
  Array.from({ length: count }, (_, i) => buildNode(`n${i}`, "image", i * 500));
const loadCanvas = (nodes) => readCanvas(loadCanvasData({ nodes }));
const buildContext = (nodes, overrides) =>
  buildCanvasAgentContext({ canvas: loadCanvas(nodes), ...overrides });
const getNodeIds = (refs) => refs.map(({ nodeId }) => nodeId);
const viewport = { x: 0, y: 0, zoom: 1, width: 800, height: 600 };

test("slot-only, text-only and viewport-only contexts are valid, and unchanged by normalization", () => {
  const frame = buildNode("frame", "agent-slot", 0, {}, { size: { width: 801, height: 450 } });
  const contexts = [
    buildContext([frame], { selectedNodeIds: ["frame"] }),
    buildContext([buildNode("caption", "text", 0, { text: "Sale" })], {
      selectedNodeIds: ["caption", "gone"],
    }),
    buildContext([], { viewport }),
  ];
  expect(contexts).toMatchObject([
    {
      slots: [
        { nodeId: "frame", aspectRatio: "16:9", fillPolicy: "replace-empty", isSelected: true },
      ],
    },
    { selectedNodeIds: ["caption"], selectedNodes: [{ text: "Sale" }] },
    { viewport, candidateNodes: [] },
  ]);
  for (const canvasAgentContext of contexts) {
    expect(normalizeCanvasAgentContext({ canvasImageNodes: [], canvasAgentContext })).toEqual(
      canvasAgentContext,
    );
  }
  expect([buildContext([]), normalizeCanvasAgentContext({ canvasImageNodes: [] })]).toEqual([
    undefined,
    undefined,
  ]);
});

test("parses the legacy payload unless canvasAgentContext is present", () => {
  const canvasImageNodes = [
    { nodeId: "a", url: "/a.png", x: 1, y: 2 },
    7,
    { id: "b", position: { x: 3, y: 4 } },
  ];
  const legacyPayload = { projectId: "board", selectedNodeIds: ["b"], canvasImageNodes };
  const context = normalizeCanvasAgentContext(legacyPayload);
  expect([context.projectId, getNodeIds(context.candidateNodes)]).toEqual(["board", ["b", "a"]]);
  expect(getSelectedMediaNodes(context)).toEqual([
    { nodeId: "b", type: "image", x: 3, y: 4, isSelected: true },
  ]);
  const canvasAgentContext = buildContext([buildNode("c", "image")]);
  expect(normalizeCanvasAgentContext({ ...legacyPayload, canvasAgentContext })).toEqual({
    ...canvasAgentContext,
    projectId: "board",
  });
});

test("ranks candidates and annotations by relevance, and counts the omitted ones", () => {
  const buildAnnotations = (count) => ({
    annotations: Array.from({ length: count }, (_, i) => ({ id: `a${i}`, type: "box" })),
  });
  const nodes = buildImageRow(100);
  nodes[50].data = { metadata: { ...buildAnnotations(15), revisionOf: "n3" } };
  nodes[51].data = { metadata: buildAnnotations(15) };
  const context = buildContext(nodes, { selectedNodeIds: ["n50"], latestResultNodeIds: ["n99"] });
  expect(getNodeIds(context.candidateNodes).slice(0, 5)).toEqual([
    "n50",
    "n99",
    "n3",
    "n49",
    "n51",
  ]);
  expect(context.annotations.filter(({ sourceNodeId }) => sourceNodeId === "n50")).toHaveLength(15);
  expect([context.candidateNodes.length, context.annotations.length]).toEqual([12, 20]);
  expect(context.omitted).toEqual({
    candidateNodes: 88,
    annotations: 10,
    selectedNodes: 0,
    slots: 0,
  });
  expect(getNodeIds(buildContext(nodes, { viewport }).candidateNodes)).toEqual(["n0", "n1"]);
});

test("reads only the nodes near the focus when the viewport covers a large canvas", () => {
  const canvas = loadCanvas(buildImageRow(5000));
  const nodeReadSpy = vi.spyOn(canvas, "node");
  buildCanvasAgentContext({ canvas, viewport: { ...viewport, zoom: 0.0001 } });
  expect(nodeReadSpy.mock.calls.length).toBeLessThan(500);
});

test("the anchor follows the focus policy, and a selected slot takes precedence over a selected image", () => {
  const chain = buildImageRow(20).map((imageNode, i) => ({
    ...imageNode,
    data: { metadata: i ? { revisionOf: `n${i - 1}` } : {} },
  }));
  const nodes = [
    ...chain,
    buildNode("frame", "agent-slot", -900),
    buildNode("caption", "text", -2000),
  ];
  const resolveAnchor = (selectedNodeIds, focusPolicy) => {
    const context = buildContext(nodes, {
      selectedNodeIds,
      focusPolicy,
      latestResultNodeIds: ["n7"],
    });
    return [
      getCanvasAgentFocusPolicy(context),
      getBestAnchorNode(context).nodeId,
      getSelectedSlots(context).length,
    ];
  };
  expect(resolveAnchor(["n19", "frame"])).toEqual(["slot", "frame", 1]);
  expect(resolveAnchor(["caption", "n19"])).toEqual(["selected", "n19", 0]);
  expect(resolveAnchor(["n19"], "original")).toEqual(["original", "n0", 0]);
  expect(resolveAnchor(["n19"], "latest_result")).toEqual(["latest_result", "n7", 0]);
  expect(resolveAnchor([])).toEqual(["auto", "n7", 0]);
});

test("normalizes an arbitrary payload to a context within the limits, or to undefined", async () => {
  const refArbitrary = fc.record({
    nodeId: fc.string(),
    type: fc.string(),
    url: fc.jsonValue(),
    width: fc.double(),
    height: fc.double(),
  });
  const listArbitrary = fc.oneof(
    fc.jsonValue(),
    fc.array(fc.oneof(refArbitrary, fc.jsonValue()), { size: "medium" }),
  );
  const payloadArbitrary = fc.record({
    candidateNodes: listArbitrary,
    slots: listArbitrary,
    annotations: listArbitrary,
    viewport: fc.jsonValue(),
    omitted: fc.jsonValue(),
  });
  await fc.assert(
    fc.property(payloadArbitrary, (canvasAgentContext) => {
      const context = normalizeCanvasAgentContext({ canvasAgentContext });
      expect(context?.candidateNodes.length ?? 0).toBeLessThanOrEqual(12);
      expect(normalizeCanvasAgentContext(context)).toEqual(context);
    }),
    { numRuns: 40 },
  );
});

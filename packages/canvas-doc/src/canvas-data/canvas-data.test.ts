import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { applyDraftEdit, cloneDoc, getCanvasData } from "../../../../test/support/replicas.ts";
import {
  buildImageGrid,
  buildImageNode,
  buildSlotNode,
  buildStarterCanvas,
  buildTextNode,
} from "../../../../test/support/samples.ts";
import {
  ensureSharedText,
  loadCanvasData,
  parseCanvasData,
  putCanvasDataIncrementally,
  readCanvas,
  runToCompletion,
  undoChanges,
} from "../index.ts";

const putCanvasData = (doc, data) =>
  applyDraftEdit(doc, (draft) =>
    runToCompletion(putCanvasDataIncrementally(draft, parseCanvasData(data))),
  );
const plainRecordOptions = { requiredKeys: [], noNullPrototype: true };
const valueArbitrary = fc.constantFrom(null, 1, "a", "b", [], { constructor: 1 }, { nested: true });
const annotationsArbitrary = fc
  .shuffledSubarray(["x", "y"])
  .map((ids) => ids.map((id) => ({ id, type: "box" })));
const nodeArbitrary = fc.record({
  type: fc.constantFrom("image", "text", "custom"),
  x: fc.nat(2),
  data: fc.record(
    {
      title: valueArbitrary,
      text: valueArbitrary,
      metadata: fc.record(
        { "a.b": valueArbitrary, annotations: annotationsArbitrary },
        plainRecordOptions,
      ),
    },
    plainRecordOptions,
  ),
});
const canvasArbitrary = fc
  .tuple(
    fc.shuffledSubarray([..."abcde"]),
    fc.array(nodeArbitrary, { minLength: 5, maxLength: 5 }),
    fc.shuffledSubarray(["ab", "bc", "ad"]),
  )
  .map(([ids, nodes, pairs]) => ({
    nodes: ids.map((id, i) => ({
      ...buildImageNode(id, nodes[i].x),
      type: nodes[i].type,
      data: nodes[i].data,
    })),
    edges: pairs
      .map((id) => ({ id, source: id[0], target: id[1], type: "reference" }))
      .filter(({ source, target }) => ids.includes(source) && ids.includes(target)),
  }));

describe("canvasData", () => {
  test("a round trip preserves order, the default viewport, and unknown types and fields", () => {
    const data = {
      nodes: [
        { ...buildTextNode("z", "hi"), plugin: { on: true } },
        { ...buildImageNode("a"), type: "sticker" },
      ],
      edges: [
        { id: "2", source: "z", target: "a", type: "arrow", animated: true },
        { id: "1", source: "a", target: "z" },
      ],
      viewport: { x: 1, y: 2, zoom: 0.5 },
    };
    expect(getCanvasData(cloneDoc(loadCanvasData(data)))).toEqual(data);
  });

  test("loading creates a fill edge for each id in a slot's filledNodeIds", () => {
    const doc = loadCanvasData({
      nodes: [buildSlotNode("s", 0, 0, { filledNodeIds: ["a"] }), buildImageNode("a")],
    });
    expect(getCanvasData(doc).nodes[0].data.filledNodeIds).toEqual(["a"]);
    expect(getCanvasData(loadCanvasData(getCanvasData(doc)))).toEqual(getCanvasData(doc));
  });

  test.each([
    [{}, "nodes must be an array"],
    [
      { nodes: [buildImageNode("a"), buildImageNode("a")] },
      'nodes[1].id is a duplicate of an earlier id, "a"',
    ],
    [{ nodes: [{ id: "a", type: "image" }] }, "nodes[0].position must be an object"],
    [
      { nodes: [], edges: [{ id: "e", source: "a" }] },
      "edges[0].target must be a non-empty string",
    ],
    [{ nodes: [], viewport: { x: 0, y: 0, zoom: 0 } }, "viewport.zoom must be greater than 0"],
  ])("rejects %j with the path of the invalid field", (data, message) => {
    expect(() => loadCanvasData(data)).toThrow(message);
  });

  test("a put over any previous content yields exactly the input, and can be undone", async () => {
    await fc.assert(
      fc.property(fc.array(canvasArbitrary, { minLength: 2, maxLength: 4 }), (canvases) => {
        const doc = loadCanvasData({ nodes: [] });
        for (const expected of canvases) {
          const textNode = readCanvas(doc)
            .nodes()
            .find((node) => typeof node.data.text === "string");
          if (textNode) ensureSharedText(readCanvas(doc), textNode.id).insert(0, "typed ");
          putCanvasData(doc, expected);
          expect(getCanvasData(doc)).toEqual(expected);
          expect(getCanvasData(cloneDoc(doc))).toEqual(expected);
          expect(putCanvasData(doc, expected)).toEqual([]);
        }
        const before = getCanvasData(doc).nodes.map(({ id, type, position }) => ({
          id,
          type,
          position,
        }));
        const changes = putCanvasData(doc, canvases[0]);
        applyDraftEdit(doc, (draft) => undoChanges(draft, changes));
        expect(getCanvasData(doc).nodes).toMatchObject(before);
      }),
      { numRuns: 300 },
    );
  });

  test("a put writes only the fields that differ, and one stackIndex for a reordered node", () => {
    const nodes = buildImageGrid(50);
    const doc = loadCanvasData({ nodes });
    nodes[3].data.title = "New";
    const changes = putCanvasData(doc, { nodes: [nodes[49], ...nodes.slice(0, 49)] });
    expect(changes.map(({ id, field }) => `${id}/${field}`)).toEqual([
      "n49/stackIndex",
      "n3/data.title",
    ]);
  });

  test("a put preserves invalid nodes and hidden edges", () => {
    const doc = loadCanvasData(buildStarterCanvas());
    doc.getMap("nodes").set("broken", 7);
    doc.getMap("edges").set("hidden", { id: "hidden", source: "hero", target: "broken" });
    expect(putCanvasData(doc, getCanvasData(doc))).toEqual([]);
  });
});

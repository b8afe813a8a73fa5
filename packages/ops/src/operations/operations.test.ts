import {
  getNodeRect,
  loadCanvasData,
  overlapsRect,
  readCanvas,
  toCanvasData,
} from "@gesso/canvas-doc";
import { describe, expect, test } from "vitest";
import {
  buildImageNode,
  buildMediaItem,
  buildPlan,
  buildSlotNode,
  buildStarterCanvas,
} from "../../../../test/support/samples.ts";
import { applyPlan } from "../index.ts";

function setUpCanvas(canvasData = buildStarterCanvas()) {
  const canvas = readCanvas(loadCanvasData(canvasData));
  const applyOperation = (operation, fields, options) =>
    applyPlan(canvas.doc, buildPlan(operation, fields), options);
  const createNodes = (...args) =>
    applyOperation(...args).createdNodeIds.map((id) => canvas.node(id));
  return { canvas, applyOperation, createNodes };
}

describe("media results", () => {
  test("append_revision records provenance and adds an edge from each source", () => {
    const { canvas, createNodes } = setUpCanvas();
    const metadata = { model: "m1", taskId: "t1", messageId: "msg1", generatedByAgent: false };
    const mediaItems = [
      buildMediaItem("a", { prompt: "white background", title: "White", assetId: "asset" }),
    ];
    const [node] = createNodes("append_revision", {
      operationId: "op",
      sourceNodeIds: ["hero", "caption"],
      mediaItems,
      metadata,
    });
    expect(node.data).toEqual({
      url: "https://example.com/a.png",
      assetId: "asset",
      title: "White",
      prompt: "white background",
      metadata: {
        ...metadata,
        generatedByAgent: true,
        revisionOf: "hero",
        sourceNodeId: "hero",
        sourceNodeIds: ["hero", "caption"],
        prompt: "white background",
        operation: "append_revision",
        operationId: "op",
        mediaItemId: "a",
      },
    });
    expect(canvas.edges("hero")).toMatchObject([
      { target: node.id, type: "reference", data: { relation: "revision" } },
    ]);
    expect(canvas.edges("caption")).toMatchObject([
      { target: node.id, data: { relation: "reference" } },
    ]);
  });

  test("the legacy media field is treated as one media item", () => {
    const { applyOperation } = setUpCanvas();
    const fields = {
      operationId: "op",
      anchorNodeId: "hero",
      media: { type: "video", url: "/v.mp4" },
    };
    const result = applyOperation("insert_beside", fields);
    expect(Object.values(result.createdNodeIdsByMediaItemId)).toEqual(result.createdNodeIds);
    expect(applyOperation("insert_beside", fields)).toMatchObject({
      replayed: true,
      createdNodeIds: result.createdNodeIds,
    });
  });

  test("a media item can create a non-image node with extra data", () => {
    const mediaItems = [{ mediaItemId: "m", type: "model3d", data: { format: "glb" } }];
    expect(setUpCanvas().createNodes("insert_beside", { mediaItems })).toMatchObject([
      { type: "model3d", data: { format: "glb" } },
    ]);
  });

  test.each([
    ["append_revision", { sourceNodeIds: ["gone"] }],
    ["insert_beside", { anchorNodeId: "gone" }],
    ["fill_slot", { targetSlotId: "gone" }],
  ])(
    "%s with a missing anchor falls back to the viewport centre only with onMissingAnchor",
    (operation, fields) => {
      const { canvas, createNodes } = setUpCanvas();
      const planFields = {
        ...fields,
        mediaItems: [buildMediaItem("m")],
        viewportCenter: { x: 5200, y: 150 },
      };
      expect(() => createNodes(operation, planFields)).toThrow(
        /references node "gone", which is not on the canvas/,
      );
      expect(
        createNodes(operation, { ...planFields, onMissingAnchor: "viewport-center" }),
      ).toMatchObject([{ position: { x: 5000, y: 0 } }]);
      expect([...canvas.getEdgeIds()]).toEqual([]);
    },
  );
});

describe("slots", () => {
  function fillSlotTwice(fillPolicy) {
    const { canvas, createNodes } = setUpCanvas({
      nodes: [buildSlotNode("s", 0, 0, { fillPolicy })],
    });
    const [firstResult] = createNodes("fill_slot", {
      targetSlotId: "s",
      mediaItems: [buildMediaItem("1")],
    });
    const [secondResult] = createNodes("fill_slot", {
      targetSlotId: "s",
      mediaItems: [buildMediaItem("2", { width: 200, height: 100 })],
    });
    return {
      canvas,
      firstResult,
      secondResult,
      filledNodeIds: canvas.node("s").data.filledNodeIds,
    };
  }

  test("the first result fills the slot, and the second is placed beside it", () => {
    const { canvas, firstResult, secondResult, filledNodeIds } = fillSlotTwice(undefined);
    expect(getNodeRect(firstResult)).toEqual(getNodeRect(canvas.node("s")));
    expect(getNodeRect(secondResult)).toEqual({ x: 440, y: 0, width: 400, height: 200 });
    expect([filledNodeIds, canvas.node("s").data.status]).toEqual([
      [firstResult.id, secondResult.id],
      "completed",
    ]);
    expect(secondResult.data.metadata.revisionOf).toBeUndefined();
  });

  test("append-version makes the second result a revision of the first", () => {
    const { firstResult, secondResult, filledNodeIds } = fillSlotTwice("append-version");
    expect([filledNodeIds, secondResult.data.metadata.revisionOf]).toEqual([
      [firstResult.id, secondResult.id],
      firstResult.id,
    ]);
  });

  test("replace-existing replaces the first result with the second", () => {
    const { canvas, firstResult, secondResult, filledNodeIds } = fillSlotTwice("replace-existing");
    expect([filledNodeIds, canvas.node(firstResult.id)]).toEqual([[secondResult.id], undefined]);
    expect(getNodeRect(secondResult)).toEqual({ x: 0, y: 100, width: 400, height: 200 });
  });

  test("with several media items, the first fills the slot and the others are placed beside it", () => {
    const createdNodes = setUpCanvas().createNodes("fill_slot", {
      targetSlotId: "frame",
      mediaItems: ["1", "2", "3"].map((id) => buildMediaItem(id)),
    });
    expect(createdNodes.map(({ position }) => position.x)).toEqual([0, 440, 880]);
  });

  test.each([
    [["text"], "prompt,caption"],
    [["image"], "hero,marked"],
    [["annotation"], "marked"],
    [["selection"], "caption,hero,marked"],
    [["text", "annotation"], "prompt,caption,marked"],
    [[], "prompt,caption,hero,marked"],
  ])("a slot with acceptedSources %j can be filled only from %s", (acceptedSources, expected) => {
    const { applyOperation } = setUpCanvas({
      nodes: [...buildStarterCanvas().nodes, buildImageNode("marked", 0, 5000)],
    });
    const annotation = { type: "text-note", text: "Bluer" };
    applyOperation("add_annotation", { sourceNodeIds: ["marked"], annotation });
    applyOperation("update_slot", { targetSlotId: "frame", acceptedSources });
    const fillSlot = (overrides) =>
      applyOperation("fill_slot", { targetSlotId: "frame", ...overrides });
    const canFillFrom = (source) => {
      const sourceNodeIds = source === "prompt" ? [] : [source];
      try {
        return fillSlot({
          sourceNodeIds,
          mediaItems: [buildMediaItem("m", { prompt: "A beach" })],
        });
      } catch (error) {
        expect(error.message).toContain("references a slot that accepts only");
        return false;
      }
    };
    expect(["prompt", "caption", "hero", "marked"].filter(canFillFrom).join()).toBe(expected);
    expect(fillSlot({ mediaItems: [buildMediaItem("file")] }).createdNodeIds).toHaveLength(1);
  });

  test("the status generating reads as failed unless its lease is renewed", () => {
    const { canvas, applyOperation, createNodes } = setUpCanvas();
    const [{ id }] = createNodes("create_slot", { slotType: "video", label: "Trailer" });
    const getSlotStatus = (now) => toCanvasData(canvas, now).nodes.at(-1).data.status;
    applyOperation("update_slot", { targetSlotId: id, status: "generating" }, { now: 0 });
    expect([getSlotStatus(119_000), getSlotStatus(121_000)]).toEqual(["generating", "failed"]);
    applyOperation("update_slot", { targetSlotId: id, status: "generating" }, { now: 100_000 });
    expect(getSlotStatus(121_000)).toBe("generating");
  });
});

describe("field updates", () => {
  test("update_note updates the note's annotation and preserves other annotations", () => {
    const { canvas, applyOperation } = setUpCanvas();
    const getHeroData = () => canvas.node("hero").data;
    const bounds = { x: 0.3, y: 0, width: 0.7, height: 1 };
    applyOperation(
      "add_annotation",
      { anchorNodeId: "hero", annotation: { type: "box", bounds } },
      { now: 1 },
    );
    for (const note of ["first", "second"])
      applyOperation("update_note", { sourceNodeIds: ["hero"], note }, { now: 2 });
    expect(getHeroData()).toMatchObject({
      note: "second",
      metadata: {
        annotations: [
          { type: "box", bounds, sourceNodeId: "hero" },
          { type: "text-note", text: "second" },
        ],
      },
    });
    applyOperation("update_note", { sourceNodeIds: ["hero"], note: "" });
    expect([getHeroData().note, getHeroData().metadata.annotations.length]).toEqual([undefined, 1]);
  });

  test("rename_node, update_text, adjust_image and replace_node_media write their fields", () => {
    const { canvas, applyOperation } = setUpCanvas({
      nodes: [buildImageNode("hero", 0, 0, { assetId: "old" }), buildStarterCanvas().nodes[2]],
    });
    expect(
      applyOperation("rename_node", { anchorNodeId: "hero", title: "白底主图 A" }).updatedNodeIds,
    ).toEqual(["hero"]);
    applyOperation("update_text", { sourceNodeIds: ["caption"], text: "New in" });
    applyOperation("adjust_image", { sourceNodeIds: ["hero"], adjustments: { brightness: 1.2 } });
    applyOperation("replace_node_media", {
      sourceNodeIds: ["hero"],
      mediaItems: [buildMediaItem("new", { width: 9, height: 9 })],
    });
    expect(canvas.node("caption").data.text).toBe("New in");
    expect(canvas.node("hero").size).toEqual({ width: 300, height: 300 });
    expect(canvas.node("hero").data).toEqual({
      title: "白底主图 A",
      url: "https://example.com/new.png",
      metadata: { imageAdjustments: { brightness: 1.2 }, mediaItemId: "new" },
    });
  });

  test("rename_node also updates the label of a slot that has one", () => {
    const { canvas, applyOperation } = setUpCanvas({
      nodes: [buildSlotNode("named", 0, 0, { label: "Old" }), buildSlotNode("bare")],
    });
    applyOperation("rename_node", { sourceNodeIds: ["named", "bare"], title: "Banner" });
    const getTitleAndLabel = (id) => [canvas.node(id).data.title, canvas.node(id).data.label];
    expect([getTitleAndLabel("named"), getTitleAndLabel("bare")]).toEqual([
      ["Banner", "Banner"],
      ["Banner", undefined],
    ]);
  });

  test("link_nodes does not create a duplicate edge", () => {
    const { applyOperation } = setUpCanvas();
    const linkNodes = () =>
      applyOperation("link_nodes", { sourceNodeIds: ["hero", "caption"] }).createdEdgeIds.length;
    expect([linkNodes(), linkNodes()]).toEqual([1, 0]);
  });

  test("create_text_node uses targetPosition, or the nearest free position", () => {
    const { createNodes } = setUpCanvas();
    const createTextAtPosition = (x, y) =>
      createNodes("create_text_node", { text: "新品上市", targetPosition: { x, y } })[0].position;
    expect([createTextAtPosition(900, 5), createTextAtPosition(0, 0)]).toEqual([
      { x: 900, y: 5 },
      { x: 0, y: -160 },
    ]);
  });
});

describe("move_nodes", () => {
  const setUpScatteredCanvas = () =>
    setUpCanvas({
      nodes: [
        buildImageNode("a", 0, 0),
        buildImageNode("b", 3000, 900),
        buildImageNode("c", 50, 2000),
        buildImageNode("other", 5000, 0),
      ],
    });
  const getPositions = (canvas, ids) =>
    [...ids].map((id) => Object.values(canvas.node(id).position));

  test.each([
    [
      { layout: "row" },
      [
        [0, 0],
        [440, 0],
        [880, 0],
      ],
    ],
    [
      { layout: "column" },
      [
        [0, 0],
        [0, 340],
        [0, 680],
      ],
    ],
    [
      { layout: "grid", columns: 2 },
      [
        [0, 0],
        [440, 0],
        [0, 340],
      ],
    ],
  ])("%j", (fields, expected) => {
    const { canvas, applyOperation } = setUpScatteredCanvas();
    applyOperation("move_nodes", { sourceNodeIds: [..."abc"], ...fields });
    expect(getPositions(canvas, "abc")).toEqual(expected);
  });

  test("by_revision arranges each original and its revisions in one row", () => {
    const { canvas, applyOperation } = setUpScatteredCanvas();
    applyOperation("link_nodes", { sourceNodeIds: ["c", "a"], relation: "revision" });
    applyOperation("move_nodes", { sourceNodeIds: [..."abc"], layout: "by_revision" });
    expect(getPositions(canvas, "cab")).toEqual([
      [0, 0],
      [440, 0],
      [0, 340],
    ]);
  });

  test("swaps two nodes, and never creates an overlap", () => {
    const { canvas, applyOperation } = setUpScatteredCanvas();
    applyOperation("move_nodes", {
      positions: { a: { x: 3000, y: 900 }, b: { x: 0, y: 0 }, c: { x: 5000, y: 10 } },
    });
    expect(getPositions(canvas, "abc")).toEqual([
      [3000, 900],
      [0, 0],
      [5000, 340],
    ]);
    applyOperation("move_nodes", { positions: { a: { x: 500, y: 0 } } });
    applyOperation("move_nodes", { sourceNodeIds: ["b", "c"], layout: "row" });
    const rects = canvas.nodes().map(getNodeRect);
    expect(
      rects.filter((rect) =>
        rects.some((otherRect) => otherRect !== rect && overlapsRect(rect, otherRect)),
      ),
    ).toEqual([]);
  });
});

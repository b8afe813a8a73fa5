import {
  containsRect,
  getNodeRect,
  inflateRect,
  loadCanvasData,
  overlapsRect,
  readCanvas,
} from "@gesso/canvas-doc";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as Y from "yjs";
import { getCanvasData } from "../../../../test/support/replicas.ts";
import {
  buildImageGrid,
  buildImageNode,
  buildMediaItem,
  buildPlan,
} from "../../../../test/support/samples.ts";
import { applyPlan } from "../index.ts";

function insertMedia(nodes, fields) {
  const doc = nodes instanceof Y.Doc ? nodes : loadCanvasData({ nodes });
  const { createdNodeIds } = applyPlan(
    doc,
    buildPlan("insert_beside", { mediaItems: [buildMediaItem("m")], ...fields }),
  );
  return createdNodeIds.map((id) => getNodeRect(readCanvas(doc).node(id)));
}
const getPositions = (rects) => rects.map(({ x, y }) => [x, y]);
const buildMediaItems = (count) => Array.from({ length: count }, (_, i) => buildMediaItem(`m${i}`));

describe("placement beside an anchor", () => {
  test.each([
    [undefined, [440, 0]],
    ["left", [-440, 0]],
    ["below", [0, 340]],
    ["above", [0, -340]],
  ])("%s leaves a margin of 40", (placement, expectedPosition) => {
    expect(
      getPositions(insertMedia([buildImageNode("a")], { anchorNodeId: "a", placement })),
    ).toEqual([expectedPosition]);
  });

  test("skips obstacles along the row, then continues in the next row", () => {
    const doc = loadCanvasData({ nodes: [buildImageNode("a")] });
    const positions = Array.from(
      { length: 8 },
      () => getPositions(insertMedia(doc, { anchorNodeId: "a" }))[0],
    );
    expect(positions).toEqual([
      ...[1, 2, 3, 4, 5, 6].map((n) => [n * 440, 0]),
      [440, 340],
      [880, 340],
    ]);
  });

  test("packs 600 results for one anchor without gaps", () => {
    const doc = loadCanvasData({ nodes: [buildImageNode("a")] });
    for (let i = 0; i < 600; i++) insertMedia(doc, { anchorNodeId: "a" });
    expect(readCanvas(doc).bounds()).toEqual({
      x: 0,
      y: 0,
      width: 7 * 440 - 40,
      height: 100 * 340 - 40,
    });
  });

  test("a group is an obstacle unless it encloses the anchor", () => {
    const buildGroup = (x) => ({
      id: "g",
      type: "group",
      position: { x, y: -50 },
      size: { width: 1000, height: 400 },
    });
    expect(
      getPositions(insertMedia([buildGroup(-50), buildImageNode("a")], { anchorNodeId: "a" })),
    ).toEqual([[440, 0]]);
    expect(
      getPositions(insertMedia([buildGroup(420), buildImageNode("a")], { anchorNodeId: "a" })),
    ).toEqual([[1460, 0]]);
  });

  test.each([
    [{}, { width: 400, height: 300 }],
    [
      { width: 4000, height: 3000 },
      { width: 400, height: 300 },
    ],
    [
      { width: 1000, height: 2000 },
      { width: 150, height: 300 },
    ],
    [
      { width: 200, height: 50 },
      { width: 400, height: 100 },
    ],
  ])(
    "media of size %j is scaled to the anchor with its aspect ratio preserved",
    (mediaSize, size) => {
      expect(
        insertMedia([buildImageNode("a")], {
          anchorNodeId: "a",
          mediaItems: [buildMediaItem("m", mediaSize)],
        }),
      ).toMatchObject([size]);
    },
  );
});

describe("placement strategies", () => {
  test.each([
    [
      undefined,
      [
        [440, 0],
        [880, 0],
        [1320, 0],
      ],
    ],
    [
      "single",
      [
        [440, 0],
        [880, 0],
        [1320, 0],
      ],
    ],
    [
      "grid",
      [
        [440, 0],
        [880, 0],
        [440, 340],
      ],
    ],
    [
      "overlay",
      [
        [440, 0],
        [440, 0],
        [440, 0],
      ],
    ],
  ])("%s", (placementStrategy, expected) => {
    expect(
      getPositions(
        insertMedia([buildImageNode("a")], {
          anchorNodeId: "a",
          placementStrategy,
          mediaItems: buildMediaItems(3),
        }),
      ),
    ).toEqual(expected);
  });

  test("beside_each_source places each result beside its own source", () => {
    const nodes = [buildImageNode("a"), buildImageNode("b", 0, 1000)];
    const mediaItems = [
      buildMediaItem("1", { sourceNodeIds: ["b"] }),
      buildMediaItem("2", { sourceNodeIds: ["a"] }),
    ];
    const placementStrategy = "beside_each_source";
    expect(getPositions(insertMedia(nodes, { placementStrategy, mediaItems }))).toEqual([
      [440, 1000],
      [440, 0],
    ]);
    expect(
      getPositions(
        insertMedia(nodes, {
          placementStrategy,
          sourceNodeIds: ["a", "b"],
          mediaItems: buildMediaItems(2),
        }),
      ),
    ).toEqual([
      [440, 0],
      [440, 1000],
    ]);
    expect(() => insertMedia(nodes, { placementStrategy })).toThrow("mediaItems[0].sourceNodeIds");
  });
});

describe("placement without an anchor", () => {
  const metadata = {
    canvasAgentViewport: { x: -1000, y: -400, zoom: 2, width: 1200, height: 800 },
  };

  test("uses the viewport centre, and does not store the viewport", () => {
    const doc = loadCanvasData({ nodes: [] });
    expect(insertMedia(doc, { metadata })).toEqual([{ x: 600, y: 250, width: 400, height: 300 }]);
    expect(Buffer.from(Y.encodeStateAsUpdate(doc)).includes("zoom")).toBe(false);
  });

  test("uses the nearest free position if the centre is occupied", () => {
    const nodes = [buildImageNode("a", 600, 300)];
    expect(
      getPositions(
        insertMedia(nodes, { metadata, anchorNodeId: "a", placement: "viewport-center" }),
      ),
    ).toEqual([[600, -40]]);
  });

  test("finds a free position from the centre of a dense canvas", () => {
    const nodes = buildImageGrid(10_000);
    const [placedRect] = insertMedia(nodes, { viewportCenter: { x: 25_000, y: 20_000 } });
    expect(nodes.filter((node) => overlapsRect(getNodeRect(node), placedRect))).toEqual([]);
  });
});

describe("placement properties", () => {
  const coordinateArbitrary = fc.oneof(
    { weight: 8, arbitrary: fc.integer({ min: -1500, max: 1500 }) },
    { weight: 3, arbitrary: fc.double({ min: -1500, max: 1500, noNaN: true }) },
    fc.constantFrom(-1e11, 1e11),
  );
  const lengthArbitrary = fc.oneof(
    { weight: 12, arbitrary: fc.double({ min: 1, max: 700, noNaN: true }) },
    fc.constantFrom(0, 1e-9, 1e6, 1e11),
  );
  const nodesArbitrary = fc
    .array(
      fc.tuple(
        fc.constantFrom("image", "image", "text", "group"),
        coordinateArbitrary,
        coordinateArbitrary,
        lengthArbitrary,
        lengthArbitrary,
      ),
      { minLength: 1, maxLength: 60, size: "max" },
    )
    .map((tuples) =>
      tuples.map(([type, x, y, width, height], i) => ({
        id: `n${i}`,
        type,
        position: { x, y },
        size: { width, height },
      })),
    );
  const pixelsArbitrary = fc.option(fc.integer({ min: 1, max: 8000 }), { nil: undefined });
  const fieldsArbitrary = fc.record(
    {
      placement: fc.constantFrom("right", "left", "below", "above", "viewport-center"),
      placementStrategy: fc.constantFrom("single", "row", "grid", "overlay", "beside_each_source"),
      mediaItems: fc
        .array(fc.tuple(pixelsArbitrary, pixelsArbitrary), { minLength: 1, maxLength: 6 })
        .map((tuples) =>
          tuples.map(([width, height], i) => buildMediaItem(`m${i}`, { width, height })),
        ),
      sourceNodeIds: fc.constant(["n0"]),
    },
    { noNullPrototype: true },
  );

  test("new nodes have finite rects and overlap nothing, and existing nodes do not move", async () => {
    await fc.assert(
      fc.property(nodesArbitrary, fieldsArbitrary, (nodes, fields) => {
        const doc = loadCanvasData({ nodes });
        const initialNodes = getCanvasData(doc).nodes;
        const placedRects = insertMedia(doc, fields);
        const isEnclosingGroup = (node) =>
          fields.placement !== "viewport-center" &&
          node.type === "group" &&
          node.id !== "n0" &&
          containsRect(getNodeRect(node), getNodeRect(nodes[0]));
        const obstacles = nodes.filter((node) => !isEnclosingGroup(node)).map(getNodeRect);
        expect(placedRects).toHaveLength(fields.mediaItems.length);
        for (const rect of placedRects) {
          expect(Object.values(rect).every(Number.isFinite)).toBe(true);
          const siblings =
            fields.placementStrategy === "overlay"
              ? []
              : placedRects.filter((otherRect) => otherRect !== rect);
          expect(
            [...obstacles, ...siblings].filter((otherRect) => overlapsRect(rect, otherRect)),
          ).toEqual([]);
        }
        expect(getCanvasData(doc).nodes.slice(0, nodes.length)).toEqual(initialNodes);
      }),
      { numRuns: 400 },
    );
  });

  test("the requested side is used if it is free", async () => {
    let freeCaseCount = 0;
    await fc.assert(
      fc.property(
        nodesArbitrary,
        fc.constantFrom("right", "left", "below", "above"),
        (nodes, placement) => {
          const [x, y] = { right: [440, 0], left: [-440, 0], below: [0, 340], above: [0, -340] }[
            placement
          ];
          const expectedRect = { x, y, width: 400, height: 300 };
          const [placedRect] = insertMedia([...nodes, buildImageNode("a")], {
            anchorNodeId: "a",
            placement,
          });
          if (nodes.some((node) => overlapsRect(getNodeRect(node), expectedRect))) return;
          freeCaseCount++;
          expect(placedRect).toEqual(expectedRect);
        },
      ),
      { numRuns: 200 },
    );
    expect(freeCaseCount).toBeGreaterThan(20);
  });

  test("no free grid position is nearer to the centre than the chosen position", async () => {
    const gridCoordinateArbitrary = fc.integer({ min: -8, max: 8 }).map((n) => n * 100);
    await fc.assert(
      fc.property(
        fc.array(fc.tuple(gridCoordinateArbitrary, gridCoordinateArbitrary), { maxLength: 12 }),
        (positions) => {
          const nodes = positions.map(([x, y], i) => buildImageNode(`n${i}`, x, y));
          const [{ x, y }] = insertMedia(nodes, { viewportCenter: { x: 200, y: 150 } });
          for (let dx = -1300; dx <= 1300; dx += 20) {
            for (let dy = -1300; dy <= 1300; dy += 20) {
              if (Math.hypot(dx, dy) >= Math.hypot(x, y)) continue;
              const paddedRect = inflateRect({ x: dx, y: dy, width: 400, height: 300 }, 40);
              if (!nodes.some((node) => overlapsRect(getNodeRect(node), paddedRect)))
                expect.fail(`${dx}, ${dy} is nearer`);
            }
          }
        },
      ),
    );
  });

  test("the result is independent of the order in which a replica received its nodes", async () => {
    await fc.assert(
      fc.property(nodesArbitrary, fieldsArbitrary, (nodes, fields) => {
        const incrementalDoc = new Y.Doc();
        for (const node of nodes.toReversed()) {
          incrementalDoc.getMap("nodes").set(node.id, node);
          readCanvas(incrementalDoc).getNodeCount();
        }
        expect(insertMedia(incrementalDoc, fields)).toEqual(insertMedia(nodes, fields));
      }),
      { numRuns: 200 },
    );
  });
});

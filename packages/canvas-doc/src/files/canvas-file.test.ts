import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  buildCowartArrow,
  buildCowartFile,
  buildCowartImage,
  buildCowartShape,
  buildJsonCanvasFile,
  buildRichText,
} from "../../../../test/support/canvas-files.ts";
import {
  buildImageNode,
  buildSlotNode,
  buildStarterCanvas,
} from "../../../../test/support/samples.ts";
import { createMissingFileWarnings } from "../formats/imported-canvas.ts";
import {
  getAnnotations,
  loadCanvasData,
  readCanvas,
  readCanvasFile,
  splitJsonLines,
  toCanvasData,
  writeCanvasFile,
} from "../index.ts";

const readAsFile = (file, options) => readCanvasFile(JSON.stringify(file), options);
const roundTripThroughDoc = (canvasData) => toCanvasData(readCanvas(loadCanvasData(canvasData)), 0);
const toJsonCanvas = (canvasData) => JSON.parse(writeCanvasFile(canvasData, "jsoncanvas"));

describe("JSON Canvas", () => {
  test("a file is unchanged by an import and an export", () => {
    const { format, canvasData, warnings, localFiles } = readAsFile(buildJsonCanvasFile());
    expect([format, warnings]).toMatchObject(["jsoncanvas", [{ path: "nodes[5].type" }]]);
    expect(localFiles).toEqual([{ nodeId: "logo", file: "art/标志 1.png", path: "nodes[3]" }]);
    expect(canvasData.nodes[1]).toMatchObject({
      position: { x: 0, y: -20 },
      data: { text: "# Launch\n\n夏季促销 🎉", color: "4" },
    });
    expect(toJsonCanvas(roundTripThroughDoc(canvasData))).toEqual(buildJsonCanvasFile());
  });

  test("any canvasData exports as valid JSON Canvas, and imports back unchanged", async () => {
    const valueArbitrary = fc.oneof(
      fc.constantFrom("", "1", "image", "top", "https://example.com/a"),
      fc.integer(),
      fc.constant({ a: [null] }),
    );
    const dataArbitrary = fc.dictionary(
      fc.constantFrom(
        "text",
        "title",
        "label",
        "url",
        "file",
        "color",
        "fromSide",
        "x",
        "metadata",
        "gesso",
      ),
      valueArbitrary,
      { noNullPrototype: true },
    );
    const coordinateArbitrary = fc.integer({ min: 0, max: 4000 }).map((n) => n / 4);
    const nodeArbitrary = fc.record(
      {
        type: fc.constantFrom(
          "text",
          "image",
          "group",
          "link",
          "file",
          "agent-slot",
          "workflow",
          "constructor",
        ),
        position: fc.record({ x: coordinateArbitrary, y: coordinateArbitrary }),
        size: fc.record({ width: coordinateArbitrary, height: coordinateArbitrary }),
        data: dataArbitrary,
        parentId: valueArbitrary,
      },
      { requiredKeys: ["type", "position"] },
    );
    const edgeArbitrary = fc.record(
      {
        type: fc.constantFrom("reference", "smoothstep"),
        data: dataArbitrary.filter((item) => Object.keys(item).length > 0),
        animated: valueArbitrary,
      },
      { requiredKeys: [] },
    );
    await fc.assert(
      fc.property(
        fc.array(nodeArbitrary, { minLength: 1 }),
        fc.array(edgeArbitrary),
        (nodes, edges) => {
          const original = roundTripThroughDoc({
            nodes: nodes.map((item, i) => ({ ...item, id: `n${i}` })),
            edges: edges.map((item, i) => ({
              ...item,
              id: `e${i}`,
              source: "n0",
              target: `n${i % nodes.length}`,
            })),
            viewport: { x: 1, y: 2, zoom: 0.5 },
          });
          const file = toJsonCanvas(original);
          for (const { type, x, y, width, height, ...fields } of file.nodes) {
            expect([x, y, width, height].every(Number.isInteger)).toBe(true);
            expect(
              typeof fields[{ text: "text", link: "url", file: "file", group: "id" }[type]],
            ).toBe("string");
          }
          expect(roundTripThroughDoc(readAsFile(file).canvasData)).toEqual(original);
        },
      ),
      { numRuns: 300 },
    );
  });

  test("a round trip preserves slots and revisions, and applies edits made to the file", () => {
    const original = roundTripThroughDoc({
      nodes: [
        buildSlotNode("frame", 0.25, 0.25, { label: "Hero", filledNodeIds: ["v1"] }),
        buildImageNode("v1"),
        buildImageNode("v2", 500, 0, { metadata: { revisionOf: "v1" } }),
      ],
      edges: [
        { id: "r", source: "v1", target: "v2", type: "reference", data: { relation: "revision" } },
      ],
    });
    const file = toJsonCanvas(original);
    Object.assign(file.nodes[0], { x: 70, label: "Cover" });
    const [frame, ...otherNodes] = original.nodes;
    const editedFrame = {
      ...frame,
      position: { x: 70, y: 0.25 },
      data: { ...frame.data, label: "Cover" },
    };
    expect(roundTripThroughDoc(readAsFile(file).canvasData)).toEqual({
      ...original,
      nodes: [editedFrame, ...otherNodes],
    });
  });

  test("an exported image's file is optional, and changing its path makes it a plain file node", () => {
    const { canvasData } = readAsFile({ nodes: [buildImageNode("a", 0, 0)] });
    const file = JSON.parse(
      writeCanvasFile(canvasData, "jsoncanvas", { fileOf: () => "art/a.png" }),
    );
    expect(file.nodes).toMatchObject([{ type: "file", file: "art/a.png" }]);
    expect(readAsFile(file)).toMatchObject({ localFiles: [{ optional: true }] });
    expect(readAsFile(file).canvasData).toEqual(canvasData);
    file.nodes[0].file = "art/b.png";
    const reimported = readAsFile(file);
    expect(reimported.localFiles).toEqual([{ nodeId: "a", file: "art/b.png", path: "nodes[0]" }]);
    const [{ type, data }] = reimported.canvasData.nodes;
    expect([type, data.file, data.url]).toEqual(["file", "art/b.png", undefined]);
  });

  test("a dangling edge is skipped with a warning", () => {
    const { canvasData, warnings } = readAsFile({
      ...buildJsonCanvasFile(),
      edges: [{ id: "e", fromNode: "idea", toNode: "gone" }],
    });
    expect([canvasData.edges, warnings.slice(1)]).toEqual([
      [],
      [{ path: "edges[0]", message: expect.stringContaining('"gone"') }],
    ]);
  });
});

describe("Cowart", () => {
  const importCowartNodes = (...records) =>
    Object.fromEntries(
      roundTripThroughDoc(readAsFile(buildCowartFile(...records)).canvasData).nodes.map((node) => [
        node.id.slice(6),
        node,
      ]),
    );

  test("AI image holders become slots, filled by their child images and generated images", () => {
    const meta = { cowartAiImageHolder: true };
    const nodes = importCowartNodes(
      buildCowartShape("open", "frame", 0, 900, { w: 320, h: 220, name: "AI 图片" }, { meta }),
      buildCowartShape("frame", "frame", 100, 50, { w: 400, h: 200 }, { meta }),
      buildCowartImage("child", 5, 6, { parentId: "shape:frame" }),
      buildCowartShape("old", "geo", 900, 0, { w: 400, h: 200 }, { meta }),
      buildCowartImage("over", 900, 0, { meta: { cowartGeneratedForAiImageHolder: "shape:old" } }),
    );
    expect(nodes.open).toMatchObject({
      type: "agent-slot",
      data: { label: "AI 图片", status: "empty" },
    });
    expect(nodes.frame.data).toMatchObject({ status: "completed", filledNodeIds: ["shape:child"] });
    expect(nodes.old.data.filledNodeIds).toEqual(["shape:over"]);
    expect(nodes.child.position).toEqual({ x: 105, y: 56 });
  });

  test("an arrow annotates the topmost image under its tip, its bound image, or a nearby image", () => {
    const nodes = importCowartNodes(
      buildCowartImage("top", 0, 0, { index: "a2" }),
      buildCowartImage("under", 0, 0),
      buildCowartImage("turned", 1000, 0, { rotation: Math.PI / 2 }),
      buildCowartArrow("a", 500, 300, { x: -400, y: -250 }, "太暗了"),
      buildCowartArrow("b", 600, 100, { x: -190, y: 0 }, "short"),
      buildCowartArrow("c", 600, 600, { x: 1, y: 1 }, "bound"),
      {
        id: "binding:c",
        typeName: "binding",
        fromId: "shape:c",
        toId: "shape:under",
        props: { terminal: "end", normalizedAnchor: { x: 0.5, y: 0.75 } },
      },
      buildCowartArrow("d", 700, 500, { x: 250, y: -200 }, "turned"),
    );
    const getAnnotationPoints = (node) =>
      getAnnotations(node).map(({ text, targetPoint: { x, y } }) => [
        text,
        +x.toFixed(6),
        +y.toFixed(6),
      ]);
    expect(getAnnotationPoints(nodes.top)).toEqual([
      ["太暗了", 0.25, 0.25],
      ["short", 1, 0.5],
    ]);
    expect(getAnnotationPoints(nodes.under)).toEqual([["bound", 0.5, 0.75]]);
    expect(getAnnotationPoints(nodes.turned)).toEqual([["turned", 0.75, 0.25]]);
  });

  test("an annotation edit becomes a revision", () => {
    const meta = { cowartAnnotationSourceShapeId: "shape:first", cowartEditNotes: "Brighter" };
    const { nodes, edges } = readAsFile(
      buildCowartFile(
        buildCowartImage("first", 0, 0),
        buildCowartImage("second", 500, 0, { meta }),
      ),
    ).canvasData;
    expect(nodes[1].data).toMatchObject({
      note: "Brighter",
      metadata: { revisionOf: "shape:first" },
    });
    expect(edges).toMatchObject([
      { source: "shape:first", target: "shape:second", data: { relation: "revision" } },
    ]);
  });

  test("warns about unsupported shapes, preserves all text, and lays out pages without overlap", () => {
    const { canvasData, warnings, localFiles } = readAsFile(
      buildCowartFile(
        buildCowartShape("note", "note", 0, 0, { richText: buildRichText("one", "two") }),
        buildCowartShape("odd", "note", 0, 0, {}, { typeName: "Shape" }),
        buildCowartShape("scribble", "draw", 0, 0),
        buildCowartArrow("stray", 0, 900, { x: 9, y: 9 }, "What about this?"),
        { id: "page:two", typeName: "page", index: "a2" },
        buildCowartImage("far", 0, 0, { parentId: "page:two" }),
      ),
    );
    expect(canvasData.nodes.map(({ data, position }) => [data.text, position.x])).toEqual([
      ["one\ntwo", 0],
      ["What about this?", 0],
      [undefined, 680],
    ]);
    expect(warnings.map(({ path }) => path)).toEqual([
      "store.shape:odd.typeName",
      "store.shape:scribble",
      "store.shape:stray",
      "store",
    ]);
    expect(
      [...warnings, ...createMissingFileWarnings(localFiles)].map(({ message }) => message),
    ).toEqual([
      'The record "shape:odd" does not have the typeName "shape", and was skipped.',
      "The freehand stroke at (0, 0) has no equivalent node type, and was skipped.",
      'The arrow "What about this?" at (0, 900) points at no image: only its text was imported.',
      "The file has 2 pages, which were arranged from left to right.",
      'The image "far.png" at (0, 0) refers to the file "/page-assets/one/far.png", which was not included in the import.',
    ]);
  });
});

describe("format detection and parsing", () => {
  test("an unknown node type in canvasData is preserved, with one warning per type", () => {
    const types = ["image", "Image", "photo", "photo"];
    const nodes = types.map((type, index) => ({ ...buildImageNode(`n${index}`), type }));
    const { canvasData, warnings } = readAsFile({ nodes });
    expect(canvasData.nodes.map(({ type }) => type)).toEqual(types);
    expect(warnings).toMatchObject([{ path: "nodes[1].type" }, { path: "nodes[2].type" }]);
  });

  test("detects canvasData at the top level, in a row, as a JSON string and in an API response", () => {
    const canvasData = buildStarterCanvas();
    for (const file of [
      canvasData,
      { id: 1, canvasData },
      { canvasData: JSON.stringify(canvasData) },
      { success: true, data: { canvasData } },
    ]) {
      expect(readAsFile(file)).toEqual({
        format: "canvasdata",
        canvasData,
        warnings: [],
        localFiles: [],
      });
    }
    expect(readAsFile({ ...canvasData, theme: "dark" }).warnings).toMatchObject([
      { path: "theme" },
    ]);
  });

  test("infers the sizes of React Flow nodes, and warns about fields that render differently", () => {
    const buildNode = (id, overrides) => ({
      id,
      type: "text",
      position: { x: 0, y: 0 },
      ...overrides,
    });
    const measured = { width: 5, height: 6 };
    const { canvasData, warnings } = readAsFile({
      nodes: [
        buildNode("a", { width: 1, height: 2, measured }),
        buildNode("b", { style: { width: 3, height: "100%" }, measured, parentId: "a" }),
        buildNode("c", {
          size: { width: 7, height: 8 },
          measured,
          type: "image",
          data: { src: "/a" },
        }),
      ],
    });
    expect(canvasData.nodes.map(({ size }) => [size.width, size.height])).toEqual([
      [1, 2],
      [3, 6],
      [7, 8],
    ]);
    expect(warnings.map(({ path }) => path)).toEqual(["nodes[2].data.url"]);
  });

  test("converts a host's nodes with toCanvas", () => {
    const toCanvas = ({ key, x, y }) => ({ id: key, type: "text", position: { x, y } });
    expect(
      readAsFile({ nodes: [{ key: "a", x: 1, y: 2 }] }, { toCanvas }).canvasData.nodes,
    ).toMatchObject([{ id: "a", position: { x: 1, y: 2 } }]);
  });

  test("accepts a byte order mark, CRLF line endings, and an empty Obsidian canvas", () => {
    const fileText = `\uFEFF${JSON.stringify(buildJsonCanvasFile(), null, 2).replaceAll("\n", "\r\n")}\r\n`;
    for (const content of [fileText, Buffer.from(fileText)])
      expect(readCanvasFile(content)).toEqual(readAsFile(buildJsonCanvasFile()));
    expect(readAsFile({}).canvasData).toEqual({ nodes: [], edges: [] });
  });

  const [node] = buildJsonCanvasFile().nodes;
  test.each([
    ["", "file is empty."],
    ['{\n"nodes": [\n{"id": "a"},\n]}', "at line 4, column 1, a value was expected"],
    ['{\n"nodes": [{"id": "a', "at line 2, column 18, the input ends unexpectedly"],
    ['{\n // mine\n"nodes": []}', "at line 2, column 2, comments are not allowed in JSON"],
    [Buffer.from("\uFEFF{}", "utf16le"), "is not UTF-8 text"],
    [Buffer.from("{}", "utf16le"), "UTF-16"],
    [[{ id: "a", canvasData: buildStarterCanvas() }], "write one per line"],
    [{ name: "package" }, "is not JSON Canvas, canvasData or a Cowart canvas"],
    [
      { nodes: [node, { ...node, id: "b", x: "10" }] },
      /^nodes\[1\].x must be a finite number .* not a string/,
    ],
    [{ nodes: [node, node] }, 'nodes[1].id is a duplicate of an earlier id, "zone"'],
    [
      { nodes: [node], edges: [{ id: "e", fromNode: "zone" }] },
      "edges[0].toNode must be a non-empty string",
    ],
    [
      { nodes: [buildImageNode("a"), { id: "b", type: "text" }] },
      "nodes[1].position must be an object",
    ],
    [
      buildCowartFile(buildCowartShape("a", "image", 0, 0, { w: "wide" })),
      "store.shape:a.props.w must be a number",
    ],
    [
      buildCowartFile(buildCowartShape("a", "frame", 0, 0, {}, { parentId: "shape:a" })),
      "store.shape:a.parentId forms a cycle",
    ],
  ])("rejects an invalid file with the location of the error: %#", (file, message) => {
    const content = typeof file === "string" || Buffer.isBuffer(file) ? file : JSON.stringify(file);
    expect(() => readCanvasFile(content)).toThrow(message);
  });

  test("splitJsonLines preserves line numbers and multi-byte characters across chunk boundaries", async () => {
    const lines = [];
    const chunks = [...Buffer.from("一\r\n\r\n二\n三")].map((byte) => Uint8Array.of(byte));
    for await (const { number, bytes } of splitJsonLines(chunks))
      lines.push([number, Buffer.from(bytes).toString().trim()]);
    expect(lines).toEqual([
      [1, "一"],
      [3, "二"],
      [4, "三"],
    ]);
  });
});

test("writeCanvasFile rejects an unknown format", () => {
  expect(() => writeCanvasFile({ nodes: [], edges: [] }, "svg")).toThrow(
    expect.objectContaining({
      name: "InputError",
      message: 'format must be "jsoncanvas" or "canvasdata" (received "svg").',
    }),
  );
});

import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { irregularCanvasArbitrary } from "../../../../test/support/canvas-arbitraries.ts";
import { buildImageNode } from "../../../../test/support/samples.ts";
import { parseCanvasData, rebaseCanvasData } from "../index.ts";

/** Rebases three versions of the fields of one node, and returns the merged node. */
function rebaseNode(sides, options) {
  const canvases = sides.map((fields) => ({ nodes: [{ ...buildImageNode("a"), ...fields }] }));
  return rebaseCanvasData(...canvases, options).nodes[0];
}
const rebaseValue = (key, sides, options) =>
  rebaseNode(
    sides.map((value) => ({ data: { [key]: value } })),
    options,
  ).data[key];

describe("whole canvases", () => {
  const buildCanvas = (...nodes) => ({ nodes, edges: [] });

  test("merges the nodes, fields and annotations of both sides", () => {
    const buildAnnotatedData = (id) => ({ metadata: { annotations: [{ id }] } });
    const base = buildCanvas(buildImageNode("a"), buildImageNode("b"), buildImageNode("c"));
    const local = buildCanvas(
      buildImageNode("a", 50, 0, buildAnnotatedData("mine")),
      buildImageNode("c"),
      buildImageNode("mine"),
    );
    const latest = buildCanvas(
      buildImageNode("a", 0, 0, { title: "Theirs", ...buildAnnotatedData("theirs") }),
      buildImageNode("b"),
      buildImageNode("theirs"),
    );
    expect(rebaseCanvasData(base, local, latest)).toEqual(
      buildCanvas(
        buildImageNode("a", 50, 0, {
          title: "Theirs",
          metadata: { annotations: [{ id: "theirs" }, { id: "mine" }] },
        }),
        buildImageNode("theirs"),
        buildImageNode("mine"),
      ),
    );
  });

  test("the local side wins a field conflict, and an edit wins over a delete", () => {
    const base = buildCanvas(buildImageNode("a"), buildImageNode("b"));
    const merged = rebaseCanvasData(
      base,
      buildCanvas(buildImageNode("a", 1, 0)),
      buildCanvas(buildImageNode("a", 0, 2), buildImageNode("b", 9)),
    );
    expect(merged).toEqual(buildCanvas(buildImageNode("a", 1, 0), buildImageNode("b", 9)));
  });

  test("an edited node that the other side deleted keeps its edges, and an unedited one loses them", () => {
    const nodes = ["a", "b", "c"].map((id) => buildImageNode(id));
    const [ab, ac] = ["b", "c"].map((target) => ({ id: `a${target}`, source: "a", target }));
    const base = { nodes, edges: [ab] };
    const edited = { nodes: nodes.with(1, buildImageNode("b", 9)), edges: [ab, ac] };
    const expected = { nodes: edited.nodes.slice(0, 2), edges: [ab] };
    expect(rebaseCanvasData(base, edited, buildCanvas(nodes[0]))).toEqual(expected);
    expect(rebaseCanvasData(base, buildCanvas(nodes[0]), edited)).toEqual(expected);
  });

  test("an edge merges by key, and each end with its handle", () => {
    const nodes = ["a", "b", "c"].map((id) => buildImageNode(id));
    const edge = { id: "e", source: "a", target: "b" };
    const rebaseEdge = (...sides) =>
      rebaseCanvasData(
        ...[{}, ...sides].map((side) => ({ nodes, edges: side ? [{ ...edge, ...side }] : [] })),
      ).edges;
    const labelled = { ...edge, label: "Label" };
    expect(rebaseEdge({ target: "c" }, labelled)).toEqual([{ ...labelled, target: "c" }]);
    expect(rebaseEdge({ target: "c" }, { targetHandle: "in", sourceHandle: "out" })).toEqual([
      { ...edge, target: "c", sourceHandle: "out" },
    ]);
    expect(rebaseEdge(null, labelled)).toEqual([labelled]);
    expect(rebaseEdge(labelled, null)).toEqual([labelled]);
  });

  test("the viewport is atomic, and extras merge by key", () => {
    const buildSide = (x, y, extras) => ({ nodes: [], viewport: { x, y, zoom: 1 }, extras });
    const [base, latest] = [buildSide(0, 0, {}), buildSide(0, 2, { b: 2 })];
    expect(rebaseCanvasData(base, buildSide(1, 0, { a: 1 }), latest)).toMatchObject(
      buildSide(1, 0, { a: 1, b: 2 }),
    );
    expect(rebaseCanvasData(base, { nodes: [] }, latest)).toMatchObject(latest);
  });
});

describe("values", () => {
  const item = (id, fields) => ({ id, ...fields });

  // Each row is a name, and the base, mine, latest and expected values.
  test.each([
    [
      "an object by key",
      { p: { a: 1, b: 1 } },
      { p: { a: 2, b: 1 } },
      { p: { a: 1 } },
      { p: { a: 2 } },
    ],
    ["two new objects by key", undefined, { a: 1 }, { b: null }, { a: 1, b: null }],
    [
      "items by id",
      [item("a")],
      [item("a", { x: 1 }), item("m")],
      [item("a", { y: 2 }), item("l")],
      [item("a", { x: 1, y: 2 }), item("l"), item("m")],
    ],
    ["strings as a set", ["a", "b"], ["b", "s", "m"], ["a", "b", "s"], ["b", "s", "m"]],
    ["numbers atomically", [1, 2], [9, 2], [1, 2, 3], [9, 2]],
    ["duplicates atomically", ["a"], ["a", "a"], ["a", "b"], ["a", "a"]],
    ["a scalar atomically", "one", "one two", "zero one", "one two"],
    ["a null as a value", 1, null, 2, null],
    ["a change of type atomically", { a: 1 }, ["a"], { a: 2 }, ["a"]],
  ])("merges %s", (_name, base, mine, latest, expected) => {
    expect(rebaseValue("value", [base, mine, latest])).toEqual(expected);
  });

  test.each([
    ["a scalar", "value", 1, undefined, null],
    ["an object", "value", { a: 1, b: 1 }, undefined, { a: 1, b: 2 }],
    ["a list", "value", ["a"], undefined, ["a", "b"]],
    ["a text", "text", "one", undefined, "one two"],
    [
      "an annotation",
      "metadata",
      { annotations: [item("a", { type: "box" })] },
      { annotations: [] },
      { annotations: [item("a", { type: "box", text: "Here" })] },
    ],
  ])(
    "keeps %s that one side removed and the other changed",
    (_name, key, base, removed, edited) => {
      expect(rebaseValue(key, [base, removed, edited])).toEqual(edited);
      expect(rebaseValue(key, [base, edited, removed])).toEqual(edited);
    },
  );

  test("merges text, note and named strings by character", () => {
    const sides = ["one two", "one two three", "zero one two"];
    for (const key of ["text", "note"]) expect(rebaseValue(key, sides)).toBe("zero one two three");
    const objects = sides.map((prompt) => ({ prompt }));
    expect(rebaseValue("params", objects, { textFields: ["params.prompt"] })).toEqual({
      prompt: "zero one two three",
    });
  });

  test("merges top-level fields by key, and a parent with its position", () => {
    const child = { parentId: "group", position: { x: 1, y: 1 } };
    const moved = { position: { x: 7, y: 7 }, style: { color: "red" } };
    expect(rebaseNode([{}, { ...child, style: { opacity: 1 } }, moved])).toMatchObject({
      ...child,
      style: { color: "red", opacity: 1 },
    });
    expect(rebaseNode([{}, moved, child])).toEqual({ ...buildImageNode("a"), ...moved });
  });
});

describe("properties", () => {
  test("returns the other side if one is unchanged, and either if both are equal", async () => {
    const canvasArbitrary = irregularCanvasArbitrary.map(parseCanvasData);
    await fc.assert(
      fc.property(canvasArbitrary, canvasArbitrary, (base, other) => {
        expect(rebaseCanvasData(base, base, other)).toEqual(other);
        expect(rebaseCanvasData(base, other, base)).toEqual(other);
        expect(rebaseCanvasData(base, other, other)).toEqual(other);
      }),
    );
  });

  test("disjoint edits give the same result as applying them in sequence", async () => {
    const edits = [1, 2].flatMap((index) => {
      const editNode = (edit) => (canvas) =>
        edit(canvas.nodes.find(({ id }) => id === `n${index}`));
      const editItem = (id, edit) =>
        editNode(({ data }) => edit(data.items.find((item) => item.id === id)));
      return [
        editNode((node) => (node.position = { x: 5, y: index })),
        editNode((node) => (node.style.color = "red")),
        editNode(({ data }) => (data.params.steps = 50)),
        editNode(({ data }) => (data.params["a.b"].deep = null)),
        editNode(({ data }) => delete data.params.seed),
        editNode(({ data }) => (data.added = { ...data.added, first: [1, 1] })),
        editNode(({ data }) => (data.added = { ...data.added, second: {} })),
        editNode(({ data }) => data.tags.unshift("first")),
        editNode(({ data }) => data.tags.push("last")),
        editNode(({ data }) => data.tags.splice(data.tags.indexOf("y"), 1)),
        editNode(({ data }) => (data.text = `Start ${data.text}`)),
        editNode(({ data }) => (data.text = data.text.replace("three", "3"))),
        editNode(({ data }) => data.items.push({ id: "new" })),
        editItem("p", (item) => (item.label = "Label")),
        editItem("p", (item) => item.values.push("value")),
        ({ edges }) => (edges[0][`key${index}`] = index),
      ];
    });
    edits.push(
      ({ nodes }) => nodes.push(buildImageNode("new")),
      ({ nodes }) => nodes.shift(),
      ({ edges }) => (edges[0].target = "n1"),
    );
    const buildNode = (id) => ({
      ...buildImageNode(id),
      style: {},
      data: {
        text: "one two three four",
        params: { steps: 20, seed: 1, "a.b": {} },
        tags: ["x", "y", "z"],
        items: [{ id: "p", values: [] }],
      },
    });
    const applyEdits = (isSelected) => {
      const edges = [{ id: "e", source: "n1", target: "n2" }];
      const canvas = { nodes: ["n0", "n1", "n2"].map(buildNode), edges };
      for (const [index, edit] of edits.entries()) if (isSelected(index)) edit(canvas);
      return canvas;
    };
    const authorArbitrary = fc.constantFrom("nobody", "mine", "latest");
    await fc.assert(
      fc.property(fc.tuple(...edits.map(() => authorArbitrary)), (authors) => {
        const sides = ["base", "mine", "latest"].map((side) =>
          applyEdits((index) => authors[index] === side),
        );
        expect(rebaseCanvasData(...sides)).toEqual(
          applyEdits((index) => authors[index] !== "nobody"),
        );
      }),
    );
  });

  test("a move on each side survives, in a list and in the z-order", async () => {
    const ids = [..."abcdefghij"];
    // An exchange of neighbours is a move of either, so each move passes at least two items.
    const moveArbitrary = fc
      .tuple(fc.nat(9), fc.nat(9))
      .filter(([from, to]) => Math.abs(from - to) > 1)
      .map(([from, to]) => ({
        id: ids[from],
        order: ids.toSpliced(from, 1).toSpliced(to, 0, ids[from]),
      }));
    await fc.assert(
      fc.property(moveArbitrary, moveArbitrary, (mine, latest) => {
        fc.pre(mine.id !== latest.id);
        const sides = [ids, mine.order, latest.order];
        const canvases = sides.map((order) => ({ nodes: order.map((id) => buildImageNode(id)) }));
        const zOrder = rebaseCanvasData(...canvases).nodes.map(({ id }) => id);
        const omitId = (order, omittedId) => order.filter((id) => id !== omittedId);
        for (const order of [zOrder, rebaseValue("tags", sides)]) {
          expect(omitId(order, latest.id)).toEqual(omitId(mine.order, latest.id));
          expect(omitId(order, mine.id)).toEqual(omitId(latest.order, mine.id));
        }
      }),
    );
  });
});

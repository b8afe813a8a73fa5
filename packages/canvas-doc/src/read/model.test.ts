import { describe, expect, test } from "vitest";
import * as Y from "yjs";
import {
  applyDraftEdit,
  cloneDoc,
  createReplicaPair,
  getCanvasData,
  syncDocs,
} from "../../../../test/support/replicas.ts";
import { buildImageGrid, buildImageNode, buildSlotNode } from "../../../../test/support/samples.ts";
import { createRelationEdge, loadCanvasData, readCanvas, toMetadataField } from "../index.ts";

function createRawCanvas(nodes, edits = {}) {
  const doc = new Y.Doc();
  const canvas = readCanvas(doc);
  for (const [id, node] of Object.entries(nodes)) doc.getMap("nodes").set(id, node);
  for (const [key, value] of Object.entries(edits)) doc.getMap("edits").set(key, value);
  return canvas;
}

describe("the layout", () => {
  test("a node resolves to its initial value with its edits applied", () => {
    const canvas = createRawCanvas(
      {
        "a/b": {
          ...buildImageNode("a/b"),
          custom: 1,
          data: { title: "Old", url: "u", metadata: { kept: 1 } },
        },
      },
      {
        "a/b/position": { x: 5, y: 6 },
        "a/b/data.title": null,
        "a/b/data.x%2Fy%2Ez%25": "escaped",
        "a/b/data.metadata.model": "m",
        "a/b/id": "ignored",
      },
    );
    expect(canvas.node("a/b")).toEqual({
      id: "a/b",
      type: "image",
      custom: 1,
      position: { x: 5, y: 6 },
      size: { width: 400, height: 300 },
      data: { url: "u", "x/y.z%": "escaped", metadata: { kept: 1, model: "m" } },
    });
  });

  test("a node without a size gets its type's default, and an unknown type is preserved", () => {
    const position = { x: 0, y: 0 };
    const canvas = createRawCanvas({
      v: { type: "video", position },
      c: { type: "constructor", position },
    });
    expect(canvas.node("v").size).toEqual({ width: 480, height: 270 });
    expect(canvas.node("c")).toMatchObject({
      type: "constructor",
      size: { width: 320, height: 200 },
    });
  });

  test("a node with a tombstone is absent, and its edges are hidden but not deleted", () => {
    const canvas = createRawCanvas({ a: buildImageNode("a"), b: buildImageNode("b") });
    canvas.doc.getMap("edges").set("e", { id: "e", source: "a", target: "b", type: "reference" });
    canvas.doc.getMap("edits").set("b/deleted", true);
    expect([canvas.nodes().length, canvas.edges()]).toEqual([1, []]);
    canvas.doc.getMap("edits").set("b/deleted", false);
    expect(canvas.edges()).toHaveLength(1);
  });

  test("invalid entries are reported and not deleted, and valid entries stay readable", () => {
    let nestedValue = {};
    for (let i = 0; i < 100; i++) nestedValue = { deep: nestedValue };
    const canvas = createRawCanvas({
      good: buildImageNode("good", 0, 0, { big: 1n, bytes: new Uint8Array(2), gone: undefined }),
      nan: buildImageNode("nan", Number.NaN),
      word: "not a node",
      map: new Y.Map(),
      deep: buildImageNode("deep", 0, 0, nestedValue),
    });
    canvas.doc.getMap("edges").set("edge", 7);
    expect(JSON.parse(JSON.stringify(canvas.nodes()))).toEqual([buildImageNode("good")]);
    expect(canvas.getInvalidEntries().map(({ id }) => id)).toEqual([
      "deep",
      "edge",
      "map",
      "nan",
      "word",
    ]);
    expect(canvas.getInvalidEntries()[3].reason).toMatch(/^position\.x must be a finite number/);
    expect(canvas.nodesIn({ x: -1, y: -1, width: 9, height: 9 })).toHaveLength(1);
    expect(canvas.doc.getMap("nodes").size).toBe(5);
  });

  test("a __proto__ key from a peer resolves identically on every replica", () => {
    const metadata = JSON.parse('{"__proto__": {"polluted": true}, "constructor": "kept"}');
    const canvas = createRawCanvas(
      { a: buildImageNode("a", 0, 0, { metadata }) },
      { "a/data.__proto__": { url: "x" } },
    );
    expect(canvas.node("a").data.metadata).toEqual({ constructor: "kept" });
    expect(getCanvasData(cloneDoc(canvas.doc))).toEqual(getCanvasData(canvas.doc));
  });
});

describe("the read model", () => {
  test("an edit reports only its node's id, and other nodes keep their object identity", () => {
    const canvas = readCanvas(
      loadCanvasData({ nodes: [...buildImageGrid(3), buildSlotNode("s")] }),
    );
    const before = canvas.nodes();
    const changedNodeIds = [];
    canvas.subscribe((change) => changedNodeIds.push([...change.nodeIds]));
    canvas.doc.getMap("edits").set("n1/position", { x: 9000, y: 9000 });
    expect(changedNodeIds).toEqual([["n1"]]);
    expect(canvas.nodes().map((node, index) => node === before[index])).toEqual([
      true,
      false,
      true,
      true,
    ]);
  });

  test("the spatial index is updated after moves and deletes", () => {
    const canvas = readCanvas(loadCanvasData({ nodes: buildImageGrid(300) }));
    const distantArea = { x: -5000, y: -5000, width: 100, height: 100 };
    expect(canvas.nodesIn(distantArea)).toEqual([]);
    applyDraftEdit(canvas.doc, (draft) => draft.setField("n7", "position", { x: -5000, y: -5000 }));
    expect(canvas.nodesIn(distantArea).map(({ id }) => id)).toEqual(["n7"]);
    expect(canvas.nodesIn({ x: 3500, y: 0, width: 400, height: 300 })).toEqual([]);
    applyDraftEdit(canvas.doc, (draft) => draft.deleteNode("n7"));
    expect([canvas.nodesIn(distantArea), canvas.getNodeCount(), canvas.bounds().x]).toEqual([
      [],
      299,
      0,
    ]);
  });

  test("createNode and bringToFront put a node at the top of the z-order", () => {
    const doc = loadCanvasData({ nodes: [buildImageNode("z"), buildImageNode("m")] });
    doc.getMap("nodes").set("junk", { ...buildImageNode("junk"), stackIndex: "!" });
    applyDraftEdit(doc, (draft) => draft.createNode(buildImageNode("a")));
    applyDraftEdit(doc, (draft) => draft.bringToFront("z"));
    expect(getCanvasData(doc).nodes.map(({ id }) => id)).toEqual(["junk", "m", "a", "z"]);
  });
});

describe("concurrent edits", () => {
  const buildNote = (text) => ({ sourceNodeId: "hero", type: "text-note", text });

  test("nodes, annotations and fills from two offline replicas are all preserved", () => {
    const replicas = createReplicaPair();
    replicas.forEach((doc, i) => {
      applyDraftEdit(doc, (draft) => {
        draft.createNode(buildImageNode(`new${i}`));
        draft.setAnnotation("hero", `a${i}`, buildNote(`from ${i}`));
        draft.setEdge(`e${i}`, createRelationEdge(`e${i}`, "frame", `new${i}`, "fill"));
        draft.setField("hero", toMetadataField(`key.${i}`), i);
      });
    });
    syncDocs(...replicas);
    const canvas = readCanvas(replicas[0]);
    expect(canvas.node("hero").data.metadata).toMatchObject({
      annotations: [{ text: "from 0" }, { text: "from 1" }],
      "key.0": 0,
      "key.1": 1,
    });
    expect(canvas.node("frame").data.filledNodeIds).toEqual(["new0", "new1"]);
    expect(getCanvasData(replicas[1])).toEqual(getCanvasData(replicas[0]));
  });
});

test("a node or an edit that is a Yjs shared type is reported as invalid", () => {
  const canvas = createRawCanvas(
    { a: new Y.Map([["type", "text"]]), b: buildImageNode("b") },
    { "b/data.text": new Y.Text("Hi") },
  );
  const reason = "The value must be plain JSON, not a Yjs shared type.";
  expect(canvas.getInvalidEntries()).toMatchObject([
    { id: "a", reason },
    { id: "b", reason },
  ]);
});

import { expect, test } from "vitest";
import { applyDraftEdit, createReplicaPair, syncDocs } from "../../../../test/support/replicas.ts";
import { loadCanvasData, parseCanvasData, readCanvas, undoChanges } from "../index.ts";

const buildCanvas = (fields) => ({ nodes: [{ id: "a", position: { x: 0, y: 0 }, ...fields }] });
const [small, large] = [
  { width: 100, height: 50 },
  { width: 300, height: 200 },
];

test.each([
  ["width and height", { ...small, style: large, measured: large }],
  ["style", { style: small, measured: large }],
  ["measured", { style: { width: "50%" }, measured: small }],
])("a node without a type or a size takes its size from %s", (_, fields) => {
  const [node] = parseCanvasData(buildCanvas(fields)).nodes;
  expect(node).toMatchObject({ type: "default", size: small });
  expect(node).not.toHaveProperty("measured");
});

test.each([
  ["size to width and height", small, "size", large, { size: large, ...large }],
  ["size to style", { style: small }, "size", large, { size: large, style: large }],
  ["width to size", small, "width", 300, { size: { width: 300, height: 50 } }],
  ["style to size", { style: small }, "style", large, { size: large }],
  ["a first width to size", { size: small }, "width", 300, { size: { width: 300, height: 50 } }],
  ["nothing to an unrelated width", { size: small, width: 4096 }, "size", large, { width: 4096 }],
])("a write propagates %s, and undo reverts both", (_, fields, field, value, expected) => {
  const canvas = readCanvas(loadCanvasData(buildCanvas(fields)));
  const originalNode = canvas.node("a");
  const changes = applyDraftEdit(canvas.doc, (draft) => draft.setField("a", field, value));
  expect(canvas.node("a")).toMatchObject(expected);
  applyDraftEdit(canvas.doc, (draft) => undoChanges(draft, changes));
  expect(canvas.node("a")).toEqual(originalNode);
});

test("concurrent resizes leave size equal to width and height", () => {
  const docs = createReplicaPair(buildCanvas(small));
  applyDraftEdit(docs[0], (draft) => draft.setField("a", "size", large));
  applyDraftEdit(docs[1], (draft) => draft.setField("a", "width", 7));
  syncDocs(...docs);
  const { size, width, height } = readCanvas(docs[0]).node("a");
  expect(size).toEqual({ width, height });
});

test("local state that a peer writes is not read from nodes or edges", () => {
  const canvas = readCanvas(loadCanvasData(buildCanvas(small)));
  const originalNode = canvas.node("a");
  const localState = { selected: true, dragging: true, measured: large };
  for (const [key, value] of Object.entries({ ...localState, positionAbsolute: { x: 1, y: 1 } }))
    canvas.doc.getMap("edits").set(`a/${key}`, value);
  const edge = { id: "e", source: "a", target: "a" };
  canvas.doc.getMap("edges").set("e", { ...edge, ...localState });
  expect([canvas.node("a"), canvas.edge("e")]).toEqual([originalNode, edge]);
});

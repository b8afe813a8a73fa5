import { expect, test } from "vitest";
import { buildSubFlowCanvas } from "../../../../../test/support/samples.ts";
import { readCanvasFile, writeCanvasFile } from "../../index.ts";

const exportFile = (canvasData = buildSubFlowCanvas()) =>
  JSON.parse(writeCanvasFile(canvasData, "jsoncanvas"));
const importNodes = (file) => readCanvasFile(JSON.stringify(file)).canvasData.nodes;

test("a child is exported at its absolute position, and imported at its relative one", () => {
  expect(exportFile().nodes[1]).toMatchObject({ id: "child", x: 1020, y: 540 });
  const canvasData = buildSubFlowCanvas();
  canvasData.nodes[1].position = { x: 0.1, y: 0.7 };
  expect(importNodes(exportFile(canvasData))).toEqual(canvasData.nodes);
});

test("a child stays where the file has it, after another app moves or deletes nodes", () => {
  const file = exportFile();
  file.nodes[0].x = 900;
  expect(importNodes(file)[1]).toMatchObject({ parentId: "group", position: { x: 120, y: 40 } });
  file.nodes.shift();
  const [child] = importNodes(file);
  expect([child.position, child.parentId]).toEqual([{ x: 1020, y: 540 }, undefined]);
});

test("a child that version 0.1.0 exported keeps its relative position", () => {
  const file = exportFile();
  Object.assign(file.nodes[1], { x: 20, y: 40, gesso: { node: { parentId: "group" } } });
  expect(importNodes(file)[1].position).toEqual({ x: 20, y: 40 });
});

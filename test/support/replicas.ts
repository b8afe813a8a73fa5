import {
  applyWrites,
  CanvasDraft,
  getNodeRect,
  loadCanvasData,
  readCanvas,
  toCanvasData,
} from "@gesso/canvas-doc";
import * as Y from "yjs";
import { buildStarterCanvas } from "./samples.ts";

export const getCanvasData = (doc) => toCanvasData(readCanvas(doc), 0);

export function cloneDoc(doc) {
  const copy = new Y.Doc();
  readCanvas(copy);
  Y.applyUpdate(copy, Y.encodeStateAsUpdate(doc));
  return copy;
}

/** Creates two replicas of one canvas, which exchange updates only through `syncDocs`. */
export function createReplicaPair(canvasData = buildStarterCanvas()) {
  const sourceDoc = loadCanvasData(canvasData);
  return [cloneDoc(sourceDoc), cloneDoc(sourceDoc)];
}

export function syncDocs(...docs) {
  const updates = docs.map((doc) => Y.encodeStateAsUpdate(doc));
  for (const doc of docs) for (const update of updates) Y.applyUpdate(doc, update);
}

/** Runs `editDraft` on a draft of `doc`, writes the changes, and returns them. */
export function applyDraftEdit(doc, editDraft) {
  const draft = new CanvasDraft(readCanvas(doc));
  editDraft(draft);
  applyWrites(readCanvas(doc), draft.writes, "test");
  return draft.changes;
}

/** Returns the `[x, y]` of each node of a model or a draft, in canvas coordinates, by id. */
export const getAbsolutePositions = (canvas) =>
  Object.fromEntries(
    canvas.nodes().map((node) => [node.id, [getNodeRect(node).x, getNodeRect(node).y]]),
  );

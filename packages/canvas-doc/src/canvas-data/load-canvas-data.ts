import * as Y from "yjs";
import { readCanvas } from "../read/model.ts";
import { type IncrementalTask, runToCompletion } from "../values/incremental-task.ts";
import { applyWrites } from "../write/apply-writes.ts";
import { CanvasDraft } from "../write/draft.ts";
import { type CanvasDataInput, parseCanvasDataIncrementally } from "./canvas-data.ts";
import { addMissingFillEdges, putCanvasDataIncrementally } from "./put-canvas-data.ts";

/**
 * Atomically replaces the content of `doc` with `input`, and returns `doc`.
 *
 * @param input The nodes, edges and settings to load.
 * @param doc The document to write to. Defaults to a new one.
 * @throws InputError if `input` is invalid. Nothing is written then.
 */
export function loadCanvasData(input: CanvasDataInput, doc = new Y.Doc()): Y.Doc {
  return runToCompletion(loadCanvasDataIncrementally(input, doc));
}

export function* loadCanvasDataIncrementally(input: unknown, doc: Y.Doc): IncrementalTask<Y.Doc> {
  const data = addMissingFillEdges(yield* parseCanvasDataIncrementally(input));
  const canvas = readCanvas(doc);
  const draft = new CanvasDraft(canvas);
  yield* putCanvasDataIncrementally(draft, data);
  if (data.viewport) draft.setViewport(data.viewport);
  if (data.extras) draft.setExtras(data.extras);
  applyWrites(canvas, draft.writes, null);
  return doc;
}

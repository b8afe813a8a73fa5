import {
  type CanvasData,
  type CanvasModel,
  type IncrementalTask,
  readCanvas,
  toCanvasData,
} from "@gesso/canvas-doc";
import * as Y from "yjs";
import { runTimeSliced } from "../common/time-slicing.ts";
import type { LogReader } from "../storage/log-store.ts";
import { UpdateCache } from "./update-cache.ts";

/** Bulk loading an R-tree is much faster than inserting nodes individually. */
const NODES_PER_STEP = 1000;

/**
 * Builds the server's replica of a canvas. It gets a new Yjs client id each time, because reusing
 * one after a restore from backup would make replicas diverge permanently.
 */
export async function buildCanvasModel(updateCache: UpdateCache): Promise<CanvasModel> {
  const canvas = readCanvas(new Y.Doc());
  await updateCache.applyToDocument(canvas.doc);
  return canvas;
}

/** Rebuilds canvas `key` as it was after event `seq`. */
export async function loadCanvasAtSequence(
  log: LogReader,
  key: string,
  seq: number,
): Promise<CanvasModel> {
  return buildCanvasModel(await UpdateCache.load(log, key, seq));
}

/** Builds the spatial index in advance, so that the first query does not block the event loop. */
export function* indexCanvasIncrementally(canvas: CanvasModel): IncrementalTask<CanvasModel> {
  while (!canvas.warmSpatialIndex(NODES_PER_STEP)) yield;
  return canvas;
}

/** Converts `canvas` in time slices, without indexing it. It must not change until this resolves. */
export function serializeCanvas(canvas: CanvasModel, now: number): Promise<CanvasData> {
  function* serializeIncrementally(): IncrementalTask<CanvasData> {
    for (const id of canvas.getNodeIds()) yield void canvas.getStoredNode(id);
    return toCanvasData(canvas, now);
  }
  return runTimeSliced(serializeIncrementally());
}

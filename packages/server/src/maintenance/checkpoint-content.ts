import {
  type CanvasModel,
  type EntityRef,
  formatEntityKey,
  getVisibility,
  isEqualJson,
  Redactor,
  readCanvas,
  runToCompletion,
} from "@gesso/canvas-doc";
import * as Y from "yjs";
import { loadCanvasAtSequence } from "../documents/load-canvas.ts";
import type { LogReader, SequenceRange } from "../storage/log-store.ts";
import { splitRangeBySpan } from "../storage/scan.ts";
import { encodeDocumentIncrementally } from "../yjs/encode-update.ts";

interface CheckpointContent {
  /** The document at the checkpoint. */
  update: Uint8Array;
  /** The result of applying the kept events to `update`. */
  doc: Y.Doc;
  /** Applies a later event to `doc`. Returns the keys of the nodes and edges that it reads wrongly. */
  applyUpdate(update: Uint8Array): string[];
}

/**
 * Encodes canvas `key` at sequence number `keptRange.after` without its deleted and overridden
 * content. A node or edge is left whole if an event in `keptRange` brings such content back.
 */
export async function buildCheckpointContent(
  log: LogReader,
  key: string,
  keptRange: SequenceRange,
  retainedKeys: ReadonlySet<string> = new Set(),
): Promise<CheckpointContent> {
  const original = await loadCanvasAtSequence(log, key, keptRange.after);
  const update = encodeCheckpointContent(original, retainedKeys);
  const redacted = loadReplica(update);
  const applyUpdate = (bytes: Uint8Array): string[] =>
    findRestoredEntities(original, redacted, bytes);
  const restoredKeys = new Set(retainedKeys);
  for await (const range of splitRangeBySpan(keptRange)) {
    for (const event of await log.listUpdates(key, range))
      for (const entityKey of applyUpdate(event.update)) restoredKeys.add(entityKey);
  }
  return restoredKeys.size > retainedKeys.size
    ? buildCheckpointContent(log, key, keptRange, restoredKeys)
    : { update, doc: redacted.doc, applyUpdate };
}

/** Encodes `canvas` without deleted and overridden content, except that of `retainedKeys`. */
function encodeCheckpointContent(
  canvas: CanvasModel,
  retainedKeys: ReadonlySet<string>,
): Uint8Array {
  const redactor = new Redactor(canvas, "permanent");
  const task = encodeDocumentIncrementally(canvas.doc, (struct) => {
    const entry = redactor.identify(struct);
    return entry && !retainedKeys.has(formatEntityKey(entry))
      ? redactor.redactStruct(struct)
      : struct;
  });
  // Yjs adds the entries that the redactor deleted to the delete set when it integrates them.
  return Y.encodeStateAsUpdate(loadReplica(runToCompletion(task)).doc);
}

function loadReplica(update: Uint8Array): CanvasModel {
  const doc = new Y.Doc();
  Y.applyUpdate(doc, update);
  return readCanvas(doc);
}

/**
 * Applies `update` to both replicas. Returns the keys of the nodes and edges that then differ,
 * because it brought back content that `redacted` lacks.
 */
function findRestoredEntities(
  original: CanvasModel,
  redacted: CanvasModel,
  update: Uint8Array,
): string[] {
  const entities: EntityRef[] = [];
  for (const canvas of [original, redacted]) {
    const unsubscribe = canvas.subscribe(({ nodeIds, edgeIds }) => {
      for (const id of nodeIds) entities.push({ kind: "node", id });
      for (const id of edgeIds) entities.push({ kind: "edge", id });
    });
    Y.applyUpdate(canvas.doc, update);
    unsubscribe();
  }
  const isRestored = (entity: EntityRef): boolean =>
    !isEqualJson(readVisibleEntity(original, entity), readVisibleEntity(redacted, entity));
  return entities.filter(isRestored).map(formatEntityKey);
}

function readVisibleEntity(canvas: CanvasModel, entity: EntityRef): object | undefined {
  if (getVisibility(canvas, entity) !== "visible") return undefined;
  return entity.kind === "node" ? canvas.getStoredNode(entity.id) : canvas.getStoredEdge(entity.id);
}

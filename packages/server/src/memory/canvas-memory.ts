import { getEndClock, type UpdateContents } from "@gesso/canvas-doc";
import { GessoError } from "@gesso/protocol";
import * as Y from "yjs";
import { estimateValueMemory, HEAP_BYTES } from "./estimates.ts";

const estimatesByDocument = new WeakMap<Y.Doc, { bytes: number }>();

export function createCanvasMemoryError(maxBytes: number): GessoError {
  const message = `The canvas's estimated memory would exceed the canvasMemoryBytes limit of ${maxBytes} bytes. Delete content before adding more.`;
  return new GessoError("too_large", message);
}

/**
 * Returns the estimated memory of the present content of `doc`, as of its last completed
 * transaction. The first call takes linear time, and must be made outside a transaction.
 */
export function getCanvasMemory(doc: Y.Doc): number {
  let estimate = estimatesByDocument.get(doc);
  if (!estimate) {
    const newEstimate = { bytes: 0 };
    for (const structs of doc.store.clients.values())
      for (const struct of structs)
        if (!struct.deleted) newEstimate.bytes += estimateStructMemory(struct);
    doc.on("afterTransaction", (transaction) => {
      newEstimate.bytes += estimateTransactionGrowth(transaction);
    });
    estimatesByDocument.set(doc, newEstimate);
    estimate = newEstimate;
  }
  return estimate.bytes;
}

/** Must run before garbage collection, which discards the content of deleted items. */
function estimateTransactionGrowth(transaction: Y.Transaction): number {
  const { doc, beforeState, afterState, deleteSet } = transaction;
  let bytes = 0;
  for (const [client, clock] of afterState) {
    const startClock = beforeState.get(client) ?? 0;
    if (clock === startClock) continue;
    const structs = doc.store.clients.get(client) ?? [];
    for (const struct of structs.slice(Y.findIndexSS(structs, startClock)))
      if (!struct.deleted) bytes += estimateStructMemory(struct);
  }
  Y.iterateDeletedStructs(transaction, deleteSet, (struct) => {
    if (struct.id.clock < (beforeState.get(struct.id.client) ?? 0))
      bytes -= estimateStructMemory(struct);
  });
  return bytes;
}

/** Returns the estimated memory of the structs in `update` that `doc` lacks. */
export function estimateAddedMemory(doc: Y.Doc, update: UpdateContents): number {
  let bytes = 0;
  for (const struct of update.structs)
    if (getEndClock(struct) > Y.getState(doc.store, struct.id.client))
      bytes += estimateStructMemory(struct);
  return bytes;
}

/** A lower bound: it omits text, runs of list items, and the children of a deleted shared type. */
export function estimateFreedMemory(doc: Y.Doc, { deletes }: UpdateContents): number {
  let bytes = 0;
  for (const client of deletes.clients.keys())
    for (const struct of doc.store.clients.get(client) ?? [])
      if (!struct.deleted && struct.length === 1 && Y.isDeleted(deletes, struct.id))
        bytes += estimateStructMemory(struct);
  return bytes;
}

/** Yjs splits and merges runs of text and list items, so their estimate is linear in their length. */
function estimateStructMemory(struct: Y.AbstractStruct): number {
  if (!(struct instanceof Y.Item) || struct.content instanceof Y.ContentDeleted) return 0;
  const { content } = struct;
  if (content instanceof Y.ContentString) return 2 * struct.length;
  if (content instanceof Y.ContentType) return HEAP_BYTES.struct + HEAP_BYTES.sharedType;
  if (content instanceof Y.ContentDoc) return HEAP_BYTES.subdocument;
  const values = content instanceof Y.ContentFormat ? [content.value] : content.getContent();
  let bytes = struct.length * HEAP_BYTES.struct + (struct.parentSub?.length ?? 0);
  for (const value of values) bytes += estimateValueMemory(value);
  return bytes;
}

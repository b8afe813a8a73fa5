import {
  type DeleteSet,
  getEndClock,
  type IncrementalTask,
  type StateVector,
  type Struct,
  type UpdateContents,
} from "@gesso/canvas-doc";
import * as Y from "yjs";
import { encodeUpdate, type StructMapper, type StructRun, UpdateWriter } from "./update-writer.ts";

const STRUCTS_PER_STEP = 256;
/** A Yjs update with no structs and an empty delete set. */
export const EMPTY_UPDATE = Uint8Array.of(0, 0);

/** An update before final assembly, which can be merged with later ones without being decoded. */
export type UpdateParts = { runs: StructRun[]; deletes: DeleteSet[] };

/**
 * Encodes the changes of `transactions`, the document's most recent, or returns undefined if there
 * are none. It reads from the document, so it omits duplicate structs and overwritten content.
 */
export function* encodeTransactionsIncrementally(
  transactions: readonly Y.Transaction[],
): IncrementalTask<UpdateParts | undefined> {
  const [firstTransaction] = transactions;
  if (!firstTransaction) return undefined;
  const runs = yield* encodeStructsIncrementally(
    firstTransaction.doc,
    firstTransaction.beforeState,
  );
  const deletes = transactions
    .map(({ deleteSet }) => deleteSet)
    .filter(({ clients }) => clients.size);
  return runs.length || deletes.length ? { runs, deletes } : undefined;
}

/** Merges `parts`, which must come from consecutive transactions, into one update. */
export function mergeUpdateParts(parts: readonly UpdateParts[]): Uint8Array {
  const runs: StructRun[] = [];
  const deletes: DeleteSet[] = [];
  for (const part of parts) {
    for (const run of part.runs) runs.push(run);
    deletes.push(...part.deletes);
  }
  return encodeUpdate(runs, deletes.length > 1 ? Y.mergeDeleteSets(deletes) : deletes[0]);
}

/** An incremental `Y.encodeStateAsUpdate`. `doc` must not change until the task completes. */
export function* encodeDocumentIncrementally(
  doc: Y.Doc,
  mapStruct?: StructMapper,
): IncrementalTask<Uint8Array> {
  const runs = yield* encodeStructsIncrementally(doc, new Map(), mapStruct);
  return encodeUpdate(runs, Y.createDeleteSetFromStructStore(doc.store));
}

/** Encodes `update`, the last one that was applied to `doc`, from the structs that `doc` has now. */
export function reencodeUpdate(
  doc: Y.Doc,
  { structs, deletes }: UpdateContents,
  mapStruct: StructMapper,
): Uint8Array {
  const startClocks = new Map(structs.toReversed().map(({ id }) => [id.client, id.clock]));
  const writer = new UpdateWriter(mapStruct);
  for (const [client, clock] of startClocks) {
    const storedStructs = doc.store.clients.get(client) as Struct[];
    for (const struct of storedStructs.slice(Y.findIndexSS(storedStructs, clock)))
      writer.writeStruct(struct, Math.max(clock, struct.id.clock));
  }
  return encodeUpdate(writer.finish(), deletes);
}

function* encodeStructsIncrementally(
  doc: Y.Doc,
  sinceState: StateVector,
  mapStruct?: StructMapper,
): IncrementalTask<StructRun[]> {
  const writer = new UpdateWriter(mapStruct);
  for (const [client, structs] of doc.store.clients) {
    let clock = sinceState.get(client) ?? 0;
    if (clock === getEndClock(structs.at(-1) as Struct)) continue;
    for (const struct of structs.slice(Y.findIndexSS(structs, clock))) {
      writer.writeStruct(struct, clock);
      clock = getEndClock(struct);
      if (writer.structCount % STRUCTS_PER_STEP === 0) yield;
    }
  }
  return writer.finish();
}

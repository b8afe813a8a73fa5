import {
  findMissingDependency,
  getEndClock,
  type StateVector,
  type Struct,
} from "@gesso/canvas-doc";
import * as Y from "yjs";
import { encodeUpdate, type StructMapper, UpdateWriter } from "./update-writer.ts";

/** A chunk within these limits takes a few milliseconds to encode, send or apply. */
const CHUNK_LIMITS = { bytes: 256 * 1024, structCount: 4000 };

export type UpdateChunk = { update: Uint8Array; stateVector: StateVector };

/**
 * Splits a document into updates in causal order, so that applying them in sequence leaves nothing
 * pending. The document may change between chunks: each client's structs are append-only, and the
 * last chunk carries the whole delete set.
 */
export class DocumentChunker {
  readonly #encodedState: StateVector;
  readonly #mapStruct: StructMapper | undefined;
  readonly #doc: Y.Doc;

  /** @param options `encodedState` covers the structs to skip, and is advanced by each chunk. */
  constructor(doc: Y.Doc, options: { encodedState?: StateVector; mapStruct?: StructMapper } = {}) {
    this.#doc = doc;
    this.#encodedState = options.encodedState ?? new Map();
    this.#mapStruct = options.mapStruct;
  }

  /** `isCaughtUp` is true if no structs remain after the returned chunk. */
  encodeNextChunk(): UpdateChunk & { isCaughtUp: boolean } {
    const writer = new UpdateWriter(this.#mapStruct);
    const isCaughtUp = this.#writeStructs(writer);
    return { update: encodeUpdate(writer.finish()), stateVector: writer.stateVector, isCaughtUp };
  }

  /** Returns the chunks that, with all earlier ones, reproduce the document's current state. */
  encodeRemainingChunks(): UpdateChunk[] {
    const chunks = [this.encodeNextChunk()];
    while (!chunks.at(-1)?.isCaughtUp) chunks.push(this.encodeNextChunk());
    const deleteSetUpdate = encodeUpdate([], Y.createDeleteSetFromStructStore(this.#doc.store));
    return [
      ...chunks.filter(({ stateVector }) => stateVector.size),
      { update: deleteSetUpdate, stateVector: new Map() },
    ];
  }

  #writeStructs(writer: UpdateWriter): boolean {
    const { store } = this.#doc;
    const getEncodedClock = (client: number): number => this.#encodedState.get(client) ?? 0;
    for (const client of store.clients.keys()) {
      // Depth-first traversal: a struct's missing dependency is pushed, and so is encoded first.
      const targetStack = [Y.createID(client, Y.getState(store, client) - 1)];
      for (let target = targetStack.at(-1); target; target = targetStack.at(-1)) {
        const clock = getEncodedClock(target.client);
        if (clock > target.clock) {
          targetStack.pop();
          continue;
        }
        if (
          writer.byteLength >= CHUNK_LIMITS.bytes ||
          writer.structCount >= CHUNK_LIMITS.structCount
        )
          return false;
        const struct = Y.getItem(store, Y.createID(target.client, clock)) as Struct;
        const missingId = findMissingDependency(struct, getEncodedClock);
        if (missingId) targetStack.push(missingId);
        else {
          writer.writeStruct(struct, clock);
          this.#encodedState.set(target.client, getEndClock(struct));
        }
      }
    }
    return true;
  }
}

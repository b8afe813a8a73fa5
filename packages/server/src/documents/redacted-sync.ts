import {
  type CanvasModel,
  decodeUpdateContents,
  type IncrementalTask,
  Redactor,
  type StateVector,
} from "@gesso/canvas-doc";
import { runTimeSliced } from "../common/time-slicing.ts";
import { DocumentChunker } from "../yjs/chunker.ts";
import { reencodeUpdate } from "../yjs/encode-update.ts";
import { type FramedUpdate, frameUpdate } from "./chunk-cache.ts";

/** A redacted encoding of the structs of a document. It has no delete set. */
export interface RedactedSnapshot {
  /** The sequence number of the revision that it encodes. */
  seq: number;
  chunks: FramedUpdate[];
}

/** Encodes a room's document for viewers: with the same struct ids, and only its present content. */
export class RedactedSync {
  /** The hidden nodes and edges of which no redacted copy can exist. See `runAndRepublish`. */
  readonly unredactedKeys = new Set<string>();
  #cachedSnapshot: WeakRef<RedactedSnapshot> | undefined;

  getCachedSnapshot(seq: number): RedactedSnapshot | undefined {
    const snapshot = this.#cachedSnapshot?.deref();
    return snapshot?.seq === seq ? snapshot : undefined;
  }

  /** `canvas` must be at the revision `seq`, and must not change until this resolves. */
  async encodeSnapshot(canvas: CanvasModel, seq: number): Promise<RedactedSnapshot> {
    const snapshot = this.getCachedSnapshot(seq) ?? {
      seq,
      chunks: await runTimeSliced(this.encodeChunksIncrementally(canvas)),
    };
    this.#cachedSnapshot = new WeakRef(snapshot);
    return snapshot;
  }

  /** Encodes the structs of `canvas` that are not in `previousChunks`. */
  *encodeChunksIncrementally(
    canvas: CanvasModel,
    previousChunks: readonly FramedUpdate[] = [],
  ): IncrementalTask<FramedUpdate[]> {
    const redactor = new Redactor(canvas, "replica");
    const encodedState: StateVector = new Map(previousChunks.flatMap((c) => [...c.stateVector]));
    const chunker = new DocumentChunker(canvas.doc, {
      encodedState,
      mapStruct: (struct) => redactor.redactStruct(struct),
    });
    const chunks: FramedUpdate[] = [];
    for (let isCaughtUp = false; !isCaughtUp; yield) {
      const chunk = chunker.encodeNextChunk();
      if (chunk.stateVector.size) chunks.push(frameUpdate(chunk.update, chunk.stateVector));
      isCaughtUp = chunk.isCaughtUp;
    }
    if (redactor.hasRedactedHiddenEntity) this.unredactedKeys.clear();
    return chunks;
  }

  /** `update` must be the last one that was applied to `canvas`. */
  redactUpdate(canvas: CanvasModel, update: Uint8Array): Uint8Array {
    const redactor = new Redactor(canvas, "replica");
    const redactedUpdate = reencodeUpdate(canvas.doc, decodeUpdateContents(update), (struct) =>
      redactor.redactStruct(struct),
    );
    if (redactor.hasRedactedHiddenEntity) this.unredactedKeys.clear();
    return redactedUpdate;
  }
}

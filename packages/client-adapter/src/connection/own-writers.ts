import * as Y from "yjs";

/** A Yjs client id, and its first clock that the server has not acknowledged. */
export type WriterClock = [clientId: number, clock: number];

/** A local copy remembers this many of the most recent client ids. */
const MAX_STORED_WRITERS = 32;

/**
 * Tracks which Yjs client ids hold this user's writes: the replica's own, those of earlier sessions
 * on the same local copy, and those of other tabs whose edits this replica has to upload.
 */
export class OwnWriters {
  readonly clocks = new Map<number, number>();
  readonly #doc: Y.Doc;

  constructor(doc: Y.Doc) {
    this.#doc = doc;
  }

  add([clientId, clock]: WriterClock): void {
    this.clocks.set(clientId, Math.min(clock, this.clocks.get(clientId) ?? Infinity));
  }

  /**
   * Marks as unacknowledged what the server lacks, as it does after a restore from backup.
   *
   * @param includesOtherIds Adopts unknown client ids, for unsaved edits that came from elsewhere.
   */
  addMissing(serverStateVector: Uint8Array, includesOtherIds: boolean): void {
    if (!includesOtherIds && !this.clocks.size) return;
    const serverClocks = Y.decodeStateVector(serverStateVector);
    for (const [clientId, clock] of Y.decodeStateVector(Y.encodeStateVector(this.#doc))) {
      const serverClock = serverClocks.get(clientId) ?? 0;
      if (serverClock < clock && (includesOtherIds || this.clocks.has(clientId)))
        this.add([clientId, serverClock]);
    }
  }

  acknowledgeAll(): void {
    for (const clientId of this.clocks.keys())
      this.clocks.set(clientId, Y.getState(this.#doc.store, clientId));
  }

  toStored(): WriterClock[] {
    return [...this.clocks].slice(-MAX_STORED_WRITERS);
  }
}

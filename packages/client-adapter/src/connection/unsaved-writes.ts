import { GessoError } from "@gesso/protocol";
import type { SyncLimits } from "./limits.ts";

/** Assigns increasing ids to local writes, and tracks them until the server acknowledges them. */
export class UnsavedWrites {
  /** The id of the latest write or handshake. */
  latestId = 0;
  acknowledgedId = 0;
  /** The id of the latest write, excluding handshakes. */
  lastWriteId = 0;
  totalBytes = 0;
  /** True once the replica has content that did not come from the server in this session. */
  hasLocalContent = false;
  #pendingWrites: { id: number; bytes: number }[] = [];

  addWrite(bytes: number): void {
    this.lastWriteId = ++this.latestId;
    this.totalBytes += bytes;
    this.#pendingWrites.push({ id: this.lastWriteId, bytes });
  }

  acknowledge(id: number): void {
    this.acknowledgedId = Math.max(this.acknowledgedId, id);
    const firstPendingIndex = this.#pendingWrites.findIndex((write) => write.id > id);
    const acknowledgedWrites = this.#pendingWrites.splice(
      0,
      firstPendingIndex < 0 ? Infinity : firstPendingIndex,
    );
    for (const { bytes } of acknowledgedWrites) this.totalBytes -= bytes;
  }

  assertCapacity(bytes: number, { syncBytes }: SyncLimits): void {
    // All unsaved writes must fit in one sync step 2. A quarter is reserved for the delete set.
    const maxBytes = Math.floor((syncBytes * 3) / 4);
    if (this.totalBytes + bytes <= maxBytes) return;
    const message = `This edit would leave ${this.totalBytes + bytes} bytes unsaved, which exceeds the limit of ${maxBytes}.`;
    throw new GessoError(
      "too_large",
      `${message} Split the edit, and await saved() between parts.`,
    );
  }
}

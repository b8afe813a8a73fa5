import { type AwarenessEntry, encodeAwarenessFrame } from "@gesso/protocol";

/** States are split into frames of about this size, so that a reader can stop between them. */
const FRAME_BYTES = 32 * 1024;

/** `version` is the room's change count when the entry was set. */
type VersionedEntry = AwarenessEntry & { version?: number };

/** Encodes `entries` as one or more frames. Small states come first if there are several. */
export function encodePresenceFrames(entries: AwarenessEntry[]): Uint8Array[] {
  const totalLength = entries.reduce((sum, { json }) => sum + json.length, 0);
  if (totalLength <= FRAME_BYTES) return [encodeAwarenessFrame(entries)];
  const remainingEntries = entries.toSorted(compareLargestFirst);
  const frames: Uint8Array[] = [];
  while (remainingEntries.length) frames.push(encodeNextFrame(remainingEntries, (entry) => entry));
  return frames;
}

/**
 * Delivers presence to one connection. While the connection accepts none, changes are coalesced:
 * nothing is queued, and it later receives the latest state of each client that has changed.
 */
export class PresenceReader {
  /** Changes after this version are undelivered. Undefined if the reader is up to date. */
  #deliveredVersion: number | undefined;
  /** The client ids of the current pass. Passes keep a frequent writer from starving the rest. */
  #pendingClientIds: number[] = [];
  readonly #output: PresenceOutput;
  readonly #entries: ReadonlyMap<number, VersionedEntry>;

  constructor(output: PresenceOutput, entries: ReadonlyMap<number, VersionedEntry>) {
    this.#output = output;
    this.#entries = entries;
  }

  /** Sends `frames`, which all readers share, and which hold the changes after `baseVersion`. */
  sendSharedFrames(frames: Uint8Array[], baseVersion: number): void {
    if (this.#deliveredVersion !== undefined) return;
    for (const frame of frames) {
      if (!this.#output.canSendPresence) {
        this.#deliveredVersion = baseVersion;
        return;
      }
      this.#output.sendPresence(frame);
    }
  }

  /** Sends `entries`, in addition to the changes after `version`, the room's current one. */
  sendEntries(entries: AwarenessEntry[], version: number): void {
    this.#deliveredVersion ??= version;
    const pendingEntries = this.#pendingClientIds.flatMap((id) => this.#entries.get(id) ?? []);
    this.#startPass([...new Set([...pendingEntries, ...entries])]);
    this.sendPendingEntries(version);
  }

  /** Sends undelivered states until none is left, or the connection accepts no more. */
  sendPendingEntries(version: number): void {
    while (this.#deliveredVersion !== undefined && this.#output.canSendPresence) {
      const deliveredVersion = this.#deliveredVersion;
      if (this.#pendingClientIds.length) {
        const frame = encodeNextFrame(this.#pendingClientIds, (id) => this.#entries.get(id));
        this.#output.sendPresence(frame);
      } else if (deliveredVersion === version) this.#deliveredVersion = undefined;
      else {
        const entries = this.#entries.values();
        this.#startPass(entries.filter(({ version = 0 }) => version > deliveredVersion).toArray());
        this.#deliveredVersion = version;
      }
    }
  }

  #startPass(entries: AwarenessEntry[]): void {
    this.#pendingClientIds = entries.sort(compareLargestFirst).map(({ clientId }) => clientId);
  }
}

/** The flow-controlled channel for the presence frames of one connection. */
export interface PresenceOutput {
  readonly canSendPresence: boolean;
  sendPresence(frame: Uint8Array): void;
}

function compareLargestFirst(first: AwarenessEntry, second: AwarenessEntry): number {
  return second.json.length - first.json.length;
}

/** Pops one frame's worth of `stack`, and encodes it. */
function encodeNextFrame<Element>(
  stack: Element[],
  getEntry: (element: Element) => AwarenessEntry | undefined,
): Uint8Array {
  const entries: AwarenessEntry[] = [];
  for (let length = 0; stack.length && length < FRAME_BYTES;) {
    const entry = getEntry(stack.pop() as Element);
    if (entry) entries.push(entry);
    length += entry?.json.length ?? 0;
  }
  return encodeAwarenessFrame(entries);
}

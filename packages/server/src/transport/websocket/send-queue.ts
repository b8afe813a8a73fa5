import type { WebSocket } from "ws";
import type { PresenceOutput } from "../../rooms/presence-reader.ts";

/** Bytes of an initial sync that are written to the socket before waiting for it to drain. */
const WINDOW_BYTES = 1024 * 1024;
/**
 * Presence bytes that may be in transit, and so ahead of a sync frame. Pongs acknowledge them,
 * since `bufferedAmount` omits the megabytes that the kernel and proxies can buffer.
 */
const PRESENCE_WINDOW_BYTES = 128 * 1024;

interface SendQueueCallbacks {
  onOverflow(): void;
  onProgress(): void;
  /** `canSendPresence` may have become true. */
  onPresenceWritable(): void;
}

/**
 * Sends frames in order, with backpressure for an initial sync and a limit on other backlog.
 * Presence is never queued, and does not count as backlog.
 */
export class SendQueue implements PresenceOutput {
  /** Cumulative presence bytes: sent, sent before the last ping, and acknowledged by a pong. */
  readonly #presenceBytes = { sent: 0, pinged: 0, acknowledged: 0 };
  #queuedFrames: { frame: Uint8Array; isBacklog: boolean }[] = [];
  #backlogBytes = 0;
  #isDraining = false;
  readonly #socket: WebSocket;
  readonly #maxBacklogBytes: number;
  readonly #callbacks: SendQueueCallbacks;

  constructor(socket: WebSocket, maxBacklogBytes: number, callbacks: SendQueueCallbacks) {
    this.#socket = socket;
    this.#maxBacklogBytes = maxBacklogBytes;
    this.#callbacks = callbacks;
    socket.on("pong", (payload) => {
      const byteCount = Number(payload.toString());
      const { acknowledged, pinged } = this.#presenceBytes;
      if (!(byteCount > acknowledged && byteCount <= pinged)) return;
      this.#presenceBytes.acknowledged = byteCount;
      callbacks.onPresenceWritable();
    });
  }

  get canSendPresence(): boolean {
    return (
      !this.#isDraining &&
      this.#presenceBytesInTransit < PRESENCE_WINDOW_BYTES &&
      this.#socket.readyState === this.#socket.OPEN
    );
  }

  sendPresence(frame: Uint8Array): void {
    // The backlog check in `send` still bounds a client that sends pongs without reading.
    this.send(frame);
    this.#presenceBytes.sent += frame.length;
    const { sent, pinged } = this.#presenceBytes;
    if (sent - pinged >= PRESENCE_WINDOW_BYTES / 2) this.sendPing();
  }

  /** A client may answer only the latest ping, so every ping carries the presence byte count. */
  sendPing(): void {
    this.#presenceBytes.pinged = this.#presenceBytes.sent;
    this.#socket.ping(String(this.#presenceBytes.sent));
  }

  get #presenceBytesInTransit(): number {
    return this.#presenceBytes.sent - this.#presenceBytes.acknowledged;
  }

  send(frame: Uint8Array): void {
    const bufferedBytes = Math.max(0, this.#socket.bufferedAmount - this.#presenceBytesInTransit);
    if (this.#backlogBytes + bufferedBytes > this.#maxBacklogBytes) this.#callbacks.onOverflow();
    else if (!this.#isDraining) this.#socket.send(frame);
    else {
      this.#queuedFrames.push({ frame, isBacklog: true });
      this.#backlogBytes += frame.length;
    }
  }

  /** Streams frames that the room already caches. They do not count towards the backlog limit. */
  streamFrames(frames: Uint8Array[]): void {
    // A second concurrent stream does count, or a client could queue unlimited streams.
    if (this.#isDraining) for (const frame of frames) this.send(frame);
    else {
      this.#queuedFrames = frames.map((frame) => ({ frame, isBacklog: false }));
      this.#drain();
    }
  }

  clear(): void {
    this.#queuedFrames = [];
    this.#backlogBytes = 0;
  }

  #drain(): void {
    this.#isDraining = false;
    for (
      let queuedFrame = this.#queuedFrames.shift();
      queuedFrame;
      queuedFrame = this.#queuedFrames.shift()
    ) {
      const { frame, isBacklog } = queuedFrame;
      if (isBacklog) this.#backlogBytes -= frame.length;
      if (this.#socket.bufferedAmount + frame.length < WINDOW_BYTES) {
        this.#socket.send(frame);
        continue;
      }
      this.#isDraining = true;
      this.#socket.send(frame, (error) => {
        if (error) return;
        this.#callbacks.onProgress();
        this.#drain();
      });
      return;
    }
    this.#callbacks.onPresenceWritable();
  }
}

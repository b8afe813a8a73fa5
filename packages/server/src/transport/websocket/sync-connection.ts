import type { StateVector } from "@gesso/canvas-doc";
import {
  CLOSE_CODES,
  encodeAwarenessFrame,
  encodeNoticeFrame,
  GessoError,
  type PresenceIdentity,
  type ServerNotice,
} from "@gesso/protocol";
import type { WebSocket } from "ws";
import * as Y from "yjs";
import type { Caller } from "../../auth/caller.ts";
import type { Limits } from "../../common/limits.ts";
import { runMetered } from "../../common/work-meter.ts";
import { createCanvasMemoryError } from "../../memory/canvas-memory.ts";
import { InputReservation } from "../../memory/input-budget.ts";
import { createSchedulerKey, type FairScheduler } from "../../rate-limit/scheduler.ts";
import { SocketRateLimiter } from "../../rate-limit/socket-rate-limiter.ts";
import type { ClientUpdate } from "../../rooms/client-updates.ts";
import { type CommitBroadcast, createRevisionNotice } from "../../rooms/commit-broadcast.ts";
import type { PresenceConnection } from "../../rooms/presence.ts";
import type { PresenceOutput } from "../../rooms/presence-reader.ts";
import type { Room, RoomConnection } from "../../rooms/room.ts";
import { decodeClientUpdate, estimateClientUpdate } from "../../yjs/decode-update.ts";
import { EMPTY_UPDATE } from "../../yjs/encode-update.ts";
import { createNodeLimitError } from "../../yjs/node-limit.ts";
import { type AccessDependencies, AccessWatcher } from "./access-watcher.ts";
import { AckTracker } from "./ack-tracker.ts";
import { type ClientFrameHandler, dispatchClientFrame } from "./client-frames.ts";
import { closeWithError } from "./close-codes.ts";
import { SendQueue } from "./send-queue.ts";

/** y-websocket reconnects after 30 s without a message, and WebSocket pings do not count. */
const KEEPALIVE_FRAME = encodeAwarenessFrame([]);
/** The socket is terminated after this many heartbeats with no pong, message or send progress. */
const MAX_MISSED_HEARTBEATS = 6;
/** Above either limit, the socket is paused until the room commits some of its queued updates. */
const MAX_QUEUED = { updateCount: 1000, bytes: 4 * 1024 * 1024 };
/** A read-only client's larger updates are not decoded, which can take 45 times their size. */
const MAX_READ_ONLY_BYTES = 1024 * 1024;

const EMPTY_STATE_VECTOR = Y.encodeStateVector(new Map());

/** What a client declares in the query of its URL. */
interface ClientCapabilities {
  sendsNotices: boolean;
  deletesSeenEntries: boolean;
}

export interface SyncConnectionDependencies extends AccessDependencies {
  scheduler: FairScheduler;
}

/** One WebSocket connection to a room, using the y-websocket protocol. */
export class SyncConnection implements RoomConnection, PresenceConnection, ClientFrameHandler {
  readonly identity: PresenceIdentity;
  readonly #accessWatcher: AccessWatcher;
  readonly #sendQueue: SendQueue;
  readonly #rateLimiter: SocketRateLimiter;
  readonly #ackTracker = new AckTracker({
    requestStep2: () => this.send(this.#room.updateCache.createStep1Frame()),
    acknowledgeFlush: (id) => this.#sendNotice({ type: "saved", id }),
  });
  /**
   * Live updates are withheld until step 2 is sent. A client that lacks an update's dependencies
   * would leave its inserts pending, but apply its deletes.
   */
  #hasSentStep2 = false;
  #isClosed = false;
  #queuedBytes = 0;
  #missedHeartbeats = 0;
  readonly #socket: WebSocket;
  readonly #room: Room;
  readonly #caller: Caller;
  readonly #inputReservation: InputReservation;
  readonly #limits: Limits;
  readonly #sendsNotices: boolean;
  readonly #deletesSeenEntries: boolean;
  /** The state vector of the client's first sync step 1: what it had during its offline edits. */
  #initialState: Uint8Array | undefined;

  constructor(
    socket: WebSocket,
    room: Room,
    caller: Caller,
    { sendsNotices, deletesSeenEntries }: ClientCapabilities,
    dependencies: SyncConnectionDependencies,
  ) {
    const { limits, scheduler } = dependencies;
    this.#limits = limits;
    this.#socket = socket;
    this.#room = room;
    this.#caller = caller;
    this.#sendsNotices = sendsNotices;
    this.#deletesSeenEntries = deletesSeenEntries;
    this.#accessWatcher = new AccessWatcher(room, caller, dependencies, {
      onChange: (access) => {
        const hasPendingApprovals =
          (this.#accessWatcher.canReadHistory && room.record.state.approvals.length > 0) ||
          undefined;
        this.#sendNotice({ ...access, hasPendingApprovals });
      },
      // Sync step 1 makes the client resend the updates that were dropped while it was read-only.
      onWriteGranted: () => this.send(room.updateCache.createStep1Frame()),
      onRevoked: (reason) => this.close(reason),
    });
    this.identity = this.#accessWatcher.identity;
    const resetHeartbeat = (): void => {
      this.#missedHeartbeats = 0;
    };
    this.#sendQueue = new SendQueue(socket, limits.backlogBytes, {
      onProgress: resetHeartbeat,
      onPresenceWritable: () => room.presence.resumeConnection(this),
      onOverflow: () =>
        this.close(
          new GessoError(
            "unavailable",
            `The send backlog exceeds ${limits.backlogBytes} bytes. Reconnect to resync.`,
          ),
          CLOSE_CODES.tooSlow,
        ),
    });
    this.#inputReservation = new InputReservation(limits);
    const schedulerKey = createSchedulerKey(caller, room.record.state.id);
    this.#rateLimiter = new SocketRateLimiter(limits.framesPerSecond, scheduler, schedulerKey, () =>
      this.#applyBackpressure(),
    );
    socket.on("pong", resetHeartbeat).on("close", () => this.#dispose());
    socket.on("message", (frame: Buffer, isBinary) => {
      resetHeartbeat();
      this.#receiveFrame(frame, isBinary);
    });

    room.connections.add(this);
    this.#accessWatcher.checkAccess();
    this.send(room.updateCache.createStep1Frame());
    room.presence.addConnection(this);
  }

  onSyncStep1(stateVector: StateVector): void {
    this.#rateLimiter.chargeQuery();
    this.#initialState ??= stateVector.size ? Y.encodeStateVector(stateVector) : EMPTY_STATE_VECTOR;
    runMetered(this.#rateLimiter, () => this.#sendMissingUpdates(stateVector));
  }

  #sendMissingUpdates(stateVector: StateVector): void {
    const room = this.#room;
    const { canReadHistory } = this.#accessWatcher;
    const sendSyncResponse = (updates: Uint8Array[], step2: Uint8Array): void => {
      if (this.#isClosed) return;
      // The caller was demoted while the updates were loading.
      if (canReadHistory && !this.#accessWatcher.canReadHistory) {
        this.#sendMissingUpdates(stateVector);
        return;
      }
      const revisionFrames = this.#sendsNotices
        ? [encodeNoticeFrame(createRevisionNotice(room.record))]
        : [];
      // Step 2 triggers the client's `sync` event, so it must be sent last.
      this.#sendQueue.streamFrames([...updates, ...revisionFrames, step2]);
      this.#hasSentStep2 = true;
    };
    const response = canReadHistory
      ? room.updateCache.sendMissingUpdates(stateVector, sendSyncResponse)
      : room.sendRedactedUpdates(stateVector, sendSyncResponse);
    response.catch((error) => room.closeReason ?? room.closeOnError(error));
  }

  onUpdate(bytes: Uint8Array, isSyncStep2: boolean): void {
    const isSkipped = bytes.length > MAX_READ_ONLY_BYTES && !this.#accessWatcher.canWrite;
    if (!isSkipped) {
      const estimatedBytes = estimateClientUpdate(bytes, this.#limits.canvasMemoryBytes);
      this.#inputReservation.reserveBytes(estimatedBytes);
    }
    const update = decodeClientUpdate(isSkipped ? EMPTY_UPDATE : bytes);
    this.#ackTracker.recordSubmitted();
    this.#queuedBytes += update.bytes.length;
    this.#applyBackpressure();
    const hasLiveState = this.#hasSentStep2 && !isSyncStep2;
    this.#room.submitUpdate({
      sender: this,
      meter: this.#rateLimiter,
      caller: this.#caller,
      update,
      isSyncStep2,
      isSkipped,
      seenState: hasLiveState ? undefined : (this.#initialState ?? EMPTY_STATE_VECTOR),
      deletesSeenEntries: this.#deletesSeenEntries,
      // The adapter of release 0.1.0 requests notices, and declares no format.
      readsFormat2: this.#sendsNotices && !this.#deletesSeenEntries,
    });
  }

  get presenceOutput(): PresenceOutput {
    return this.#sendQueue;
  }

  onPresence(clientId: number, clock: number, readJson: () => string): void {
    this.#room.presence.receiveState(this, clientId, clock, readJson);
  }

  onPresenceQuery(): void {
    this.#rateLimiter.chargeQuery();
    this.#room.presence.sendAllStates(this);
  }

  onFlush(id: number): void {
    this.#ackTracker.requestFlush(id);
  }

  onBroadcast(broadcast: CommitBroadcast, sender: RoomConnection | undefined): void {
    if (broadcast.hasMetadataChanged) this.#accessWatcher.checkAccess();
    const { canReadHistory } = this.#accessWatcher;
    if (this.#hasSentStep2 && !this.#isClosed)
      this.#sendUpdate(canReadHistory ? broadcast : broadcast.getRedacted(), sender);
    if (this.#sendsNotices && canReadHistory)
      for (const notice of broadcast.getApprovalNotices()) this.#sendNotice(notice);
  }

  /** Without a `broadcast`, repeats the handshake, which loads the document that redaction needs. */
  #sendUpdate(broadcast: CommitBroadcast | undefined, sender: RoomConnection | undefined): void {
    if (!broadcast) {
      this.#hasSentStep2 = false;
      this.#sendMissingUpdates(Y.decodeStateVector(this.#initialState ?? EMPTY_STATE_VECTOR));
      return;
    }
    const { update } = broadcast;
    if (!update) return;
    if (this.#sendsNotices) this.send(broadcast.getNoticeFrame(update));
    else if (sender !== this) this.send(broadcast.getSyncFrame(update));
  }

  onUpdateSettled(clientUpdate: ClientUpdate): void {
    if (this.#isClosed) return;
    if (clientUpdate.outcome === "apply_failed") {
      this.close(new GessoError("invalid_input", "The Yjs update could not be applied."));
      return;
    }
    if (clientUpdate.outcome === "too_many_nodes") {
      this.close(createNodeLimitError(this.#limits.nodes));
      return;
    }
    if (clientUpdate.outcome === "too_much_memory") {
      this.close(createCanvasMemoryError(this.#limits.canvasMemoryBytes));
      return;
    }
    this.#queuedBytes -= clientUpdate.update.bytes.length;
    if (!this.#queuedBytes) this.#inputReservation.releaseAll();
    this.#ackTracker.recordSettled(clientUpdate);
    this.#applyBackpressure();
  }

  close(reason: GessoError, code?: number): void {
    this.#dispose();
    // A paused socket would never read the client's close frame.
    this.#socket.resume();
    closeWithError(this.#socket, reason, code);
  }

  send(frame: Uint8Array): void {
    if (!this.#isClosed) this.#sendQueue.send(frame);
  }

  sendHeartbeat(): void {
    if (++this.#missedHeartbeats > MAX_MISSED_HEARTBEATS) this.#socket.terminate();
    else this.#sendQueue.sendPing();
    this.send(KEEPALIVE_FRAME);
  }

  #applyBackpressure(): void {
    const shouldPause = !this.#isClosed && (this.#isQueueFull || this.#rateLimiter.isPaused);
    if (shouldPause !== this.#socket.isPaused) this.#socket[shouldPause ? "pause" : "resume"]();
  }

  get #isQueueFull(): boolean {
    return (
      this.#ackTracker.pendingCount > MAX_QUEUED.updateCount || this.#queuedBytes > MAX_QUEUED.bytes
    );
  }

  #receiveFrame(frame: Buffer, isBinary: boolean): void {
    if (this.#isClosed) return;
    try {
      if (!isBinary)
        throw new GessoError("invalid_input", "Received a text frame. Send binary frames.");
      this.#rateLimiter.chargeFrame(frame.length);
      dispatchClientFrame(frame, this.#limits, this);
    } catch (error) {
      this.close(error as GessoError);
    }
  }

  #sendNotice(notice: ServerNotice): void {
    if (this.#sendsNotices) this.send(encodeNoticeFrame(notice));
  }

  #dispose(): void {
    this.#inputReservation.releaseAll();
    this.#isClosed = true;
    this.#accessWatcher.close();
    this.#ackTracker.cancelResync();
    this.#sendQueue.clear();
    this.#room.connections.delete(this);
    this.#room.presence.removeConnection(this);
  }
}

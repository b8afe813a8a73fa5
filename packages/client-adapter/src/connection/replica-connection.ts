import { type ErrorCode, GessoError, type ServerNotice } from "@gesso/protocol";
import type { Awareness } from "y-protocols/awareness";
import type * as Y from "yjs";
import type { Lifetime } from "../common/lifetime.ts";
import { Emitter, ObservableValue } from "../common/observable.ts";
import { waitUntil } from "../common/wait-until.ts";
import type { TokenSource } from "../http/tokens.ts";
import { ServerOrigin, STORE_ORIGIN } from "../yjs/origins.ts";
import type { CanvasAddress } from "./address.ts";
import { getSyncLimits, type SyncLimits } from "./limits.ts";
import { OwnWriters } from "./own-writers.ts";
import { ReconnectManager } from "./reconnect-manager.ts";
import {
  type CanvasStatus,
  type ConnectionState,
  isSameStatus,
  type Revision,
  type SessionState,
} from "./status.ts";
import { SyncSocket } from "./sync-socket.ts";
import { UnsavedWrites } from "./unsaved-writes.ts";

/** Fatal errors that still allow edits: a token can be replaced, and an edit can reduce size. */
const RECOVERABLE_ERROR_CODES: ErrorCode[] = ["unauthenticated", "too_large"];

/** Syncs a document with the server, and derives the status from the server's acknowledgements. */
export class ReplicaConnection {
  readonly status: ObservableValue<CanvasStatus>;
  readonly revision = new ObservableValue<Revision | undefined>(undefined);
  readonly notices = new Emitter<ServerNotice>();
  /** Emits after every notice, transaction and reconnect event, even if `status` is unchanged. */
  readonly stateChanges = new Emitter();
  readonly unsavedWrites = new UnsavedWrites();
  readonly ownWriters: OwnWriters;
  readonly session: SessionState = { isReady: false, isStoredLocally: false };
  readonly getLimits = (): SyncLimits => getSyncLimits(this.session);
  readonly reconnectManager: ReconnectManager;
  readonly #socket: SyncSocket;
  #isFlushScheduled = false;
  /** The id of the current socket's handshake, once its sync step 2 is sent. */
  #handshakeId = 0;
  /** The latest acknowledgement. It counts once the server's state is in the document too. */
  #pendingAckId = 0;
  readonly #lifetime: Lifetime;

  constructor(
    address: CanvasAddress,
    doc: Y.Doc,
    awareness: Awareness,
    tokens: TokenSource,
    lifetime: Lifetime,
  ) {
    this.#lifetime = lifetime;
    this.ownWriters = new OwnWriters(doc);
    this.#socket = new SyncSocket(address, doc, awareness, this.getLimits, {
      onNotice: (notice) => this.#handleNotice(notice),
      // The server may have been restored from a backup, so each handshake needs its own ack.
      onStep2Sent: (serverStateVector) => {
        this.ownWriters.addMissing(serverStateVector, this.unsavedWrites.totalBytes > 0);
        this.#handshakeId = ++this.unsavedWrites.latestId;
        this.#requestAck();
      },
      onStep2Received: () => {
        this.reconnectManager.handleSynced();
        this.#applyAck();
        this.updateSession({ isReady: true });
      },
      onClose: (error) => this.reconnectManager.handleClose(error),
    });
    this.reconnectManager = new ReconnectManager(this.#socket, this.session, tokens, lifetime, () =>
      this.#publishStatus(),
    );
    this.status = new ObservableValue(this.#computeStatus(), isSameStatus);
    doc.on("update", (update, origin, _doc, transaction) => {
      if (origin instanceof ServerOrigin) return;
      if (transaction.local && origin !== STORE_ORIGIN)
        this.ownWriters.add([doc.clientID, transaction.beforeState.get(doc.clientID) ?? 0]);
      this.#sendLocalUpdate(update, origin);
    });
    // Published after the transaction has ended, so that a status listener can edit the document.
    doc.on("afterAllTransactions", () => this.#publishStatus());
    lifetime.onEnd(() => {
      this.#socket.close();
      this.#publishStatus();
    });
  }

  updateSession(patch: Partial<SessionState>): void {
    Object.assign(this.session, patch);
    this.#publishStatus();
  }

  /** Registers `bytes` of edits that an earlier session left unsaved in the local copy. */
  restoreUnsavedBytes(bytes: number): void {
    this.unsavedWrites.addWrite(bytes);
    this.#requestAck();
  }

  /** Returns the error that an edit would throw now, or `undefined` if edits are allowed. */
  getWriteError(): GessoError | undefined {
    if (this.#lifetime.hasEnded) return this.#lifetime.signal.reason;
    const { fatalError } = this.reconnectManager;
    if (fatalError && !RECOVERABLE_ERROR_CODES.includes(fatalError.code)) return fatalError;
    const { access, subject } = this.session;
    if (access?.canWrite ?? !(subject?.readOnly || subject?.agent || subject?.unknownScopes))
      return undefined;
    if (access?.readOnlyReason)
      return new GessoError("forbidden", `Cannot edit. ${access.readOnlyReason}`);
    if (!access && subject?.unknownScopes)
      return new GessoError(
        "forbidden",
        `Cannot edit until the server confirms that the scopes "${subject.unknownScopes}" allow writing.`,
      );
    return new GessoError(
      "forbidden",
      "Cannot edit: the canvas is read-only for this token. Use a user token with write access.",
    );
  }

  /** Resolves when `predicate` is true. Rejects on a fatal error, close or `signal` abort. */
  waitUntil(predicate: () => boolean, signal?: AbortSignal): Promise<void> {
    return waitUntil(this.stateChanges, signal, () => {
      if (predicate()) return true;
      this.#lifetime.signal.throwIfAborted();
      if (this.reconnectManager.fatalError) throw this.reconnectManager.fatalError;
      return false;
    });
  }

  /**
   * Resolves when the server has persisted all earlier edits. A server that was restored from a
   * backup lacks edits that it once acknowledged, so a new connection must confirm them again.
   */
  waitUntilSaved(): Promise<void> {
    const { lastWriteId } = this.unsavedWrites;
    const hasLocalEdits = this.unsavedWrites.hasLocalContent;
    return this.waitUntil(() => {
      const { acknowledgedId } = this.unsavedWrites;
      const { state } = this.status.get();
      if (acknowledgedId < lastWriteId) {
        if (state === "read-only") throw this.getWriteError();
        return false;
      }
      if (!hasLocalEdits || ["read-only", "refused", "closed"].includes(state)) return true;
      const { phase, isPaused } = this.reconnectManager;
      return isPaused || (phase === "synced" && acknowledgedId >= this.#handshakeId);
    });
  }

  #applyAck(): void {
    if (this.reconnectManager.phase !== "synced") return;
    this.unsavedWrites.acknowledge(this.#pendingAckId);
    if (this.#pendingAckId === this.unsavedWrites.latestId) this.ownWriters.acknowledgeAll();
  }

  #handleNotice(notice: ServerNotice): void {
    if (notice.type === "access") {
      this.session.access = notice;
      this.reconnectManager.handleAuthenticated();
    } else if (notice.type === "saved") {
      this.#pendingAckId = notice.id;
      this.#applyAck();
      this.reconnectManager.resetBackoff();
    } else if (notice.type === "revision") {
      const { canvasRevision, canvasUpdatedAt } = notice;
      this.revision.set({ canvasRevision, canvasUpdatedAt });
    }
    this.notices.emit(notice);
    this.#publishStatus();
  }

  #sendLocalUpdate(update: Uint8Array, origin: unknown): void {
    // A local copy is mostly saved already. `restoreUnsavedBytes` accounts for the remainder.
    this.unsavedWrites.hasLocalContent = true;
    if (origin === STORE_ORIGIN) this.unsavedWrites.latestId++;
    else this.unsavedWrites.addWrite(update.length);
    this.#socket.sendUpdate(update);
    if (this.#isFlushScheduled) return;
    this.#isFlushScheduled = true;
    queueMicrotask(() => {
      this.#isFlushScheduled = false;
      this.#requestAck();
    });
  }

  /** Sends a `flush` notice. The server replies `saved` once all earlier updates are persisted. */
  #requestAck(): void {
    this.#socket.sendNotice({ type: "flush", id: this.unsavedWrites.latestId });
  }

  #publishStatus(): void {
    this.status.set(this.#computeStatus());
    this.stateChanges.emit();
  }

  #computeState(): ConnectionState {
    const { lastWriteId, acknowledgedId, latestId } = this.unsavedWrites;
    const { phase, error, fatalError } = this.reconnectManager;
    if (this.#lifetime.hasEnded) return "closed";
    if (fatalError) return "refused";
    if (phase === "disconnected" || error) return "offline";
    if (phase !== "synced") return "connecting";
    if (!this.session.access?.canWrite) return "read-only";
    if (acknowledgedId < lastWriteId) return "saving";
    return acknowledgedId < latestId ? "connecting" : "saved";
  }

  #computeStatus(): CanvasStatus {
    const { access, isReady, isStoredLocally } = this.session;
    return {
      state: this.#computeState(),
      reason: this.reconnectManager.error,
      ready: isReady,
      unsaved: this.unsavedWrites.acknowledgedId < this.unsavedWrites.lastWriteId,
      storedLocally: isStoredLocally,
      canWrite: !this.getWriteError(),
      role: access?.role,
      identity: access?.identity,
      title: access?.title,
    };
  }
}

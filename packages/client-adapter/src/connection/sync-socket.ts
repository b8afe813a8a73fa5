import {
  type ClientNotice,
  decodeFrame,
  encodeNoticeFrame,
  encodeSyncFrame,
  GessoError,
  type ServerNotice,
  SYNC_STEPS,
} from "@gesso/protocol";
import { type Awareness, applyAwarenessUpdate, removeAwarenessStates } from "y-protocols/awareness";
import * as Y from "yjs";
import { ServerOrigin } from "../yjs/origins.ts";
import type { CanvasAddress } from "./address.ts";
import { AwarenessSocket } from "./awareness-socket.ts";
import type { SyncLimits } from "./limits.ts";

interface SyncSocketHandlers {
  onNotice(notice: ServerNotice): void;
  /** Sync step 2 was sent, with every update that the server was missing. */
  onStep2Sent(serverStateVector: Uint8Array): void;
  /** Sync step 2 was applied, so the document includes the server's state. */
  onStep2Received(): void;
  /** The socket failed or was closed by the server. `close()` does not call this. */
  onClose(error: GessoError): void;
}

/** The client side of the y-websocket protocol, with notices. The caller handles reconnects. */
export class SyncSocket {
  readonly #doc: Y.Doc;
  readonly #awareness: Awareness;
  readonly #getLimits: () => SyncLimits;
  readonly #handlers: SyncSocketHandlers;
  readonly #socket: AwarenessSocket;
  /** False until sync step 2 is sent. An earlier update could have missing dependencies. */
  #hasSentStep2 = false;

  constructor(
    address: CanvasAddress,
    doc: Y.Doc,
    awareness: Awareness,
    getLimits: () => SyncLimits,
    handlers: SyncSocketHandlers,
  ) {
    this.#doc = doc;
    this.#awareness = awareness;
    this.#getLimits = getLimits;
    this.#handlers = handlers;
    this.#socket = new AwarenessSocket(address, awareness, {
      onOpen: () => this.#socket.send(encodeSyncFrame(SYNC_STEPS.step1, Y.encodeStateVector(doc))),
      onMessage: (frame) => this.#handleFrame(frame),
      onClose: (error) => this.#closeWithError(error),
    });
  }

  /** Opens a socket with the query parameters `params`, and starts the sync handshake. */
  open(token: string, params: Record<string, string>): void {
    this.close();
    this.#socket.open(token, params);
  }

  /** Closes the socket, and removes the awareness states of all peers. */
  close(): void {
    this.#socket.close();
    this.#hasSentStep2 = false;
    const { clientID } = this.#awareness;
    const peerIds = [...this.#awareness.getStates().keys()].filter((id) => id !== clientID);
    removeAwarenessStates(this.#awareness, peerIds, this);
  }

  /** Sends a local update. Before the handshake it is dropped, because step 2 will include it. */
  sendUpdate(update: Uint8Array): void {
    if (!this.#hasSentStep2) return;
    const { updateBytes } = this.#getLimits();
    if (update.length <= updateBytes) {
      this.#socket.send(encodeSyncFrame(SYNC_STEPS.update, update));
      return;
    }
    const message = `An update of ${update.length} bytes exceeds updateBytes (${updateBytes}). Reconnecting to send it in the sync handshake.`;
    this.#closeWithError(new GessoError("unavailable", message));
  }

  sendNotice(notice: ClientNotice): void {
    if (this.#hasSentStep2) this.#socket.send(encodeNoticeFrame(notice));
  }

  /** Ignores unknown frame types, so that a newer server can add some. */
  #handleFrame(bytes: Uint8Array): void {
    const frame = decodeFrame(bytes);
    switch (frame.type) {
      case "sync":
        if (frame.step === SYNC_STEPS.step1) this.#sendStep2(frame.payload);
        else Y.applyUpdate(this.#doc, frame.payload, new ServerOrigin());
        if (frame.step === SYNC_STEPS.step2) this.#handlers.onStep2Received();
        break;
      case "notice":
        if (frame.update && frame.notice.type === "revision")
          Y.applyUpdate(this.#doc, frame.update, new ServerOrigin(frame.notice.authors));
        this.#handlers.onNotice(frame.notice);
        break;
      case "awareness":
        applyAwarenessUpdate(this.#awareness, frame.update, this);
        break;
      case "queryAwareness":
        this.#socket.sendLocalState();
    }
  }

  #sendStep2(serverStateVector: Uint8Array): void {
    const update = Y.encodeStateAsUpdate(this.#doc, serverStateVector);
    const { syncBytes } = this.#getLimits();
    if (update.length > syncBytes) {
      const message = `This replica has ${update.length} bytes to upload, which exceeds syncBytes (${syncBytes}). Undo some edits and reconnect, or export the canvas and import it.`;
      this.#closeWithError(new GessoError("too_large", message));
      return;
    }
    this.#socket.send(encodeSyncFrame(SYNC_STEPS.step2, update));
    this.#hasSentStep2 = true;
    this.#handlers.onStep2Sent(serverStateVector);
  }

  #closeWithError(error: GessoError): void {
    this.close();
    this.#handlers.onClose(error);
  }
}

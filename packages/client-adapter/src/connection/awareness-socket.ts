import { encodeAwarenessFrame, GessoError } from "@gesso/protocol";
import type { Awareness } from "y-protocols/awareness";
import { type CanvasAddress, openWebSocket } from "./address.ts";
import { toCloseError } from "./close-error.ts";

/** The server sends a keepalive frame every 10 s, so a socket that is idle this long is dead. */
const IDLE_TIMEOUT_MS = 30_000;
const IDLE_CHECK_INTERVAL_MS = 3000;

interface AwarenessSocketHandlers {
  onOpen?(): void;
  onMessage?(frame: Uint8Array): void;
  /** Called if the socket fails to open, closes or times out. `close()` does not call it. */
  onClose?(error: GessoError): void;
}

/**
 * A reopenable WebSocket that publishes the local awareness state: on open, on every change, and on
 * each periodic renewal by `Awareness`. It never sends a peer's state, and never reconnects.
 */
export class AwarenessSocket {
  readonly #address: CanvasAddress;
  readonly #awareness: Awareness;
  readonly #handlers: AwarenessSocketHandlers;
  #socket: WebSocket | undefined;
  #idleCheck: ReturnType<typeof setInterval> | undefined;

  constructor(
    address: CanvasAddress,
    awareness: Awareness,
    handlers: AwarenessSocketHandlers = {},
  ) {
    this.#address = address;
    this.#awareness = awareness;
    this.#handlers = handlers;
    // This also fires when the server reports the local client as removed. `Awareness` has then
    // incremented the clock, so peers accept the state again after a reconnect.
    awareness.on("update", (changes: Record<string, number[]>) => {
      if (Object.values(changes).some((clientIds) => clientIds.includes(awareness.clientID)))
        this.sendLocalState();
    });
  }

  /** Opens a new socket with the query parameters `params`, closing any previous one. */
  open(token: string, params: Record<string, string> = {}): void {
    this.close();
    try {
      this.#socket = openWebSocket(this.#address, token, params);
    } catch {
      // The original error is dropped because its message contains the token.
      const message = `Cannot open a WebSocket to ${this.#address.serverUrl}. Check that the token is well-formed, and that the page is allowed to connect to this URL.`;
      this.#handlers.onClose?.(new GessoError("unauthenticated", message));
      return;
    }
    let lastMessageAt = 0;
    this.#socket.onopen = () => {
      lastMessageAt = Date.now();
      this.#idleCheck = setInterval(() => {
        if (Date.now() - lastMessageAt > IDLE_TIMEOUT_MS) this.#handleClose();
      }, IDLE_CHECK_INTERVAL_MS);
      this.#handlers.onOpen?.();
      this.sendLocalState();
    };
    this.#socket.onmessage = ({ data }) => {
      lastMessageAt = Date.now();
      this.#handlers.onMessage?.(new Uint8Array(data));
    };
    this.#socket.onclose = (event) => this.#handleClose(event);
  }

  /** Tells peers that this client has left, and closes the socket. The local state is retained. */
  close(): void {
    this.#sendState(null);
    this.#releaseSocket();
  }

  /** Sends `frame`, or drops it if the socket is not open. */
  send(frame: Uint8Array<ArrayBuffer>): void {
    const socket = this.#socket;
    if (socket && socket.readyState === socket.OPEN) socket.send(frame);
  }

  sendLocalState(): void {
    this.#sendState(this.#awareness.getLocalState());
  }

  #sendState(state: object | null): void {
    if (!this.#socket) return;
    const { clientID: clientId, meta } = this.#awareness;
    const clock = meta.get(clientId)?.clock ?? 0;
    this.send(encodeAwarenessFrame([{ clientId, clock, json: JSON.stringify(state) }]));
  }

  #handleClose(event?: CloseEvent): void {
    this.#releaseSocket();
    this.#handlers.onClose?.(toCloseError(event));
  }

  #releaseSocket(): void {
    const socket = this.#socket;
    if (!socket) return;
    this.#socket = undefined;
    clearInterval(this.#idleCheck);
    // A closing socket can still deliver buffered messages, which must not reach the handlers.
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }
}

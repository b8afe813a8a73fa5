import {
  DOCUMENT_FORMAT,
  EPOCH_PARAM,
  FORMAT_PARAM,
  GessoError,
  NOTICES_PARAM,
} from "@gesso/protocol";
import type { Lifetime, Timer } from "../common/lifetime.ts";
import { computeBackoffMs } from "../http/backoff.ts";
import {
  isSameSubject,
  isWellFormedToken,
  parseTokenSubject,
  type TokenSource,
} from "../http/tokens.ts";
import { toCloseError } from "./close-error.ts";
import type { SessionState } from "./status.ts";
import type { SyncSocket } from "./sync-socket.ts";

/** The time allowed for fetching a token, connecting and receiving the `access` notice. */
const AUTH_TIMEOUT_MS = 30_000;

/** Reconnects a `SyncSocket` with backoff and token renewal, until an error is not retryable. */
export class ReconnectManager {
  phase: "connecting" | "authenticated" | "synced" | "disconnected" = "connecting";
  /** The error that closed the previous socket. Cleared when a new socket authenticates. */
  error: GessoError | undefined;
  readonly #timer: Timer;
  /** Identifies the current attempt, so that a late token cannot open a socket for an old one. */
  #attemptId = 0;
  #failureCount = 0;
  #token = "";
  /** A rejected token is renewed once. A second rejection is fatal. */
  #hasRenewedToken = false;
  /** True before the first `connect` and after `disconnect`. */
  isPaused = true;
  readonly #socket: SyncSocket;
  readonly #session: SessionState;
  readonly #tokens: TokenSource;
  readonly #lifetime: Lifetime;
  readonly #onChange: () => void;

  constructor(
    socket: SyncSocket,
    session: SessionState,
    tokens: TokenSource,
    lifetime: Lifetime,
    onChange: () => void,
  ) {
    this.#socket = socket;
    this.#session = session;
    this.#tokens = tokens;
    this.#lifetime = lifetime;
    this.#onChange = onChange;
    this.#timer = lifetime.createTimer();
    lifetime.addWindowListener(["online", "offline"], () => {
      if (!this.isPaused && !this.fatalError) this.connect();
    });
  }

  /** `error`, if it is not retryable. */
  get fatalError(): GessoError | undefined {
    return this.error?.retryable === false ? this.error : undefined;
  }

  /** Replaces the socket immediately, skipping any backoff delay. */
  connect(): void {
    if (this.#lifetime.hasEnded) return;
    this.#abortAttempt();
    if (this.fatalError) this.error = undefined;
    this.isPaused = false;
    this.#hasRenewedToken = false;
    this.phase = "connecting";
    void this.#openSocket();
    this.#onChange();
  }

  disconnect(): void {
    this.#abortAttempt();
    this.isPaused = true;
    this.phase = "disconnected";
    this.#onChange();
  }

  handleAuthenticated(): void {
    this.#timer.clear();
    this.error = undefined;
    this.#hasRenewedToken = false;
    if (this.phase !== "synced") this.phase = "authenticated";
  }

  handleSynced(): void {
    this.phase = "synced";
  }

  /** Called on a `saved` notice only: a server can accept connections while its writes fail. */
  resetBackoff(): void {
    this.#failureCount = 0;
  }

  handleClose(error: GessoError): void {
    if (this.isPaused) return;
    this.#abortAttempt();
    if (error.code === "unauthenticated") this.#tokens.invalidateToken(this.#token);
    if (error.code === "unauthenticated" && this.#tokens.isRenewable && !this.#hasRenewedToken) {
      this.#hasRenewedToken = true;
      this.phase = "connecting";
      void this.#openSocket();
    } else {
      this.error = refineTokenError(error, this.#token);
      this.phase = "disconnected";
      if (error.retryable)
        this.#timer.set(computeBackoffMs(this.#failureCount++), () => void this.#openSocket());
    }
    this.#onChange();
  }

  #abortAttempt(): void {
    this.#attemptId++;
    this.#timer.clear();
    this.#tokens.discardPendingRequest();
    this.#socket.close();
  }

  async #openSocket(): Promise<void> {
    const attemptId = ++this.#attemptId;
    this.#token = "";
    this.#timer.set(AUTH_TIMEOUT_MS, () => this.handleClose(toCloseError()));
    const token = await this.#tokens.getToken().catch((error: GessoError) => error);
    if (attemptId !== this.#attemptId || this.#lifetime.hasEnded) return;
    if (token instanceof GessoError) return this.handleClose(token);
    const subject = parseTokenSubject(token);
    this.#session.subject ??= subject;
    // Unsaved edits must not be attributed to a different user.
    if (subject && this.#session.subject && !isSameSubject(subject, this.#session.subject)) {
      this.#tokens.invalidateToken(token);
      const message = `The token for user "${subject.person}" has a different user, tenant or agent than this connection. Close the canvas and connect again with the new token.`;
      return this.handleClose(new GessoError("forbidden", message));
    }
    const epoch = this.#session.access?.epoch;
    this.#token = token;
    this.#socket.open(token, {
      [NOTICES_PARAM]: "1",
      [FORMAT_PARAM]: String(DOCUMENT_FORMAT),
      ...(epoch && { [EPOCH_PARAM]: epoch }),
    });
  }
}

/** The server ignores a subprotocol that is not a JWT, so it reports such a token as missing. */
function refineTokenError(error: GessoError, token: string): GessoError {
  if (error.code !== "unauthenticated" || !token || isWellFormedToken(token)) return error;
  return new GessoError(
    "unauthenticated",
    "The token is malformed: it is not a JWT. Create one with `gesso token --user NAME`.",
  );
}

import { CLOSE_CODES, type GessoError } from "@gesso/protocol";
import { WebSocket } from "ws";

const CLOSE_CODE_BY_STATUS: Partial<Record<GessoError["status"], number>> = {
  400: CLOSE_CODES.malformed,
  401: CLOSE_CODES.unauthenticated,
  403: CLOSE_CODES.forbidden,
  404: CLOSE_CODES.notFound,
  413: CLOSE_CODES.tooLarge,
  429: CLOSE_CODES.rateLimited,
  503: CLOSE_CODES.unavailable,
};

/** The WebSocket protocol's limit on the UTF-8 length of a close reason. */
const MAX_REASON_BYTES = 123;
const MESSAGE_TOO_BIG = 1009;

export function closeWithError(
  socket: WebSocket,
  error: GessoError,
  code = CLOSE_CODE_BY_STATUS[error.status],
): void {
  const { read: charCount } = new TextEncoder().encodeInto(
    error.message,
    new Uint8Array(MAX_REASON_BYTES),
  );
  socket.close(code ?? CLOSE_CODES.internalError, error.message.slice(0, charCount));
}

/** Replaces close code 1009 from `ws`, on which y-websocket would resend the frame indefinitely. */
export class ServerWebSocket extends WebSocket {
  override close(code?: number, reason?: string | Buffer): void {
    if (code === MESSAGE_TOO_BIG)
      super.close(CLOSE_CODES.tooLarge, "The frame exceeds the size limit.");
    else super.close(code, reason);
  }
}

import { decodeFrame, GessoError, NOTICES_PARAM } from "@gesso/protocol";
import { type CanvasAddress, openWebSocket } from "./address.ts";
import { toCloseError } from "./close-error.ts";
import type { SessionAccess } from "./status.ts";

const PROBE_TIMEOUT_MS = 1500;

/**
 * Checks `cachedAccess` with the server. This must precede loading a local copy, because updates
 * cannot be removed from a `Y.Doc`.
 *
 * @returns The current access; `cachedAccess` if the server is unreachable or rejects the token; or
 *   `undefined` if the canvas was deleted, was recreated, or is no longer shared with the user.
 */
export async function revalidateAccess(
  cachedAccess: SessionAccess,
  address: CanvasAddress,
  token: string,
): Promise<SessionAccess | undefined> {
  const result = await probeAccess(address, token).catch(() => cachedAccess);
  if (result instanceof GessoError)
    return result.retryable || result.status === 401 ? cachedAccess : undefined;
  return result.epoch === cachedAccess.epoch ? result : undefined;
}

/** Reads the `access` notice, a socket's first frame, without syncing. A timeout is retryable. */
async function probeAccess(
  address: CanvasAddress,
  token: string,
): Promise<SessionAccess | GessoError> {
  const socket = openWebSocket(address, token, { [NOTICES_PARAM]: "1" });
  const { promise, resolve } = Promise.withResolvers<SessionAccess | GessoError>();
  const timeout = setTimeout(() => resolve(toCloseError()), PROBE_TIMEOUT_MS);
  socket.onclose = (event) => resolve(toCloseError(event));
  socket.onmessage = ({ data }) => {
    const frame = decodeFrame<SessionAccess>(new Uint8Array(data));
    if (frame.type === "notice") resolve(frame.notice);
  };
  const result = await promise;
  clearTimeout(timeout);
  socket.onmessage = null;
  socket.close();
  return result;
}

import { GessoError, toClientError } from "@gesso/protocol";
import { APICallError, RetryError } from "ai";

/** Converts a model or media provider's error to one that is safe to show to canvas members. */
export function toProviderError(serviceName: string, thrown: unknown): GessoError {
  const cause = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
  if (cause instanceof GessoError) return cause;
  const status = APICallError.isInstance(cause) ? cause.statusCode : undefined;
  const createError = (code: GessoError["code"], problem: string): GessoError =>
    new GessoError(code, `The ${serviceName} ${problem}`, undefined, { cause });
  if (status === 429)
    return createError("rate_limited", "rate limit was exceeded (429). Retry later.");
  // The response body is omitted, because an authentication error can contain the API key.
  if (status === 401 || status === 403) {
    return createError(
      "forbidden",
      `rejected this server's API key (${status}). Ask the server's operator to check it.`,
    );
  }
  if (status && status >= 400 && status < 500) {
    const reason = (cause as Error).message.slice(0, 300);
    return createError("invalid_input", `rejected the request (${status}): ${reason}`);
  }
  if ((cause as Error | undefined)?.name === "TimeoutError") {
    return createError("unavailable", "request timed out. Retry later.");
  }
  return createError(
    "unavailable",
    `failed${status && status >= 500 ? ` (${status})` : ""}. Retry later.`,
  );
}

/** Returns the first unexpected error in the `cause` chain, or undefined if there is none. */
export function getInternalCause(error: unknown): unknown {
  return toClientError(error) ? getInternalCause((error as Error).cause) : error;
}

import { CLOSE_CODES, type ErrorCode, GessoError } from "@gesso/protocol";

const ERROR_CODE_BY_CLOSE_CODE: Partial<Record<number, ErrorCode>> = {
  [CLOSE_CODES.unauthenticated]: "unauthenticated",
  [CLOSE_CODES.forbidden]: "forbidden",
  [CLOSE_CODES.notFound]: "not_found",
  [CLOSE_CODES.tooLarge]: "too_large",
  [CLOSE_CODES.rateLimited]: "rate_limited",
};

/** Converts a close event, or a timeout without one, to an error. Codes 44xx are not retryable. */
export function toCloseError(event?: Pick<CloseEvent, "code" | "reason">): GessoError {
  const { code = 0, reason = "" } = event ?? {};
  const isClientError = code >= 4400 && code < 4500;
  return new GessoError(
    ERROR_CODE_BY_CLOSE_CODE[code] ?? (isClientError ? "invalid_input" : "unavailable"),
    reason ||
      `The server is unreachable: the WebSocket ${event ? `closed with code ${code}` : "timed out"}.`,
  );
}

import { GessoError, toClientError } from "@gesso/protocol";
import type { Logger } from "pino";

const UNWRITABLE_MESSAGES = {
  disk_full: "Cannot write, because the disk is full. Retry when space has been freed.",
  read_only: "Cannot write, because the storage is read-only. Retry when it is writable.",
};

type UnwritableReason = keyof typeof UNWRITABLE_MESSAGES;

/** Matches the `code` of an error from the file system, SQLite or PostgreSQL. */
const UNWRITABLE_CODE_PATTERNS: [UnwritableReason, RegExp][] = [
  ["disk_full", /^(ENOSPC|EDQUOT|SQLITE_FULL|SQLITE_IOERR_SHMSIZE|53100)$/],
  ["read_only", /^(EROFS|SQLITE_READONLY\w*|25006)$/],
];

/** Storage rejected a write, and stored none of it. It can still serve reads. */
export class StorageUnwritableError extends GessoError {
  readonly reason: UnwritableReason;

  constructor(reason: UnwritableReason, options?: ErrorOptions) {
    super("unavailable", UNWRITABLE_MESSAGES[reason], { reason }, options);
    this.reason = reason;
  }
}

/** Returns undefined unless `cause` reports a full disk or read-only storage. */
export function toUnwritableError(cause: unknown): StorageUnwritableError | undefined {
  if (cause instanceof StorageUnwritableError) return cause;
  const code = String((cause as { code?: unknown } | undefined)?.code);
  const [reason] = UNWRITABLE_CODE_PATTERNS.find(([, pattern]) => pattern.test(code)) ?? [];
  return reason && new StorageUnwritableError(reason, { cause });
}

/**
 * Returns an error that is safe to send to a client. An unexpected `error` is logged and replaced
 * by a generic one, so that its details do not leak.
 */
export function toResponseError(error: unknown, logger: Logger): GessoError {
  const clientError = toClientError(error) ?? toUnwritableError(error);
  if (clientError?.code === "unavailable" && clientError.cause)
    logger.warn({ err: clientError.cause }, clientError.message);
  if (clientError) return clientError;
  logger.error({ err: error }, "request failed");
  return new GessoError(
    "internal",
    "Internal server error. The cause is in the server log. Retry the request.",
  );
}

/** Used both when canvas `id` does not exist and when the caller has no access, to hide which. */
export function createCanvasNotFoundError(id: string): GessoError {
  return new GessoError("not_found", `There is no canvas "${id.slice(0, 128)}" for this caller.`);
}

export function createCanvasIdInUseError(id: string): GessoError {
  return new GessoError(
    "already_exists",
    `Canvas "${id}" cannot be brought back, because another canvas has that id. Delete that canvas first.`,
  );
}

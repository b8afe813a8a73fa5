import {
  type FieldPath,
  formatPath,
  InputError,
  type JsonObject,
  type PathError,
} from "@gesso/canvas-doc";
import type { z } from "zod";

const HTTP_STATUS_BY_CODE = {
  invalid_input: 400,
  node_not_found: 400,
  unauthenticated: 401,
  forbidden: 403,
  policy_denied: 403,
  approval_rejected: 403,
  approval_mismatch: 403,
  not_found: 404,
  revision_not_found: 404,
  already_exists: 409,
  operation_id_reused: 409,
  conflict: 409,
  unknown_revision: 409,
  approval_closed: 409,
  cursor_expired: 410,
  too_large: 413,
  rate_limited: 429,
  internal: 500,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof HTTP_STATUS_BY_CODE;
export const ERROR_CODES = Object.keys(HTTP_STATUS_BY_CODE) as [ErrorCode, ...ErrorCode[]];

/** `path` identifies the invalid field, such as `operationPlan.mediaItems[0].url`. */
type ErrorDetails = JsonObject & { path?: string };
export type ErrorBody = {
  code: ErrorCode;
  message: string;
  retryable: boolean;
  details?: ErrorDetails;
};

/** The error type of the library and the HTTP API. `status` and `retryable` derive from `code`. */
export class GessoError extends Error {
  override name = "GessoError";
  readonly code: ErrorCode;
  readonly details: ErrorDetails | undefined;

  constructor(code: ErrorCode, message: string, details?: ErrorDetails, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.details = details;
  }

  get status(): (typeof HTTP_STATUS_BY_CODE)[ErrorCode] {
    return HTTP_STATUS_BY_CODE[this.code];
  }

  get retryable(): boolean {
    return this.status === 429 || this.status >= 500;
  }

  toJSON(): ErrorBody {
    const { code, message, retryable, details } = this;
    return { code, message, retryable, ...(details && { details }) };
  }
}

/** An `InputError` with an error code, as callers of the public API and HTTP clients receive it. */
class FieldError extends GessoError implements PathError {
  readonly #inputError: InputError;

  constructor(code: ErrorCode, inputError: InputError) {
    super(code, inputError.message, { path: formatPath(inputError.path) });
    this.#inputError = inputError;
  }

  withPathPrefix(prefix: FieldPath): FieldError {
    return new FieldError(this.code, this.#inputError.withPathPrefix(prefix));
  }
}

/**
 * Creates the client error for one invalid field.
 *
 * @param path The path of the field. It becomes `details.path` and the start of the message.
 * @param problem The rest of the message, such as "must be an array".
 */
export function createFieldError(
  path: FieldPath,
  problem: string,
  code: ErrorCode = "invalid_input",
): GessoError {
  return new FieldError(code, new InputError(path, problem));
}

/** Converts `error` to a `GessoError`. Returns `undefined` if `error` is unexpected. */
export function toClientError(error: unknown): GessoError | undefined {
  if (error instanceof GessoError) return error;
  if (!(error instanceof InputError)) return undefined;
  return new FieldError(error.isTooLarge ? "too_large" : "invalid_input", error);
}

/** Runs `callback`, and rethrows an `InputError` as the `GessoError` that public calls document. */
export function withClientErrors<T>(callback: () => T): T {
  try {
    return callback();
  } catch (error) {
    throw toClientError(error) ?? error;
  }
}

/** An array limit of at least this many items is a size limit, reported as `too_large`. */
const MIN_SIZE_LIMIT_ITEMS = 100;

/** The length at which a received string is truncated in an error message. */
const MAX_RECEIVED_LENGTH = 40;
const MAX_LISTED_FIELDS = 12;

/** The issues whose message omits the received value. `invalid_union` covers discriminators. */
const VALUE_ISSUE_CODES = new Set(["invalid_value", "invalid_format", "invalid_union", "custom"]);

/** Messages are logged, so they omit these fields' values. A URL can embed credentials. */
const SECRET_FIELD_PATTERN = /token|nonce|secret|key|password|url/i;

/** Parses `input` with `schema`. Throws a `GessoError` with the path of the first invalid field. */
export function parseInput<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const { issues } = result.error;
  const issue = issues[0] as z.core.$ZodIssue;
  const path = issue.path as FieldPath;
  if (issue.code === "unrecognized_keys") {
    const problem = describeUnknownField(schema, input, 0);
    throw createFieldError([...path, ...issue.keys.slice(0, 1)], problem);
  }
  if (
    issue.code === "too_big" &&
    issue.origin === "array" &&
    issue.maximum >= MIN_SIZE_LIMIT_ITEMS
  ) {
    throw createFieldError(path, `exceeds the limit of ${issue.maximum} items`, "too_large");
  }
  let problem = `is not valid: ${issue.message.replace(/^Invalid \w+: /, "")}`;
  const value = path.reduce((parent, key) => Object(parent)[key], input);
  if (value === undefined) {
    // A missing field with an unknown sibling is probably misspelled.
    const parentPath = formatPath(path.slice(0, -1));
    for (const [index, otherIssue] of issues.entries()) {
      if (otherIssue.code !== "unrecognized_keys") continue;
      if (formatPath(otherIssue.path as FieldPath) !== parentPath) continue;
      problem += `; ${otherIssue.keys[0]} ${describeUnknownField(schema, input, index)}`;
      break;
    }
  } else if (VALUE_ISSUE_CODES.has(issue.code) && !SECRET_FIELD_PATTERN.test(formatPath(path))) {
    problem += describeReceivedValue(value);
  }
  throw createFieldError(path, problem);
}

/** Returns a message suffix that names `value`, or "" if `value` is not a JSON primitive. */
function describeReceivedValue(value: unknown): string {
  if (typeof value === "string") {
    const ellipsis = value.length > MAX_RECEIVED_LENGTH ? "…" : "";
    return ` (received ${JSON.stringify(value.slice(0, MAX_RECEIVED_LENGTH) + ellipsis)})`;
  }
  const isPrimitive = value === null || typeof value === "number" || typeof value === "boolean";
  return isPrimitive ? ` (received ${value})` : "";
}

/**
 * Describes the `unrecognized_keys` issue at `issueIndex`. It parses `input` again, because zod
 * exposes an issue's object schema only to an error map, which would slow down successful parses.
 */
function describeUnknownField(schema: z.ZodType, input: unknown, issueIndex: number): string {
  const { error } = schema.safeParse(input, {
    error({ code, inst }) {
      if (code !== "unrecognized_keys") return undefined;
      const names = Object.keys((inst as z.ZodObject | undefined)?.shape ?? {});
      const isListed = names.length > 0 && names.length <= MAX_LISTED_FIELDS;
      return `is not a known field${isListed ? ` (valid fields: ${names.join(", ")})` : ""}`;
    },
  });
  return error?.issues[issueIndex]?.message ?? "is not a known field";
}

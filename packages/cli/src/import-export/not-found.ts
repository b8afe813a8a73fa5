import { GessoError } from "@gesso/protocol";

/**
 * A rejection handler that converts a `not_found` error to undefined, and rethrows other errors.
 */
export function catchNotFound(error: unknown): undefined {
  if (!(error instanceof GessoError) || error.code !== "not_found") throw error;
}

import type { JWTPayload } from "jose";
import { type Caller, createUnauthenticatedError } from "./caller.ts";

/** The tolerated difference between the clocks of a token's issuer and of this server. */
export const CLOCK_SKEW_SECONDS = 30;

/** In seconds this is the year 5138, and in milliseconds 1973, so it separates the two units. */
export const MAX_TIMESTAMP_SECONDS = 1e11;

/**
 * Validates `exp`, `nbf` and `iat`, and returns the caller's expiry times.
 *
 * @param expirySkewSeconds The tolerance after `exp`.
 */
export function validateTokenLifetime(
  claims: JWTPayload,
  expirySkewSeconds: number,
): Pick<Caller, "expiresAt" | "maxDerivedExpiresAt"> {
  const nowMs = Date.now();
  if (claims.exp === undefined)
    throw createUnauthenticatedError(
      'The token has no "exp" claim. Set it to the expiry in seconds since the Unix epoch.',
    );
  for (const claim of ["exp", "nbf", "iat"] as const) {
    const seconds = claims[claim] ?? 0;
    if (seconds >= MAX_TIMESTAMP_SECONDS)
      throw createUnauthenticatedError(
        `The token's "${claim}" claim is ${seconds}. It must be in seconds since the Unix epoch, not in milliseconds.`,
      );
    if (claim !== "exp" && seconds > nowMs / 1000 + CLOCK_SKEW_SECONDS)
      throw createUnauthenticatedError(
        `The token's "${claim}" claim is more than ${CLOCK_SKEW_SECONDS} seconds in the future. Check the clock of its issuer.`,
      );
  }
  const claimedExpiresAt = claims.exp * 1000;
  const expiresAt = claimedExpiresAt + expirySkewSeconds * 1000;
  if (expiresAt <= nowMs)
    throw createUnauthenticatedError("The token has expired. Request a new token.");
  return {
    expiresAt,
    maxDerivedExpiresAt: claimedExpiresAt > nowMs ? claimedExpiresAt : expiresAt,
  };
}

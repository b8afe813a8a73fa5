import { createHmac } from "node:crypto";
import type { JWTPayload } from "jose";

// Members can read a link's name, and a host can let its users choose theirs. The tokens of a link
// and of its delegations are therefore signed with a key that no host signs with.

/** The `kid` header of a token that is signed with the link key. */
export const LINK_KEY_ID = "gesso-share-link";
export const LINK_TOKEN_TTL_MS = 90 * 86_400_000;

export function deriveLinkKey(secret: string): Buffer<ArrayBuffer> {
  return createHmac("sha256", secret).update("share link").digest();
}

/** The id of a link that version 0.1.0 created has 24 digits, and that of a later link has 32. */
export function isLegacyLinkUser(user: string): boolean {
  return /^link:[0-9a-f]{24}(:|$)/.test(user);
}

/** Recognizes the token of such a link or its delegation, which was signed with the secret itself. */
export function isLegacyLinkToken({ sub = "", canvas, iat, exp, ...claims }: JWTPayload): boolean {
  if (!isLegacyLinkUser(sub) || !canvas || !iat || !exp) return false;
  if (claims.delegation && claims.act) return true;
  // `iat` was rounded down and `exp` up.
  const roundingSeconds = exp - iat - LINK_TOKEN_TTL_MS / 1000;
  return (
    (roundingSeconds === 0 || roundingSeconds === 1) &&
    Object.keys(claims).every((claim) => claim === "tenant")
  );
}

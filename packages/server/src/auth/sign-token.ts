import {
  createFieldError,
  hasShareLinkPrefix,
  parseInput,
  principalNameSchema,
} from "@gesso/protocol";
import { SignJWT } from "jose";
import { z } from "zod";
import { deriveLinkKey, LINK_KEY_ID } from "./link-tokens.ts";
import { validateSecret } from "./secret.ts";
import { MAX_TIMESTAMP_SECONDS } from "./token-lifetime.ts";

export interface TokenOptions {
  secret: string;
  user: string;
  /** The name of an agent that acts for `user`. */
  agent?: string;
  /** The display name that other users see in presence. */
  name?: string;
  tenant?: string;
  canvas?: string;
  scope?: "read" | "service";
  /** The lifetime in milliseconds. Defaults to one hour. */
  ttl?: number;
  /** The expiry in milliseconds since the Unix epoch. Overrides `ttl`. */
  expiresAt?: number;
  /** Set by the server on a delegation's token, so that the token can be revoked. */
  delegationId?: string;
}

const DEFAULT_TTL_MS = 3_600_000;

/** Without validation, a misspelled `scope` could produce a token with full access. */
const tokenOptionsSchema = z.object({
  secret: z.string().min(1),
  user: principalNameSchema,
  agent: principalNameSchema.optional(),
  tenant: principalNameSchema.optional(),
  canvas: principalNameSchema.optional(),
  scope: z.enum(["read", "service"]).optional(),
  ttl: z.number("expected a number of milliseconds, such as 3600000 for one hour").optional(),
  expiresAt: z.number("expected a number of milliseconds since the Unix epoch").optional(),
});

/**
 * Signs an HS256 JWT that a server with the same secret accepts.
 *
 * @param options The server's `secret`, the `user`, and optional restrictions and expiry.
 */
export function signToken(options: TokenOptions): Promise<string> {
  return signClaims(options, false);
}

/** Signs the token of a share link or a delegation, which only the server issues. */
export function signServerToken(options: TokenOptions): Promise<string> {
  return signClaims(options, hasShareLinkPrefix(options.user));
}

async function signClaims(options: TokenOptions, usesLinkKey: boolean): Promise<string> {
  parseInput(tokenOptionsSchema, options);
  const { secret, user, agent, name, tenant, canvas, scope, delegationId, expiresAt } = options;
  validateSecret(secret);
  const exp = Math.ceil((expiresAt ?? Date.now() + (options.ttl ?? DEFAULT_TTL_MS)) / 1000);
  if (exp >= MAX_TIMESTAMP_SECONDS)
    throw createFieldError(
      [expiresAt === undefined ? "ttl" : "expiresAt"],
      `${expiresAt ?? options.ttl} is too large. It must be in milliseconds`,
    );
  const act = agent === undefined ? undefined : { sub: agent };
  return new SignJWT({ sub: user, act, name, tenant, canvas, scope, delegation: delegationId })
    .setProtectedHeader({ alg: "HS256", typ: "JWT", kid: usesLinkKey ? LINK_KEY_ID : undefined })
    .setIssuedAt()
    .setExpirationTime(exp)
    .sign(usesLinkKey ? deriveLinkKey(secret) : Buffer.from(secret));
}

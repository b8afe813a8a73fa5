import {
  GESSO_SCOPES,
  GessoError,
  hasShareLinkPrefix,
  parseTokenScopes,
  type ScopeMapping,
  tokenClaimsSchema,
} from "@gesso/protocol";
import {
  createRemoteJWKSet,
  decodeProtectedHeader,
  errors,
  type JWTPayload,
  jwtVerify,
} from "jose";
import { type Caller, createUnauthenticatedError } from "./caller.ts";
import { deriveLinkKey, isLegacyLinkToken, LINK_KEY_ID } from "./link-tokens.ts";
import { validateSecret } from "./secret.ts";
import { CLOCK_SKEW_SECONDS, validateTokenLifetime } from "./token-lifetime.ts";

/** An external identity provider. `audience` is required to reject its tokens for other apps. */
export interface JwksOptions {
  url: string;
  audience: string;
  issuer?: string;
  /** The provider's scope names. Defaults: `read: ["read"]`, `write: ["write"]`, `service: []`. */
  scopes?: Partial<ScopeMapping>;
}

export type Authenticate = (token: string | undefined) => Promise<Caller>;

type Signer = "host" | "link" | "provider";

/** Disables jose's time comparisons, because `validateTokenLifetime` reports which one failed. */
const clockTolerance = Number.MAX_SAFE_INTEGER;

export function createAuthenticator(secret: string, jwks?: JwksOptions): Authenticate {
  validateSecret(secret);
  const hostKey = importHmacKey(Buffer.from(secret));
  const linkKey = importHmacKey(deriveLinkKey(secret));
  const provider = jwks && { ...jwks, keys: createRemoteJWKSet(new URL(jwks.url)) };
  const { read = GESSO_SCOPES.read, write = GESSO_SCOPES.write, service = [] } = jwks?.scopes ?? {};
  const providerScopes = { read, write, service };

  async function verifySignature(token: string): Promise<{ payload: JWTPayload; signer: Signer }> {
    const { alg, kid } = decodeTokenHeader(token);
    const usesJwks = provider && alg !== "HS256";
    try {
      if (usesJwks) {
        const { keys, audience, issuer } = provider;
        const { payload } = await jwtVerify(token, keys, { audience, issuer, clockTolerance });
        return { payload, signer: "provider" };
      }
      const key = await (kid === LINK_KEY_ID ? linkKey : hostKey);
      const { payload } = await jwtVerify(token, key, { algorithms: ["HS256"], clockTolerance });
      return {
        payload,
        signer: kid === LINK_KEY_ID || isLegacyLinkToken(payload) ? "link" : "host",
      };
    } catch (cause) {
      if (cause instanceof errors.JWTClaimValidationFailed) throw createClaimError(cause.claim);
      if (!usesJwks || isInvalidTokenError(cause))
        throw createUnauthenticatedError(
          "The token is malformed, or its signature is not valid for this server.",
        );
      throw new GessoError(
        "unavailable",
        "Cannot fetch the identity provider's JWKS. Retry the request.",
        undefined,
        { cause },
      );
    }
  }

  return async (token) => {
    if (!token)
      throw createUnauthenticatedError(
        "A token is required. Create one with `gesso token --user NAME`.",
      );
    const { payload, signer } = await verifySignature(token);
    const isProviderToken = signer === "provider";
    // Only this server issues delegations, so a provider's claim of that name has another meaning.
    const { data: claims, error } = tokenClaimsSchema.safeParse(
      isProviderToken ? { ...payload, delegation: undefined } : payload,
    );
    if (error) throw createClaimError(error.issues[0]?.path.join("."));
    const { sub: person, act, name, tenant, canvas, delegation: delegationId } = claims;
    // A delegation ends at the time that the log records, which came from the server's own clock.
    const lifetime = validateTokenLifetime(payload, delegationId ? 0 : CLOCK_SKEW_SECONDS);
    if (hasShareLinkPrefix(person) && signer !== "link")
      throw createUnauthenticatedError(
        `The token's "sub" claim starts with "link:", which is reserved for the tokens of share links.`,
      );
    const scopes = parseTokenScopes(claims, isProviderToken ? providerScopes : GESSO_SCOPES);
    const readOnlyReason = getReadOnlyReason(scopes, isProviderToken);
    return {
      person,
      agent: act?.sub,
      name,
      tenant,
      canvas,
      readOnly: readOnlyReason !== undefined,
      readOnlyReason,
      service: scopes.isService && !act,
      delegationId,
      ...lifetime,
    };
  };
}

function getReadOnlyReason(
  { hasOnlyReadScope, unknownScopes }: ReturnType<typeof parseTokenScopes>,
  isProviderToken: boolean,
): string | undefined {
  if (hasOnlyReadScope) return "The token is read-only: it has a read scope and no write scope.";
  if (!unknownScopes) return undefined;
  const remedy = isProviderToken
    ? "The server's operator can map one with --jwt-write-scopes or jwks.scopes.write."
    : 'Add the scope "write".';
  return `The token is read-only: none of its scopes "${unknownScopes.slice(0, 200)}" is known to mean write. ${remedy}`;
}

function createClaimError(claim: string | undefined): GessoError {
  return createUnauthenticatedError(`The token's "${claim}" claim is missing or invalid.`);
}

function importHmacKey(bytes: Buffer<ArrayBuffer>) {
  return crypto.subtle.importKey("raw", bytes, { name: "HMAC", hash: "SHA-256" }, false, [
    "verify",
  ]);
}

function decodeTokenHeader(token: string): { alg?: string; kid?: string } {
  try {
    return decodeProtectedHeader(token);
  } catch {
    return { alg: "HS256" };
  }
}

/** Distinguishes an invalid token from a provider outage, after which the client should retry. */
function isInvalidTokenError(error: unknown): boolean {
  const providerErrorCodes = ["ERR_JOSE_GENERIC", "ERR_JWKS_TIMEOUT", "ERR_JWKS_INVALID"];
  return error instanceof errors.JOSEError && !providerErrorCodes.includes(error.code);
}

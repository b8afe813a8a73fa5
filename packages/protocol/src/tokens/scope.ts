import type { TokenClaims } from "./claims.ts";

// This module has no runtime dependency on the claims schema, since browsers load it.

/** The scopes that OpenID Connect defines. They neither grant nor restrict access to a canvas. */
const OPENID_SCOPES = ["openid", "profile", "email", "address", "phone", "offline_access"];

/** The scope names that mean each kind of access. */
export type ScopeMapping = Record<"read" | "write" | "service", readonly string[]>;

/** The mapping for tokens that are signed with the server's secret. */
export const GESSO_SCOPES: ScopeMapping = {
  read: ["read"],
  write: ["write"],
  service: ["service"],
};

/** The identity that a token authenticates. */
export type TokenSubject = {
  person: string;
  tenant?: string;
  agent?: string;
  readOnly?: boolean;
  /** Set if only the server's scope mapping decides whether the token can write. */
  unknownScopes?: string;
};

/** Interprets `scope` and `scp`. Clients pass unverified claims, so they can be of any type. */
export function parseTokenScopes(
  { scope, scp }: { scope?: unknown; scp?: unknown },
  mapping = GESSO_SCOPES,
) {
  const scopes = [scope, scp].flat().join(" ").match(/\S+/g) ?? [];
  const includesAny = (names: readonly string[]) => scopes.some((name) => names.includes(name));
  const isService = includesAny(mapping.service);
  const hasWriteScope = includesAny(mapping.write);
  const hasOnlyReadScope = !hasWriteScope && includesAny(mapping.read);
  const hasKnownScope = hasWriteScope || hasOnlyReadScope || isService;
  const otherScopes = new Set(scopes.filter((name) => !OPENID_SCOPES.includes(name)));
  return {
    isService,
    hasOnlyReadScope,
    /** Set if the token has scopes beyond OpenID's, and `mapping` contains none of them. */
    unknownScopes: (!hasKnownScope && [...otherScopes].sort().join(" ")) || undefined,
  };
}

export function toTokenSubject(claims: TokenClaims): TokenSubject {
  const { hasOnlyReadScope: readOnly, unknownScopes } = parseTokenScopes(claims);
  const { sub: person, tenant, act } = claims;
  return { person, tenant, agent: act?.sub, readOnly, ...(unknownScopes && { unknownScopes }) };
}

import { GessoError, type TokenClaims, type TokenSubject, toTokenSubject } from "@gesso/protocol";
import { decodeJwt } from "jose";

/** A token, or a callback that returns one. The callback is called again when its token expires. */
export type Token = string | (() => string | Promise<string>);

const RENEWAL_MARGIN_MS = 10_000;

/** Caches a callback's token until it nearly expires. Concurrent callers share one renewal. */
export class TokenSource {
  #token: string | undefined;
  #pendingRequest: Promise<string> | undefined;
  #tokenOrCallback: Token;

  constructor(tokenOrCallback: Token) {
    this.#tokenOrCallback = tokenOrCallback;
  }

  setToken(token: Token): void {
    this.#tokenOrCallback = token;
    this.#token = undefined;
    this.discardPendingRequest();
  }

  /** Makes the next `getToken` invoke the callback again, in case the pending call never settles. */
  discardPendingRequest(): void {
    this.#pendingRequest = undefined;
  }

  get isRenewable(): boolean {
    return typeof this.#tokenOrCallback === "function";
  }

  async getToken(): Promise<string> {
    const tokenOrCallback = this.#tokenOrCallback;
    if (typeof tokenOrCallback !== "function") return tokenOrCallback;
    const expiresAt = (decodeClaims(this.#token).exp ?? Infinity) * 1000;
    if (this.#token && expiresAt - RENEWAL_MARGIN_MS > Date.now()) return this.#token;
    this.#pendingRequest ??= this.#requestToken(tokenOrCallback).finally(() => {
      this.#pendingRequest = undefined;
    });
    return this.#pendingRequest;
  }

  /** Removes `token` from the cache after the server has rejected it. */
  invalidateToken(token: string): void {
    if (this.#token === token) this.#token = undefined;
  }

  async #requestToken(callback: () => string | Promise<string>): Promise<string> {
    try {
      const token = await callback();
      if (callback === this.#tokenOrCallback) this.#token = token;
      return token;
    } catch (cause) {
      if (cause instanceof GessoError) throw cause;
      throw new GessoError("unavailable", `The token callback failed: ${cause}`, undefined, {
        cause,
      });
    }
  }
}

/** Returns the identity that `token` claims, without verifying it. */
export function parseTokenSubject(token: string): TokenSubject | undefined {
  const { sub, ...claims } = decodeClaims(token);
  return sub ? toTokenSubject({ sub, ...claims }) : undefined;
}

/** Returns true if `token` has the syntax of a JWT. */
export function isWellFormedToken(token: string): boolean {
  return /eyJ[\w-]*\.[\w-]+\.[\w-]*$/.test(token);
}

export function isSameSubject(a: TokenSubject, b: TokenSubject): boolean {
  return a.person === b.person && a.tenant === b.tenant && a.agent === b.agent;
}

/** Decodes the claims without verifying them, which only the server can do. */
function decodeClaims(token: string | undefined): Partial<TokenClaims> {
  try {
    return decodeJwt<TokenClaims>(token ?? "");
  } catch {
    return {};
  }
}

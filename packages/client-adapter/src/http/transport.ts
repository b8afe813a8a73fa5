import { createFieldError, GessoError } from "@gesso/protocol";
import { computeBackoffMs, sleep } from "./backoff.ts";
import { createNetworkError, readResponseData, readResponseError } from "./responses.ts";
import { type Token, TokenSource } from "./tokens.ts";

export interface ClientOptions {
  /** The server's URL, such as `http://localhost:4100`. In a browser it can be relative. */
  url: string;
  token: Token;
  /** The maximum number of retries of an idempotent request. Defaults to 5. */
  retries?: number;
  fetch?: typeof fetch;
}

export interface CallOptions {
  signal?: AbortSignal;
  headers?: Record<string, string>;
}

/**
 * Throws if `call` has a key that is not in `CallOptions`. Ignoring a misspelled `dryRun` would
 * apply the change.
 *
 * @param call The options that remain after a call has removed its own.
 */
export function assertKnownOptions({ signal, headers, ...unknownOptions }: CallOptions): void {
  const [name] = Object.keys(unknownOptions);
  if (name !== undefined) throw createFieldError([name], "is not a known option");
}

export interface HttpRequestOptions extends CallOptions {
  /** An array is sent as a repeated parameter. */
  query?: Record<string, string | string[] | number | boolean | undefined>;
  json?: unknown;
  /** A raw body. It cannot be a stream, since a retry sends it again. */
  body?: Blob | BufferSource | string;
  /** Whether the request is safe to retry. Defaults to true only for GET. */
  idempotent?: boolean;
}

/**
 * Sends authenticated requests with retries. Each `path` is relative to the transport's prefix.
 * Requests reject with a `GessoError`, or with the reason of an aborted `signal`.
 */
export interface HttpTransport {
  /** Returns the `data` of a JSON response. `T` is not checked. */
  data<T>(method: string, path: string, options?: HttpRequestOptions): Promise<T>;
  /** Returns a successful response with its body unread, for a file or a stream. */
  raw(method: string, path: string, options?: HttpRequestOptions): Promise<Response>;
  withPrefix(prefix: string): HttpTransport;
  /** Returns the absolute URL of `path`. With `tokens`, it allows requests by other means. */
  resolveUrl(path: string): string;
  tokens: TokenSource;
}

type ResponseReader<T> = (response: Response) => Promise<T>;

/** Replaces each `:name` in `template` with its value, encoded as exactly one path segment. */
export function fillPathParams(template: string, params: Record<string, string> = {}): string {
  return template.replace(/:(\w+)/g, (_, name: string) => {
    const value = params[name];
    // "", "." and ".." cannot be escaped in a URL path, and would select another route.
    if (typeof value === "string" && !/^\.{0,2}$/.test(value))
      return encodeURIComponent(value.toWellFormed());
    throw new GessoError(
      "invalid_input",
      `${JSON.stringify(value)} is not a valid value for the path parameter "${name}".`,
    );
  });
}

/** Returns the server's absolute HTTP URL, without a trailing slash, query or fragment. */
export function normalizeServerUrl(url: string): string {
  const base = globalThis.location?.href;
  const href = URL.canParse(url, base) ? new URL(url || "/", base).href.replace(/^ws/, "http") : "";
  if (/^https?:/.test(href)) return href.replace(/\/*([?#].*)?$/, "");
  throw new GessoError(
    "invalid_input",
    `url must be an HTTP URL such as http://localhost:4100, but is "${url}".`,
  );
}

export function createTransport(options: ClientOptions): HttpTransport {
  const { retries: maxRetries = 5, fetch: fetchResponse = fetch } = options;
  const serverUrl = normalizeServerUrl(options.url);
  const tokens = new TokenSource(options.token);

  async function sendRequest<T>(
    method: string,
    url: string,
    request: HttpRequestOptions,
    readResponse: ResponseReader<T>,
  ): Promise<T> {
    const { query = {}, json, signal, idempotent = method === "GET" } = request;
    const requestUrl = new URL(url);
    for (const [name, values = []] of Object.entries(query)) {
      for (const value of [values].flat()) requestUrl.searchParams.append(name, String(value));
    }
    const body = json === undefined ? request.body : JSON.stringify(json);
    const baseHeaders = {
      ...(json !== undefined && { "content-type": "application/json" }),
      ...request.headers,
    };

    for (let failureCount = 0, hasRenewedToken = false; ; failureCount++) {
      let token: string | undefined;
      let retryAfterMs = 0;
      try {
        token = await tokens.getToken();
        const headers = { ...baseHeaders, authorization: `Bearer ${token}` };
        const response = await fetchResponse(requestUrl.href, { method, headers, body, signal });
        if (response.ok) return await readResponse(response);
        retryAfterMs = Number(response.headers.get("retry-after")) * 1000 || 0;
        throw await readResponseError(response);
      } catch (cause) {
        signal?.throwIfAborted();
        const error = cause instanceof GessoError ? cause : createNetworkError(serverUrl, cause);
        if (error.code === "unauthenticated" && token && tokens.isRenewable && !hasRenewedToken) {
          tokens.invalidateToken(token);
          hasRenewedToken = true;
          continue;
        }
        // After any other error, the server might have applied the request.
        const isUnprocessed = token === undefined || error.code === "rate_limited";
        const canRetry = error.retryable && (idempotent || isUnprocessed);
        if (!canRetry || failureCount >= maxRetries) throw error;
        await sleep(retryAfterMs + computeBackoffMs(failureCount), signal);
      }
    }
  }

  const bindToBaseUrl = (baseUrl: string): HttpTransport => ({
    data: (method, path, request = {}) =>
      sendRequest(method, baseUrl + path, request, readResponseData as ResponseReader<never>),
    raw: (method, path, request = {}) =>
      sendRequest(method, baseUrl + path, request, async (response) => response),
    withPrefix: (prefix) => bindToBaseUrl(baseUrl + prefix),
    resolveUrl: (path) => baseUrl + path,
    tokens,
  });
  return bindToBaseUrl(serverUrl);
}

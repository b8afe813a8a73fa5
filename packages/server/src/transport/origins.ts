import type { IncomingMessage, ServerResponse } from "node:http";
import { GessoError } from "@gesso/protocol";

const LOOPBACK_ORIGIN_PATTERN = /^https?:\/\/(localhost|127(\.\d+){3}|\[::1\])(:\d+)?$/;

/** Decides which browser origins may call the server. */
export interface OriginPolicy {
  /** Returns a `forbidden` error if the origin of `request` is not allowed. */
  getOriginError(request: IncomingMessage): GessoError | undefined;
  /** Like `getOriginError`, but allows only loopback origins and those that were configured. */
  getMcpOriginError(origin: string | undefined): GessoError | undefined;
  /** Sets CORS headers. Returns true if it ended `response`, for a preflight or a rejection. */
  handleCors(request: IncomingMessage, response: ServerResponse): boolean;
}

/**
 * Allows `allowedOrigins` and the server's own origin. The default allows all, which is safe
 * because a browser never attaches a bearer token automatically.
 */
export function createOriginPolicy(allowedOrigins?: readonly string[]): OriginPolicy {
  const allowlist =
    !allowedOrigins || allowedOrigins.includes("*")
      ? undefined
      : new Set(allowedOrigins.map(parseOrigin));

  function getOriginError({ headers: { origin, host } }: IncomingMessage): GessoError | undefined {
    if (!allowlist || origin === undefined || allowlist.has(origin)) return undefined;
    if (origin.replace(/^https?:\/\//, "") === host) return undefined;
    const message = `The origin ${origin.slice(0, 200)} is not among the server's allowed origins.`;
    return new GessoError("forbidden", message);
  }

  // The `Host` header is not compared: after DNS rebinding, it matches the foreign origin.
  function getMcpOriginError(origin: string | undefined): GessoError | undefined {
    if (origin === undefined || LOOPBACK_ORIGIN_PATTERN.test(origin)) return undefined;
    if (allowedOrigins?.includes("*") || allowlist?.has(origin)) return undefined;
    const message = `The origin ${origin.slice(0, 200)} may not call /mcp. Add it to --allowed-origins or allowedOrigins.`;
    return new GessoError("forbidden", message);
  }

  function handleCors(request: IncomingMessage, response: ServerResponse): boolean {
    const { origin, "access-control-request-headers": requestedHeaders = "" } = request.headers;
    // Set even without an `Origin` header, or a cache could reuse the response for other origins.
    if (allowlist) response.setHeader("Vary", "Origin");
    const error = getOriginError(request);
    if (error) {
      response.writeHead(error.status, { "Content-Type": "application/json" });
      response.end(JSON.stringify({ success: false, error }));
      return true;
    }
    if (!allowlist || origin)
      response.setHeader("Access-Control-Allow-Origin", allowlist ? String(origin) : "*");
    if (!origin) return false;
    response.setHeader("Access-Control-Expose-Headers", "*");
    if (request.method !== "OPTIONS") return false;
    response.writeHead(204, {
      "Access-Control-Allow-Methods": "GET, POST, PUT, PATCH, DELETE",
      "Access-Control-Allow-Headers": requestedHeaders,
      "Access-Control-Max-Age": "7200",
    });
    response.end();
    return true;
  }

  return { getOriginError, getMcpOriginError, handleCors };
}

function parseOrigin(text: string): string {
  const url = URL.parse(text);
  // `url.origin` is opaque for a custom scheme such as `capacitor:`.
  const isOriginOnly = url?.host && !url.host.includes("*") && url.pathname.length <= 1;
  if (isOriginOnly) return `${url.protocol}//${url.host}`;
  throw new Error(
    `"${text}" is not an origin. Use a scheme and host, as in https://app.example.com.`,
  );
}

import { GessoError, type MountedRoute, SYSTEM_CONTRACTS } from "@gesso/protocol";
import { type Context, Hono } from "hono";
import { routePath } from "hono/route";
import { toResponseError } from "../../common/errors.ts";
import type { OriginPolicy } from "../origins.ts";
import type { HttpDependencies } from "./dependencies.ts";
import { handleRouteRequest } from "./handle-request.ts";
import { getBearerToken } from "./messages/bearer-token.ts";
import { buildOpenApiDocument } from "./openapi.ts";
import { createProbeRoutes, type ProbeOptions } from "./probes.ts";
import { API_ROUTES } from "./routes/api-routes.ts";
import { toHttpRoute } from "./routes/mounted.ts";

const PROBE_PATHS = new Set(["/healthz", "/readyz", "/metrics"]);

export function createApp(
  dependencies: HttpDependencies & { origins: OriginPolicy },
  probeOptions: ProbeOptions,
  mounts: MountedRoute[] = [],
): Hono {
  const routes = [...API_ROUTES, ...mounts.map(toHttpRoute)];
  const { logger, metrics, origins, authenticate } = dependencies;
  const app = new Hono();

  app.use(async (context, next) => {
    const startTimeMs = performance.now();
    await next();
    const durationMs = performance.now() - startTimeMs;
    // The query string is not logged, since it can contain a ticket or a token.
    const { method, path } = context.req;
    const { status } = context.res;
    // Without the index, Hono returns this middleware's own pattern, `/*`.
    const labels = { method, route: routePath(context, -1), status };
    metrics.requestDuration.observe(labels, durationMs / 1000);
    const level = PROBE_PATHS.has(path) ? "debug" : "info";
    logger[level]({ method, path, status, ms: Math.round(durationMs) }, "request");
  });

  // The MCP specification requires 403 for an invalid `Origin`, to prevent DNS rebinding.
  app.use("/mcp", (context, next) => {
    const error = origins.getMcpOriginError(context.req.header("origin"));
    if (error) throw error;
    return next();
  });

  /** Appends to a 403 why the request's token is read-only, whichever service rejected it. */
  async function addReadOnlyReason(context: Context, error: GessoError): Promise<GessoError> {
    if (error.status !== 403) return error;
    const caller = await authenticate(getBearerToken(context)).catch(() => undefined);
    return caller?.readOnlyReason
      ? new GessoError(error.code, `${error.message} ${caller.readOnlyReason}`, error.details)
      : error;
  }

  let openApiDocument: object | undefined;
  app.route("/", createProbeRoutes(dependencies, probeOptions));
  app.get("/openapi.json", (context) => {
    openApiDocument ??= buildOpenApiDocument([...routes, ...SYSTEM_CONTRACTS]);
    return context.json(openApiDocument);
  });
  for (const route of routes)
    app.on(route.method, route.path, (context) => handleRouteRequest(route, context, dependencies));

  app.notFound((context) => {
    const message = `No route matches ${context.req.method} ${context.req.path}. See /openapi.json.`;
    return createErrorResponse(context, new GessoError("not_found", message));
  });
  app.onError(async (error, context) =>
    createErrorResponse(context, await addReadOnlyReason(context, toResponseError(error, logger))),
  );
  return app;
}

function createErrorResponse(context: Context, error: GessoError): Response {
  if (error.status === 401) context.header("WWW-Authenticate", "Bearer");
  if (error.status === 429) context.header("Retry-After", "1");
  return context.json({ success: false, error }, error.status);
}

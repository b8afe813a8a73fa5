import { randomBytes } from "node:crypto";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { createPolicy, type PolicySettings } from "@gesso/ops";
import { type MountedRoute, parseInput } from "@gesso/protocol";
import { getRequestListener } from "@hono/node-server";
import { type Logger, pino } from "pino";
import { z } from "zod";
import { createAuthenticator, type JwksOptions } from "./auth/authenticate.ts";
import type { Bus } from "./cluster/bus.ts";
import { Cluster, isSharedStore } from "./cluster/cluster.ts";
import { type Limits, limitsSchema } from "./common/limits.ts";
import { Metrics } from "./common/metrics.ts";
import { Quotas } from "./rate-limit/quotas.ts";
import { FairScheduler } from "./rate-limit/scheduler.ts";
import { RoomManager } from "./rooms/room-manager.ts";
import { createApprovalHooks } from "./services/approvals/approval-hooks.ts";
import { startTrashExpiry } from "./services/canvases/trash.ts";
import { type AssetStore, disabledAssetStore } from "./storage/blobs/asset-store.ts";
import type { LogStore } from "./storage/log-store.ts";
import { StoreMonitor } from "./storage/store-monitor.ts";
import { createApp } from "./transport/http/app.ts";
import { createBoardApp } from "./transport/http/board-files.ts";
import type { HttpDependencies } from "./transport/http/dependencies.ts";
import { createHttpListener } from "./transport/listener.ts";
import { createOriginPolicy } from "./transport/origins.ts";
import { createSyncServer } from "./transport/websocket/sync-server.ts";

export interface ServerOptions {
  /** The event log. The caller must close it after closing the server. */
  store: LogStore;
  /** Storage for uploaded files. Uploads are rejected if omitted. */
  assets?: AssetStore;
  /** Pub/sub between servers that share `store`. The caller must close it after the server. */
  bus?: Bus;
  /** The key that signs and verifies tokens, of at least 32 bytes. */
  secret: string;
  /** The address to listen on. Default: `127.0.0.1`. */
  host?: string;
  /** Default: 4100. Pass 0 for any free port. */
  port?: number;
  /** An identity provider whose tokens are also accepted. */
  jwks?: JwksOptions;
  /** Rules that allow, deny or require approval for an agent's plan. */
  policy?: PolicySettings;
  /** Additional routes, such as those of `agentRoutes()`. */
  mounts?: MountedRoute[];
  /** The directory of the built board, to serve at `/`. */
  board?: string;
  /** Overrides for `defaultLimits`. */
  limits?: Partial<Limits>;
  /** Browser origins that may call the server, such as `https://app.example.com`. Default: all. */
  allowedOrigins?: string[];
  /** A bearer token that grants access to `/metrics` only. */
  metricsToken?: string;
  /** How long the server keeps serving after `close()`, with `/readyz` failing. Default: 0. */
  drainMs?: number;
  /** Default: a silent logger. */
  logger?: Logger;
  /** An unused canvas is unloaded after one to two times this duration. Default: 30,000. */
  idleMs?: number;
}

/** Accepts an object that has the method `methodName`, which excludes a promise of that object. */
function createInterfaceSchema<T>(methodName: keyof T, expected: string): z.ZodType<T> {
  return z.custom<T>(
    (value) => typeof (value as T | undefined)?.[methodName] === "function",
    `expected ${expected}`,
  );
}

/** Strict, because a misspelled option such as `allowedOrigins` would disable a restriction. */
const serverOptionsSchema = z.strictObject({
  store: createInterfaceSchema<LogStore>(
    "commit",
    "a log store, from openSqliteStore() or await openPostgresStore()",
  ),
  assets: createInterfaceSchema<AssetStore>(
    "put",
    "an asset store, such as from openFolderAssets() or await openS3Assets()",
  ).optional(),
  bus: createInterfaceSchema<Bus>("publish", "a bus, from await connectRedis()").optional(),
  secret: z.string("expected a non-empty string, the key that verifies tokens").min(1),
  host: z.string().optional(),
  port: z.int().min(0).max(65535).optional(),
  jwks: z
    .strictObject({
      url: z.url(),
      audience: z.string().min(1),
      issuer: z.string().optional(),
      scopes: z
        .partialRecord(
          z.enum(["read", "write", "service"]),
          z
            .array(z.string().regex(/^\S+$/, "expected one scope name, without whitespace"))
            .optional(),
        )
        .optional(),
    })
    .optional(),
  // Validated by `createPolicy`.
  policy: z.unknown().optional(),
  mounts: z
    .array(
      createInterfaceSchema<MountedRoute>("handle", "a route, such as an element of agentRoutes()"),
      "expected an array of routes, such as the result of calling agentRoutes()",
    )
    .optional(),
  board: z.string().optional(),
  limits: limitsSchema.prefault({}),
  allowedOrigins: z.array(z.string()).optional(),
  metricsToken: z.string().optional(),
  drainMs: z.number().nonnegative().optional(),
  logger: createInterfaceSchema<Logger>("error", "a pino logger").optional(),
  idleMs: z.number().nonnegative().optional(),
} satisfies Record<keyof ServerOptions, z.ZodType>);

/** A running server. `await using` calls `close()`. */
export interface GessoServer extends AsyncDisposable {
  url: string;
  /** Number of canvases in memory. */
  readonly loadedRooms: number;
  /** Commits queued work, closes sockets with a retryable code, and stops. Idempotent. */
  close(): Promise<void>;
}

/**
 * Starts the HTTP and WebSocket server, and resolves once it is listening.
 *
 * @param options - `store` and `secret` are required. An unknown or invalid option is rejected.
 */
export async function startServer(options: ServerOptions): Promise<GessoServer> {
  const { limits } = parseInput(serverOptionsSchema, options);
  const { store, secret, host = "127.0.0.1", port = 4100, idleMs = 30_000 } = options;
  const logger = options.logger ?? pino({ level: "silent" });
  const { bus, metricsToken, drainMs } = options;
  if (bus && !isSharedStore(store))
    throw new Error("options.bus requires a shared store. Use openPostgresStore, or omit bus.");
  const authenticate = createAuthenticator(secret, options.jwks);
  const origins = createOriginPolicy(options.allowedOrigins);
  const metrics = new Metrics();
  const quotas = new Quotas(limits);
  const scheduler = new FairScheduler();
  const cluster = isSharedStore(store) ? new Cluster(store, bus, logger) : undefined;
  const policy = createPolicy(options.policy);
  const hooks = [createApprovalHooks(policy), ...(cluster ? [cluster] : [])];
  const storeMonitor = new StoreMonitor(store, logger);
  // The first probe reserves disk space, and logs a store that is unwritable from the start.
  await storeMonitor.getReadinessError();
  const rooms = new RoomManager({ store, storeMonitor, limits, logger, metrics, idleMs, hooks });
  const dependencies: HttpDependencies = {
    rooms,
    store,
    policy,
    limits,
    logger,
    metrics,
    quotas,
    scheduler,
    assets: options.assets ?? disabledAssetStore,
    secret,
    feedGeneration: { id: randomBytes(8).toString("hex"), unsavedPosition: 0 },
    authenticate,
  };

  metrics.registerGauge("rooms", "Canvases in memory.", () => rooms.size);
  metrics.registerGauge("sockets", "Open sockets.", () => quotas.socketCount);
  if (bus)
    metrics.registerGauge("redis_up", "1 while Redis is connected.", () => Number(bus.isConnected));

  const syncServer = createSyncServer({ ...dependencies, origins });
  let isDraining = false;
  const app = createApp(
    { ...dependencies, origins },
    { bus, metricsToken, storeMonitor, isDraining: () => isDraining },
    options.mounts,
  );
  if (options.board) app.route("/", createBoardApp(options.board));
  const listener = createHttpListener(getRequestListener(app.fetch), origins, limits);
  const httpServer = listener.httpServer.on("upgrade", syncServer.handleUpgrade);
  await once(httpServer.listen(port, host), "listening");
  const { address, family, port: boundPort } = httpServer.address() as AddressInfo;
  const stopTrashExpiry = startTrashExpiry(dependencies);

  async function shutDown(): Promise<void> {
    isDraining = true;
    if (drainMs) await sleep(drainMs);
    await listener.close(() => rooms.close());
    await stopTrashExpiry();
    for (const component of [syncServer, quotas, scheduler, cluster]) component?.close();
  }

  let shutdownPromise: Promise<void> | undefined;
  function close(): Promise<void> {
    shutdownPromise ??= shutDown();
    return shutdownPromise;
  }

  return {
    url: `http://${family === "IPv6" ? `[${address}]` : address}:${boundPort}`,
    get loadedRooms() {
      return rooms.size;
    },
    close,
    [Symbol.asyncDispose]: close,
  };
}

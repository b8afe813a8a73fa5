import { fileURLToPath } from "node:url";
import type { PolicySettings } from "@gesso/ops";
import { type JwksOptions, type Limits, startServer } from "@gesso/server";
import type { Command } from "commander";
import { destination, levels, pino } from "pino";
import { SERVER_URL_SETTING } from "../client/connect.ts";
import { createSignInLink } from "../example/sign-in-link.ts";
import {
  type AgentCliOptions,
  createAgentMounts,
  createAgentOptions,
} from "../options/agent-options.ts";
import {
  createAssetStoreOptions,
  createIntegerParser,
  createLogStoreOptions,
  createOption,
  parseDurationMs,
} from "../options/common-options.ts";
import { defineCommand } from "../options/define-command.ts";
import { parseLimitsArgument, parsePolicyArgument } from "../options/json-options.ts";
import { joinCluster } from "../storage/join-cluster.ts";
import { openStorage, type StorageOptions } from "../storage/open-storage.ts";

interface ServeOptions extends StorageOptions, AgentCliOptions {
  host: string;
  port: number;
  redisUrl?: string;
  allowedOrigins?: string;
  limits?: Partial<Limits>;
  drain?: number;
  policy?: PolicySettings;
  jwksUrl?: string;
  jwtAudience?: string;
  jwtIssuer?: string;
  jwtReadScopes?: string;
  jwtWriteScopes?: string;
  jwtServiceScopes?: string;
  logLevel: string;
  signIn?: string;
}

/** The build writes the board's static files next to the CLI bundle. */
const BOARD_DIRECTORY = fileURLToPath(new URL("board", import.meta.url));
/** Long enough for a load balancer to observe that `/readyz` fails before connections close. */
const CLUSTER_DRAIN_MS = 3000;

export function createServeCommand(): Command {
  return defineCommand({
    name: "serve",
    description: "run the server",
    options: [
      createOption("--host <address>", "the address to listen on").default("127.0.0.1"),
      createOption("--port <number>", "the port to listen on, or 0 for any free port")
        .argParser(createIntegerParser(65535))
        .default(4100),
      createOption("--sign-in <user>", "print a link that opens the board as this user"),
      ...createLogStoreOptions(),
      createOption("--database-connections <n>", "the maximum number of PostgreSQL connections")
        .argParser(createIntegerParser(1000))
        .default(20),
      createOption("--redis-url <url>", "the Redis or Valkey server that a cluster shares"),
      ...createAssetStoreOptions(),
      ...createAgentOptions(),
      createOption(
        "--allowed-origins <list>",
        "comma-separated origins that browsers may call the server from",
      ),
      createOption("--limits <json|file>", "overrides for the default limits").argParser(
        parseLimitsArgument,
      ),
      createOption(
        "--drain <duration>",
        "how long to keep serving after SIGTERM (3s with --database-url, otherwise 0s)",
      ).argParser((text) => (/^0[a-z]*$/.test(text) ? 0 : parseDurationMs(text))),
      createOption(
        "--policy <json|file>",
        "policy settings that further restrict agents",
      ).argParser(parsePolicyArgument),
      createOption("--jwks-url <url>", "also accept tokens that this identity provider signed"),
      createOption("--jwt-audience <aud>", "the required aud claim of the provider's tokens"),
      createOption("--jwt-issuer <iss>", "the required iss claim of the provider's tokens"),
      createOption(
        "--jwt-read-scopes <list>",
        "the provider's scopes that mean read (default: read)",
      ),
      createOption(
        "--jwt-write-scopes <list>",
        "the provider's scopes that mean write (default: write)",
      ),
      createOption(
        "--jwt-service-scopes <list>",
        "the provider's scopes that make a service token (default: none)",
      ),
      createOption("--log-level <level>", "the minimum level that is logged to standard error")
        .choices([...Object.keys(levels.values), "silent"])
        .default("info"),
    ],
    examples: ["gesso serve --sign-in owner", "gesso serve --port 8080 --data /var/lib/gesso"],
  }).action(runServeCommand);
}

async function runServeCommand(options: ServeOptions): Promise<void> {
  if (options.redisUrl && !options.databaseUrl)
    throw new Error(
      "--redis-url requires --database-url, because clustered servers share their log in PostgreSQL.",
    );
  const jwks = parseJwksOptions(options);
  const logger = pino({ level: options.logLevel }, destination({ dest: 2, sync: false }));
  const { host, port, policy, limits, databaseUrl, redisUrl } = options;

  await using resources = new AsyncDisposableStack();
  const storage = resources.use(await openStorage(options, "write", logger));
  const [secret, assets] = [await storage.loadSecret(), await storage.openAssetStore()];
  const stopSignal = new Promise((resolve) =>
    process.once("SIGINT", resolve).once("SIGTERM", resolve),
  );
  const bus = databaseUrl ? await joinCluster(storage, redisUrl, logger) : undefined;
  resources.defer(() => bus?.close());
  const server = await startServer({
    store: storage.store,
    assets,
    bus,
    secret,
    host,
    port,
    policy,
    limits,
    jwks,
    logger,
    board: BOARD_DIRECTORY,
    mounts: await createAgentMounts(options, logger),
    allowedOrigins: parseList(options.allowedOrigins),
    metricsToken: process.env.GESSO_METRICS_TOKEN,
    drainMs: options.drain ?? (databaseUrl ? CLUSTER_DRAIN_MS : 0),
  }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "EADDRINUSE") throw error;
    throw new Error(
      `Port ${port} on ${host} is in use. Pass another --port, or --port 0 for any free port.`,
    );
  });
  resources.defer(() => server.close());

  if (!databaseUrl) await storage.settings.set(SERVER_URL_SETTING, server.url);
  console.log(`Gesso is serving at ${server.url}`);
  if (options.signIn) {
    const link = await createSignInLink(
      { ...server, secret, store: storage.store },
      options.signIn,
    );
    console.log(`Open the board: ${link}`);
  }
  await stopSignal;
  await resources.disposeAsync();
  logger.info("stopped");
}

function parseList(text: string | undefined): string[] | undefined {
  return text?.match(/[^\s,]+/g) ?? undefined;
}

function parseJwksOptions({
  jwksUrl: url,
  jwtAudience: audience,
  jwtIssuer: issuer,
  jwtReadScopes,
  jwtWriteScopes,
  jwtServiceScopes,
}: ServeOptions): JwksOptions | undefined {
  if (!url) return undefined;
  const scopes = {
    read: parseList(jwtReadScopes),
    write: parseList(jwtWriteScopes),
    service: parseList(jwtServiceScopes),
  };
  if (audience) return { url, audience, issuer, scopes };
  throw new Error(
    "--jwks-url requires --jwt-audience. Without it, the provider's tokens for other applications would be accepted.",
  );
}

import { randomBytes } from "node:crypto";
import { createClient, type GessoClient } from "@gesso/client-adapter";
import { GessoError } from "@gesso/protocol";
import { signToken, startServer, type TokenOptions } from "@gesso/server";
import type { Option } from "commander";
import {
  createAssetStoreOptions,
  createLogStoreOptions,
  createOption,
  createTenantOption,
  parseHttpUrl,
} from "../options/common-options.ts";
import { loadSigningSecret, openStorage, type StorageOptions } from "../storage/open-storage.ts";

export type ServerTarget = StorageOptions & { url?: string; token?: string; tenant?: string };

/** The setting in which `gesso serve` stores its URL, so that other commands can connect to it. */
export const SERVER_URL_SETTING = "server-url";

export const createServerTargetOptions = (): Option[] => [
  createOption("--url <url>", "connect to this server instead of opening the storage").argParser(
    parseHttpUrl,
  ),
  createOption(
    "--token <token>",
    "the token for --url; prefer GESSO_TOKEN, which other local users cannot read",
  ),
  ...createLogStoreOptions(),
  ...createAssetStoreOptions(),
  createTenantOption(),
];

type Identity = Pick<TokenOptions, "user" | "scope">;

/** Disposing it stops the temporary server, if one was started. */
interface ServerConnection extends AsyncDisposable {
  client: GessoClient;
}

/**
 * Connects to the server at `target.url`. Without a URL, starts a temporary server on the storage
 * in `target`, or connects to the running server that has locked its data directory.
 *
 * @param identity The claims of the tokens that are signed when `target.token` is not set.
 */
export async function connectToServer(
  target: ServerTarget,
  identity: Identity,
): Promise<ServerConnection> {
  const { url, token } = target;
  if (url && !token && !process.env.GESSO_SECRET) {
    throw new Error("--url requires a token. Create one with `gesso token`, and set GESSO_TOKEN.");
  }
  if (url) return connectToRunningServer(url, target, identity);
  try {
    return await startTemporaryServer(target, identity);
  } catch (error) {
    if (((error as Error).cause as NodeJS.ErrnoException | undefined)?.code !== "SQLITE_BUSY")
      throw error;
    // The directory is locked, so a stored URL belongs to a server that is still running.
    const runningServerUrl = await readServerUrl(target);
    if (runningServerUrl) return connectToRunningServer(runningServerUrl, target, identity);
    const message = `Another command is using ${target.data}. Wait until it exits, or run \`gesso serve\` on that directory.`;
    throw new GessoError("unavailable", message, undefined, { cause: error });
  }
}

async function connectToRunningServer(
  url: string,
  target: ServerTarget,
  identity: Identity,
): Promise<ServerConnection> {
  const token =
    target.token || createTokenSigner(target, identity, await loadSigningSecret(target));
  return { client: createClient({ url, token }), async [Symbol.asyncDispose]() {} };
}

async function startTemporaryServer(
  target: ServerTarget,
  identity: Identity,
): Promise<ServerConnection> {
  await using cleanup = new AsyncDisposableStack();
  const storage = cleanup.use(await openStorage(target, "write"));
  // This process holds the lock, so any stored URL is stale.
  await storage.settings.set(SERVER_URL_SETTING, undefined);
  const secret = target.token ? await storage.loadSecret() : randomBytes(32).toString("base64url");
  const server = await startServer({
    store: storage.store,
    assets: await storage.openAssetStore(),
    secret,
    port: 0,
  });
  cleanup.defer(() => server.close());
  const token = target.token || createTokenSigner(target, identity, secret);
  const client = createClient({ url: server.url, token });
  const resources = cleanup.move();
  return { client, [Symbol.asyncDispose]: () => resources.disposeAsync() };
}

async function readServerUrl(target: ServerTarget): Promise<string | undefined> {
  await using storage = await openStorage(target, "read");
  return await storage.settings.get(SERVER_URL_SETTING);
}

function createTokenSigner({ tenant }: ServerTarget, identity: Identity, secret: string) {
  return (): Promise<string> => signToken({ ...identity, tenant, secret });
}

import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import {
  type AssetStore,
  EmptyDatabaseError,
  type LogStore,
  loadOrCreateSecret,
  openFolderAssets,
  openPostgresAssets,
  openPostgresStore,
  openS3Assets,
  openSqliteStore,
  type PostgresStore,
} from "@gesso/server";
import type { Logger } from "pino";
import { printDiagnostic } from "../terminal/output.ts";

/** The log and the assets are in the directory `data`, unless `databaseUrl` or `s3Url` is set. */
export interface StorageOptions {
  data: string;
  databaseUrl?: string;
  databaseConnections?: number;
  s3Url?: string;
  s3Endpoint?: string;
}

/** A key-value store, backed by files in the data directory or by rows in PostgreSQL. */
type SettingsStore = Pick<PostgresStore["settings"], "get" | "set">;

/** Disposing it closes the log store. */
export interface OpenedStorage extends AsyncDisposable {
  store: LogStore;
  settings: SettingsStore;
  openAssetStore(): Promise<AssetStore>;
  /** Returns `GESSO_SECRET` if it is set, and otherwise the stored secret, created on first use. */
  loadSecret(): Promise<string>;
}

/**
 * Set in the target for the duration of a backup, restore or copy, to detect an interrupted one.
 */
export const UNFINISHED_COPY_SETTING = "unfinished-copy";

/**
 * Opens the log store and the settings that `options` specify.
 *
 * @param mode `read` takes no lock, so it works while a server runs, and fails if there is no data.
 *   `write` creates, locks and migrates the storage. `copy-target` is `write`, but also accepts
 *   storage that holds an unfinished copy.
 */
export async function openStorage(
  options: StorageOptions,
  mode: "read" | "write" | "copy-target",
  logger?: Logger,
): Promise<OpenedStorage> {
  const { data: directory, databaseUrl: url, databaseConnections: connections, s3Url } = options;
  const readonly = mode === "read";
  await using cleanup = new AsyncDisposableStack();
  const postgresStore = url
    ? await openPostgresStore({ url, connections, readonly, logger })
    : undefined;
  const store = postgresStore ?? openSqliteStore({ folder: directory, readonly });
  cleanup.defer(() => store.close());

  const settings = postgresStore?.settings ?? createFileSettingsStore(directory);
  if (mode !== "copy-target" && (await settings.get(UNFINISHED_COPY_SETTING))) {
    const location = postgresStore ? "The database" : directory;
    throw new Error(
      `${location} contains an unfinished backup, restore or copy. Run that command again.`,
    );
  }
  const resources = cleanup.move();
  return {
    store,
    settings,
    async openAssetStore() {
      if (s3Url) return openS3Assets({ url: s3Url, endpoint: options.s3Endpoint || undefined });
      return postgresStore
        ? openPostgresAssets(postgresStore)
        : openFolderAssets({ folder: directory });
    },
    loadSecret: async () =>
      process.env.GESSO_SECRET ||
      (postgresStore?.settings.ensure("secret", () => loadOrCreateSecret(directory)) ??
        loadOrCreateSecret(directory)),
    [Symbol.asyncDispose]: () => resources.disposeAsync(),
  };
}

/** There is no flag for the secret, because any local user can read process arguments. */
export async function loadSigningSecret(options: StorageOptions): Promise<string> {
  if (process.env.GESSO_SECRET) return process.env.GESSO_SECRET;
  if (!options.databaseUrl) {
    return loadOrCreateSecret(options.data, () =>
      printDiagnostic(
        `warning: generated a new secret in ${resolve(options.data)}. Only a server on that data directory accepts tokens signed with it. For another server, pass its --data or set GESSO_SECRET.`,
      ),
    );
  }
  // `write` would migrate the database while servers of the previous version are using it.
  await using storage = await openStorage(options, "read").catch((error) => {
    if (error instanceof EmptyDatabaseError) return openStorage(options, "write");
    throw error;
  });
  return await storage.loadSecret();
}

function createFileSettingsStore(directory: string): SettingsStore {
  return {
    async get(name) {
      const file = join(directory, name);
      return existsSync(file) ? readFileSync(file, "utf8").trim() : undefined;
    },
    async set(name, value) {
      if (value === undefined) rmSync(join(directory, name), { force: true });
      else writeFileSync(join(directory, name), value, { mode: 0o600, flush: true });
    },
  };
}

import {
  copyData,
  formatCanvasKey,
  lockDataDirectory,
  restoreCanvas,
  scanCanvases,
} from "@gesso/server";
import type { Command } from "commander";
import {
  createAssetStoreOptions,
  createJsonOption,
  createLogStoreOptions,
  createOption,
  createTenantOption,
} from "../options/common-options.ts";
import { defineCommand } from "../options/define-command.ts";
import {
  type OpenedStorage,
  openStorage,
  type StorageOptions,
  UNFINISHED_COPY_SETTING,
} from "../storage/open-storage.ts";
import { printVerificationResults } from "../terminal/verification-report.ts";

type TransferOptions = StorageOptions & { json?: boolean };

const createTransferOptions = () => [
  ...createLogStoreOptions(),
  ...createAssetStoreOptions(),
  createJsonOption(),
];

export function createBackupCommand(): Command {
  return defineCommand({
    name: "backup",
    description: "copy and verify all data into a new data directory; the server may be running",
    argument: ["<directory>", "the directory to write the backup to"],
    options: createTransferOptions(),
    examples: ["gesso backup /backups/monday --data /var/lib/gesso"],
  }).action(runBackupCommand);
}

async function runBackupCommand(directory: string, options: TransferOptions): Promise<void> {
  await using source = await openStorage(options, "read");
  await copyStorage(source, { data: directory }, options);
}

export function createRestoreCommand(): Command {
  return defineCommand({
    name: "restore",
    description:
      "restore a backup into an empty data directory or database, or one canvas into any",
    argument: ["<directory>", "the directory that contains the backup"],
    options: [
      createOption("--canvas <id>", "restore only this canvas; a live canvas is never overwritten"),
      createTenantOption(),
      ...createTransferOptions(),
    ],
    examples: [
      "gesso restore /backups/monday --data /var/lib/gesso",
      "gesso restore /backups/monday --canvas demo --data /var/lib/gesso",
    ],
  }).action(runRestoreCommand);
}

async function runRestoreCommand(
  directory: string,
  options: TransferOptions & { canvas?: string; tenant?: string },
): Promise<void> {
  await using source = await openStorage({ data: directory }, "read");
  if (options.canvas === undefined) return await copyStorage(source, options, options);
  await using target = await openStorage(options, "write");
  const result = await restoreCanvas(
    { store: source.store, assets: await source.openAssetStore() },
    { store: target.store, assets: await target.openAssetStore() },
    formatCanvasKey(options.tenant, options.canvas),
    "gesso restore",
  );
  await printVerificationResults([result], {
    json: options.json,
    verb: "copied",
    formatDetail: ({ assets }) => `assets ${assets}`,
  });
}

export function createCopyCommand(): Command {
  return defineCommand({
    name: "copy",
    description: "copy a stopped server's data directory into an empty PostgreSQL database",
    options: createTransferOptions(),
    examples: ["gesso copy --data .gesso --database-url postgres://db/gesso"],
  }).action(runCopyCommand);
}

async function runCopyCommand(options: TransferOptions): Promise<void> {
  const { data, databaseUrl } = options;
  if (!databaseUrl)
    throw new Error("--database-url is required: it specifies the target database.");
  // `write` would migrate the source, which the previous version could then no longer open.
  await using source = await openStorage({ data }, "read");
  // With the lock, no server can append events that the copy would miss.
  using cleanup = new DisposableStack();
  cleanup.adopt(lockDataDirectory(data), (lock) => lock.close());
  await copyStorage(source, options, { ...options, keepsFeedCursors: true });
}

async function copyStorage(
  source: OpenedStorage,
  targetOptions: StorageOptions,
  { json, keepsFeedCursors }: { json?: boolean; keepsFeedCursors?: boolean },
): Promise<void> {
  await using target = await openStorage(targetOptions, "copy-target");
  const { store, settings } = target;
  const sourceStores = { store: source.store, assets: await source.openAssetStore() };
  const targetStores = { store, assets: await target.openAssetStore() };
  const isRetry = await settings.get(UNFINISHED_COPY_SETTING);
  for await (const { key } of scanCanvases(store)) {
    if (isRetry) await store.deleteCanvas(key);
    else {
      const location = targetOptions.databaseUrl ? "The database" : targetOptions.data;
      throw new Error(
        `${location} already contains canvases, and was not modified. Specify an empty target.`,
      );
    }
  }
  await settings.set(UNFINISHED_COPY_SETTING, new Date().toISOString());
  // The signing secret is copied so that existing tokens remain valid.
  const secret = await source.settings.get("secret");
  if (secret) await settings.set("secret", secret);

  await printVerificationResults(copyData(sourceStores, targetStores), {
    json,
    verb: "copied",
    formatDetail: ({ assets }) => `assets ${assets}`,
  });
  // A backup lacks later changes, so the consumers of a restored store must resynchronize.
  if (keepsFeedCursors) {
    for (const generation of await source.store.listFeedGenerations())
      await store.saveFeedGeneration(generation);
  }
  await settings.set(UNFINISHED_COPY_SETTING, undefined);
}

import { compactLog, vacuumDatabase } from "@gesso/server";
import type { Command } from "commander";
import {
  createJsonOption,
  createLogStoreOptions,
  createOption,
  createTenantOption,
} from "../options/common-options.ts";
import { defineCommand } from "../options/define-command.ts";
import { findCanvasByRevision, requireCanvasRecord } from "../storage/find-canvas.ts";
import { openStorage, type StorageOptions } from "../storage/open-storage.ts";
import { printJson, printLine, showProgress } from "../terminal/output.ts";

type CompactOptions = StorageOptions & {
  before: string;
  canvas?: string;
  tenant?: string;
  json?: boolean;
};

/** The `person` of the compaction event. The command has no token to take a user from. */
const LOG_ACTOR = "gesso compact";

export function createCompactCommand(): Command {
  return defineCommand({
    name: "compact",
    description: "permanently delete a canvas's history before a revision",
    options: [
      createOption("--before <revision>", "the oldest revision to keep").makeOptionMandatory(),
      createOption("--canvas <id>", "the revision's canvas; by default all canvases are searched"),
      createTenantOption(),
      ...createLogStoreOptions(),
      createJsonOption(),
    ],
    examples: ["gesso compact --canvas demo --before 1200-3f9c0a1b2d4e5f60"],
  }).action(runCompactCommand);
}

async function runCompactCommand(options: CompactOptions): Promise<void> {
  const { before, json } = options;
  const key = await resolveCanvasKey(options);
  showProgress(`Checking and compacting ${key}`);
  const droppedCount = await compactCanvas(options, key, before);
  if (droppedCount && !options.databaseUrl) vacuumDatabase(options.data);
  if (json) printJson({ key, dropped: droppedCount });
  else printLine(`${key}: events dropped: ${droppedCount}`);
}

/**
 * Opens the storage read-only, so that a mistyped `--data` fails instead of creating a directory.
 */
async function resolveCanvasKey(options: CompactOptions): Promise<string> {
  const { before, canvas, tenant } = options;
  await using storage = await openStorage(options, "read");
  const record = canvas
    ? await requireCanvasRecord(storage.store, canvas, tenant)
    : await findCanvasByRevision(storage.store, before);
  return record.key;
}

/** Closes the storage before it returns, because `vacuumDatabase` needs the lock. */
async function compactCanvas(
  options: StorageOptions,
  key: string,
  before: string,
): Promise<number> {
  await using storage = await openStorage(options, "write");
  return await compactLog(storage.store, key, before, LOG_ACTOR);
}

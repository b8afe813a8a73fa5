import {
  type LogStore,
  scanRecordsOrFaults,
  type VerificationResult,
  verifyLog,
} from "@gesso/server";
import type { Command } from "commander";
import {
  createJsonOption,
  createLogStoreOptions,
  createOption,
  createTenantOption,
} from "../options/common-options.ts";
import { defineCommand } from "../options/define-command.ts";
import { requireCanvasRecord } from "../storage/find-canvas.ts";
import { openStorage, type StorageOptions } from "../storage/open-storage.ts";
import { printVerificationResults } from "../terminal/verification-report.ts";

type VerifyOptions = StorageOptions & {
  canvas?: string;
  tenant?: string;
  revision?: string;
  json?: boolean;
};

export function createVerifyCommand(): Command {
  return defineCommand({
    name: "verify",
    description: "verify every log's hash chain and snapshots; exits with 1 if one is corrupt",
    options: [
      createOption("--canvas <id>", "verify only this canvas"),
      createTenantOption(),
      createOption(
        "--revision <revision>",
        "a previously recorded revision of --canvas that the log must contain",
      ),
      ...createLogStoreOptions(),
      createJsonOption(),
    ],
    examples: [
      "gesso verify --data /var/lib/gesso",
      "gesso verify --canvas demo --revision 12-3f9c0a1b2d4e5f60",
    ],
  }).action(runVerifyCommand);
}

async function runVerifyCommand(options: VerifyOptions): Promise<void> {
  if (options.revision && !options.canvas)
    throw new Error("--revision requires --canvas, which specifies the revision's canvas.");
  await using storage = await openStorage(options, "read");
  await printVerificationResults(verifyCanvases(storage.store, options), {
    json: options.json,
    verb: "checked",
    formatDetail: ({ snapshots }) => `snapshots ${snapshots}`,
  });
}

async function* verifyCanvases(
  store: LogStore,
  { canvas, tenant, revision }: VerifyOptions,
): AsyncGenerator<VerificationResult> {
  const records = canvas
    ? [await requireCanvasRecord(store, canvas, tenant)]
    : scanRecordsOrFaults(store);
  for await (const record of records)
    yield "head" in record ? verifyLog(store, record, revision) : record;
}

import { statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { catchInputError, InputError, readCanvasFile } from "@gesso/canvas-doc";
import type { Command } from "commander";
import {
  connectToServer,
  createServerTargetOptions,
  type ServerTarget,
} from "../client/connect.ts";
import { importJsonLinesFile, isJsonLinesFile } from "../import-export/bulk-import.ts";
import { type FileImportOptions, importLocalFile } from "../import-export/file-import.ts";
import { type ImportMapping, loadImportMapping } from "../import-export/node-mapping.ts";
import { createJsonOption, createOption } from "../options/common-options.ts";
import { defineCommand } from "../options/define-command.ts";
import { EXIT_CODES } from "../terminal/exit-codes.ts";
import {
  formatCount,
  printDiagnostic,
  printJson,
  printLine,
  showProgress,
} from "../terminal/output.ts";
import { printSkippedRoots } from "../terminal/skipped-roots.ts";

type ImportOptions = ServerTarget &
  FileImportOptions & { user: string; mapping?: string; json?: boolean };

const MAX_PRINTED_WARNINGS = 20;

export function createImportCommand(): Command {
  return defineCommand({
    name: "import",
    description: "import JSON Canvas, canvasData, a Cowart canvas, or JSON Lines of many canvases",
    argument: ["<file>", "the file to import; its format is detected from its content"],
    options: [
      createOption(
        "--canvas <id>",
        "the id of the canvas to create or fill; defaults to a random id",
      ),
      createOption("--title <text>", "the title of a new canvas; defaults to the file name"),
      createOption(
        "--user <name>",
        "the importing user and owner of a new canvas, if there is no token",
      ).default("owner"),
      createOption("--replace", "overwrite the canvas's existing content"),
      createOption(
        "--mapping <json|file>",
        "converts your app's nodes to Gesso's: JSON settings, or a module",
      ),
      createOption("--dry-run", "validate and report without storing anything"),
      ...createServerTargetOptions(),
      createJsonOption(),
    ],
    examples: [
      "gesso import Plan.canvas --canvas plan",
      "gesso import canvas/pages/page/cowart-canvas.json --url https://canvas.example.com",
      `gesso import canvases.jsonl --mapping '{"fields": {"data.src": "data.url"}}' --dry-run`,
    ],
  }).action(runImportCommand);
}

async function runImportCommand(file: string, options: ImportOptions): Promise<void> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new Error(`File ${file} does not exist.`);
  if (!stats.isFile())
    throw new Error(`${file} is not a regular file. Directories and pipes cannot be imported.`);
  const mapping = options.mapping ? await loadImportMapping(options.mapping) : undefined;
  showProgress(`Reading ${file}`);
  // With `--canvas`, a file with a single row is imported as one canvas under that id.
  const isBulkImport = await isJsonLinesFile(file, options.canvas ? 2 : 1);
  if (isBulkImport && options.canvas)
    throw new Error(
      `${file} contains several canvases, each with its own id. Omit --canvas and unset GESSO_CANVAS.`,
    );
  await (isBulkImport ? runBulkImport : runFileImport)(file, options, mapping);
}

async function runFileImport(
  file: string,
  options: ImportOptions,
  mapping?: ImportMapping,
): Promise<void> {
  // Parsed before connecting, so that an invalid file creates no data directory or canvas.
  const bytes = await readFile(file);
  const imported = catchInputError(() => readCanvasFile(bytes, mapping));
  if (imported instanceof InputError) throw new Error(`${file}: ${imported.message}`);
  await using connection = await connectToServer(options, { user: options.user });
  const result = await importLocalFile(connection.client, file, imported, options);
  const { id, format, dryRun, approval, nodeCount, edgeCount, assetCount, warnings } = result;
  if (approval) process.exitCode = EXIT_CODES.approvalPending;
  if (options.json) return printJson(result);

  printSkippedRoots(result.skippedRoots, "import");
  for (const { message } of warnings.slice(0, MAX_PRINTED_WARNINGS))
    printDiagnostic(`warning: ${message}`);
  if (warnings.length > MAX_PRINTED_WARNINGS)
    printDiagnostic(
      `And ${warnings.length - MAX_PRINTED_WARNINGS} more. Pass --json to list all warnings.`,
    );
  const verb = approval ? "Requested approval to import" : dryRun ? "Would import" : "Imported";
  const countsText = `${formatCount(nodeCount, "node")}, ${formatCount(edgeCount, "edge")} and ${formatCount(assetCount, "asset")}`;
  printLine(
    `${verb} ${countsText} (${format}) into ${dryRun && !options.canvas ? "a new canvas" : id}`,
  );
}

async function runBulkImport(
  file: string,
  options: ImportOptions,
  mapping?: ImportMapping,
): Promise<void> {
  const { dryRun = false, json } = options;
  await using connection = await connectToServer(options, {
    user: "gesso import",
    scope: "service",
  });
  const counts = { created: 0, skipped: 0, failed: 0 };
  const formatSummary = (): string =>
    `${dryRun ? "Would create" : "Created"} ${counts.created}, skipped ${counts.skipped}, failed ${counts.failed}`;
  for await (const result of importJsonLinesFile(connection.client, file, { dryRun, mapping })) {
    const { line, id, status, error, warnings = [] } = result;
    counts[status]++;
    const location = `line ${line}${id ? ` (${id})` : ""}`;
    if (json) printJson(result);
    else if (error) printDiagnostic(`error: ${location}: ${error.message}`);
    else for (const { message } of warnings) printDiagnostic(`warning: ${location}: ${message}`);
    showProgress(`${formatSummary()} so far`);
  }
  if (!json) printLine(formatSummary());
  if (counts.failed) process.exitCode = EXIT_CODES.failure;
}

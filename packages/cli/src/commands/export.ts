import { mkdir, writeFile } from "node:fs/promises";
import { dirname, extname } from "node:path";
import { type ExportFormat, writeCanvasFile } from "@gesso/canvas-doc";
import type { CanvasClient } from "@gesso/client-adapter";
import { parseSkippedRootsHeader } from "@gesso/protocol";
import type { Command } from "commander";
import {
  connectToServer,
  createServerTargetOptions,
  type ServerTarget,
} from "../client/connect.ts";
import { listCanvasAssetIds, saveMedia } from "../import-export/save-media.ts";
import { createOption } from "../options/common-options.ts";
import { defineCommand } from "../options/define-command.ts";
import { requireCanvasRecord } from "../storage/find-canvas.ts";
import { openStorage } from "../storage/open-storage.ts";
import { clearProgress, formatCount, printDiagnostic, showProgress } from "../terminal/output.ts";
import { printSkippedRoots } from "../terminal/skipped-roots.ts";

type OutputFormat = ExportFormat | "svg" | "png";

type ExportOptions = ServerTarget & {
  format?: OutputFormat;
  out?: string;
  region?: string;
  nodes?: string;
  labels?: boolean;
  maxSize?: string;
};

const FORMAT_BY_EXTENSION: Record<string, OutputFormat> = {
  ".canvas": "jsoncanvas",
  ".json": "canvasdata",
  ".svg": "svg",
  ".png": "png",
};

export function createExportCommand(): Command {
  return defineCommand({
    name: "export",
    description: "export a canvas as a JSON file or an image",
    argument: ["<canvas>", "the canvas id"],
    options: [
      createOption(
        "--format <format>",
        "the output format; defaults to the extension of --out, or canvasdata",
      ).choices(Object.values(FORMAT_BY_EXTENSION)),
      createOption(
        "-o, --out <file>",
        "the output file, with assets saved next to it; defaults to standard output",
      ),
      createOption("--region <x,y,width,height>", "svg and png: the canvas region to render"),
      createOption("--nodes <ids>", "svg and png: comma-separated ids of the nodes to render"),
      createOption("--labels", "svg and png: label each node with its id"),
      createOption(
        "--max-size <pixels>",
        "svg and png: the maximum length of the longer side; defaults to 2000",
      ),
      ...createServerTargetOptions(),
    ],
    examples: [
      "gesso export plan --out Plan.canvas",
      "gesso export plan --format canvasdata > plan.json",
      "gesso export plan --out plan.png --labels",
    ],
  }).action(runExportCommand);
}

async function runExportCommand(id: string, options: ExportOptions): Promise<void> {
  const { out: outputPath, region, nodes } = options;
  const format = options.format ?? inferFormat(outputPath);
  if (!isImageFormat(format) && (region || nodes))
    throw new Error(
      `--region and --nodes apply only to svg and png. The format ${format} exports the whole canvas.`,
    );
  if (format === "png" && !outputPath && process.stdout.isTTY)
    throw new Error("Cannot write a PNG to a terminal. Pass --out, or redirect standard output.");
  if (!options.url && !options.token) {
    // Read-only, so that a mistyped `--data` fails instead of creating a directory.
    await using storage = await openStorage(options, "read");
    await requireCanvasRecord(storage.store, id, options.tenant);
  }
  showProgress(`Exporting ${id}`);
  const content = await exportCanvas(id, format, options);
  clearProgress();
  if (!outputPath) return void process.stdout.write(content);
  await mkdir(dirname(outputPath), { recursive: true });
  await writeFile(outputPath, content);
}

/** Standard output, and an `outputPath` without an extension, default to canvasdata. */
function inferFormat(outputPath = ""): OutputFormat {
  const extension = extname(outputPath).toLowerCase();
  const format = extension ? FORMAT_BY_EXTENSION[extension] : "canvasdata";
  if (format) return format;
  const choices = Object.entries(FORMAT_BY_EXTENSION).map(
    ([suffix, name]) => `${suffix} (${name})`,
  );
  throw new Error(
    `The extension ${extension} of --out is not a supported format. Use one of ${choices.join(", ")}, or pass --format.`,
  );
}

async function exportCanvas(
  id: string,
  format: OutputFormat,
  options: ExportOptions,
): Promise<string | Buffer> {
  await using connection = await connectToServer(options, {
    user: "gesso export",
    scope: "service",
  });
  const canvas = connection.client.canvas(id);
  return await (isImageFormat(format)
    ? exportImage(canvas, format, options)
    : exportCanvasFile(canvas, format, options.out));
}

function isImageFormat(format: OutputFormat): format is "svg" | "png" {
  return format === "svg" || format === "png";
}

async function exportImage(
  canvas: CanvasClient,
  format: OutputFormat,
  options: ExportOptions,
): Promise<Buffer> {
  const { region, nodes: nodeIds, labels, maxSize } = options;
  const query = { format, region, nodeIds, labels, maxSize };
  const response = await canvas.http.raw("GET", "/export", { query });
  printSkippedRoots(parseSkippedRootsHeader(response.headers), "export");
  return Buffer.from(await response.arrayBuffer());
}

async function exportCanvasFile(
  canvas: CanvasClient,
  format: ExportFormat,
  outputPath?: string,
): Promise<string> {
  const { canvasData, invalid, skippedRoots } = await canvas.read();
  printSkippedRoots(skippedRoots, "export");
  if (invalid.length)
    printDiagnostic(`warning: skipped ${formatCount(invalid.length, "invalid item")}.`);
  if (outputPath) {
    const getVaultPath = await saveMedia(canvas, canvasData, outputPath, format);
    return writeCanvasFile(canvasData, format, { fileOf: getVaultPath });
  }
  const assetCount = listCanvasAssetIds(canvas.id, canvasData).length;
  if (assetCount)
    printDiagnostic(
      `warning: the output contains only the URLs of ${formatCount(assetCount, "asset")}. Pass --out to also save the files.`,
    );
  return writeCanvasFile(canvasData, format);
}

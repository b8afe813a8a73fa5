import type { CanvasData } from "../canvas-data/canvas-data.ts";
import {
  type CanvasReadOptions,
  readCanvasDataIncrementally,
} from "../formats/canvas-data/read.ts";
import { readCowartCanvas } from "../formats/cowart/read.ts";
import { parseCowartRecords } from "../formats/cowart/shapes.ts";
import type { ImportedCanvas } from "../formats/imported-canvas.ts";
import { readJsonCanvasIncrementally } from "../formats/json-canvas/read.ts";
import {
  type CanvasWriteOptions,
  writeJsonCanvasIncrementally,
} from "../formats/json-canvas/write.ts";
import { type FileContent, parseJsonFile } from "../formats/json-file.ts";
import {
  type IncrementalTask,
  mapIncrementally,
  runToCompletion,
} from "../values/incremental-task.ts";
import { InputError, withErrorPathIncrementally } from "../values/input-error.ts";
import { getOwnProperty, isObject, type JsonObject } from "../values/json.ts";

export type ExportFormat = "jsoncanvas" | "canvasdata";

/**
 * Parses a JSON Canvas, `canvasData` or Cowart file. The format is detected from the content.
 *
 * @param content The file as text or as UTF-8 bytes.
 * @param options `toCanvas` converts a host's custom nodes, and implies the `canvasData` format.
 * @throws InputError with the path of the first invalid field.
 */
export function readCanvasFile<HostNode>(
  content: FileContent,
  options: CanvasReadOptions<HostNode> = {},
): ImportedCanvas {
  return runToCompletion(readCanvasFileIncrementally(content, options));
}

export function* readCanvasFileIncrementally<HostNode>(
  content: FileContent,
  options: CanvasReadOptions<HostNode> = {},
): IncrementalTask<ImportedCanvas> {
  const file = parseJsonFile(content);
  if (Array.isArray(file)) {
    const problem =
      "is an array, not a canvas: to import several canvases, write one per line (JSON Lines)";
    throw new InputError(["file"], problem);
  }
  if (!isObject(file)) throw createUnknownFormatError();
  const records = parseCowartRecords(file);
  if (records) return readCowartCanvas(records);
  // The file may be a saved API response or a database row, with `canvasData` nested in it.
  const nestedCanvasData = file.canvasData ?? getOwnProperty(file.data, "canvasData");
  if (nestedCanvasData !== undefined)
    return yield* withErrorPathIncrementally(
      ["canvasData"],
      readCanvasDataIncrementally(nestedCanvasData, options),
    );
  if (!("nodes" in file || "edges" in file) && Object.keys(file).length)
    throw createUnknownFormatError();
  if (options.toCanvas || isCanvasData(file))
    return yield* readCanvasDataIncrementally(file, options);
  return yield* readJsonCanvasIncrementally(file);
}

/**
 * Serializes a canvas to the text of a file.
 *
 * @param canvasData The canvas to serialize.
 * @param format `jsoncanvas` for JSON Canvas, or `canvasdata` for Gesso's own format.
 * @param options `fileOf` maps media nodes to local files in JSON Canvas.
 * @throws InputError if `format` is unknown.
 */
export function writeCanvasFile(
  canvasData: CanvasData,
  format: ExportFormat,
  options: CanvasWriteOptions = {},
): string {
  return runToCompletion(writeCanvasFileIncrementally(canvasData, format, options));
}

export function* writeCanvasFileIncrementally(
  canvasData: CanvasData,
  format: ExportFormat,
  options: CanvasWriteOptions = {},
): IncrementalTask<string> {
  if (format !== "jsoncanvas" && format !== "canvasdata") {
    const problem = `must be "jsoncanvas" or "canvasdata" (received ${JSON.stringify(format)})`;
    throw new InputError(["format"], problem);
  }
  const file =
    format === "jsoncanvas" ? yield* writeJsonCanvasIncrementally(canvasData, options) : canvasData;
  return yield* stringifyIncrementally(file);
}

/**
 * Decides by the first item with a format-specific key, so errors use that format's field names.
 */
function isCanvasData({ nodes, edges, viewport, extras }: JsonObject): boolean {
  const hasAnyKey = (item: unknown, ...keys: string[]): boolean =>
    keys.some((key) => getOwnProperty(item, key) !== undefined);
  for (const item of [nodes, edges].flat()) {
    if (hasAnyKey(item, "x", "fromNode")) return false;
    if (hasAnyKey(item, "position", "source")) return true;
  }
  return viewport !== undefined || extras !== undefined;
}

function createUnknownFormatError(): InputError {
  return new InputError(
    ["file"],
    'is not JSON Canvas, canvasData or a Cowart canvas: it has no "nodes" key',
  );
}

/** Writes one node or edge per line, as Obsidian does, so that exports produce readable diffs. */
function* stringifyIncrementally(file: object): IncrementalTask<string> {
  const fields: string[] = [];
  for (const [key, value] of Object.entries(file)) {
    const items = yield* mapIncrementally(
      Array.isArray(value) ? value : [],
      (item) => `\t\t${JSON.stringify(item)}`,
    );
    const text = items.length ? `[\n${items.join(",\n")}\n\t]` : JSON.stringify(value);
    fields.push(`\t${JSON.stringify(key)}:${text}`);
  }
  return `{\n${fields.join(",\n")}\n}\n`;
}

import { createReadStream } from "node:fs";
import {
  catchInputError,
  type ImportWarning,
  isObject,
  type JsonLine,
  type JsonObject,
  parseJsonFile,
  readCanvasData,
  splitJsonLines,
  withErrorPath,
} from "@gesso/canvas-doc";
import type { GessoClient } from "@gesso/client-adapter";
import {
  createFieldError,
  GessoError,
  type ImportLineResult,
  toClientError,
} from "@gesso/protocol";
import { mergeWarnings } from "./merge-warnings.ts";
import type { ImportMapping } from "./node-mapping.ts";

type BulkImportOptions = { dryRun: boolean; mapping?: ImportMapping };
/** A line after the node mapping was applied. A line with an `error` is not sent. */
type MappedLine = JsonLine & { warnings?: ImportWarning[]; id?: string; error?: GessoError };

const BATCH_LIMITS = { lines: 100, bytes: 4 * 1024 * 1024 };

/** Returns undefined unless the line by itself is a valid JSON object. */
function parseObjectLine({ bytes }: JsonLine): JsonObject | undefined {
  const value = catchInputError(() => parseJsonFile(bytes));
  return isObject(value) && !(value instanceof Error) ? value : undefined;
}

function parseCanvasRow(line: JsonLine): JsonObject | undefined {
  const row = parseObjectLine(line);
  return row?.id !== undefined && row.canvasData !== undefined ? row : undefined;
}

/**
 * Detects JSON Lines: `minRowCount` canvas rows in the first 10 lines, which may include bad ones.
 */
export async function isJsonLinesFile(file: string, minRowCount: number): Promise<boolean> {
  let rowCount = 0;
  let firstLine: JsonLine | undefined;
  for await (const line of splitJsonLines(createReadStream(file))) {
    // Two object lines also count, so that rows with misnamed fields get per-line errors.
    if (firstLine && parseObjectLine(line) && parseObjectLine(firstLine)) return true;
    firstLine ??= line;
    if (parseCanvasRow(line) && ++rowCount >= minRowCount) return true;
    if (line.number >= 10) break;
  }
  return false;
}

/** Streams `file` to the server in batches, and yields each line's result in order. */
export async function* importJsonLinesFile(
  client: GessoClient,
  file: string,
  { dryRun, mapping }: BulkImportOptions,
): AsyncGenerator<ImportLineResult> {
  const firstLineById = new Map<string, number>();
  for await (const batch of readBatches(file)) {
    const lines = mapping ? batch.map((line) => mapLine(line, mapping)) : batch;
    for (const result of await sendBatch(client, lines, dryRun))
      yield dryRun ? rejectDuplicateId(result, firstLineById) : result;
  }
}

/** A dry run creates no canvases, so the server cannot detect that two lines have the same id. */
function rejectDuplicateId(
  result: ImportLineResult,
  firstLineById: Map<string, number>,
): ImportLineResult {
  const { id, line, status } = result;
  if (id === undefined || status !== "created") return result;
  const firstLineNumber = firstLineById.get(id);
  if (firstLineNumber === undefined) {
    firstLineById.set(id, line);
    return result;
  }
  return createFailedResult(
    line,
    id,
    createFieldError(
      ["id"],
      `is a duplicate of the id on line ${firstLineNumber}`,
      "already_exists",
    ),
  );
}

function createFailedResult(
  line: number,
  id: string | undefined,
  error: GessoError,
): ImportLineResult {
  return { line, id, status: "failed", error: error.toJSON() };
}

/** A line without `canvasData` is sent unchanged, so that the server reports its error. */
function mapLine(line: JsonLine, mapping: ImportMapping): MappedLine {
  const row = parseCanvasRow(line);
  if (!row?.canvasData) return line;
  try {
    const { canvasData, warnings } = withErrorPath(["canvasData"], () =>
      readCanvasData(row.canvasData, mapping),
    );
    return { ...line, warnings, bytes: Buffer.from(JSON.stringify({ ...row, canvasData })) };
  } catch (error) {
    const clientError = toClientError(error);
    if (!clientError) throw error;
    return { ...line, id: String(row.id), error: clientError };
  }
}

async function sendBatch(
  client: GessoClient,
  lines: MappedLine[],
  dryRun: boolean,
): Promise<ImportLineResult[]> {
  const validLines = lines.filter(({ error }) => !error);
  const body = Buffer.concat(validLines.flatMap(({ bytes }) => [bytes, Buffer.from("\n")]));
  const serverResults = await client.importLines(body, { dryRun }).then(
    ({ results }) => results,
    (error) => {
      if (!(error instanceof GessoError) || error.code !== "too_large") throw error;
      return validLines.map(({ number }) => createFailedResult(number, undefined, error));
    },
  );
  return lines.map(({ number, id, error, warnings = [] }) => {
    if (error) return createFailedResult(number, id, error);
    const result = { ...(serverResults.shift() as ImportLineResult), line: number };
    return result.warnings
      ? { ...result, warnings: mergeWarnings(warnings, result.warnings) }
      : result;
  });
}

/** A line that exceeds `BATCH_LIMITS.bytes` forms a batch by itself. */
async function* readBatches(file: string): AsyncGenerator<JsonLine[]> {
  let [batch, batchBytes]: [JsonLine[], number] = [[], 0];
  for await (const line of splitJsonLines(createReadStream(file))) {
    if (
      batch.length === BATCH_LIMITS.lines ||
      (batchBytes && batchBytes + line.bytes.length > BATCH_LIMITS.bytes)
    ) {
      yield batch;
      [batch, batchBytes] = [[], 0];
    }
    batch.push(line);
    batchBytes += line.bytes.length;
  }
  if (batch.length) yield batch;
}

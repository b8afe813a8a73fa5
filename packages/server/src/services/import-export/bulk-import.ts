import { createHash } from "node:crypto";
import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import {
  getOwnProperty,
  loadCanvasData,
  parseJsonFile,
  readCanvasData,
  splitJsonLines,
  withErrorPath,
} from "@gesso/canvas-doc";
import {
  type BulkImportResult,
  canvasIdSchema,
  canvasTitleSchema,
  createFieldError,
  GessoError,
  type ImportLineResult,
  parseInput,
  personNameSchema,
  toClientError,
} from "@gesso/protocol";
import { z } from "zod";
import type { Caller } from "../../auth/caller.ts";
import { resolveCanvasKey } from "../../auth/permissions.ts";
import { addAssetUsage } from "../assets/store-assets.ts";
import { authorizeCreate, createCanvasLog } from "../canvases/create-canvas.ts";
import type { ServiceDependencies } from "../dependencies.ts";
import { prepareImportedMedia, storeImportedMedia } from "./import-media.ts";
import { buildImportReport } from "./import-report.ts";

type RecordResult = Omit<ImportLineResult, "line">;

const MAX_LINES = 1000;

/** Accepts numeric database ids, except unsafe integers, which lost precision when parsed. */
const coerceIntegerId = (value: unknown): unknown =>
  Number.isSafeInteger(value) ? String(value) : value;

const importRecordSchema = z.object({
  id: z.preprocess(coerceIntegerId, canvasIdSchema),
  owner: z.preprocess(coerceIntegerId, personNameSchema).optional(),
  title: canvasTitleSchema.nullish(),
  canvasData: z.unknown().refine((value) => value !== undefined, "the field is required"),
});

/** Creates one canvas for each line of a JSON Lines `file`. Lines succeed or fail independently. */
export async function importCanvasRecords(
  dependencies: ServiceDependencies,
  caller: Caller,
  file: Uint8Array,
  dryRun: boolean,
): Promise<BulkImportResult> {
  const lines = [];
  for await (const line of splitJsonLines([file])) {
    if (lines.push(line) > MAX_LINES)
      throw new GessoError(
        "too_large",
        `Request body exceeds the limit of ${MAX_LINES} lines. Split it into several requests.`,
      );
  }
  const results: ImportLineResult[] = [];
  for (const { number, bytes } of lines) {
    results.push({ line: number, ...(await importLine(dependencies, caller, bytes, dryRun)) });
    await yieldToEventLoop();
  }
  return { dryRun, results };
}

/** Returns a non-retryable client error as a `failed` result, and rethrows any other error. */
async function importLine(
  dependencies: ServiceDependencies,
  caller: Caller,
  line: Uint8Array,
  dryRun: boolean,
): Promise<RecordResult> {
  let id: string | undefined;
  try {
    const value = parseJsonFile(line);
    id = canvasIdSchema.safeParse(coerceIntegerId(getOwnProperty(value, "id"))).data;
    const importRecord = parseInput(importRecordSchema, value);
    return { id, ...(await importCanvasRecord(dependencies, caller, importRecord, dryRun)) };
  } catch (error) {
    const clientError = toClientError(error);
    if (!clientError || clientError.retryable) throw error;
    // The parser received only this line, so the line number in its message is always 1.
    const message = clientError.message.replace(/^file /, "The line ").replace("line 1, ", "");
    return { id, status: "failed", error: { ...clientError.toJSON(), message } };
  }
}

/** Creates the canvas atomically, or skips it if an identical record already created it. */
async function importCanvasRecord(
  dependencies: ServiceDependencies,
  caller: Caller,
  { id, owner: requestedOwner, title, canvasData }: z.output<typeof importRecordSchema>,
  dryRun: boolean,
): Promise<RecordResult> {
  if (caller.service && requestedOwner === undefined)
    throw createFieldError(["owner"], "is required with a service token");
  const owner = requestedOwner ?? caller.person;
  authorizeCreate(caller, id, owner);
  const importDigest = createHash("sha256")
    .update(JSON.stringify([owner, canvasData]))
    .digest("hex");
  const existingRecord = await dependencies.store.getCanvas(resolveCanvasKey(caller, id));
  if (existingRecord?.state.importDigest === importDigest) return { status: "skipped" };
  if (existingRecord) {
    const problem = `"${id}" already exists, and was not imported from an identical record`;
    throw createFieldError(["id"], problem, "already_exists");
  }

  // A host's database can hold `null` for a canvas that was never opened.
  const importedCanvas = withErrorPath(["canvasData"], () =>
    readCanvasData(canvasData ?? { nodes: [] }),
  );
  const media = await prepareImportedMedia(dependencies, caller, id, importedCanvas);
  addAssetUsage({ count: 0, bytes: 0 }, media, dependencies.limits);
  if (dryRun) withErrorPath(["canvasData"], () => loadCanvasData(importedCanvas.canvasData));
  else {
    const detail = { id, tenant: caller.tenant, title: title ?? "", owner, importDigest };
    await createCanvasLog(
      dependencies,
      caller.person,
      detail,
      importedCanvas.canvasData,
      (record) => storeImportedMedia(dependencies.assets, record, media),
    );
  }
  return { status: "created", ...buildImportReport(importedCanvas, media) };
}

import { randomUUID } from "node:crypto";
import { parse } from "node:path";
import { type ImportedCanvas, writeCanvasFile } from "@gesso/canvas-doc";
import type { GessoClient } from "@gesso/client-adapter";
import { GessoError, type ImportPending, type ImportResult } from "@gesso/protocol";
import { formatCount, showProgress } from "../terminal/output.ts";
import { mergeWarnings } from "./merge-warnings.ts";
import { catchNotFound } from "./not-found.ts";
import { uploadMedia } from "./upload-media.ts";

export type FileImportOptions = {
  canvas?: string;
  title?: string;
  replace?: boolean;
  dryRun?: boolean;
};

type ImportSummary = Pick<ImportResult, "nodeCount" | "edgeCount" | "assetCount" | "warnings">;
type FileImportResult = ImportSummary &
  Pick<ImportResult, "format" | "skippedRoots"> &
  Partial<Pick<ImportPending, "approval" | "operationId">> & { id: string; dryRun: boolean };

/** Imports one canvas. Fails if the target canvas has nodes, unless `options.replace` is set. */
export async function importLocalFile(
  client: GessoClient,
  file: string,
  imported: ImportedCanvas,
  options: FileImportOptions,
): Promise<FileImportResult> {
  const { canvas: id = randomUUID(), title = parse(file).name, replace, dryRun = false } = options;
  const canvas = client.canvas(id);
  const existingCanvas =
    options.canvas === undefined ? undefined : await canvas.read().catch(catchNotFound);
  const existingNodeCount = existingCanvas?.canvasData.nodes.length;
  if (existingNodeCount && !replace)
    throw new Error(
      `Canvas "${id}" already contains ${formatCount(existingNodeCount, "node")}. Pass --replace to overwrite it.`,
    );

  const createdCanvas = !existingCanvas && !dryRun && (await client.create({ id, title }));
  try {
    const uploadedCount = await uploadMedia(canvas, file, imported, dryRun);
    const { canvasData, format, warnings } = imported;
    showProgress(`Importing ${formatCount(canvasData.nodes.length, "node")}`);
    const response: ImportSummary & Partial<ImportPending> =
      existingCanvas || createdCanvas
        ? await canvas.importFile(writeCanvasFile(canvasData, "canvasdata"), {
            dryRun,
            baseCanvasRevision: existingCanvas?.canvasRevision,
          })
        : await validateNewCanvas(client, { id, title, canvasData });
    const { operationId, approval, nodeCount, edgeCount, assetCount } = response;
    return {
      id,
      format,
      dryRun,
      operationId,
      approval,
      nodeCount,
      edgeCount,
      assetCount: assetCount + uploadedCount,
      warnings: mergeWarnings(warnings, response.warnings),
      skippedRoots: existingCanvas?.skippedRoots,
    };
  } catch (error) {
    // After a retryable error the import may have been committed, so the canvas must
    // not be deleted.
    if (createdCanvas && !(error instanceof GessoError && error.retryable))
      await canvas.delete({ permanent: true });
    throw error;
  }
}

/** Validates the import of a canvas that does not exist yet, with a one-line bulk dry run. */
async function validateNewCanvas(client: GessoClient, row: object): Promise<ImportSummary> {
  const [result] = (await client.importLines(JSON.stringify(row), { dryRun: true })).results;
  if (result?.error) throw new Error(result.error.message);
  return { nodeCount: 0, edgeCount: 0, assetCount: 0, warnings: [], ...result };
}

import { Readable } from "node:stream";
import { formatSkippedRootsHeader, SKIPPED_ROOTS_HEADER } from "@gesso/protocol";
import { importCanvasRecords } from "../../../services/import-export/bulk-import.ts";
import { exportCanvas } from "../../../services/import-export/export-canvas.ts";
import { proposeFileImport } from "../../../services/import-export/import-file.ts";
import { formatAttachmentHeader, SANDBOX_HEADERS } from "../messages/file-response.ts";
import { readJsonFileBody } from "../messages/request-body.ts";
import { type RouteHandlers, toProposalResponse } from "./handler.ts";

const FILE_TYPES_BY_FORMAT = {
  jsoncanvas: { contentType: "application/json", extension: "canvas" },
  canvasdata: { contentType: "application/json", extension: "json" },
  svg: { contentType: "image/svg+xml", extension: "svg" },
  png: { contentType: "image/png", extension: "png" },
};

export const importExportHandlers: RouteHandlers<"import-export"> = {
  async importCanvas({ caller, params, query, traceId, context, admitJson }, dependencies) {
    const readFile = () => readJsonFileBody(context, dependencies.limits.canvasBytes, admitJson);
    return toProposalResponse(
      await proposeFileImport(dependencies, caller, params.id, readFile, { ...query, traceId }),
    );
  },
  async bulkImportCanvases({ caller, query, context, admitJson }, dependencies) {
    const file = await readJsonFileBody(context, dependencies.limits.canvasBytes, admitJson);
    return {
      status: 200,
      data: await importCanvasRecords(dependencies, caller, file, query.dryRun),
    };
  },
  async exportCanvas({ caller, params, query, context }, dependencies) {
    // `query` has only the first value of a repeated parameter.
    const request = { ...query, nodeIds: context.req.queries("nodeIds") };
    const file = await exportCanvas(dependencies, caller, params.id, request);
    const { contentType, extension } = FILE_TYPES_BY_FORMAT[query.format];
    const headers: Record<string, string> = {
      ...SANDBOX_HEADERS,
      "Content-Type": contentType,
      "Content-Disposition": formatAttachmentHeader(`${params.id}.${extension}`),
      "Cache-Control": "no-store",
    };
    if ("region" in file) {
      const { x, y, width, height } = file.region;
      headers["Gesso-Region"] = [x, y, width, height].join();
    } else headers["Gesso-Assets-Left-Out"] = String(file.omittedAssetCount);
    const { body, skippedRoots } = file;
    if (skippedRoots) headers[SKIPPED_ROOTS_HEADER] = formatSkippedRootsHeader(skippedRoots);
    const content = body instanceof Readable ? (Readable.toWeb(body) as ReadableStream) : body;
    return new Response(content, { headers });
  },
};

import type { ExportFormat, SkippedRoots } from "@gesso/canvas-doc";
import { parseSkippedRootsHeader } from "@gesso/protocol";
import { generateId } from "../common/generate-id.ts";
import type { CanvasApi, ServerApi } from "./api.ts";
import { assertKnownOptions, type CallOptions } from "./transport.ts";

type FileBody = Blob | BufferSource | string;

export type ImportOptions = CallOptions & {
  dryRun?: boolean;
  operationId?: string;
  /** Rejects the import if a node that it would overwrite has changed since this revision. */
  baseCanvasRevision?: string;
};

export type ExportOptions = CallOptions & {
  /** Which assets to inline. The default, `all`, fails if the file would be too large to import. */
  media?: "all" | "fitting" | "none";
};

export function createFileCalls(api: CanvasApi) {
  return {
    /**
     * Replaces the content with a file's. An agent needs approval unless the canvas is empty.
     * @param body A JSON Canvas, canvasData or Cowart file.
     */
    async importFile(body: FileBody, options: ImportOptions = {}) {
      const { dryRun, operationId = generateId("import"), baseCanvasRevision, ...call } = options;
      assertKnownOptions(call);
      const query = { dryRun, operationId, baseCanvasRevision };
      return api.fetchData("POST", "/import", { ...call, body, query, idempotent: true });
    },
    /**
     * Exports the canvas as a file. Its `skippedRoots` lists the custom roots that it omits.
     * @param format `jsoncanvas` or `canvasdata`.
     */
    async exportFile(
      format: ExportFormat,
      { media, ...call }: ExportOptions = {},
    ): Promise<Blob & { skippedRoots?: SkippedRoots }> {
      const response = await api.fetchFile("GET", "/export", { ...call, query: { format, media } });
      const skippedRoots = parseSkippedRootsHeader(response.headers);
      return Object.assign(await response.blob(), { skippedRoots });
    },
  };
}

export function createBulkImportCalls(api: ServerApi) {
  return {
    /**
     * Creates one canvas for each line. It is idempotent: imported lines are skipped.
     * @param body Up to 1,000 JSON Lines records of the form `{id, owner, canvasData}`.
     */
    async importLines(
      body: FileBody,
      { dryRun, ...call }: CallOptions & { dryRun?: boolean } = {},
    ) {
      assertKnownOptions(call);
      const query = { dryRun };
      return api.fetchData("POST", "/api/import", { ...call, body, query, idempotent: true });
    },
  };
}

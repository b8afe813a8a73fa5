import { createHash } from "node:crypto";
import { hashJson, readCanvasFileIncrementally } from "@gesso/canvas-doc";
import type { ImportPending, ImportResult } from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import { runTimeSliced } from "../../common/time-slicing.ts";
import { getEventActor } from "../../events/event.ts";
import { MAX_LISTED_ITEMS } from "../approvals/request-approval.ts";
import { storeAssets } from "../assets/store-assets.ts";
import type { ServiceDependencies } from "../dependencies.ts";
import {
  proposeServerOperation,
  type ServerOperationOptions,
} from "../proposals/server-operation.ts";
import { prepareImportedMedia } from "./import-media.ts";
import { buildImportReport } from "./import-report.ts";

/**
 * Replaces a canvas's content with a file's, as one event.
 * @param readFile Called only once the caller is authorized, since the file can be large.
 */
export async function proposeFileImport(
  dependencies: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  readFile: () => Promise<Buffer>,
  options: ServerOperationOptions,
): Promise<ImportResult | ImportPending> {
  const { rooms } = dependencies;
  const record = await rooms.getAuthorizedRecord(caller, canvasId, "propose");
  const file = await readFile();
  const importedCanvas = await runTimeSliced(readCanvasFileIncrementally(file));
  const media = await prepareImportedMedia(dependencies, caller, canvasId, importedCanvas);
  if (!options.dryRun) await storeAssets(dependencies, caller, record, media);

  const { format, canvasData } = importedCanvas;
  const contentHash = createHash("sha256").update(file).digest("hex");
  const result = await rooms.runInTransaction(caller, canvasId, "propose", (commit, room) => {
    // The same file at the same revision gets the same id, so a retry requests no second approval.
    const requestHash = hashJson([contentHash, getEventActor(caller), commit.record.revision]);
    return proposeServerOperation(commit, room, dependencies, {
      operationId: `import_${requestHash.slice(0, 20)}`,
      ...options,
      caller,
      fields: { operation: "import_canvas", format, canvasData, contentHash },
    });
  });
  const report = { format, ...buildImportReport(importedCanvas, media) };
  if ("approval" in result) return { ...result, ...report };
  return { ...result, changes: result.changes?.slice(0, MAX_LISTED_ITEMS), ...report };
}

import {
  type CanvasData,
  type ExportFormat,
  findMediaFields,
  listCustomRoots,
  readCanvasFile,
  summarizeSkippedRoots,
  writeCanvasFile,
} from "@gesso/canvas-doc";
import type { CanvasClient, LiveCanvas } from "@gesso/client-adapter";
import { parseAssetPath } from "@gesso/protocol";
import { getMessages } from "../i18n/messages.ts";
import { getNodeDisplayLabel } from "../i18n/node-label.ts";
import { openDialog } from "../ui/dialog.tsx";
import { downloadBlob } from "../ui/files.ts";
import { showSkippedRoots } from "../ui/skipped-roots.tsx";

/** Maximum time that an export waits for the server to acknowledge pending edits. */
const SAVE_TIMEOUT_MS = 5000;
const MAX_LISTED_NODES = 50;

/**
 * Downloads the canvas as one file with embedded assets, then lists the nodes whose assets were not
 * embedded. If `liveCanvas` is disconnected or has unsaved edits, exports its local replica.
 */
export async function downloadCanvasFile(
  api: CanvasClient,
  format: ExportFormat,
  fileName: string,
  liveCanvas?: LiveCanvas,
): Promise<void> {
  const isLocalExport = liveCanvas && !(await waitForPendingEdits(liveCanvas));
  const file = isLocalExport
    ? exportLocalReplica(liveCanvas, format)
    : await api.exportFile(format, { media: "fitting" });
  downloadBlob(file, fileName);
  await showSkippedRoots(file.skippedRoots, getMessages().exportSkippedRootsTitle);

  const nodesWithMissingAssets = findNodesWithAssetUrls(
    readCanvasFile(await file.arrayBuffer()).canvasData,
  );
  if (!nodesWithMissingAssets.length) return;
  const messages = getMessages();
  await openDialog(
    messages.missingAssetsTitle(nodesWithMissingAssets.length),
    <div className="stack">
      <p>
        {isLocalExport ? messages.missingAssetsOfflineText : messages.missingAssetsTooLargeText}
      </p>
      <ul className="bullet-list">
        {nodesWithMissingAssets.slice(0, MAX_LISTED_NODES).map((node) => (
          <li key={node.id}>{getNodeDisplayLabel(node)}</li>
        ))}
      </ul>
    </div>,
  );
}

function exportLocalReplica(liveCanvas: LiveCanvas, format: ExportFormat) {
  const text = writeCanvasFile(liveCanvas.toCanvasData(), format);
  const skippedRoots = summarizeSkippedRoots(listCustomRoots(liveCanvas.doc));
  return Object.assign(new Blob([text], { type: "application/json" }), { skippedRoots });
}

/** Waits up to `SAVE_TIMEOUT_MS`, and returns true if connected with no unsaved edits. */
async function waitForPendingEdits(liveCanvas: LiveCanvas): Promise<boolean> {
  if (liveCanvas.status.get().state === "saving") {
    const timeout = new Promise((resolve) => setTimeout(resolve, SAVE_TIMEOUT_MS));
    // Ignore a rejection: the status check below detects unsaved edits.
    await Promise.race([liveCanvas.saved().catch(() => {}), timeout]);
  }
  const { state, unsaved } = liveCanvas.status.get();
  return !unsaved && (state === "saved" || state === "read-only");
}

function findNodesWithAssetUrls(canvasData: CanvasData): CanvasData["nodes"] {
  const fields = [...findMediaFields(canvasData, parseAssetPath).values()].flat();
  const nodeIndexes = new Set(fields.map(({ path }) => path[1]));
  return canvasData.nodes.filter((_, index) => nodeIndexes.has(index));
}

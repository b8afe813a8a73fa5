import { parseCanvasData } from "@gesso/canvas-doc";
import { adoptAssets } from "@gesso/client-adapter";
import type { Board } from "../state/board.ts";
import { getSelectionWithContents } from "../state/selection.ts";
import { addNode } from "./add-node.ts";
import { uploadFiles } from "./uploads.ts";

/**
 * Identifies copied nodes. They are written as `text/plain`, the one clipboard type that every
 * browser transfers between tabs.
 */
const CLIPBOARD_PREFIX = "application/x-gesso-nodes:";

export function serializeSelection(board: Board): string {
  return CLIPBOARD_PREFIX + JSON.stringify(board.canvas.copy(getSelectionWithContents(board)));
}

/** Creates nodes from pasted or dropped data: files, copied nodes, a URL or plain text. */
export async function insertDataTransfer(board: Board, dataTransfer: DataTransfer): Promise<void> {
  const { canvas } = board;
  const { position: pointerPosition } = board.pointer;
  const text = dataTransfer.getData("text/plain");
  if (dataTransfer.files.length) await uploadFiles(board, [...dataTransfer.files], pointerPosition);
  else if (text.startsWith(CLIPBOARD_PREFIX)) {
    const canvasData = parseCanvasData(JSON.parse(text.slice(CLIPBOARD_PREFIX.length)));
    canvas.select(
      canvas.paste(
        await adoptAssets(canvas.api, canvasData),
        pointerPosition ?? canvas.view.center(),
      ),
    );
  } else if (/^https?:\/\/\S+$/.test(text.trim()))
    addNode(board, { type: "link", data: { url: text.trim() } }, pointerPosition);
  else if (text.trim()) addNode(board, { type: "text", data: { text } }, pointerPosition);
}

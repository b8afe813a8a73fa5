import type { Point } from "@gesso/canvas-doc";
import { createClient, progressFetch } from "@gesso/client-adapter";
import type { Board, PendingUpload } from "../state/board.ts";
import { SERVER_URL } from "../state/session.ts";
import { getErrorMessage, showToast } from "../ui/toasts.tsx";
import { addNode } from "./add-node.ts";
import { createFileNodeFactory, MAX_MEDIA_NODE_SIDE } from "./file-node.ts";

const GRID_SPACING = MAX_MEDIA_NODE_SIDE + 40;
const GRID_COLUMN_COUNT = 4;

/**
 * Uploads `files` sequentially and creates a node for each, in a grid that starts at `gridOrigin`,
 * or in free space if `gridOrigin` is omitted.
 */
export async function uploadFiles(board: Board, files: File[], gridOrigin?: Point): Promise<void> {
  const { canvas, ui } = board;
  const firstCenter = gridOrigin ?? canvas.view.center();
  const updateUploads = (update: (uploads: PendingUpload[]) => PendingUpload[]): void =>
    ui.setState(({ uploads }) => ({ uploads: update(uploads) }));
  const queue = files.map((file, index) => {
    const column = index % GRID_COLUMN_COUNT;
    const row = Math.floor(index / GRID_COLUMN_COUNT);
    const abortController = new AbortController();
    const cancel = (): void => {
      abortController.abort();
      updateUploads((uploads) => uploads.filter((upload) => upload.file !== file));
    };
    const center = {
      x: firstCenter.x + column * GRID_SPACING,
      y: firstCenter.y + row * GRID_SPACING,
    };
    return {
      file,
      center,
      progress: 0,
      cancel,
      signal: abortController.signal,
      createNode: createFileNodeFactory(file),
    };
  });
  updateUploads((uploads) => [...uploads, ...queue]);

  for (const { file, center, cancel, signal, createNode } of queue) {
    const fetch = progressFetch((progress) =>
      updateUploads((uploads) =>
        uploads.map((upload) => (upload.file === file ? { ...upload, progress } : upload)),
      ),
    );
    const client = createClient({
      url: SERVER_URL,
      token: () => canvas.api.http.tokens.getToken(),
      fetch,
    });
    try {
      const asset = await client.canvas(canvas.id).upload(file, { signal });
      const node = await createNode(asset);
      if (!signal.aborted) addNode(board, node, gridOrigin && center);
    } catch (error) {
      if (!signal.aborted) showToast(`${file.name}: ${getErrorMessage(error)}`, true);
    }
    cancel();
  }
}

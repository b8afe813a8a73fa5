import type { CanvasData } from "@gesso/canvas-doc";
import { parseAssetPath } from "@gesso/protocol";
import type { CanvasClient } from "../http/client.ts";
import { readResponseError } from "../http/responses.ts";

/**
 * Uploads the assets that copied nodes reference in other canvases. Without this, members of the
 * target canvas could not load them, and deleting the source canvas would delete them.
 *
 * @param canvas The HTTP client of the target canvas.
 * @param clipboardData The result of `copy`.
 * @returns `clipboardData` with the new asset URLs and ids.
 */
export async function adoptAssets(
  canvas: CanvasClient,
  clipboardData: CanvasData,
): Promise<CanvasData> {
  const uploadsBySourceUrl = new Map<unknown, { url: string; assetId: string }>();
  for (const sourceUrl of new Set(clipboardData.nodes.map(({ data }) => data.url))) {
    const sourceCanvasId = parseAssetPath(sourceUrl)?.canvasId;
    if (sourceCanvasId === undefined || sourceCanvasId === canvas.id) continue;
    const response = await fetch(await canvas.assetUrl(sourceUrl as string));
    if (!response.ok) throw await readResponseError(response);
    const { url, assetId } = await canvas.upload(await response.blob());
    uploadsBySourceUrl.set(sourceUrl, { url, assetId });
  }
  const nodes = clipboardData.nodes.map((node) => ({
    ...node,
    data: { ...node.data, ...uploadsBySourceUrl.get(node.data.url) },
  }));
  return { ...clipboardData, nodes };
}

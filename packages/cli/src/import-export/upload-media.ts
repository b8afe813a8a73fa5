import { openAsBlob } from "node:fs";
import {
  type CanvasNode,
  createImportWarning,
  createMissingFileWarnings,
  type FieldPath,
  findMediaFields,
  type ImportedCanvas,
  type ImportWarning,
} from "@gesso/canvas-doc";
import type { CanvasClient } from "@gesso/client-adapter";
import { type AssetAddress, GessoError, parseAssetPath, type UploadedAsset } from "@gesso/protocol";
import { showProgress } from "../terminal/output.ts";
import { createMediaFileResolver, findExportedAsset } from "./media-paths.ts";

type AssetReference = Pick<UploadedAsset, "url" | "assetId" | "type">;

/**
 * Uploads `localFiles` and the assets that an export saved next to `file`. Rewrites the URLs in
 * `canvasData`, appends to `warnings` for each failed file, and returns the number of assets.
 */
export async function uploadMedia(
  canvas: CanvasClient,
  file: string,
  { format, canvasData, localFiles, warnings }: ImportedCanvas,
  dryRun: boolean,
): Promise<number> {
  const { uploadFile, getAssetCount } = createUploader(canvas, warnings, dryRun);
  const resolveFile = createMediaFileResolver(file, format);
  const nodesById = new Map(canvasData.nodes.map((node) => [node.id, node]));
  const assetsById = new Map<string, AssetReference>();
  for (const localFile of localFiles) {
    const path = resolveFile(localFile.file);
    if (!path) warnings.push(...createMissingFileWarnings([localFile]));
    // With `image/*` the server rejects any file that is not media, whatever the canvas claims.
    const asset = path && (await uploadFile(path, [localFile.path], "image/*", localFile.name));
    if (!asset) continue;
    const node = nodesById.get(localFile.nodeId) as CanvasNode;
    const { url, assetId, type } = asset;
    if (!localFile.optional) node.type = type;
    else if (!dryRun && parseAssetPath(node.data.url)?.assetId !== assetId)
      warnings.push(
        createImportWarning(
          [localFile.path],
          `refers to "${localFile.file}", whose content has changed since the export`,
        ),
      );
    node.data = { ...node.data, url, assetId };
    assetsById.set(assetId, asset);
  }

  for (const [url, fields] of findMediaFields(canvasData, parseAssetPath)) {
    const { assetId } = parseAssetPath(url) as AssetAddress;
    const path = findExportedAsset(file, assetId);
    const asset =
      assetsById.get(assetId) ?? (path && (await uploadFile(path, fields[0]?.path ?? [])));
    // If there is no local copy the URL is kept, because the server may already have the asset.
    if (asset) for (const { parent, key } of fields) parent[key] = asset.url;
  }
  return getAssetCount();
}

/**
 * Uploads each path once. A rejected file adds a warning for each `fieldPath` that refers to it.
 */
function createUploader(canvas: CanvasClient, warnings: ImportWarning[], dryRun: boolean) {
  const uploadsByPath = new Map<string, Promise<AssetReference>>();
  const assetIds = new Set<string>();
  const sendFile = async (path: string, type: string): Promise<AssetReference> => {
    if (dryRun) return { url: path, assetId: path, type: "image" };
    showProgress(`Uploading file ${uploadsByPath.size + 1}: ${path}`);
    return canvas.upload(await openAsBlob(path), { headers: { "content-type": type } });
  };
  return {
    getAssetCount: () => assetIds.size,
    async uploadFile(
      path: string,
      fieldPath: FieldPath,
      type = "application/octet-stream",
      name?: string,
    ) {
      const pendingUpload = uploadsByPath.get(path) ?? sendFile(path, type);
      uploadsByPath.set(path, pendingUpload);
      try {
        const asset = await pendingUpload;
        assetIds.add(asset.assetId);
        return asset;
      } catch (error) {
        if (!(error instanceof GessoError) || ![400, 413].includes(error.status)) throw error;
        const problem = `was imported without its file. ${error.message.replace(/\.$/, "")}`;
        warnings.push(createImportWarning(fieldPath, problem, name));
      }
    },
  };
}

import { createHash, randomUUID } from "node:crypto";
import { createReadStream, existsSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { ReadableStream } from "node:stream/web";
import {
  type CanvasData,
  type CanvasNode,
  type ExportFormat,
  findMediaFields,
  textField,
} from "@gesso/canvas-doc";
import type { CanvasClient } from "@gesso/client-adapter";
import { parseAssetPath } from "@gesso/protocol";
import { printDiagnostic, showProgress } from "../terminal/output.ts";
import { createMediaFileResolver, getExportAssetsDirectory, toVaultPath } from "./media-paths.ts";
import { catchNotFound } from "./not-found.ts";

/** Returns undefined for another canvas's asset, which the export's recipient may not read. */
function parseCanvasAssetId(canvasId: string, url: unknown): string | undefined {
  const address = parseAssetPath(url);
  return address?.canvasId === canvasId ? address.assetId : undefined;
}

export function listCanvasAssetIds(canvasId: string, canvasData: CanvasData): string[] {
  const urls = findMediaFields(canvasData, (text) => parseCanvasAssetId(canvasId, text)).keys();
  return [...urls].flatMap((url) => parseCanvasAssetId(canvasId, url) ?? []);
}

/** Downloads the assets next to `outputPath`. Returns a function from a node to its vault path. */
export async function saveMedia(
  canvas: CanvasClient,
  canvasData: CanvasData,
  outputPath: string,
  format: ExportFormat,
): Promise<(node: CanvasNode) => string | undefined> {
  const vaultPathsByAssetId =
    format === "jsoncanvas"
      ? await findAssetsInVault(canvas.id, canvasData, outputPath)
      : new Map();
  const missingAssetIds = listCanvasAssetIds(canvas.id, canvasData).filter(
    (assetId) => !vaultPathsByAssetId.has(assetId),
  );
  for (const [index, assetId] of missingAssetIds.entries()) {
    showProgress(`Saving asset ${index + 1} of ${missingAssetIds.length}`);
    const path = join(getExportAssetsDirectory(outputPath), assetId);
    // Assets are content-addressed, so a file from an earlier export needs no download.
    if (existsSync(path) || (await downloadAsset(canvas, assetId, path)))
      vaultPathsByAssetId.set(assetId, toVaultPath(outputPath, path));
    else printDiagnostic(`warning: asset ${assetId} was not found on the server.`);
  }
  return ({ data }) => vaultPathsByAssetId.get(parseCanvasAssetId(canvas.id, data.url));
}

/** Finds the assets whose original file is still in the vault with the same hash, for reuse. */
async function findAssetsInVault(
  canvasId: string,
  { nodes }: CanvasData,
  outputPath: string,
): Promise<Map<string, string>> {
  const resolveFile = createMediaFileResolver(outputPath, "jsoncanvas");
  const vaultPathsByAssetId = new Map<string, string>();
  for (const { type, data } of nodes) {
    const [assetId, name] = [parseCanvasAssetId(canvasId, data.url), textField(data, "file")];
    const path = (type === "image" || type === "video") && assetId && name && resolveFile(name);
    if (path && assetId.startsWith(await computeFileHash(path)))
      vaultPathsByAssetId.set(assetId, name);
  }
  return vaultPathsByAssetId;
}

async function computeFileHash(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}

/**
 * Writes `path` atomically, by renaming a temporary file. Returns false if the asset is missing.
 */
async function downloadAsset(
  canvas: CanvasClient,
  assetId: string,
  path: string,
): Promise<boolean> {
  const response = await canvas.http.raw("GET", `/assets/${assetId}`).catch(catchNotFound);
  if (!response) return false;
  await mkdir(dirname(path), { recursive: true });
  const temporaryPath = join(dirname(path), `.${randomUUID()}`);
  try {
    await writeFile(temporaryPath, response.body as ReadableStream);
    await rename(temporaryPath, path);
  } finally {
    await rm(temporaryPath, { force: true });
  }
  return true;
}

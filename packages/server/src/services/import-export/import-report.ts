import { createMissingFileWarnings, type ImportedCanvas } from "@gesso/canvas-doc";
import type { ImportResult } from "@gesso/protocol";
import type { PreparedAsset } from "../assets/prepare-asset.ts";

const MAX_WARNINGS = 200;

export function buildImportReport(
  { canvasData, warnings, localFiles }: ImportedCanvas,
  media: PreparedAsset[],
): Pick<ImportResult, "nodeCount" | "edgeCount" | "assetCount" | "warnings"> {
  const allWarnings = [...warnings, ...createMissingFileWarnings(localFiles)];
  const omittedCount = allWarnings.length - MAX_WARNINGS;
  const overflowWarnings =
    omittedCount > 0 ? [{ path: "", message: `${omittedCount} more warnings were omitted.` }] : [];
  return {
    nodeCount: canvasData.nodes.length,
    edgeCount: canvasData.edges.length,
    assetCount: media.length,
    warnings: [...allWarnings.slice(0, MAX_WARNINGS), ...overflowWarnings],
  };
}

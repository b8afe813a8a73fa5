export type AssetAddress = { canvasId: string; assetId: string };

const ASSET_PATH_PATTERN = /^\/api\/canvas\/(\w[\w.:@~-]*)\/assets\/([0-9a-f]{64}\.[a-z0-9]+)$/;

/** Returns the root-relative URL that a node stores. A valid canvas id needs no escaping. */
export function formatAssetPath({ canvasId, assetId }: AssetAddress): string {
  return `/api/canvas/${canvasId}/assets/${assetId}`;
}

/** The inverse of `formatAssetPath`. Returns undefined if `url` is not an asset path. */
export function parseAssetPath(url: unknown): AssetAddress | undefined {
  const [, canvasId, assetId] = (typeof url === "string" && ASSET_PATH_PATTERN.exec(url)) || [];
  return canvasId && assetId ? { canvasId, assetId } : undefined;
}

import type { Rect, SkippedRoots } from "@gesso/canvas-doc";
import { parseSkippedRootsHeader } from "@gesso/protocol";
import type { CanvasApi } from "./api.ts";
import type { CallOptions } from "./transport.ts";

export type PictureQuery = {
  /** Defaults to `png`. */
  format?: "png" | "svg";
  /** Defaults to the whole canvas. */
  region?: Rect;
  /** Renders only these nodes. */
  nodeIds?: string[];
  /** Labels each node with its id. */
  labels?: boolean;
  /** The maximum length of the longer side, in pixels. Defaults to 2000. */
  maxSize?: number;
};

/** `region` is the rendered area, in canvas coordinates. */
export type Picture = { image: Blob; region: Rect; skippedRoots?: SkippedRoots };

export function createMediaCalls(api: CanvasApi) {
  return {
    /**
     * Uploads a file, and returns the `url` to store in a node.
     * @param body The file's content. Identical content yields the same asset.
     */
    upload: (body: Blob | BufferSource, call?: CallOptions) =>
      api.fetchData("POST", "/assets", { ...call, body, idempotent: true }),
    /**
     * Downloads an asset.
     * @param assetId The `assetId` that `upload` returned.
     * @param options For an image, `size` selects a thumbnail of at least that many pixels.
     */
    async readAsset(assetId: string, { size, ...call }: CallOptions & { size?: number } = {}) {
      const request = { ...call, params: { assetId }, query: { size } };
      return (await api.fetchFile("GET", "/assets/:assetId", request)).blob();
    },
    /**
     * Renders the canvas as an image.
     * @param query The format, the region or nodes to render, and the size.
     */
    async picture(
      { format = "png", region, ...options }: PictureQuery = {},
      call?: CallOptions,
    ): Promise<Picture> {
      const regionParam = region && [region.x, region.y, region.width, region.height].join();
      const query = { format, region: regionParam, ...options };
      const response = await api.fetchFile("GET", "/export", { ...call, query });
      const regionValues = response.headers.get("gesso-region")?.split(",").map(Number) ?? [];
      const [x = 0, y = 0, width = 0, height = 0] = regionValues;
      const skippedRoots = parseSkippedRootsHeader(response.headers);
      return { image: await response.blob(), region: { x, y, width, height }, skippedRoots };
    },
  };
}

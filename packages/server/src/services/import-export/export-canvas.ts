import type { Readable } from "node:stream";
import {
  type ExportFormat,
  listCustomRoots,
  type Rect,
  type SkippedRoots,
  summarizeSkippedRoots,
} from "@gesso/canvas-doc";
import type { Caller } from "../../auth/caller.ts";
import { meterElapsedTime } from "../../common/work-meter.ts";
import { serializeCanvas } from "../../documents/load-canvas.ts";
import type { Commit } from "../../rooms/commit.ts";
import { createAssetImageLoader } from "../assets/image-loader.ts";
import type { ServiceDependencies } from "../dependencies.ts";
import { type ExportFileOptions, serializeWithAssets } from "./inline-assets.ts";

interface ExportImageOptions {
  region?: Rect;
  nodeIds?: string[];
  labels: boolean;
  maxSize: number;
}

type ExportRequest = { format: ExportFormat | "svg" | "png" } & ExportImageOptions &
  Pick<ExportFileOptions, "media">;

/** A JSON file with the number of assets that it does not inline, or an image with its region. */
type CanvasExport =
  | { body: string | Readable; omittedAssetCount: number }
  | { body: string | Uint8Array<ArrayBuffer>; region: Rect };

/** Reads the canvas in the room's queue. Assets are loaded and images rendered outside of it. */
export async function exportCanvas(
  dependencies: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  { format, media, ...imageOptions }: ExportRequest,
): Promise<CanvasExport & { skippedRoots?: SkippedRoots }> {
  const { rooms, assets } = dependencies;
  const readInQueue = <Content>(readContent: (commit: Commit) => Promise<Content>) =>
    rooms.runInTransaction(caller, canvasId, "read", async (commit) => ({
      record: commit.record,
      content: await readContent(commit),
      skippedRoots: summarizeSkippedRoots(listCustomRoots((await commit.getDocument()).doc)),
    }));
  if (format === "jsoncanvas" || format === "canvasdata") {
    const { record, content, skippedRoots } = await readInQueue(async (commit) =>
      serializeCanvas(await commit.getDocument(), commit.now),
    );
    const file = await serializeWithAssets(dependencies, record, content, { format, media });
    return { ...file, skippedRoots };
  }
  const { buildScene, renderSceneToSvg, rasterizeSvg } = await import("@gesso/rendering");
  const {
    record,
    content: scene,
    skippedRoots,
  } = await readInQueue(async (commit) =>
    buildScene(await commit.getIndexedDocument(), imageOptions),
  );
  const svg = await renderSceneToSvg(scene, createAssetImageLoader(assets, record), imageOptions);
  const body =
    format === "svg" ? svg : new Uint8Array(await meterElapsedTime(() => rasterizeSvg(svg)));
  return { body, region: scene.region, skippedRoots };
}

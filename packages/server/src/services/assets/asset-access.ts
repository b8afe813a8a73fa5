import { type CanvasModel, type IncrementalTask, listCustomRoots } from "@gesso/canvas-doc";
import { GessoError } from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import { isAuthorized } from "../../auth/permissions.ts";
import { runTimeSliced } from "../../common/time-slicing.ts";
import type { CanvasRecord } from "../../events/canvas-record.ts";
import type { RoomManager } from "../../rooms/room-manager.ts";
import { readRootValues } from "../../yjs/root-values.ts";

const ASSET_ID_PATTERN = /\/assets\/([0-9a-f]{64}\.[a-z0-9]+)/g;

/** Maps each asset of the revision `seq` to a node that refers to it, if a node does. */
type AssetIndex = { seq: number; nodeIdsByAssetId: Map<string, string | undefined> };

const indexesByCanvas = new WeakMap<CanvasModel, AssetIndex>();

/** Returns the canvas's record. A viewer may read only an asset that the present content uses. */
export async function authorizeAssetRead(
  rooms: RoomManager,
  caller: Caller,
  canvasId: string,
  assetId: string,
): Promise<CanvasRecord> {
  const record = await rooms.getAuthorizedRecord(caller, canvasId, "read");
  if (isAuthorized(caller, record.state, "readHistory")) return record;
  return rooms.runInTransaction(caller, canvasId, "read", async (commit) => {
    if (await isAssetInUse(await commit.getDocument(), commit.record.revision.seq, assetId))
      return commit.record;
    const message = `A viewer may not read asset "${assetId.slice(0, 80)}", because the canvas's present content does not use it.`;
    throw new GessoError("forbidden", message);
  });
}

async function isAssetInUse(canvas: CanvasModel, seq: number, assetId: string): Promise<boolean> {
  let index = indexesByCanvas.get(canvas);
  // An outdated index usually names a node that still has the asset, which avoids a scan.
  const nodeId = index?.nodeIdsByAssetId.get(assetId);
  if (nodeId !== undefined && findAssetIds(canvas.getStoredNode(nodeId)).includes(assetId))
    return true;
  if (index?.seq !== seq) {
    index = { seq, nodeIdsByAssetId: await runTimeSliced(indexAssetsIncrementally(canvas)) };
    indexesByCanvas.set(canvas, index);
  }
  return index.nodeIdsByAssetId.has(assetId);
}

function* indexAssetsIncrementally(
  canvas: CanvasModel,
): IncrementalTask<AssetIndex["nodeIdsByAssetId"]> {
  const nodeIdsByAssetId: AssetIndex["nodeIdsByAssetId"] = new Map();
  const addAssets = (value: unknown, nodeId?: string): void => {
    for (const assetId of findAssetIds(value)) nodeIdsByAssetId.set(assetId, nodeId);
  };
  addAssets(canvas.getExtras());
  for (const name of listCustomRoots(canvas.doc)) yield addAssets(readRootValues(canvas.doc, name));
  for (const id of canvas.getEdgeIds()) yield addAssets(canvas.edge(id));
  for (const id of canvas.getNodeIds()) yield addAssets(canvas.getStoredNode(id), id);
  return nodeIdsByAssetId;
}

function findAssetIds(value: unknown): string[] {
  const json = JSON.stringify(value ?? null, (_, child) =>
    typeof child === "bigint" ? null : child,
  );
  return Array.from(json.matchAll(ASSET_ID_PATTERN), ([, assetId]) => assetId as string);
}

import { z } from "zod";
import type { NodeDetail } from "../context/node-summary.ts";
import type { CanvasOverview } from "../context/overview.ts";
import type { CanvasScene } from "../context/scene.ts";
import type { NodePage } from "../context/search.ts";

/** A query result with the revision that it was read from. */
export type WithRevision<T> = T & { canvasRevision: string };

export type NodeLookupResult = { nodes: NodeDetail[]; missing: string[] };

/** Like `createOpaqueObjectSchema`, but declares `canvasRevision`. */
function createQueryResultSchema<T>(description: string): z.ZodType<WithRevision<T>> {
  const schema = z.looseObject({ canvasRevision: z.string() }).describe(description);
  return schema as z.ZodType as z.ZodType<WithRevision<T>>;
}

export const nodePageSchema = createQueryResultSchema<NodePage>("{nodes, total, nextCursor}");
export const nodeLookupResultSchema = createQueryResultSchema<NodeLookupResult>("{nodes, missing}");
export const canvasOverviewSchema = createQueryResultSchema<CanvasOverview>(
  "{nodeCount, bounds, focus, near, elsewhere}",
);
export const canvasSceneSchema = createQueryResultSchema<CanvasScene>(
  "{nodeCount, viewport, selected, visible, latest, related}",
);

import type { JsonObject } from "@gesso/canvas-doc";
import type { MediaItem } from "@gesso/protocol";

/** A plan as a tool builds it. `submitPlan` adds the operationId, base revision and evidence. */
export type PlanDraft = Record<string, unknown> & {
  operation: string;
  mediaItems?: MediaItem[];
  metadata?: JsonObject;
};

/** Returns the distinct ids of existing nodes that a plan or a tool input references. */
export function getReferencedNodeIds(fields: Record<string, unknown>): string[] {
  const { sourceNodeIds, nodeIds, anchorNodeId, targetSlotId, positions } = fields;
  const positionedIds = Object.keys(positions ?? {});
  const references = [sourceNodeIds, nodeIds, anchorNodeId, targetSlotId, positionedIds];
  return [...new Set(references.flat().filter((id) => typeof id === "string"))];
}

import {
  type CanvasDraft,
  type CanvasNode,
  createRelationEdge,
  type Rect,
  withErrorPath,
} from "@gesso/canvas-doc";
import type { Plan } from "@gesso/protocol";
import {
  createFieldError,
  type MediaItem,
  mediaItemsSchema,
  placementFields,
  placementStrategySchema,
} from "@gesso/protocol";
import {
  arrangeOverlay,
  arrangeRows,
  splitIntoRows,
  translateCells,
} from "../placement/arrange.ts";
import { findFreePosition } from "../placement/free-position.ts";
import { computeMediaSize } from "../placement/sizing.ts";
import { deriveId } from "../plan/derive-id.ts";
import type { OperationContext } from "../plan/operation.ts";
import { resolveReferencedNode } from "./anchor.ts";
import { buildMediaNodeData, buildProvenanceMetadata } from "./provenance.ts";

/** The receipt lists every new edge, and must stay within the size limit for one value. */
const MAX_SOURCE_EDGES = 10_000;

export const resultFields = {
  mediaItems: mediaItemsSchema,
  ...placementFields,
  placementStrategy: placementStrategySchema,
};
type ResultPlan = Plan<typeof resultFields>;

/** A media item with the id and the sources of the node that will be created for it. */
interface MediaResult {
  item: MediaItem;
  nodeId: string;
  sourceIds: string[];
  revisionOf?: string;
}

/** Derives a node id for each of `plan.mediaItems`, and validates the item's source nodes. */
export function resolveMediaResults(draft: CanvasDraft, plan: ResultPlan): MediaResult[] {
  const { mediaItems: items, sourceNodeIds = [] } = plan;
  const isPairedWithSource = plan.placementStrategy === "beside_each_source";
  let edgeCount = 0;
  return items.map((item, index) => {
    const path = ["mediaItems", index, "sourceNodeIds"];
    item.sourceNodeIds?.forEach(
      (id, sourceIndex) => void resolveReferencedNode(draft, plan, id, [...path, sourceIndex]),
    );
    let sourceIds = item.sourceNodeIds?.length ? item.sourceNodeIds : sourceNodeIds;
    if (isPairedWithSource && !item.sourceNodeIds?.length && sourceNodeIds.length !== 1) {
      if (sourceNodeIds.length !== items.length)
        throw createFieldError(
          path,
          `is required for beside_each_source, because the plan has ${sourceNodeIds.length} sourceNodeIds for ${items.length} mediaItems`,
        );
      sourceIds = sourceNodeIds.slice(index, index + 1);
    }
    edgeCount += sourceIds.length;
    if (edgeCount > MAX_SOURCE_EDGES) {
      const problem = `would create more than ${MAX_SOURCE_EDGES} edges from sources to results: list fewer sources`;
      throw createFieldError(
        item.sourceNodeIds?.length ? path : ["sourceNodeIds"],
        problem,
        "too_large",
      );
    }
    const nodeId = deriveId("node", plan.operationId, item.mediaItemId);
    return { item, nodeId, sourceIds: [...new Set(sourceIds)] };
  });
}

export function getNodeIdsByMediaItemId(results: MediaResult[]): Record<string, string> {
  return Object.fromEntries(results.map(({ item, nodeId }) => [item.mediaItemId, nodeId]));
}

/** Arranges `results` by `plan.placementStrategy` and inserts them beside `anchor`. */
export function insertResultsBeside(
  draft: CanvasDraft,
  plan: ResultPlan,
  context: OperationContext,
  results: MediaResult[],
  anchor: CanvasNode | undefined,
): void {
  const strategy = plan.placementStrategy ?? "row";
  const isPlacedIndividually = strategy === "single" || strategy === "beside_each_source";
  for (const group of isPlacedIndividually
    ? splitIntoRows(results, 1)
    : splitIntoRows(results, results.length || 1)) {
    const sourceId = group[0]?.sourceIds[0] ?? "";
    const groupAnchor = strategy === "beside_each_source" ? draft.node(sourceId) : anchor;
    const sizes = group.map(({ item }) => computeMediaSize(item, groupAnchor));
    const block =
      strategy === "overlay"
        ? arrangeOverlay(sizes)
        : arrangeRows(strategy === "grid" ? splitIntoRows(sizes) : [sizes]);
    const { placement, viewportCenter } = plan;
    const cells = translateCells(
      block,
      findFreePosition(draft, block.size, { anchor: groupAnchor, placement, viewportCenter }),
    );
    group.forEach(
      (result, index) => void insertResult(draft, plan, context, result, cells[index] as Rect),
    );
  }
}

/** Creates the node for one result, with provenance and an edge from each existing source. */
export function insertResult(
  draft: CanvasDraft,
  plan: ResultPlan,
  context: OperationContext,
  { item, nodeId, sourceIds, revisionOf }: MediaResult,
  { x, y, width, height }: Rect,
): void {
  const metadata = buildProvenanceMetadata(plan, context, {
    ...item.metadata,
    revisionOf,
    sourceNodeId: sourceIds[0],
    sourceNodeIds: sourceIds.length ? sourceIds : undefined,
  });
  const node = { id: nodeId, type: item.type, position: { x, y }, size: { width, height } };
  const isCreated = withErrorPath(["mediaItems", plan.mediaItems.indexOf(item)], () =>
    draft.createNode({ ...node, data: buildMediaNodeData(item, metadata) }),
  );
  if (!isCreated) return;
  for (const sourceId of new Set(revisionOf ? [revisionOf, ...sourceIds] : sourceIds)) {
    if (!draft.node(sourceId)) continue;
    const id = deriveId("edge", plan.operationId, sourceId, nodeId);
    draft.setEdge(
      id,
      createRelationEdge(id, sourceId, nodeId, sourceId === revisionOf ? "revision" : "reference"),
    );
  }
}

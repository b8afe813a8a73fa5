import {
  type CanvasDraft,
  type CanvasNode,
  getAnnotations,
  listNodeEdits,
  lookupExisting,
  parseCanvasData,
  type Receipt,
  reparentAnnotation,
  withEditValue,
} from "@gesso/canvas-doc";
import type { CanvasOperationPlan } from "@gesso/ops";
import type { LiveCanvas } from "../canvas/connect-canvas.ts";

type InsertBesidePlan = Extract<CanvasOperationPlan, { operation: "insert_beside" }>;
export type StreamedMedia = InsertBesidePlan["mediaItems"][number];
export type MediaPlacement = Pick<InsertBesidePlan, "anchorNodeId" | "sourceNodeIds" | "placement">;
export type OperationPart = {
  handledCanvasMediaItemIds?: string[];
  createdNodeIdsByMediaItemId?: Record<string, string>;
};

/** Prefixes a `mediaItemId` to form an `operationId`, so every tab derives the same node id. */
const STREAMED_OPERATION_PREFIX = "streamed-media:";

/**
 * Deduplicates media for a host that streams `data-canvasMedia` parts as well as operations. Each
 * `mediaItemId` produces one node, regardless of which arrives first.
 *
 * @param canvas The canvas that receives the nodes.
 */
export function createMediaInbox(canvas: LiveCanvas) {
  const { model } = canvas;
  const handledItemIds = new Set<string>();
  /** The nodes that were created by operations other than `addMedia`. */
  const nodeIdByItemId = new Map<string, string>();
  const duplicateItemIds = new Set<string>();

  function indexReceipt({ operationId, effect }: Receipt): void {
    for (const [itemId, nodeId] of Object.entries(effect.createdNodeIdsByMediaItemId)) {
      if (!operationId.startsWith(STREAMED_OPERATION_PREFIX)) nodeIdByItemId.set(itemId, nodeId);
      if (
        nodeIdByItemId.has(itemId) &&
        model.roots.receipts.has(STREAMED_OPERATION_PREFIX + itemId)
      )
        duplicateItemIds.add(itemId);
    }
  }
  /** Keeps the operation's node, because the agent and the event log reference its id. */
  function mergeDuplicates(): void {
    if (!duplicateItemIds.size || !canvas.status.get().canWrite) return;
    const itemIds = [...duplicateItemIds];
    duplicateItemIds.clear();
    const mergeAllNodes = (_: unknown, draft: CanvasDraft): void => {
      for (const itemId of itemIds)
        mergeStreamedNode(
          draft,
          model.getReceipt(STREAMED_OPERATION_PREFIX + itemId),
          nodeIdByItemId.get(itemId) ?? "",
        );
    };
    canvas.edit(mergeAllNodes, { undoable: false });
  }
  lookupExisting(model.roots.receipts.keys(), (id) => model.getReceipt(id)).forEach(indexReceipt);
  const unsubscribers = [
    model.subscribe(({ receipts }) => receipts.forEach(indexReceipt)),
    canvas.subscribe(mergeDuplicates),
  ];
  mergeDuplicates();

  return {
    /** Inserts the new `items` of a `data-canvasMedia` part. Returns the created node ids. */
    addMedia(items: StreamedMedia[], placement: MediaPlacement = {}): string[] {
      return items.flatMap((item) => {
        const id = item.mediaItemId;
        const operationId = STREAMED_OPERATION_PREFIX + item.mediaItemId;
        if (handledItemIds.has(id) || nodeIdByItemId.has(id) || model.getReceipt(operationId))
          return [];
        const placementFields = {
          ...placement,
          onMissingAnchor: "viewport-center",
          viewportCenter: canvas.view.center(),
        } as const;
        return canvas.apply({
          ...placementFields,
          operation: "insert_beside",
          operationId,
          mediaItems: [item],
        }).createdNodeIds;
      });
    },
    /** Marks the items of a `data-canvasOperation` part as handled. It may precede its nodes. */
    addOperation({
      handledCanvasMediaItemIds = [],
      createdNodeIdsByMediaItemId = {},
    }: OperationPart): void {
      for (const id of [...handledCanvasMediaItemIds, ...Object.keys(createdNodeIdsByMediaItemId)])
        handledItemIds.add(id);
    },
    close(): void {
      for (const unsubscribe of unsubscribers) unsubscribe();
    },
  };
}

/** Moves the streamed node's edits, annotations and edges to `targetId`, and then deletes it. */
function mergeStreamedNode(
  draft: CanvasDraft,
  streamedReceipt: Receipt | undefined,
  targetId: string,
): void {
  const streamedNode = draft.getStoredNode(streamedReceipt?.effect.createdNodeIds[0] ?? "");
  if (!streamedReceipt || !streamedNode || !draft.node(targetId)) return;
  const createdNode = parseCanvasData({ nodes: [draft.getNodeEntries(streamedNode.id).created] })
    .nodes[0] as CanvasNode;
  for (const edit of listNodeEdits(
    { ...createdNode, stackIndex: streamedNode.stackIndex },
    streamedNode,
  )) {
    if (edit.kind !== "field" || draft.getNodeEntries(targetId).edits.has(edit.field)) continue;
    draft.updateNode(withEditValue(draft.requireStoredNode(targetId), edit, "after"));
  }
  for (const annotation of getAnnotations(streamedNode)) {
    const remappedAnnotation = reparentAnnotation(annotation, streamedNode.id, targetId);
    draft.setAnnotation(targetId, remappedAnnotation.id, remappedAnnotation);
  }
  const remapEndpoint = (nodeId: string): string =>
    nodeId === streamedNode.id ? targetId : nodeId;
  for (const edge of draft.edges(streamedNode.id)) {
    if (streamedReceipt.effect.createdEdgeIds.includes(edge.id)) continue;
    draft.setEdge(edge.id, {
      ...edge,
      source: remapEndpoint(edge.source),
      target: remapEndpoint(edge.target),
    });
  }
  draft.deleteNode(streamedNode.id);
}

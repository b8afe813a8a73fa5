import {
  type CanvasEdge,
  type CanvasView,
  compareStrings,
  getEdgeRelation,
  getNodeMetadata,
  lookupExisting,
  textField,
} from "@gesso/canvas-doc";

/** Includes edges with a deleted endpoint, so that a traversal can pass through deleted nodes. */
function getStoredEdges(canvas: CanvasView, id: string): CanvasEdge[] {
  return lookupExisting(canvas.getEdgeIds(id), (edgeId) => canvas.getStoredEdge(edgeId));
}

/** Returns the id of the node that node `id` is a revision of. That node may be deleted. */
export function getPreviousRevisionId(canvas: CanvasView, id: string): string | undefined {
  const node = canvas.node(id);
  const edgeSourceIds = getStoredEdges(canvas, id)
    .filter((edge) => edge.target === id && getEdgeRelation(edge) === "revision")
    .map((edge) => edge.source);
  return (
    (node && textField(getNodeMetadata(node), "revisionOf")) ??
    edgeSourceIds.sort(compareStrings)[0]
  );
}

/** Returns the ids of the earlier revisions of node `id`, starting with the original. */
export function getAncestorRevisionIds(canvas: CanvasView, id: string): string[] {
  const visitedIds = new Set([id]);
  // Set iteration visits items added during the loop and skips duplicates, so a cycle terminates.
  for (const currentId of visitedIds)
    visitedIds.add(getPreviousRevisionId(canvas, currentId) ?? currentId);
  return [...visitedIds].slice(1).reverse();
}

/** Returns the ids of all later revisions of node `id`, in breadth-first order. */
export function getDescendantRevisionIds(canvas: CanvasView, id: string): string[] {
  const visitedIds = new Set([id]);
  for (const currentId of visitedIds) {
    const revisionEdges = getStoredEdges(canvas, currentId).filter((edge) => {
      if (edge.source !== currentId) return false;
      return (
        getEdgeRelation(edge) === "revision" ||
        getPreviousRevisionId(canvas, edge.target) === currentId
      );
    });
    for (const target of revisionEdges.map((edge) => edge.target).sort(compareStrings))
      visitedIds.add(target);
  }
  return [...visitedIds].slice(1);
}

/** Returns the ids in `metadata.sourceNodeIds`, then the sources of incoming non-fill edges. */
export function getSourceNodeIds(canvas: CanvasView, id: string): string[] {
  const node = canvas.node(id);
  const metadataSourceIds = node && getNodeMetadata(node).sourceNodeIds;
  const edgeSourceIds = getStoredEdges(canvas, id)
    .filter((edge) => edge.target === id && getEdgeRelation(edge) !== "fill")
    .map((edge) => edge.source);
  const ids = [
    ...(Array.isArray(metadataSourceIds) ? metadataSourceIds : []),
    ...edgeSourceIds.sort(compareStrings),
  ];
  return [...new Set(ids.filter((source) => typeof source === "string"))];
}

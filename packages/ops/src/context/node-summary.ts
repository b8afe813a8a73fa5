import {
  type CanvasNode,
  type CanvasView,
  getAnnotations,
  getNodeMetadata,
  getNodeRect,
  isSlot,
  type JsonObject,
  readSlot,
  SLOT_SOURCES,
  textField,
} from "@gesso/canvas-doc";
import type { NodeDetail, NodeSummary } from "@gesso/protocol";
import {
  getAncestorRevisionIds,
  getDescendantRevisionIds,
  getSourceNodeIds,
} from "../history/lineage.ts";

const SUMMARY_TEXT_LENGTH = 200;
const DETAIL_TEXT_LENGTH = 20_000;
const MAX_LIST_LENGTH = 100;

/** The keys of `node.data` that hold text for an agent to read or search. */
export const NODE_TEXT_KEYS = ["title", "text", "note", "prompt", "label"] as const;

/**
 * Summarizes `node`, truncating each text field to `maxTextLength` UTF-16 code units.
 *
 * @param now Unix time in milliseconds, used to check a slot's lease.
 */
export function summarizeNode(
  node: CanvasNode,
  now: number,
  maxTextLength = SUMMARY_TEXT_LENGTH,
): NodeSummary {
  const summary: NodeSummary = {
    id: node.id,
    type: node.type,
    ...getNodeRect(node),
    untrusted: {},
  };
  for (const key of NODE_TEXT_KEYS) {
    const text = textField(node.data, key);
    if (text) summary.untrusted[key] = text.slice(0, maxTextLength).toWellFormed();
    if (text && text.length > maxTextLength) summary.truncated = true;
  }
  if (isSlot(node)) {
    const { slotType, status, fillPolicy, filledNodeIds } = readSlot(node, now);
    summary.slot = { slotType, status, fillPolicy, filledNodeIds: filledNodeIds.slice(-10) };
    const storedSources = [node.data.acceptedSources].flat();
    const acceptedSources = SLOT_SOURCES.filter((kind) => storedSources.includes(kind));
    if (acceptedSources.length) summary.slot.acceptedSources = acceptedSources;
  }
  const { length } = getAnnotations(node);
  if (length) summary.annotationCount = length;
  if (getNodeMetadata(node).placeholder === true) summary.placeholder = true;
  return summary;
}

/** Returns the original and the newest revision of node `id`, ignoring deleted nodes. */
export function getRevisionLinks(
  canvas: CanvasView,
  id: string,
): Pick<NodeSummary, "originalId" | "newestRevisionId"> {
  const hasNode = (nodeId: string): boolean => !!canvas.node(nodeId);
  const getStackIndex = (nodeId: string): string => canvas.node(nodeId)?.stackIndex ?? "";
  const sourceIds = getNodeMetadata(canvas.node(id) as CanvasNode).sourceNodeId
    ? getSourceNodeIds(canvas, id)
    : [];
  const descendantIds = getDescendantRevisionIds(canvas, id).filter(hasNode);
  return {
    originalId: getAncestorRevisionIds(canvas, id).find(hasNode) ?? sourceIds.find(hasNode),
    // New nodes are stacked on top, so the highest stack index is the newest revision.
    newestRevisionId: descendantIds.reduce(
      (newestId, nextId) =>
        getStackIndex(nextId) >= getStackIndex(newestId ?? "") ? nextId : newestId,
      descendantIds[0],
    ),
  };
}

/** Extends the summary of `node` with longer text, its URL, annotations and adjacent node ids. */
export function getNodeDetail(canvas: CanvasView, node: CanvasNode, now: number): NodeDetail {
  const edges = canvas.edges(node.id);
  const getNeighborIds = (ids: string[]): string[] =>
    ids.filter((id) => id !== node.id).slice(0, MAX_LIST_LENGTH);
  const summary = summarizeNode(node, now, DETAIL_TEXT_LENGTH);
  const annotations = summary.annotationCount
    ? getAnnotations(node).slice(0, MAX_LIST_LENGTH)
    : undefined;
  return {
    ...summary,
    ...getRevisionLinks(canvas, node.id),
    url: textField(node.data, "url")?.slice(0, 8192),
    untrusted: { ...summary.untrusted, annotations },
    linkedFrom: getNeighborIds(edges.map(({ source }) => source)),
    linkedTo: getNeighborIds(edges.map(({ target }) => target)),
  };
}

/** Flattens `node` into the input of `nodeRefSchema`, which selects and truncates the fields. */
export function toNodeRefInput(canvas: CanvasView, node: CanvasNode): JsonObject {
  return {
    ...node.data,
    ...getNodeRect(node),
    nodeId: node.id,
    type: node.type,
    metadata: {
      ...getNodeMetadata(node),
      originalNodeId: getAncestorRevisionIds(canvas, node.id)[0],
    },
    // A key in `node.data` must not mark the node as selected.
    isSelected: undefined,
  };
}

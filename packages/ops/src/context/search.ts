import {
  type CanvasNode,
  type CanvasView,
  compareStrings,
  getAnnotations,
} from "@gesso/canvas-doc";
import type { NodePage, nodeQuerySchema } from "@gesso/protocol";
import type { z } from "zod";
import { NODE_TEXT_KEYS, summarizeNode } from "./node-summary.ts";
import { lookupUniqueNodes } from "./user-focus.ts";

/**
 * Returns one page of matching nodes. Pages are ordered by id, so a node that stays on the canvas
 * is listed exactly once, even if the canvas changes between requests.
 */
export function searchNodes(
  canvas: CanvasView,
  { query = "", type, cursor = "", limit }: z.output<typeof nodeQuerySchema>,
  now: number,
): NodePage {
  const terms = query.toLowerCase().split(/\s+/).filter(Boolean);
  const pageIds: string[] = [];
  let total = 0;
  let remainingCount = 0;
  let lastPageId: string | undefined;
  const trimToPageSize = (): void => {
    pageIds.sort(compareStrings).splice(limit);
    lastPageId = pageIds[limit - 1];
  };
  for (const nodeId of canvas.getNodeIds()) {
    const node = canvas.getStoredNode(nodeId);
    if (!node || (type && node.type !== type) || (terms.length && !hasAllTerms(node, terms)))
      continue;
    total++;
    if (nodeId <= cursor) continue;
    remainingCount++;
    if ((lastPageId === undefined || nodeId < lastPageId) && pageIds.push(nodeId) >= 2 * limit)
      trimToPageSize();
  }
  trimToPageSize();
  return {
    nodes: lookupUniqueNodes(canvas, pageIds).map((node) => summarizeNode(node, now)),
    total,
    nextCursor: remainingCount > limit ? (lastPageId ?? null) : null,
  };
}

function hasAllTerms(node: CanvasNode, terms: string[]): boolean {
  let searchText = "";
  for (const key of NODE_TEXT_KEYS) {
    const value = node.data[key];
    if (typeof value === "string") searchText += `${value}\n`;
  }
  for (const annotation of getAnnotations(node)) searchText += `${annotation.text ?? ""}\n`;
  searchText = searchText.toLowerCase();
  return terms.every((term) => searchText.includes(term));
}

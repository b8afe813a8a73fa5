import type { CanvasModel, CanvasNode } from "@gesso/canvas-doc";
import type { CanvasScene, NodeSummary, userFocusSchema } from "@gesso/protocol";
import type { z } from "zod";
import { getLatestResultIds } from "../view/latest-result.ts";
import { getRevisionLinks, summarizeNode } from "./node-summary.ts";
import { lookupUniqueNodes, resolveUserFocus } from "./user-focus.ts";

const MAX_SELECTED_NODES = 1000;
const MAX_VISIBLE_NODES = 100;

/**
 * Summarizes the nodes that a request from `person` may refer to.
 *
 * @param now Unix time in milliseconds, used to check slot leases.
 */
export function buildCanvasScene(
  canvas: CanvasModel,
  { selectedNodeIds, viewport, focusPolicy }: z.output<typeof userFocusSchema>,
  person: string,
  now: number,
): CanvasScene {
  const summarizeWithLinks = (node: CanvasNode): NodeSummary => ({
    ...summarizeNode(node, now),
    ...getRevisionLinks(canvas, node.id),
  });
  const latestResultNodeIds = getLatestMediaNodeIds(canvas, person);
  const focus = resolveUserFocus(canvas, { selectedNodeIds, latestResultNodeIds, viewport });
  const visibleNodes = focus.findVisibleNodes(MAX_VISIBLE_NODES + 1);
  const selectedSummaries = focus.selectedNodes
    .slice(0, MAX_SELECTED_NODES)
    .map(summarizeWithLinks);
  const latestSummaries = focus.latestNodes.map(summarizeWithLinks);
  const relatedIds = [...selectedSummaries, ...latestSummaries]
    .flatMap((node) => [node.originalId, node.newestRevisionId, node.slot?.filledNodeIds.at(-1)])
    .filter((id) => id !== undefined);
  return {
    nodeCount: canvas.getNodeCount(),
    viewport,
    focusPolicy,
    selected: selectedSummaries,
    selectedCount: focus.selectedNodes.length,
    visible: visibleNodes.slice(0, MAX_VISIBLE_NODES).map(summarizeWithLinks),
    moreVisible: visibleNodes.length > MAX_VISIBLE_NODES,
    latest: latestSummaries,
    related: lookupUniqueNodes(canvas, relatedIds).map((node) => summarizeNode(node, now)),
  };
}

function getLatestMediaNodeIds(canvas: CanvasModel, person: string): string[] {
  return getLatestResultIds(canvas, ({ actor, effect }) => {
    return actor.person === person && Object.keys(effect.createdNodeIdsByMediaItemId).length > 0;
  });
}

import { getOwnProperty } from "@gesso/canvas-doc";
import type { LineageNode } from "@gesso/protocol";
import { z } from "zod";
import { UNTRUSTED_CONTENT_NOTICE } from "./read-canvas.ts";
import { defineTool, toolIdSchema } from "./tool.ts";

const MAX_LIST_LENGTH = 20;

export const getLineageTool = defineTool({
  name: "get_lineage",
  description: "Returns a node's original, earlier and later versions, and source nodes.",
  fields: { nodeId: toolIdSchema },
  effect: "read",
  async run({ nodeId }, { canvas, taintTracker }, { signal }) {
    const { node, original, ...lists } = await canvas.lineage(nodeId, { signal });
    taintTracker.recordUnattributedRead();
    const listEntries = Object.entries(lists).flatMap(([name, nodes]) => [
      [name, nodes.slice(0, MAX_LIST_LENGTH).map(toLineageEntry)],
      [`${name}Count`, nodes.length],
    ]);
    return {
      notice: UNTRUSTED_CONTENT_NOTICE,
      node: toLineageEntry(node),
      original: toLineageEntry(original),
      ...Object.fromEntries(listEntries),
    };
  },
});

function toLineageEntry({
  nodeId: id,
  type,
  deleted,
  revisionOf,
  operationId,
  ...textFields
}: LineageNode) {
  const [title, prompt, model] = [textFields.title, textFields.prompt, textFields.model].map(
    (text) => text?.slice(0, 200).toWellFormed(),
  );
  return { id, type, deleted, revisionOf, operationId, untrusted: { title, prompt, model } };
}

export const getHistoryTool = defineTool({
  name: "get_history",
  description:
    "Lists events and their actors, newest first, with ids for revert_operation and restore_revision.",
  fields: {
    nodeId: toolIdSchema.optional().describe("Filters events by this node."),
    cursor: z.string().optional().describe("The previous page's nextCursor."),
    limit: z.int().min(1).max(100).default(20),
  },
  effect: "read",
  async run({ nodeId: node, cursor: before, limit }, { canvas }, { signal }) {
    const page = await canvas.events({ order: "desc", node, before, limit }, { signal });
    const events = page.events.map(({ detail, nodeIds, hash: _, previousHash: __, ...event }) => ({
      ...event,
      operation: getOwnProperty(detail.plan, "operation"),
      nodeIds: nodeIds.slice(0, MAX_LIST_LENGTH),
      nodeCount: nodeIds.length,
    }));
    return { events, nextCursor: page.nextCursor };
  },
});

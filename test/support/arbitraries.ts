import * as fc from "fast-check";
import { buildMediaItem } from "./samples.ts";

const indexArbitrary = fc.nat(1000);
const pointArbitrary = fc.record(
  { x: fc.integer({ min: -3000, max: 3000 }), y: fc.integer({ min: -3000, max: 3000 }) },
  { noNullPrototype: true },
);
const textArbitrary = fc.constantFrom("", "a", "hello", "白底主图", "🙂 ok");

/** A plan without node ids. `instantiatePlanTemplate` binds it to the nodes of a canvas. */
export const planTemplateArbitrary = fc.record({
  operation: fc.constantFrom(
    "insert_beside",
    "append_revision",
    "fill_slot",
    "link_nodes",
    "create_text_node",
    "create_slot",
    "update_slot",
    "add_annotation",
    "rename_node",
    "update_note",
    "adjust_image",
    "update_text",
    "move_nodes",
    "replace_node_media",
    "delete_node",
  ),
  nodeIndexes: fc.tuple(indexArbitrary, indexArbitrary),
  count: fc.integer({ min: 1, max: 3 }),
  fillPolicy: fc.constantFrom("replace-empty", "append-version", "replace-existing"),
  point: pointArbitrary,
  text: textArbitrary,
});

/** Returns undefined if `nodes` has no node of the type that the operation requires. */
export function instantiatePlanTemplate(
  { operation, nodeIndexes, count, fillPolicy, point, text },
  nodes,
  operationId,
) {
  const pickNodeId = (type, pickIndex = 0) => {
    const candidates = nodes.filter((node) => !type || node.type === type);
    return candidates[nodeIndexes[pickIndex] % candidates.length]?.id;
  };
  const withSourceNode = (type, fields) =>
    pickNodeId(type) && { sourceNodeIds: [pickNodeId(type)], ...fields };
  const withTargetSlot = (fields) =>
    pickNodeId("agent-slot") && { targetSlotId: pickNodeId("agent-slot"), ...fields };
  const mediaItems = Array.from({ length: count }, (_, index) =>
    buildMediaItem(`${operationId}-${index}`),
  );
  const nodeIdPair =
    pickNodeId() !== pickNodeId(undefined, 1)
      ? [pickNodeId(), pickNodeId(undefined, 1)]
      : undefined;
  const fields = {
    insert_beside: { anchorNodeId: pickNodeId(), mediaItems },
    append_revision: withSourceNode("image", { mediaItems }),
    fill_slot: withTargetSlot({ mediaItems }),
    link_nodes: nodeIdPair && { sourceNodeIds: nodeIdPair },
    create_text_node: { text: `text ${text}`, targetPosition: point },
    create_slot: { slotType: "image", fillPolicy },
    update_slot: withTargetSlot({ fillPolicy, status: "generating" }),
    add_annotation: withSourceNode("image", { annotation: { type: "text-note", text } }),
    rename_node: withSourceNode(undefined, { title: text }),
    update_note: withSourceNode(undefined, { note: text }),
    adjust_image: withSourceNode("image", { adjustments: { brightness: count } }),
    update_text: withSourceNode("text", { text }),
    move_nodes:
      nodeIdPair && count > 1
        ? { sourceNodeIds: nodeIdPair, layout: "row" }
        : pickNodeId() && { positions: { [pickNodeId()]: point } },
    replace_node_media: withSourceNode("image", { mediaItems: mediaItems.slice(0, 1) }),
    delete_node: withSourceNode(undefined, {}),
  }[operation];
  return fields && { version: 1, operationId, operation, ...fields };
}

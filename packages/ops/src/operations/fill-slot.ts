import {
  type CanvasNode,
  createRelationEdge,
  getNodeRect,
  lookupExisting,
  type Rect,
  readSlot,
  type Size,
  textField,
} from "@gesso/canvas-doc";
import { createFieldError, idSchema } from "@gesso/protocol";
import { summarizeNode } from "../context/node-summary.ts";
import { assertSlotAcceptsSources } from "../insertion/accepted-sources.ts";
import { resolveAnchor, resolveReferencedNode } from "../insertion/anchor.ts";
import {
  getNodeIdsByMediaItemId,
  insertResult,
  insertResultsBeside,
  resolveMediaResults,
  resultFields,
} from "../insertion/insert-results.ts";
import { scaleToFit } from "../placement/sizing.ts";
import { deriveId } from "../plan/derive-id.ts";
import { defineOperation } from "../plan/operation.ts";
import { assertSlot } from "../plan/targets.ts";

export const fillSlotOperation = defineOperation({
  name: "fill_slot",
  description:
    "Inserts media into a slot. If the slot is already filled, the media is placed beside it, unless its fillPolicy is replace-existing.",
  fields: { targetSlotId: idSchema.describe("The slot to fill."), ...resultFields },
  contract: {
    sideEffect: "non_destructive",
    tier: "low",
    approvalMode: "conditional",
    dataClass: "media_reference",
  },
  computeChanges(draft, plan, context) {
    const node = resolveReferencedNode(draft, plan, plan.targetSlotId, ["targetSlotId"]);
    resolveAnchor(draft, plan);
    const results = resolveMediaResults(draft, plan);
    const outcome = { createdNodeIdsByMediaItemId: getNodeIdsByMediaItemId(results) };
    if (!node) {
      insertResultsBeside(draft, plan, context, results, undefined);
      return outcome;
    }
    assertSlot(node);
    const { slotType, fillPolicy, filledNodeIds: previousFillIds } = readSlot(node, context.now);
    plan.mediaItems.forEach(({ type }, index) => {
      if (type === slotType || (type === "image" && slotType === "ui-screen")) return;
      throw createFieldError(
        ["mediaItems", index, "type"],
        `is ${type}, but the slotType of "${node.id}" is ${slotType}`,
      );
    });
    const toSummary = (sourceNode: CanvasNode) => summarizeNode(sourceNode, context.now);
    const slotSummary = toSummary(node);
    for (const { item, sourceIds } of results) {
      const sources = lookupExisting(sourceIds, (sourceId) => draft.node(sourceId));
      // Test `sourceIds`, not `sources`: a deleted source must not make the result prompt-only.
      const prompt = sourceIds.length
        ? undefined
        : (item.prompt ?? textField(plan.metadata, "prompt"));
      assertSlotAcceptsSources(slotSummary, sources.map(toSummary), prompt);
    }

    const isReplacing = fillPolicy === "replace-existing" && previousFillIds.length > 0;
    if (isReplacing) for (const filledId of previousFillIds) draft.deleteNode(filledId);
    const revisionOf = fillPolicy === "replace-empty" ? undefined : previousFillIds.at(-1);
    const fillResults = results.map((result) => ({ ...result, revisionOf }));

    // Overlay results are layers of one image, so the slot takes all of them.
    const slotCapacity =
      previousFillIds.length && !isReplacing
        ? 0
        : plan.placementStrategy === "overlay"
          ? Infinity
          : 1;
    for (const result of fillResults.slice(0, slotCapacity)) {
      insertResult(
        draft,
        plan,
        context,
        result,
        centerInSlot(node, scaleToFit(result.item, node.size)),
      );
    }
    insertResultsBeside(draft, plan, context, fillResults.slice(slotCapacity), node);
    for (const { nodeId } of fillResults) {
      const edgeId = deriveId("edge", plan.operationId, "fill", nodeId);
      draft.setEdge(edgeId, createRelationEdge(edgeId, node.id, nodeId, "fill"));
    }
    draft.setField(node.id, "data.status", "completed");
    draft.setField(node.id, "data.leaseExpiresAt", null);
    return { ...outcome, targetIds: [node.id], tier: isReplacing ? "high" : "low" };
  },
});

function centerInSlot(slot: CanvasNode, size: Size): Rect {
  const { x, y, width, height } = getNodeRect(slot);
  return { x: x + (width - size.width) / 2, y: y + (height - size.height) / 2, ...size };
}

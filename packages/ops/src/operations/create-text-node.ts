import { getDefaultNodeSize, type Size } from "@gesso/canvas-doc";
import { longTextSchema } from "@gesso/protocol";
import { insertPlanNode, newNodeFields } from "../insertion/insert-node.ts";
import { defineOperation } from "../plan/operation.ts";

export const createTextNodeOperation = defineOperation({
  name: "create_text_node",
  description: "Adds a text node at a position, beside a node, or near the centre of the view.",
  fields: { text: longTextSchema.min(1), ...newNodeFields },
  contract: { sideEffect: "non_destructive", tier: "low", dataClass: "text" },
  computeChanges(draft, plan, context) {
    const size = plan.size ?? estimateTextNodeSize(plan.text);
    return insertPlanNode(draft, plan, context, { type: "text", size, data: { text: plan.text } });
  },
});

const TEXT_METRICS = { lineHeightPx: 24, columns: 32, maxLines: 40 };

/** Estimates the size that fits `text` in a 16 px font. A CJK character counts as two columns. */
function estimateTextNodeSize(text: string): Size {
  const { width, height } = getDefaultNodeSize("text");
  const lineCount = text
    .split("\n", TEXT_METRICS.maxLines)
    .map((line) => line.replace(/[\u2e80-\uffff]/g, "..").length)
    .reduce((sum, columns) => sum + Math.max(1, Math.ceil(columns / TEXT_METRICS.columns)), 0);
  return {
    width,
    height: Math.max(
      height,
      (Math.min(lineCount, TEXT_METRICS.maxLines) + 1) * TEXT_METRICS.lineHeightPx,
    ),
  };
}

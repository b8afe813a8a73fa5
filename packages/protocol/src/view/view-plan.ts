import { z } from "zod";
import { createFieldError, parseInput } from "../common/errors.ts";
import { idSchema, nodeIdsSchema, pointSchema, titleSchema } from "../plans/fields.ts";

export const VIEW_OPERATIONS = [
  "focus_node",
  "focus_nodes",
  "focus_selection",
  "focus_latest_result",
  "fit_all",
  "zoom_in",
  "zoom_out",
  "zoom_to",
  "pan_to",
] as const;
export type CanvasViewOperationKind = (typeof VIEW_OPERATIONS)[number];

export const viewPlanSchema = z.strictObject({
  version: z.literal(1).default(1),
  viewOperationId: idSchema.describe("The idempotency key: a tab runs each id once."),
  operation: z.enum(VIEW_OPERATIONS),
  projectId: idSchema.optional().describe("The canvas id."),
  nodeIds: nodeIdsSchema.optional().describe("The nodes to show."),
  anchorNodeId: idSchema.optional().describe("A single node to show, if nodeIds is omitted."),
  operationId: idSchema
    .optional()
    .describe("For focus_latest_result: the operation whose results to show."),
  zoom: z
    .number()
    .positive()
    .optional()
    .describe("1 is actual size. For a focus operation, the maximum zoom."),
  padding: z.number().min(0).max(10_000).optional().describe("Screen pixels around the nodes."),
  durationMs: z.number().min(0).max(10_000).optional(),
  center: pointSchema.optional().describe("The canvas point to put in the middle of the screen."),
  select: z.boolean().optional().describe("Also selects the nodes that it shows."),
  persist: z.literal(false, "a view operation is never stored, so it must be false").optional(),
  reason: titleSchema.optional().describe("Shown to the user."),
});

/** The input type of a view plan, before validation and defaults. */
export type CanvasViewOperationPlan = z.input<typeof viewPlanSchema>;
export type ViewPlan = z.output<typeof viewPlanSchema>;

/** Returns `nodeIds`, falling back to `anchorNodeId`. */
export function getViewPlanNodeIds({ nodeIds, anchorNodeId }: CanvasViewOperationPlan): string[] {
  return nodeIds?.length ? nodeIds : anchorNodeId === undefined ? [] : [anchorNodeId];
}

/** Validates a view plan, including the fields that its `operation` requires. */
export function parseViewPlan(input: unknown): ViewPlan {
  const plan = parseInput(viewPlanSchema, input);
  const { operation } = plan;
  const hasNodeIds = getViewPlanNodeIds(plan).length > 0;
  if (!hasNodeIds && (operation === "focus_node" || operation === "focus_nodes")) {
    throw createFieldError(["nodeIds"], `or anchorNodeId is required for ${operation}`);
  }
  if (operation === "zoom_to" && !plan.zoom)
    throw createFieldError(["zoom"], "is required for zoom_to");
  if (operation === "pan_to" && !plan.center && !hasNodeIds) {
    throw createFieldError(["center"], "or nodeIds is required for pan_to");
  }
  return plan;
}

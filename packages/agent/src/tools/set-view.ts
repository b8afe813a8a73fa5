import { viewPlanSchema } from "@gesso/protocol";
import { sendViewOperation } from "../execution/view-operation.ts";
import { lookupRequiredNodes } from "./preconditions.ts";
import { defineTool } from "./tool.ts";

const { operation, nodeIds, zoom, center, select, reason } = viewPlanSchema.shape;

export const setViewTool = defineTool({
  name: "set_view",
  description:
    "Sets the user's viewport: focus, fit, zoom or pan. Does not modify the canvas. Use it to show or centre content.",
  fields: { operation, nodeIds, zoom, center, select, reason },
  effect: "view",
  isAvailable: ({ steer: canSteer }) => canSteer,
  async run(view, session, call) {
    await lookupRequiredNodes(session, call, "nodeIds", view.nodeIds?.slice(0, 100) ?? []);
    return sendViewOperation(session, view);
  },
});

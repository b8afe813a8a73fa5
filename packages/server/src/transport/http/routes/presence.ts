import { getLivePresence, relayViewOperation } from "../../../services/canvases/active-tab.ts";
import type { RouteHandlers } from "./handler.ts";

export const presenceHandlers: RouteHandlers<"presence"> = {
  sendViewOperation: async ({ caller, params, body }, dependencies) => ({
    status: 200,
    data: await relayViewOperation(dependencies, caller, params.id, body.viewOperationPlan),
  }),
  getPresence: async ({ caller, params, query }, dependencies) => ({
    status: 200,
    data: await getLivePresence(dependencies, caller, params.id, query),
  }),
};

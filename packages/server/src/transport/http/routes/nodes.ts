import {
  getCanvasOverview,
  getCanvasScene,
  lookupCanvasNodes,
  searchCanvasNodes,
} from "../../../services/canvases/query-nodes.ts";
import type { RouteHandlers } from "./handler.ts";

export const nodeHandlers: RouteHandlers<"nodes"> = {
  searchNodes: async (
    { caller, params, query: { after, cursor = after, ...query } },
    dependencies,
  ) => ({
    status: 200,
    data: await searchCanvasNodes(dependencies, caller, params.id, { ...query, cursor }),
  }),
  lookupNodes: async ({ caller, params, body }, dependencies) => ({
    status: 200,
    data: await lookupCanvasNodes(dependencies, caller, params.id, body.nodeIds),
  }),
  getOverview: async ({ caller, params, query }, dependencies) => ({
    status: 200,
    data: await getCanvasOverview(dependencies, caller, params.id, query),
  }),
  getScene: async ({ caller, params, body }, dependencies) => ({
    status: 200,
    data: await getCanvasScene(dependencies, caller, params.id, body),
  }),
};

import type { Point } from "@gesso/canvas-doc";
import type { NodeQuery, UserFocusInput } from "@gesso/protocol";
import type { CanvasApi } from "./api.ts";
import type { CallOptions } from "./transport.ts";

/** Queries whose response size is bounded, however large the canvas is. */
export function createNodeQueryCalls(api: CanvasApi) {
  return {
    /**
     * Returns a page of nodes.
     * @param query The search terms, node type and cursor.
     */
    search: (query: NodeQuery = {}, call?: CallOptions) =>
      api.fetchData("GET", "/nodes", { ...call, query }),
    /**
     * Returns nodes with their annotations and edges.
     * @param nodeIds At most 100 ids.
     */
    lookup: (nodeIds: string[], call?: CallOptions) =>
      api.fetchData("POST", "/nodes/lookup", { ...call, json: { nodeIds }, idempotent: true }),
    /**
     * Returns the nodes near a point, and counts of the others.
     * @param focus Defaults to the center of the canvas.
     */
    overview: (focus?: Point, call?: CallOptions) =>
      api.fetchData("GET", "/overview", { ...call, query: focus }),
    /**
     * Returns the selected and visible nodes.
     * @param userFocus The selection and viewport. Each defaults to that of the active tab.
     */
    scene: (userFocus: UserFocusInput = {}, call?: CallOptions) =>
      api.fetchData("POST", "/scene", { ...call, json: userFocus, idempotent: true }),
  };
}

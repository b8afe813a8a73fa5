import { diffRevisions } from "../../../services/history/diff-revisions.ts";
import { listCanvasEvents } from "../../../services/history/event-log.ts";
import { getNodeLineage } from "../../../services/history/lineage.ts";
import { proposeRestore, proposeRevert } from "../../../services/history/revert.ts";
import { type RouteHandlers, toProposalResponse } from "./handler.ts";

export const historyHandlers: RouteHandlers<"history"> = {
  listEvents: async ({ caller, params, query }, dependencies) => ({
    status: 200,
    data: await listCanvasEvents(dependencies, caller, params.id, query),
  }),
  diffRevisions: async ({ caller, params, query }, dependencies) => ({
    status: 200,
    data: await diffRevisions(dependencies, caller, params.id, query),
  }),
  getLineage: async ({ caller, params }, dependencies) => ({
    status: 200,
    data: await getNodeLineage(dependencies, caller, params.id, params.nodeId),
  }),
  revertOperation: async ({ caller, params: { id, operationId }, body, traceId }, dependencies) =>
    toProposalResponse(
      await proposeRevert(dependencies, caller, id, operationId, { ...body, traceId }),
    ),
  restoreRevision: async ({ caller, params, body, traceId }, dependencies) =>
    toProposalResponse(await proposeRestore(dependencies, caller, params.id, { ...body, traceId })),
};

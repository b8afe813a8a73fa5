import { cancelOperation, pollOperation } from "../../../services/history/operation-status.ts";
import { submitAgentPlans } from "../../../services/proposals/submit-plans.ts";
import { type RouteHandlers, toProposalResponse } from "./handler.ts";

export const planHandlers: RouteHandlers<"plans"> = {
  proposePlans: async ({ caller, params, query, body, traceId }, dependencies) =>
    toProposalResponse(
      await submitAgentPlans(dependencies, caller, params.id, { ...body, ...query, traceId }),
    ),
  getOperation: async ({ caller, params, query, context }, dependencies) => ({
    status: 200,
    data: await pollOperation(dependencies, caller, params.id, params.operationId, {
      timeoutMs: query.wait * 1000,
      signal: context.req.raw.signal,
    }),
  }),
  cancelOperation: async ({ caller, params }, dependencies) => ({
    status: 200,
    data: await cancelOperation(dependencies, caller, params.id, params.operationId),
  }),
};

import type { CanvasViewOperationPlan } from "@gesso/protocol";
import { generateId, type WithOptionalId } from "../common/generate-id.ts";
import type { CanvasApi } from "./api.ts";
import type { CallOptions } from "./transport.ts";

export type ViewPlanInput = WithOptionalId<CanvasViewOperationPlan, "viewOperationId">;

export function ensureViewOperationId(plan: ViewPlanInput): CanvasViewOperationPlan {
  return { ...plan, viewOperationId: plan.viewOperationId ?? generateId("view") };
}

export function createViewCalls(api: CanvasApi) {
  return {
    /**
     * Changes the viewport in the active tab of the token's person. Nothing is stored.
     * @param plan The view operation. `viewOperationId` is generated if it is omitted.
     */
    view: (plan: ViewPlanInput, call?: CallOptions) =>
      api.fetchData("POST", "/view-operations", {
        ...call,
        json: { viewOperationPlan: ensureViewOperationId(plan) },
        idempotent: true,
      }),
    /**
     * Returns the selection and viewport of the active tab of the token's person.
     * @param options `include: "context"` adds the `CanvasAgentContext` built from them.
     */
    presence: ({ include, ...call }: CallOptions & { include?: "context" } = {}) =>
      api.fetchData("GET", "/presence", { ...call, query: { include } }),
  };
}

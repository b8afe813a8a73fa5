import { z } from "zod";
import { livePresenceSchema } from "../api/presence.ts";
import { viewDeliverySchema } from "../view/presence.ts";
import { defineContracts } from "./contract.ts";
import { deferredViewPlanSchema } from "./inputs.ts";

export const PRESENCE_CONTRACTS = defineContracts("presence", [
  {
    operationId: "sendViewOperation",
    method: "post",
    path: "/api/canvas/:id/view-operations",
    summary: "Change the viewport in the caller's active tab. Nothing is stored",
    body: z.strictObject({ viewOperationPlan: deferredViewPlanSchema }),
    responses: { 200: viewDeliverySchema },
  },
  {
    operationId: "getPresence",
    method: "get",
    path: "/api/canvas/:id/presence",
    summary: "Get the selection and viewport of the caller's active tab",
    query: z.object({ include: z.literal("context").optional() }),
    responses: { 200: livePresenceSchema },
  },
]);

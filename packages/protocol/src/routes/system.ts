import { z } from "zod";
import { defineContracts } from "./contract.ts";

export const healthStatusSchema = z.object({ status: z.enum(["ok", "degraded"]) });

/** Routes for operators and tools. They bypass the rate limits and the scheduler. */
export const SYSTEM_CONTRACTS = defineContracts("system", [
  {
    operationId: "getLiveness",
    method: "get",
    path: "/healthz",
    summary: "Liveness probe",
    isPublic: true,
    responses: { 200: healthStatusSchema },
  },
  {
    operationId: "getReadiness",
    method: "get",
    path: "/readyz",
    summary: "Readiness probe. Fails during shutdown, or if the store does not respond",
    isPublic: true,
    responses: { 200: healthStatusSchema },
  },
  {
    operationId: "getMetrics",
    method: "get",
    path: "/metrics",
    summary: "Get Prometheus metrics. Requires the metrics token or a service token with no tenant",
    responseContentTypes: ["text/plain"],
  },
  {
    operationId: "getOpenApiDocument",
    method: "get",
    path: "/openapi.json",
    summary: "Get the OpenAPI document",
    isPublic: true,
    responseContentTypes: ["application/json"],
  },
]);

import { createHash, timingSafeEqual } from "node:crypto";
import { GessoError } from "@gesso/protocol";
import { Hono } from "hono";
import { Registry } from "prom-client";
import type { Bus } from "../../cluster/bus.ts";
import type { StoreMonitor } from "../../storage/store-monitor.ts";
import type { HttpDependencies } from "./dependencies.ts";
import { getBearerToken } from "./messages/bearer-token.ts";

export interface ProbeOptions {
  isDraining(): boolean;
  storeMonitor: StoreMonitor;
  bus?: Bus;
  metricsToken?: string;
}

/** Creates the operational endpoints `/healthz`, `/readyz` and `/metrics`. */
export function createProbeRoutes(
  { metrics, authenticate }: HttpDependencies,
  { isDraining, storeMonitor, bus, metricsToken }: ProbeOptions,
): Hono {
  async function canReadMetrics(token: string | undefined): Promise<boolean> {
    if (token && metricsToken && timingSafeEqual(computeSha256(token), computeSha256(metricsToken)))
      return true;
    const { service, tenant, canvas } = await authenticate(token);
    return service && tenant === undefined && canvas === undefined;
  }

  return new Hono()
    .get("/healthz", (context) => context.json({ success: true, data: { status: "ok" } }))
    .get("/readyz", async (context) => {
      if (isDraining()) throw new GessoError("unavailable", "The server is shutting down.");
      const storeError = await storeMonitor.getReadinessError();
      if (storeError) throw storeError;
      // A Redis outage must not fail readiness, or the load balancer would remove every server.
      const status = bus?.isConnected === false ? "degraded" : "ok";
      return context.json({ success: true, data: { status } });
    })
    .get("/metrics", async (context) => {
      if (await canReadMetrics(getBearerToken(context)))
        return context.text(await metrics.renderText(), 200, {
          "Content-Type": Registry.PROMETHEUS_CONTENT_TYPE,
        });
      const message =
        "/metrics requires the metrics token, or a service token with no tenant or canvas.";
      throw new GessoError("forbidden", message);
    });
}

function computeSha256(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

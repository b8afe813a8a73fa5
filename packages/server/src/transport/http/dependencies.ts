import type { Authenticate } from "../../auth/authenticate.ts";
import type { Metrics } from "../../common/metrics.ts";
import type { Quotas } from "../../rate-limit/quotas.ts";
import type { FairScheduler } from "../../rate-limit/scheduler.ts";
import type { ServiceDependencies } from "../../services/dependencies.ts";

/** Route handlers receive only the `ServiceDependencies`. The request pipeline uses the others. */
export interface HttpDependencies extends ServiceDependencies {
  metrics: Metrics;
  quotas: Quotas;
  scheduler: FairScheduler;
  authenticate: Authenticate;
}

import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";

const DURATION_BUCKETS_SECONDS = [
  0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10,
];

let processRegistry: Registry | undefined;

/** Default collectors cannot be stopped, so all servers in a process share one lazy registry. */
function getProcessRegistry(): Registry {
  if (!processRegistry) {
    processRegistry = new Registry();
    collectDefaultMetrics({ register: processRegistry });
  }
  return processRegistry;
}

/** The Prometheus metrics of `/metrics`. No label may identify a canvas, person or tenant. */
export class Metrics {
  readonly #registry = new Registry();
  readonly requestDuration = new Histogram({
    ...this.#createMetricOptions("http_request_seconds", "Time until the response starts."),
    labelNames: ["method", "route", "status"],
    buckets: DURATION_BUCKETS_SECONDS,
  });
  readonly socketCloses = new Counter({
    ...this.#createMetricOptions("socket_closes_total", "Closed sockets, by close code."),
    labelNames: ["code"],
  });
  readonly socketRejections = new Counter({
    ...this.#createMetricOptions(
      "sockets_refused_total",
      "Rejected socket connections, by error code.",
    ),
    labelNames: ["code"],
  });
  readonly #commitDuration = new Histogram({
    ...this.#createMetricOptions(
      "commit_seconds",
      "Time from requesting a canvas's write lock until the commit is durable.",
    ),
    buckets: DURATION_BUCKETS_SECONDS,
  });
  readonly #eventCount = new Counter(
    this.#createMetricOptions("events_total", "Events that this server appended to the log."),
  );
  readonly commitFailures = new Counter(
    this.#createMetricOptions(
      "commit_failures_total",
      "Failed commits. Each one reloads its canvas.",
    ),
  );

  recordCommit(eventCount: number, startTimeMs: number): void {
    this.#commitDuration.observe((performance.now() - startTimeMs) / 1000);
    this.#eventCount.inc(eventCount);
  }

  registerGauge(name: string, help: string, getValue: () => number): void {
    const gauge = new Gauge({
      ...this.#createMetricOptions(name, help),
      collect: (): void => gauge.set(getValue()),
    });
  }

  renderText(): Promise<string> {
    return Registry.merge([this.#registry, getProcessRegistry()]).metrics();
  }

  #createMetricOptions(
    name: string,
    help: string,
  ): { name: string; help: string; registers: Registry[] } {
    return { name: `gesso_${name}`, help, registers: [this.#registry] };
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import { GessoError } from "@gesso/protocol";
import type { Logger } from "pino";
import { StorageUnwritableError } from "../common/errors.ts";
import type { LogStore } from "./log-store.ts";

const PROBE_TIMEOUT_MS = 2000;
const PROBE_CACHE_MS = 1000;

/** Tracks whether a store accepts writes. Any number of calls cause at most one probe a second. */
export class StoreMonitor {
  /** True from a probe or a commit that found the store unwritable, until a probe does not. */
  isUnwritable = false;

  readonly #store: LogStore;
  readonly #logger: Logger;
  #probeResult: Promise<GessoError | undefined> | undefined;
  /** Infinite while a probe is pending, so that probes of a blocked store do not accumulate. */
  #expiryTimeMs = 0;

  constructor(store: LogStore, logger: Logger) {
    this.#store = store;
    this.#logger = logger;
  }

  /** Returns the reason that the store is not ready, or undefined if it is ready. */
  async getReadinessError(): Promise<GessoError | undefined> {
    if (performance.now() < this.#expiryTimeMs) return this.#probeResult;
    this.#expiryTimeMs = Infinity;
    this.#probeResult = Promise.race([
      this.#probeStore(),
      sleep(PROBE_TIMEOUT_MS, undefined, { ref: false }).then(() => createProbeError()),
    ]);
    return this.#probeResult;
  }

  /** Returns the error that a write would fail with. Probes only while `isUnwritable` is true. */
  async getWriteError(): Promise<StorageUnwritableError | undefined> {
    const error = this.isUnwritable && (await this.getReadinessError());
    return error instanceof StorageUnwritableError ? error : undefined;
  }

  async #probeStore(): Promise<GessoError | undefined> {
    try {
      await this.#store.getCanvas("");
      await this.#store.checkWritable();
      this.isUnwritable = false;
      return undefined;
    } catch (error) {
      this.#logger.warn({ err: error }, "the store is not ready");
      this.isUnwritable = error instanceof StorageUnwritableError;
      const reason = error instanceof StorageUnwritableError && error.reason;
      // Without `cause`, or each unauthenticated request would log it again.
      return reason ? new StorageUnwritableError(reason) : createProbeError();
    } finally {
      this.#expiryTimeMs = performance.now() + PROBE_CACHE_MS;
    }
  }
}

function createProbeError(): GessoError {
  const message = `The store failed or did not respond within ${PROBE_TIMEOUT_MS} ms.`;
  return new GessoError("unavailable", message);
}

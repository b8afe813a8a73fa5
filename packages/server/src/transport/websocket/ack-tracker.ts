import type { ClientUpdate } from "../../rooms/client-updates.ts";

const RESYNC_DELAY = { minMs: 250, maxMs: 30_000 };

/**
 * Tracks whether all of one client's updates are durable, and acknowledges its flush requests. A
 * client has no outbound queue, so it resends a dropped update only in response to a sync step 1.
 */
export class AckTracker {
  #submittedCount = 0;
  #settledCount = 0;
  /** True from a fully stored sync step 2 until an update is dropped. */
  #isInSync = false;
  #pendingFlushes: { id: number; updateCount: number }[] = [];
  #resyncTimer: NodeJS.Timeout | undefined;
  #resyncDelayMs = 0;
  readonly #callbacks: { requestStep2(): void; acknowledgeFlush(id: number): void };

  constructor(callbacks: { requestStep2(): void; acknowledgeFlush(id: number): void }) {
    this.#callbacks = callbacks;
  }

  get pendingCount(): number {
    return this.#submittedCount - this.#settledCount;
  }

  recordSubmitted(): void {
    this.#submittedCount++;
  }

  recordSettled({ outcome, isSyncStep2 }: ClientUpdate): void {
    this.#settledCount++;
    if (outcome === "missing_dependencies" || outcome === "read_only") this.#isInSync = false;
    else if (isSyncStep2) {
      this.#isInSync = true;
      this.#resyncDelayMs = 0;
      this.cancelResync();
    }
    if (outcome === "missing_dependencies") this.#scheduleResync();
    this.#acknowledgeFlushes();
  }

  requestFlush(id: number): void {
    // Acknowledgements are cumulative, so this flush replaces one that is due or equivalent.
    if (
      (this.#pendingFlushes.at(-1)?.updateCount ?? Infinity) <= this.#settledCount ||
      this.#pendingFlushes.at(-1)?.updateCount === this.#submittedCount
    ) {
      this.#pendingFlushes.pop();
    }
    this.#pendingFlushes.push({ id, updateCount: this.#submittedCount });
    this.#acknowledgeFlushes();
  }

  cancelResync(): void {
    clearTimeout(this.#resyncTimer);
    this.#resyncTimer = undefined;
  }

  /** Requests a step 2 with exponential backoff, since the client may lack the dependencies too. */
  #scheduleResync(): void {
    if (this.#resyncTimer) return;
    this.#resyncTimer = setTimeout(() => {
      this.#resyncTimer = undefined;
      this.#callbacks.requestStep2();
    }, this.#resyncDelayMs);
    this.#resyncDelayMs = Math.min(
      Math.max(this.#resyncDelayMs * 2, RESYNC_DELAY.minMs),
      RESYNC_DELAY.maxMs,
    );
  }

  #acknowledgeFlushes(): void {
    if (!this.#isInSync || !this.#pendingFlushes.length) return;
    const lastDueIndex = this.#pendingFlushes.findLastIndex(
      ({ updateCount }) => updateCount <= this.#settledCount,
    );
    const lastDueFlush = this.#pendingFlushes.splice(0, lastDueIndex + 1).at(-1);
    if (lastDueFlush) this.#callbacks.acknowledgeFlush(lastDueFlush.id);
  }
}

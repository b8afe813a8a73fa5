import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { GessoError } from "@gesso/protocol";
import type { WorkMeter } from "../common/work-meter.ts";
import { type FairScheduler, type SchedulerKey, workEstimates } from "./scheduler.ts";
import { TokenBucket } from "./token-bucket.ts";

/** A frame costs one token, plus one for each multiple of this size. */
const BYTES_PER_FRAME = 512;
/** Token cost of a sync step 1 or a presence query, each of which requests the full state. */
const FRAMES_PER_QUERY = 1000;
/** After this much work, the socket pauses for at least one event loop iteration. */
const MAX_CONTINUOUS_WORK_MS = 2;

/** Limits one socket's frame rate and its share of the event loop. */
export class SocketRateLimiter implements WorkMeter {
  /** While true, the socket must not be read. */
  isPaused = false;
  readonly #frameBucket: TokenBucket;
  #workMs = 0;
  readonly #framesPerSecond: number;
  readonly #scheduler: FairScheduler;
  readonly #schedulerKey: SchedulerKey;
  readonly #onPauseChange: () => void;

  constructor(
    framesPerSecond: number,
    scheduler: FairScheduler,
    schedulerKey: SchedulerKey,
    onPauseChange: () => void,
  ) {
    this.#framesPerSecond = framesPerSecond;
    this.#scheduler = scheduler;
    this.#schedulerKey = schedulerKey;
    this.#onPauseChange = onPauseChange;
    this.#frameBucket = new TokenBucket(framesPerSecond);
  }

  chargeFrame(byteCount: number): void {
    this.#consume(1 + byteCount / BYTES_PER_FRAME, workEstimates.estimateFramesMs(1, byteCount));
    if (!this.isPaused) this.#scheduler.recordActivity(this.#schedulerKey);
  }

  chargeQuery(): void {
    const frameCount = Math.min(FRAMES_PER_QUERY, this.#framesPerSecond);
    this.#consume(frameCount, workEstimates.estimateRequestMs(0));
  }

  #consume(frameCount: number, workMs: number): void {
    if (!this.#frameBucket.tryConsume(frameCount)) {
      const message = `Rate limit of ${this.#framesPerSecond} frames per second per socket exceeded.`;
      throw new GessoError("rate_limited", message);
    }
    this.recordWork(workMs);
  }

  recordWork(workMs: number): void {
    this.#workMs += workMs;
    if (this.#workMs >= MAX_CONTINUOUS_WORK_MS && !this.isPaused) void this.#pause();
  }

  async #pause(): Promise<void> {
    this.isPaused = true;
    this.#onPauseChange();
    // Frames that are already buffered still arrive in this iteration, and must be charged too.
    await yieldToEventLoop();
    // The room may record more work during the wait, even after the socket has closed.
    while (this.#workMs >= MAX_CONTINUOUS_WORK_MS) {
      const resumeAt = this.#scheduler.chargeWork(this.#schedulerKey, this.#workMs);
      this.#workMs = 0;
      await this.#scheduler.waitUntil(this.#schedulerKey, resumeAt);
    }
    this.isPaused = false;
    this.#onPauseChange();
  }
}

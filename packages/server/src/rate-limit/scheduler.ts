import { setTimeout as sleep } from "node:timers/promises";
import { GessoError } from "@gesso/protocol";
import type { Caller } from "../auth/caller.ts";
import type { WorkMeter } from "../common/work-meter.ts";

/** Fraction of CPU time that a heavy user gets while a light user of another canvas is active. */
const CONTENDED_SHARE = 0.1;
/** Work allowed without delay, the most backlog that a light user has, and the cap on an estimate. */
const WORK_MS = { burst: 1000, light: 20, maxEstimate: 500 };
/** Measured work is charged once this much has accumulated. */
const MIN_CHARGE_MS = 1;
/** How long a light user counts as active after their last request or frame. */
const ACTIVE_WINDOW_MS = 2000;
const MAX_WAIT_MS = 20_000;
/** Finished work causes at most this delay, so that one large import does not lead to a 429. */
const MAX_DEBT_DELAY_MS = MAX_WAIT_MS - WORK_MS.maxEstimate / CONTENDED_SHARE;
const RECHECK_INTERVAL_MS = 250;
const SWEEP_INTERVAL_MS = 60_000;

/** Identifies one person, including their agents, on one canvas. */
export type SchedulerKey = { key: string; person: string; canvas: string };

/** Charges a request's work, including any that continues after its response. */
export interface RequestMeter extends WorkMeter {
  /** Ends the request. It is charged at least `minWorkMs`, for I/O that is not measured. */
  finish(minWorkMs: number): void;
}

export function createSchedulerKey({ tenant = "", person }: Caller, canvasId = ""): SchedulerKey {
  const canvas = `${tenant}/${canvasId.slice(0, 128)}`;
  return { key: `${person}\n${canvas}`, person: `${tenant}\n\n${person}`, canvas };
}

/**
 * Shares the event loop between canvases. A rate limit cannot distinguish a flood from a busy
 * canvas, so measured work is charged to both the `SchedulerKey` and its person, and delays their
 * later work. The delay applies only while a light user of another canvas is active.
 */
export class FairScheduler {
  /** By key and by person: when the charged work is amortized, and the last request's cost. */
  readonly #usage = new Map<string, { amortizedAt: number; lastRequestMs: number }>();
  /** The latest light users of two distinct canvases, so one always differs from a given canvas. */
  readonly #lightUsers: { schedulerKey: SchedulerKey; activeAt: number }[] = [];
  readonly #sweepTimer = setInterval(() => {
    for (const [key, { amortizedAt }] of this.#usage)
      if (amortizedAt < Date.now()) this.#usage.delete(key);
  }, SWEEP_INTERVAL_MS).unref();

  /** Records `schedulerKey` as an active light user, unless its work backlog is too large. */
  recordActivity(schedulerKey: SchedulerKey): void {
    const activeAt = Date.now();
    if (
      (this.#usage.get(schedulerKey.key)?.amortizedAt ?? 0) >
      activeAt + WORK_MS.light / CONTENDED_SHARE
    )
      return;
    const [latestUser] = this.#lightUsers;
    if (latestUser && latestUser.schedulerKey.canvas !== schedulerKey.canvas)
      this.#lightUsers[1] = latestUser;
    this.#lightUsers[0] = { schedulerKey, activeAt };
  }

  /** Charges `workMs`, or refunds it if negative. Returns the time at which work may resume. */
  chargeWork(schedulerKey: SchedulerKey, workMs: number, maxDelayMs = MAX_DEBT_DELAY_MS): number {
    const now = Date.now();
    const competingUsers = this.#getCompetingUsers(schedulerKey);
    const contentionByKey = {
      [schedulerKey.key]: competingUsers.length > 0,
      [schedulerKey.person]: competingUsers.some(({ person }) => person !== schedulerKey.person),
    };
    let resumeAt = now;
    for (const [key, isContended] of Object.entries(contentionByKey)) {
      const usage = this.#getUsage(key);
      usage.amortizedAt = Math.min(
        Math.max(usage.amortizedAt, now) + workMs / CONTENDED_SHARE,
        Math.max(usage.amortizedAt, now + WORK_MS.burst / CONTENDED_SHARE + maxDelayMs),
      );
      if (!isContended)
        usage.amortizedAt = Math.min(usage.amortizedAt, now + WORK_MS.burst / CONTENDED_SHARE);
      resumeAt = Math.max(resumeAt, usage.amortizedAt - WORK_MS.burst / CONTENDED_SHARE);
    }
    return resumeAt;
  }

  /** Resolves at `resumeAt`, or earlier if no competing user remains active. */
  async waitUntil(schedulerKey: SchedulerKey, resumeAt: number): Promise<void> {
    while (Date.now() < resumeAt && this.#getCompetingUsers(schedulerKey).length)
      await sleep(Math.max(1, Math.min(resumeAt - Date.now(), RECHECK_INTERVAL_MS)), undefined, {
        ref: false,
      });
  }

  /** Delays a request as needed. Returns the meter that charges its actual cost. */
  async admitRequest(schedulerKey: SchedulerKey): Promise<RequestMeter> {
    this.recordActivity(schedulerKey);
    // The cost is not known yet. Charging the previous request's cost staggers concurrent requests.
    const usage = this.#getUsage(schedulerKey.key);
    const estimateMs = usage.lastRequestMs;
    const resumeAt = this.chargeWork(schedulerKey, estimateMs, Infinity);
    if (resumeAt > Date.now() + MAX_WAIT_MS) {
      this.chargeWork(schedulerKey, -estimateMs);
      const message = `This caller's requests would be delayed over ${MAX_WAIT_MS} ms. Retry later.`;
      throw new GessoError("rate_limited", message);
    }
    await this.waitUntil(schedulerKey, resumeAt);
    let [measuredMs, chargedMs] = [0, estimateMs];
    const chargeDifference = (): void => {
      this.chargeWork(schedulerKey, measuredMs - chargedMs);
      chargedMs = measuredMs;
    };
    return {
      recordWork(workMs) {
        measuredMs += workMs;
        if (measuredMs - chargedMs >= MIN_CHARGE_MS) chargeDifference();
      },
      finish(minWorkMs) {
        measuredMs = Math.max(measuredMs, minWorkMs);
        usage.lastRequestMs = Math.min(measuredMs, WORK_MS.maxEstimate);
        chargeDifference();
      },
    };
  }

  close(): void {
    clearInterval(this.#sweepTimer);
  }

  #getCompetingUsers({ canvas, person }: SchedulerKey): SchedulerKey[] {
    const activeSince = Date.now() - ACTIVE_WINDOW_MS;
    const activeUsers = this.#lightUsers.filter(
      ({ schedulerKey, activeAt }) => activeAt > activeSince && schedulerKey.canvas !== canvas,
    );
    // A person's requests without a canvas id, such as creating one, do not compete with their own.
    const hasCanvasId = (canvasKey: string): boolean => !canvasKey.endsWith("/");
    return activeUsers
      .map(({ schedulerKey }) => schedulerKey)
      .filter(
        (schedulerKey) =>
          schedulerKey.person !== person ||
          (hasCanvasId(canvas) && hasCanvasId(schedulerKey.canvas)),
      );
  }

  #getUsage(key: string): { amortizedAt: number; lastRequestMs: number } {
    const usage = this.#usage.get(key) ?? { amortizedAt: 0, lastRequestMs: 0 };
    this.#usage.set(key, usage);
    return usage;
  }
}

/** Estimated CPU time in milliseconds for reading, storing and sending, which is not measured. */
export const workEstimates = {
  estimateFramesMs: (frameCount: number, byteCount: number): number =>
    frameCount * 0.005 + byteCount * 0.0001,
  estimateRequestMs: (jsonBytes: number): number => 0.15 + jsonBytes * 0.00005,
  /** An export, whose body is streamed after its handler returns. */
  fileMs: 50,
};

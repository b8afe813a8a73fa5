import { GessoError } from "@gesso/protocol";
import type { Caller } from "../auth/caller.ts";
import type { Limits } from "../common/limits.ts";
import { TokenBucket } from "./token-bucket.ts";

type PersonUsage = { requestBucket: TokenBucket; socketCount: number };

const SWEEP_INTERVAL_MS = 60_000;

/**
 * Request and socket quotas per person, including their agents. They are not keyed by IP address,
 * since many users can share one.
 */
export class Quotas {
  readonly #usageByPerson = new Map<string, PersonUsage>();
  readonly #sweepTimer = setInterval(() => {
    for (const [key, { requestBucket, socketCount }] of this.#usageByPerson)
      if (!socketCount && requestBucket.isFull) this.#usageByPerson.delete(key);
  }, SWEEP_INTERVAL_MS).unref();
  socketCount = 0;
  readonly #limits: Limits;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  consumeRequest(caller: Caller): void {
    if (this.#getUsage(caller).requestBucket.tryConsume(1)) return;
    throw createRateLimitError(
      `Rate limit of ${this.#limits.requestsPerSecond} requests per second per person exceeded.`,
    );
  }

  /** Counts a socket against the quotas. Returns the function that releases it. */
  acquireSocket(caller: Caller): () => void {
    const { sockets, socketsPerPerson } = this.#limits;
    this.consumeRequest(caller);
    const usage = this.#getUsage(caller);
    if (usage.socketCount >= socketsPerPerson)
      throw createRateLimitError(`Limit of ${socketsPerPerson} open sockets per person reached.`);
    if (this.socketCount >= sockets)
      throw createRateLimitError(`Limit of ${sockets} open sockets per server reached.`);
    usage.socketCount++;
    this.socketCount++;
    return () => {
      usage.socketCount--;
      this.socketCount--;
    };
  }

  close(): void {
    clearInterval(this.#sweepTimer);
  }

  #getUsage({ tenant = "", person }: Caller): PersonUsage {
    const key = `${tenant}\n${person}`;
    let usage = this.#usageByPerson.get(key);
    if (!usage) {
      usage = { requestBucket: new TokenBucket(this.#limits.requestsPerSecond), socketCount: 0 };
      this.#usageByPerson.set(key, usage);
    }
    return usage;
  }
}

function createRateLimitError(description: string): GessoError {
  return new GessoError("rate_limited", `${description} Retry later.`);
}

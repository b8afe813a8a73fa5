/** The bucket's capacity, in seconds of its refill rate. */
const BURST_SECONDS = 5;

/** Refills lazily, only when empty, so that the common case does not read the clock. */
export class TokenBucket {
  #tokens: number;
  #lastRefillAt = performance.now();
  readonly #tokensPerSecond: number;

  constructor(tokensPerSecond: number) {
    this.#tokensPerSecond = tokensPerSecond;
    this.#tokens = tokensPerSecond * BURST_SECONDS;
  }

  /** Returns false if the bucket is empty. A `cost` above the balance makes it negative. */
  tryConsume(cost: number): boolean {
    if (this.#tokens < 1) this.#refill();
    if (this.#tokens < 1) return false;
    this.#tokens -= cost;
    return true;
  }

  /** A full bucket is equivalent to a new one, so it can be discarded. */
  get isFull(): boolean {
    this.#refill();
    return this.#tokens >= this.#tokensPerSecond * BURST_SECONDS;
  }

  #refill(): void {
    const now = performance.now();
    const accruedTokens = ((now - this.#lastRefillAt) / 1000) * this.#tokensPerSecond;
    this.#tokens = Math.min(this.#tokens + accruedTokens, this.#tokensPerSecond * BURST_SECONDS);
    this.#lastRefillAt = now;
  }
}

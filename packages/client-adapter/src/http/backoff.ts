/** Exponential backoff. The jitter prevents all clients from retrying at the same time. */
export function computeBackoffMs(failureCount: number, maxDelayMs = 5000): number {
  return Math.min(200 * 2 ** failureCount, maxDelayMs) * (0.25 + 0.75 * Math.random());
}

export function sleep(delayMs: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const onAbort = (): void => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", onAbort);
      resolve();
    }, delayMs);
    signal?.addEventListener("abort", onAbort);
  });
}

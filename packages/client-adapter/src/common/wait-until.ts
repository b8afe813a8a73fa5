import type { Emitter } from "./observable.ts";

/**
 * Resolves when `predicate` returns true. It is evaluated immediately and whenever `trigger` emits.
 * Rejects if `predicate` throws or `signal` aborts.
 */
export function waitUntil(
  trigger: Emitter,
  signal: AbortSignal | undefined,
  predicate: () => boolean,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const checkPredicate = (): void => {
      try {
        if (!predicate()) {
          signal?.throwIfAborted();
          return;
        }
        resolve();
      } catch (error) {
        reject(error);
      }
      unsubscribe();
      signal?.removeEventListener("abort", checkPredicate);
    };
    const unsubscribe = trigger.subscribe(checkPredicate);
    signal?.addEventListener("abort", checkPredicate);
    checkPredicate();
  });
}

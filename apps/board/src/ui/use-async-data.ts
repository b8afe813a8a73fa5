import { useCallback, useEffect, useState } from "react";

type AsyncResult<T> = { value?: T; error?: unknown };

/**
 * Calls `loadData` on mount, when its identity changes and on `reload`, aborting the previous call.
 * The previous `value` is retained until the next call resolves.
 */
export function useAsyncData<T>(loadData: (signal: AbortSignal) => Promise<T>) {
  const [result, setResult] = useState<AsyncResult<T>>({});
  const [reloadCount, setReloadCount] = useState(0);
  useEffect(() => {
    const abortController = new AbortController();
    const { signal } = abortController;
    loadData(signal).then(
      (value) => signal.aborted || setResult({ value }),
      (error) => signal.aborted || setResult(({ value }) => ({ value, error })),
    );
    return () => abortController.abort();
  }, [loadData, reloadCount]);
  return { ...result, reload: useCallback(() => setReloadCount((count) => count + 1), []) };
}

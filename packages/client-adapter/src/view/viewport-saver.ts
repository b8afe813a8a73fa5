import type { Viewport } from "@gesso/canvas-doc";
import type { Lifetime } from "../common/lifetime.ts";

const SAVE_DEBOUNCE_MS = 300;

/** Persists the last viewport that the user set manually. */
export interface ViewportStorage {
  savedViewport?: Viewport;
  saveViewport(viewport: Viewport): void;
}

/** Debounces writes to `storage` during a pan or zoom, and flushes on `pagehide`. */
export function createViewportSaver(storage: ViewportStorage, lifetime: Lifetime) {
  const debounceTimer = lifetime.createTimer();
  let pendingViewport: Viewport | undefined;
  function flushViewport(): void {
    if (pendingViewport) storage.saveViewport(pendingViewport);
    pendingViewport = undefined;
  }
  lifetime.addWindowListener(["pagehide"], flushViewport);
  return {
    flushViewport,
    scheduleSave(viewport: Viewport): void {
      pendingViewport = viewport;
      debounceTimer.set(SAVE_DEBOUNCE_MS, flushViewport);
    },
  };
}

import { Emitter } from "./observable.ts";

/** The maximum delay of `setTimeout`. A larger value overflows and fires immediately. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** Holds at most one timeout: `set` cancels the previous one. */
export interface Timer {
  set(delayMs: number, callback: () => void): void;
  clear(): void;
  isRunning(): boolean;
}

/** A disposal scope. `end` clears its timers, removes its listeners and runs its cleanups. */
export class Lifetime {
  readonly #endEmitter = new Emitter();
  readonly #abortController = new AbortController();
  readonly signal = this.#abortController.signal;

  get hasEnded(): boolean {
    return this.signal.aborted;
  }

  end(reason?: unknown): void {
    if (this.hasEnded) return;
    this.#abortController.abort(reason);
    this.#endEmitter.emit();
  }

  onEnd(cleanup: () => void): void {
    if (this.hasEnded) cleanup();
    else this.#endEmitter.subscribe(cleanup);
  }

  /** Adds a capturing `window` listener for each of `types`. Does nothing in Node. */
  addWindowListener(types: string[], listener: () => void): void {
    const windowObject = globalThis.window;
    for (const type of types) {
      windowObject?.addEventListener(type, listener, true);
      this.onEnd(() => windowObject?.removeEventListener(type, listener, true));
    }
  }

  createTimer(): Timer {
    let handle: ReturnType<typeof setTimeout> | undefined;
    const clearTimer = (): void => {
      clearTimeout(handle);
      handle = undefined;
    };
    this.onEnd(clearTimer);
    const setTimer = (delayMs: number, callback: () => void): void => {
      clearTimer();
      if (this.hasEnded) return;
      const onTimeout = (): void => {
        clearTimer();
        callback();
      };
      handle = setTimeout(onTimeout, Math.max(0, Math.min(delayMs, MAX_TIMEOUT_MS)));
    };
    return { set: setTimer, clear: clearTimer, isRunning: () => handle !== undefined };
  }
}

export type Unsubscribe = () => void;

/** An observable value. `get` returns the same reference until the value changes. */
export interface Live<T> {
  get(): T;
  subscribe(listener: (value: T) => void): Unsubscribe;
}

export class Emitter<T = void> {
  readonly #listeners = new Set<(value: T) => void>();

  get listenerCount(): number {
    return this.#listeners.size;
  }

  subscribe = (listener: (value: T) => void): Unsubscribe => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  /** Logs a listener's exception, so that it interrupts neither other listeners nor the caller. */
  emit(value: T): void {
    for (const listener of [...this.#listeners]) {
      try {
        if (this.#listeners.has(listener)) listener(value);
      } catch (error) {
        console.error(error);
      }
    }
  }
}

export class ObservableValue<T> implements Live<T> {
  readonly #changeEmitter = new Emitter();
  #value: T;
  readonly #isEqual: (a: T, b: T) => boolean;

  constructor(value: T, isEqual: (a: T, b: T) => boolean = Object.is) {
    this.#value = value;
    this.#isEqual = isEqual;
  }

  get = (): T => this.#value;

  subscribe = (listener: (value: T) => void): Unsubscribe =>
    this.#changeEmitter.subscribe(() => listener(this.#value));

  set(value: T): void {
    if (this.#isEqual(this.#value, value)) return;
    this.#value = value;
    this.#changeEmitter.emit();
  }
}

/** Indexes listeners by id, so that `emit` does not iterate over the listeners of other ids. */
export class KeyedEmitter {
  readonly #emittersById = new Map<string, Emitter>();

  subscribe = (id: string, listener: () => void): Unsubscribe => {
    const emitter = this.#emittersById.get(id) ?? new Emitter();
    this.#emittersById.set(id, emitter);
    const unsubscribe = emitter.subscribe(listener);
    return () => {
      unsubscribe();
      if (!this.#emittersById.get(id)?.listenerCount) this.#emittersById.delete(id);
    };
  };

  emit(ids: Iterable<string>): void {
    if (this.#emittersById.size) for (const id of ids) this.#emittersById.get(id)?.emit();
  }
}

export function isShallowEqual(a: readonly unknown[], b: readonly unknown[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

const EMPTY_SET: ReadonlySet<string> = new Set();

/** Maps each key to a set of strings. A key is deleted when its set becomes empty. */
export class Multimap {
  readonly #sets = new Map<string, Set<string>>();

  get(key: string): ReadonlySet<string> {
    return this.#sets.get(key) ?? EMPTY_SET;
  }

  add(key: string, value: string): void {
    const values = this.#sets.get(key);
    if (values) values.add(value);
    else this.#sets.set(key, new Set([value]));
  }

  delete(key: string, value: string): void {
    const values = this.#sets.get(key);
    if (values?.delete(value) && !values.size) this.#sets.delete(key);
  }
}

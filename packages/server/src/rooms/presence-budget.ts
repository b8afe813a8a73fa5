/** Budgets for one room, in multiples of the limit for one state. */
const STATE_COUNTS = { person: 16, room: 128 };
/** Each person may use this much even in a full room, so that others cannot displace them. */
const RESERVED_BYTES = 4096;

/** Bounds the total size of a room's presence states, and each person's part of it. */
export class PresenceBudget {
  readonly #bytesByPerson = new Map<string, number>();
  #totalBytes = 0;
  readonly #maxStateBytes: number;

  constructor(maxStateBytes: number) {
    this.#maxStateBytes = maxStateBytes;
  }

  /** Returns true if the states of `person` may grow by `byteCount`. */
  canAllocate(person: string, byteCount: number): boolean {
    const personBytes = (this.#bytesByPerson.get(person) ?? 0) + byteCount;
    if (byteCount <= 0 || personBytes <= RESERVED_BYTES) return true;
    return (
      personBytes <= STATE_COUNTS.person * this.#maxStateBytes &&
      this.#totalBytes + byteCount <= STATE_COUNTS.room * this.#maxStateBytes
    );
  }

  /** Adds `byteCount` to the usage of `person`, or releases it if negative. */
  addUsage(person: string, byteCount: number): void {
    const personBytes = (this.#bytesByPerson.get(person) ?? 0) + byteCount;
    if (personBytes) this.#bytesByPerson.set(person, personBytes);
    else this.#bytesByPerson.delete(person);
    this.#totalBytes += byteCount;
  }
}

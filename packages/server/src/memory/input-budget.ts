import { GessoError } from "@gesso/protocol";
import type { Limits } from "../common/limits.ts";

/** Smaller input is always admitted, so that large input never blocks ordinary edits. */
const MIN_RESERVED_BYTES = 256 * 1024;

/** Keyed by `Limits`, of which each server has one instance. */
const reservedBytesByServer = new WeakMap<Limits, number>();

/** One request's or socket's share of the memory for input that a server is processing. */
export class InputReservation {
  readonly #limits: Limits;
  #reservedBytes = 0;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** Throws a retryable error if the server's total would exceed `canvasMemoryBytes`. */
  reserveBytes(bytes: number): void {
    if (bytes < MIN_RESERVED_BYTES) return;
    const serverBytes = reservedBytesByServer.get(this.#limits) ?? 0;
    if (serverBytes + bytes > this.#limits.canvasMemoryBytes) {
      const message = "The server is processing other large input. Retry the request.";
      throw new GessoError("unavailable", message);
    }
    reservedBytesByServer.set(this.#limits, serverBytes + bytes);
    this.#reservedBytes += bytes;
  }

  releaseAll(): void {
    if (!this.#reservedBytes) return;
    const serverBytes = reservedBytesByServer.get(this.#limits) ?? 0;
    reservedBytesByServer.set(this.#limits, serverBytes - this.#reservedBytes);
    this.#reservedBytes = 0;
  }
}

import { type DeleteSet, getEndClock, type StateVector, type Struct } from "@gesso/canvas-doc";
import { length, writeUint8Array, writeVarUint } from "lib0/encoding";
import { ReusableEncoder } from "./reusable-encoder.ts";

/** Consecutive encoded structs of one client, starting at `clock`. */
export type StructRun = { client: number; clock: number; structCount: number; bytes: Uint8Array };

/** Returns the struct to encode instead of `struct`. It must have the same id and length. */
export type StructMapper = (struct: Struct) => Struct;

const updateEncoder = new ReusableEncoder();
/** A pool of one. Writers can interleave, so each checks the encoder out until `finish`. */
let pooledEncoder: ReusableEncoder | undefined;

/** Encodes individual structs, for which Yjs has no public API. */
export class UpdateWriter {
  readonly #runs: (Omit<StructRun, "bytes"> & { byteOffset: number })[] = [];
  readonly #structEncoder = pooledEncoder ?? new ReusableEncoder();
  readonly stateVector: StateVector = new Map();
  structCount = 0;
  readonly #mapStruct: StructMapper | undefined;

  constructor(mapStruct?: StructMapper) {
    this.#mapStruct = mapStruct;
    pooledEncoder = undefined;
  }

  get byteLength(): number {
    return length(this.#structEncoder.encoder);
  }

  /** Writes `struct` from `clock` on. `clock` must be where the client's previous struct ended. */
  writeStruct(struct: Struct, clock: number): void {
    const { client } = struct.id;
    const lastRun = this.#runs.at(-1);
    if (lastRun?.client === client) lastRun.structCount++;
    else this.#runs.push({ client, clock, structCount: 1, byteOffset: this.byteLength });
    (this.#mapStruct?.(struct) ?? struct).write(
      this.#structEncoder.updateEncoder,
      clock - struct.id.clock,
    );
    this.structCount++;
    this.stateVector.set(client, getEndClock(struct));
  }

  finish(): StructRun[] {
    const structBytes = this.#structEncoder.flushBytes();
    pooledEncoder = this.#structEncoder;
    return this.#runs.map(({ client, clock, structCount, byteOffset }, index) => {
      const bytes = structBytes.subarray(byteOffset, this.#runs[index + 1]?.byteOffset);
      return { client, clock, structCount, bytes };
    });
  }
}

/** Assembles a v1 update. The `runs` of each client must be contiguous and in clock order. */
export function encodeUpdate(runs: readonly StructRun[], deletes?: DeleteSet): Uint8Array {
  const runsByClient = new Map<number, StructRun[]>();
  for (const run of runs)
    if (!runsByClient.get(run.client)?.push(run)) runsByClient.set(run.client, [run]);
  const { encoder } = updateEncoder;
  writeVarUint(encoder, runsByClient.size);
  // Descending client order is required: `Y.mergeUpdates` drops structs otherwise.
  for (const [client, clientRuns] of [...runsByClient].sort(([a], [b]) => b - a)) {
    const structCount = clientRuns.reduce((sum, run) => sum + run.structCount, 0);
    for (const number of [structCount, client, (clientRuns[0] as StructRun).clock])
      writeVarUint(encoder, number);
    for (const { bytes } of clientRuns) writeUint8Array(encoder, bytes);
  }
  writeVarUint(encoder, deletes?.clients.size ?? 0);
  for (const [client, ranges] of deletes?.clients ?? []) {
    writeVarUint(encoder, client);
    writeVarUint(encoder, ranges.length);
    for (const { clock, len } of ranges) {
      writeVarUint(encoder, clock);
      writeVarUint(encoder, len);
    }
  }
  return updateEncoder.flushBytes();
}

import {
  type DeleteSet,
  getEndClock,
  type StateVector,
  type UpdateContents,
} from "@gesso/canvas-doc";
import * as Y from "yjs";
import { encodeUpdate } from "./update-writer.ts";

export interface UpdateSummary {
  /** The end clock of each client that has structs in the update. */
  stateVector: StateVector;
  deletes: DeleteSet;
}

export function summarizeUpdate(update: Uint8Array): UpdateSummary {
  const { structs, ds: deletes } = Y.decodeUpdate(update);
  const stateVector = new Map(structs.map((struct) => [struct.id.client, getEndClock(struct)]));
  return { stateVector, deletes };
}

/** The state vector and the delete set of a document, tracked without building a `Y.Doc`. */
export class DocumentSummary {
  readonly #stateVector: StateVector = new Map();
  #deletes: DeleteSet = Y.createDeleteSet();

  mergeStateVector(stateVector: StateVector): void {
    for (const [client, clock] of stateVector)
      this.#stateVector.set(client, Math.max(clock, this.#getClock(client)));
  }

  mergeDeleteSets(deleteSets: DeleteSet[]): void {
    this.#deletes = Y.mergeDeleteSets([this.#deletes, ...deleteSets]);
  }

  encodeStateVector(): Uint8Array {
    return Y.encodeStateVector(this.#stateVector);
  }

  /** Returns an update with the whole delete set and no structs. */
  encodeDeleteSet(): Uint8Array {
    return encodeUpdate([], this.#deletes);
  }

  /** Returns true if the document already has all of `structs` and `deletes`. */
  containsUpdate({ structs, deletes }: UpdateContents): boolean {
    return (
      structs.every((struct) => getEndClock(struct) <= this.#getClock(struct.id.client)) &&
      Y.equalDeleteSets(this.#deletes, Y.mergeDeleteSets([this.#deletes, deletes]))
    );
  }

  #getClock(client: number): number {
    return this.#stateVector.get(client) ?? 0;
  }
}

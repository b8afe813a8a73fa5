import * as Y from "yjs";

export type Struct = Y.Item | Y.GC;
export type DeleteSet = ReturnType<typeof Y.createDeleteSet>;
/** Maps each client id to its next expected clock. */
export type StateVector = Map<number, number>;

/** The structs and the delete set of a decoded Yjs update. */
export interface UpdateContents {
  structs: Struct[];
  deletes: DeleteSet;
}

/** Decodes `update` without applying it. Omits `Y.Skip` structs, which only mark gaps. */
export function decodeUpdateContents(update: Uint8Array): UpdateContents {
  const { structs, ds } = Y.decodeUpdate(update);
  return {
    structs: structs.filter((struct): struct is Struct => !(struct instanceof Y.Skip)),
    deletes: ds,
  };
}

/** Returns the first clock after the struct. */
export function getEndClock({ id, length }: Y.AbstractStruct): number {
  return id.clock + length;
}

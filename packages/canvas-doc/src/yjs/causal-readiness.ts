import * as Y from "yjs";
import {
  type DeleteSet,
  decodeUpdateContents,
  getEndClock,
  type StateVector,
  type Struct,
  type UpdateContents,
} from "./structs.ts";

/** Returns the next expected clock of a client id. */
type GetClock = (client: number) => number;

/** The part of an update that has no missing dependencies. `structs` is in causal order. */
export interface ApplicableUpdate extends UpdateContents {
  /** True if nothing of the update was omitted. */
  isComplete: boolean;
}

/** Returns true if `doc` has every dependency of `update`, so that Yjs leaves nothing pending. */
export function isCausallyReady(doc: Y.Doc, update: Uint8Array): boolean {
  return getApplicableUpdate(doc, decodeUpdateContents(update)).isComplete;
}

/**
 * Returns the part of `update` that can be applied to `doc` now, and modifies neither. For an
 * update with missing dependencies, `Y.applyUpdate` applies the deletes and leaves the new values
 * pending, so an overwritten key would disappear on every replica.
 */
export function getApplicableUpdate(doc: Y.Doc, update: UpdateContents): ApplicableUpdate {
  const acceptedState: StateVector = new Map();
  const getClock: GetClock = (client) => acceptedState.get(client) ?? Y.getState(doc.store, client);
  const structs: Struct[] = [];
  const acceptStruct = (struct: Struct): void => {
    structs.push(struct);
    acceptedState.set(struct.id.client, getEndClock(struct));
  };
  // Fast path: the structs of a live update are almost always in causal order already.
  for (const struct of update.structs) {
    if (struct.id.clock !== getClock(struct.id.client) || findMissingDependency(struct, getClock))
      break;
    acceptStruct(struct);
  }
  const unorderedStructs = update.structs.slice(structs.length);
  const blockedStructs = unorderedStructs.length
    ? acceptInCausalOrder(unorderedStructs, getClock, acceptStruct)
    : unorderedStructs;
  let isComplete = !blockedStructs.length;
  for (const [client, ranges] of update.deletes.clients) {
    isComplete &&= ranges.every(({ clock, len }) => clock + len <= getClock(client));
  }
  const deletes = isComplete
    ? update.deletes
    : getApplicableDeletes(update.deletes, getClock, blockedStructs);
  return { structs, deletes, isComplete };
}

/** Returns the first of the origin, right origin and parent of `struct` that `getClock` lacks. */
export function findMissingDependency(struct: Struct, getClock: GetClock): Y.ID | undefined {
  if (!(struct instanceof Y.Item)) return undefined;
  const { origin, rightOrigin, parent } = struct;
  if (origin && origin.clock >= getClock(origin.client)) return origin;
  if (rightOrigin && rightOrigin.clock >= getClock(rightOrigin.client)) return rightOrigin;
  const parentId = parent instanceof Y.AbstractType ? parent._item?.id : parent;
  return parentId instanceof Y.ID && parentId.clock >= getClock(parentId.client)
    ? parentId
    : undefined;
}

/** Calls `acceptStruct` in topological order, and returns the structs that remain blocked. */
function acceptInCausalOrder(
  structs: Struct[],
  getClock: GetClock,
  acceptStruct: (struct: Struct) => void,
): Struct[] {
  // Each stack holds the structs of one client, with the lowest clock on top.
  const stacksByClient = Map.groupBy(structs.toReversed(), ({ id }) => id.client);
  // Maps a client to the clients that are blocked until its clock advances.
  const dependentClients = new Map<number, number[]>();
  const readyClients = [...stacksByClient.keys()];
  for (let client = readyClients.pop(); client !== undefined; client = readyClients.pop()) {
    const stack = stacksByClient.get(client) ?? [];
    const startClock = getClock(client);
    for (let struct = stack.at(-1); struct; struct = stack.at(-1)) {
      if (struct.id.clock > getClock(client)) break;
      if (getEndClock(struct) > getClock(client)) {
        const blockingClient = findMissingDependency(struct, getClock)?.client;
        if (blockingClient !== undefined) {
          const dependents = dependentClients.get(blockingClient) ?? [];
          dependents.push(client);
          dependentClients.set(blockingClient, dependents);
          break;
        }
        acceptStruct(struct);
      }
      stack.pop();
    }
    if (getClock(client) === startClock) continue;
    for (const dependent of dependentClients.get(client) ?? []) readyClients.push(dependent);
    dependentClients.delete(client);
  }
  return [...stacksByClient.values()].flat();
}

/** Restricts `deletes` to known clocks, and excludes each value that `blockedStructs` overwrite. */
function getApplicableDeletes(
  deletes: DeleteSet,
  getClock: GetClock,
  blockedStructs: Struct[],
): DeleteSet {
  const overwrittenIds = blockedStructs.flatMap(
    (struct) => (struct instanceof Y.Item && struct.origin) || [],
  );
  const applicableDeletes = Y.createDeleteSet();
  for (const [client, ranges] of deletes.clients) {
    const excludedClocks = overwrittenIds
      .filter((id) => id.client === client)
      .map(({ clock }) => clock)
      .sort((a, b) => a - b);
    const splitRanges = ranges.flatMap(({ clock, len }) => {
      const endClock = Math.min(clock + len, getClock(client));
      const splitClocks = excludedClocks.filter(
        (splitClock) => splitClock >= clock && splitClock < endClock,
      );
      const startClocks = [clock, ...splitClocks.map((splitClock) => splitClock + 1)];
      return startClocks.map((startClock, index) => ({
        clock: startClock,
        len: (splitClocks[index] ?? endClock) - startClock,
      }));
    });
    applicableDeletes.clients.set(
      client,
      splitRanges.filter(({ len }) => len > 0),
    );
  }
  return applicableDeletes;
}

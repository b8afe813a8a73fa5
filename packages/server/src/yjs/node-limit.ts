import type { CanvasModel } from "@gesso/canvas-doc";
import { GessoError } from "@gesso/protocol";
import * as Y from "yjs";
import type { DecodedUpdate } from "./decode-update.ts";

/** The number of deleted keys in each canvas's `nodes` map at the time of the last count. */
const tombstoneCounts = new WeakMap<CanvasModel, number>();

export function createNodeLimitError(maxNodes: number): GessoError {
  return new GessoError(
    "too_large",
    `A canvas may hold at most ${maxNodes} nodes. Delete nodes before adding more.`,
  );
}

/** `Y.Map.size` takes linear time, so it is read only if the upper bound exceeds `maxNodes`. */
export function hasNodeCapacity(
  canvas: CanvasModel,
  addedCount: number,
  maxNodes: number,
): boolean {
  const { nodes } = canvas.roots;
  const isWithinLimit = (): boolean =>
    nodes._map.size - (tombstoneCounts.get(canvas) ?? 0) + addedCount <= maxNodes;
  if (addedCount <= 0 || isWithinLimit()) return true;
  tombstoneCounts.set(canvas, nodes._map.size - nodes.size);
  return isWithinLimit();
}

export function isUpdateWithinNodeLimit(
  canvas: CanvasModel,
  update: DecodedUpdate,
  maxNodes: number,
): boolean {
  let addedCount = 0;
  for (const struct of update.structs) {
    // Only the first item under a key encodes its parent. An overwrite has an origin instead.
    if (!(struct instanceof Y.Item) || (struct.parent as unknown) !== "nodes") continue;
    const isNew = struct.id.clock >= Y.getState(canvas.doc.store, struct.id.client);
    if (isNew && struct.countable) addedCount++;
  }
  return (
    hasNodeCapacity(canvas, addedCount, maxNodes) ||
    hasNodeCapacity(canvas, addedCount - countDeletedNodes(canvas, update), maxNodes)
  );
}

/** Excludes overwritten nodes: the old value is in the delete set, but the key remains. */
function countDeletedNodes({ roots }: CanvasModel, { structs, deletes }: DecodedUpdate): number {
  const formatId = ({ client, clock }: Y.ID): string => `${client} ${clock}`;
  if (!deletes.clients.size) return 0;
  const overwrittenIds = new Set<string>();
  for (const struct of structs)
    if (struct instanceof Y.Item && struct.origin) overwrittenIds.add(formatId(struct.origin));
  let deletedCount = 0;
  for (const { lastId, deleted } of roots.nodes._map.values())
    if (!deleted && Y.isDeleted(deletes, lastId) && !overwrittenIds.has(formatId(lastId)))
      deletedCount++;
  return deletedCount;
}

import { type Actor, getNodeMetadata, isSameActor, textField } from "@gesso/canvas-doc";
import { getPlanOperation } from "@gesso/ops";
import type { Commit } from "../../rooms/commit.ts";
import { scanNodeEvents } from "./node-events.ts";

/**
 * Returns those of `nodeIds` that the agent `actor` created, and that only the agents of the same
 * person have changed since. A node whose creation was compacted is not among them.
 */
export async function findOwnNodeIds(
  commit: Commit,
  actor: Actor,
  nodeIds: string[],
): Promise<Set<string>> {
  const creationSeqById = await findCreations(commit, actor, nodeIds);
  const ownIds = new Set(creationSeqById.keys());
  const pendingIds = new Set(ownIds);
  const firstSeq = creationSeqById.values().reduce((a, b) => Math.min(a, b), Infinity);
  for await (const event of scanNodeEvents(commit, pendingIds, firstSeq)) {
    const isDelegated = event.agent !== undefined && event.person === actor.person;
    for (const id of event.nodeIds) {
      if (!isDelegated) ownIds.delete(id);
      if (!isDelegated || event.seq === creationSeqById.get(id)) pendingIds.delete(id);
    }
  }
  return ownIds;
}

/** Returns the sequence number of the plan with which `actor` created each node, if it did. */
async function findCreations(
  commit: Commit,
  actor: Actor,
  nodeIds: string[],
): Promise<Map<string, number>> {
  const canvas = await commit.getDocument();
  // Any editor can forge a node's metadata, so it only selects the event to check.
  const idsByOperationId = Map.groupBy(nodeIds, (id) => {
    const node = canvas.getStoredNode(id);
    return node && textField(getNodeMetadata(node), "operationId");
  });
  const creationSeqById = new Map<string, number>();
  for (const [operationId, ids] of idsByOperationId) {
    if (!operationId || operationId.includes("\0")) continue;
    const event = (await commit.getOperationEvents(operationId)).find(
      (candidate) => candidate.kind === "plan",
    );
    if (event?.detail.verification !== "read_back" || !isSameActor(event, actor)) continue;
    // An import, a revert or a restore adds nodes that another actor made.
    if (getPlanOperation(event.detail.plan).contract.sideEffect !== "non_destructive") continue;
    const createdIds = new Set(event.detail.result.createdNodeIds);
    for (const id of ids) if (createdIds.has(id)) creationSeqById.set(id, event.seq);
  }
  return creationSeqById;
}

import type { CanvasMetadata, RecentChange } from "./canvas-metadata.ts";

/** How long a change counts towards the bulk threshold. Stored records depend on this value. */
export const BULK_WINDOW_MS = 3_600_000;

/** Returns the nodes that the agents of `person` changed without approval in the window up to `now`. */
export function getRecentlyChangedIds(
  state: CanvasMetadata,
  person: string,
  now: number,
): string[] {
  return listUnexpiredChanges(state, now)
    .filter((change) => change.person === person)
    .map(({ nodeId }) => nodeId);
}

/** Returns `state` with one entry for each of `nodeIds`, and without the expired entries. */
export function addRecentChanges(
  state: CanvasMetadata,
  { person, at }: Omit<RecentChange, "nodeId">,
  nodeIds: string[],
): CanvasMetadata {
  const otherChanges = listUnexpiredChanges(state, at).filter(
    (change) => change.person !== person || !nodeIds.includes(change.nodeId),
  );
  const newChanges = nodeIds.map((nodeId) => ({ person, nodeId, at }));
  return { ...state, recentChanges: [...otherChanges, ...newChanges] };
}

function listUnexpiredChanges({ recentChanges = [] }: CanvasMetadata, now: number): RecentChange[] {
  return recentChanges.filter(({ at }) => at > now - BULK_WINDOW_MS);
}

import type { CanvasNode, LiveCanvas, LogEntry } from "@gesso/client-adapter";
import { useEffect, useState } from "react";
import { getChangedNodes } from "./event-summary.ts";

/**
 * Returns a lookup for the nodes that `events` reference, including deleted nodes. An `edit` event
 * does not record deleted nodes, so they are fetched from the diff against the previous revision.
 */
export function useNodeLookup({ api, model }: LiveCanvas, events: LogEntry[] | undefined) {
  const [cache, setCache] = useState({
    nodes: new Map<string, CanvasNode>(),
    fetchedRevisions: new Set<string>(),
  });
  const findNode = (id: string): CanvasNode | undefined => model.node(id) ?? cache.nodes.get(id);

  // Fetch one diff at a time, newest first: a deletion's diff also resolves the node for all
  // earlier events.
  const revisionEvents = events?.filter(({ canvasRevision }) => canvasRevision) ?? [];
  const unresolvedIndex = revisionEvents.findIndex(
    (event) =>
      !cache.fetchedRevisions.has(event.canvasRevision ?? "") &&
      getChangedNodes(event, findNode).includes(undefined),
  );
  const toRevision = revisionEvents[unresolvedIndex]?.canvasRevision;
  const fromRevision = revisionEvents[unresolvedIndex + 1]?.canvasRevision;
  useEffect(() => {
    if (!fromRevision || !toRevision) return;
    const abortController = new AbortController();
    const cacheRemovedNodes = (removedNodes: CanvasNode[]): void =>
      setCache(({ nodes, fetchedRevisions }) => ({
        nodes: new Map([...nodes, ...removedNodes.map((node) => [node.id, node] as const)]),
        fetchedRevisions: new Set(fetchedRevisions).add(toRevision),
      }));
    api.diff({ from: fromRevision, to: toRevision }, { signal: abortController.signal }).then(
      ({ nodes }) => cacheRemovedNodes(nodes.removed),
      // On failure, the entry is listed with its author and action but without node labels.
      () => abortController.signal.aborted || cacheRemovedNodes([]),
    );
    return () => abortController.abort();
  }, [api, fromRevision, toRevision]);
  return findNode;
}

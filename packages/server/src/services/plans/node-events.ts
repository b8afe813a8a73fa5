import type { LogEvent } from "../../events/event.ts";
import type { Commit } from "../../rooms/commit.ts";
import { splitRangeBySpan } from "../../storage/scan.ts";

const FIRST_PAGE_SIZE = 16;

/** An event without its `detail` and `update`, which can be as large as the canvas. */
export type EventHeader = Pick<LogEvent, "seq" | "kind" | "person" | "agent" | "nodeIds">;

/**
 * Iterates, newest first, over the events after `after` that changed any of `nodeIds`, including
 * those of `commit`. Only the spans that contain one of the nodes are read.
 *
 * @param nodeIds The caller deletes each id that it has resolved. The scan ends when none remain.
 */
export async function* scanNodeEvents(
  commit: Commit,
  nodeIds: Pick<ReadonlySet<string>, "has" | "size">,
  after: number,
): AsyncGenerator<EventHeader> {
  const { log, storedRecord } = commit;
  function* selectEvents(events: LogEvent[]): Generator<EventHeader> {
    for (const event of events) {
      const matchingIds = event.nodeIds.filter((id) => nodeIds.has(id));
      if (matchingIds.length && event.seq > after) yield { ...event, nodeIds: matchingIds };
    }
  }
  yield* selectEvents(commit.events.toReversed());
  for await (const range of splitRangeBySpan({ after, until: storedRecord.head.seq }, true)) {
    if (!nodeIds.size) return;
    const changedIds = await log.listChangedNodeIds(storedRecord.key, range);
    let pendingIds = changedIds.filter((id) => nodeIds.has(id));
    // Pages grow, since most scans end within the first few events.
    for (let until = range.until, limit = FIRST_PAGE_SIZE; pendingIds.length; limit *= 4) {
      const nodeId = pendingIds.length === 1 ? pendingIds[0] : undefined;
      const query = { ...range, until, limit, nodeId, backwards: true, omitDetails: true };
      const page = await log.listEvents(storedRecord.key, query);
      yield* selectEvents(page);
      const lastEvent = page[limit - 1];
      if (!lastEvent) break;
      until = lastEvent.seq - 1;
      pendingIds = pendingIds.filter((id) => nodeIds.has(id));
    }
  }
}

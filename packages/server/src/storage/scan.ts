import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { createFieldError } from "@gesso/protocol";
import type { CanvasRecord } from "../events/canvas-record.ts";
import type { LogEvent } from "../events/event.ts";
import type { OperationRow } from "../events/operation-row.ts";
import { formatRevision, parseRevisionSequence } from "../events/revision.ts";
import { formatEpochKey } from "./keys.ts";
import type {
  CanvasQuery,
  LogEventQuery,
  LogReader,
  LogStore,
  SequenceRange,
} from "./log-store.ts";
import { EVENTS_PER_SPAN } from "./spans.ts";

const PAGE_SIZE = 500;

type ScanQuery = Omit<LogEventQuery, "limit"> & { limit?: number };

/** Splits a range at span boundaries, and yields to the event loop between the subranges. */
export async function* splitRangeBySpan(
  { after, until }: SequenceRange,
  backwards = false,
): AsyncGenerator<SequenceRange> {
  const firstSpanIndex = Math.floor(after / EVENTS_PER_SPAN);
  const spanCount = until > after ? Math.ceil(until / EVENTS_PER_SPAN) - firstSpanIndex : 0;
  for (let index = 0; index < spanCount; index++) {
    if (index) await yieldToEventLoop();
    const spanStart =
      (firstSpanIndex + (backwards ? spanCount - 1 - index : index)) * EVENTS_PER_SPAN;
    yield {
      after: Math.max(after, spanStart),
      until: Math.min(until, spanStart + EVENTS_PER_SPAN),
    };
  }
}

/** Iterates over the events that match `query` in pages, so a long log never blocks the server. */
export async function* scanEvents(
  log: LogReader,
  key: string,
  query: ScanQuery,
): AsyncGenerator<LogEvent> {
  let remainingCount = query.limit ?? Infinity;
  for await (let range of findCandidateRanges(log, key, query)) {
    while (remainingCount > 0) {
      const limit = Math.min(remainingCount, PAGE_SIZE);
      const page = await log.listEvents(key, {
        ...query,
        after: range.after,
        until: range.until,
        limit,
      });
      yield* page;
      remainingCount -= page.length;
      const lastEvent = page[limit - 1];
      if (!lastEvent) break;
      range = query.backwards
        ? { ...range, until: lastEvent.seq - 1 }
        : { ...range, after: lastEvent.seq };
    }
    if (!remainingCount) return;
  }
}

/** Yields the subranges of `query` that can contain a match. */
async function* findCandidateRanges(
  log: LogReader,
  key: string,
  query: ScanQuery,
): AsyncGenerator<SequenceRange> {
  const { operationId, nodeId, backwards } = query;
  // Operation ids are indexed, so one query can cover the whole range.
  if (operationId) return yield query;
  for await (const range of splitRangeBySpan(query, backwards))
    if (!nodeId || (await log.listChangedNodeIds(key, range)).includes(nodeId)) yield range;
}

/** Iterates over the canvases that match `query`, by default all, ordered by key. */
export async function* scanCanvases(
  store: LogStore,
  query: Omit<CanvasQuery, "limit"> = {},
): AsyncGenerator<CanvasRecord> {
  for (let page = await store.listCanvases({ ...query, limit: PAGE_SIZE }); page.length;) {
    yield* page;
    page = await store.listCanvases({ ...query, after: page.at(-1)?.key, limit: PAGE_SIZE });
  }
}

/** Iterates over all operation rows of canvas `key`. */
export async function* scanOperations(log: LogReader, key: string): AsyncGenerator<OperationRow> {
  for (let page = await log.listOperations(key, "", PAGE_SIZE); page.length;) {
    yield* page;
    page = await log.listOperations(key, page.at(-1)?.operationId ?? "", PAGE_SIZE);
  }
}

/** Returns whether `log` has the canvas with the id and epoch of `record`, live or trashed. */
export async function hasLog(log: LogReader, { state }: CanvasRecord): Promise<boolean> {
  const query = { after: 0, until: Number.MAX_SAFE_INTEGER, limit: 1, backwards: true };
  return (await log.listEvents(formatEpochKey(state), query)).length > 0;
}

export async function loadEvent(
  log: LogReader,
  key: string,
  seq: number,
): Promise<LogEvent | undefined> {
  return (await log.listEvents(key, { after: seq - 1, until: seq, limit: 1 }))[0];
}

/**
 * Returns the log position of `revision`, or undefined if the log lacks it. The hash comparison
 * rejects a revision that was lost in a restore, even if its sequence number has been reused.
 */
export async function findRevision(
  log: LogReader,
  record: CanvasRecord,
  revision: string,
): Promise<CanvasRecord["revision"] | undefined> {
  if (revision === formatRevision(record.revision).canvasRevision) return record.revision;
  const seq = parseRevisionSequence(revision);
  const event = seq === undefined ? undefined : await loadEvent(log, record.key, seq);
  return event?.changesContent && formatRevision(event).canvasRevision === revision
    ? event
    : undefined;
}

/** Like `findRevision`, but throws `revision_not_found` for the input field `field`. */
export async function requireRevision(
  log: LogReader,
  record: CanvasRecord,
  revision: string,
  field: string,
): Promise<CanvasRecord["revision"]> {
  const head = await findRevision(log, record, revision);
  if (head) return head;
  throw createFieldError(
    [field],
    "is an unknown revision: it is not in this canvas's history",
    "revision_not_found",
  );
}

import type { LogEvent } from "../events/event.ts";
import type { SequenceRange } from "./log-store.ts";

/**
 * A log is divided into spans of this many events. A store indexes the node ids changed in each
 * complete span, so a search by node reads one row for each. Stored rows depend on this value.
 */
export const EVENTS_PER_SPAN = 2000;

/** Format 1 has no `spans` table, and a store that is opened read-only is not migrated. */
export function hasSpanIndex(format: number): boolean {
  return format >= 2;
}

/** Returns the spans whose last event is among `events`, which must be consecutive. */
export function getCompletedSpans(events: LogEvent[]): SequenceRange[] {
  return events
    .filter(({ seq }) => seq % EVENTS_PER_SPAN === 0)
    .map(({ seq }) => ({ after: seq - EVENTS_PER_SPAN, until: seq }));
}

export function isCompleteSpan({ after, until }: SequenceRange): boolean {
  return after % EVENTS_PER_SPAN === 0 && until === after + EVENTS_PER_SPAN;
}

/** Returns the distinct ids in `lists`, a comma-separated concatenation of JSON arrays. */
export function parseNodeIdLists(lists: string | null | undefined): string[] {
  return [...new Set((JSON.parse(`[${lists ?? ""}]`) as string[][]).flat())];
}

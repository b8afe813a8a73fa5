import { createFieldError, type Plan } from "@gesso/protocol";
import type { LogEvent } from "../../events/event.ts";
import { formatRevision, parseRevisionSequence } from "../../events/revision.ts";
import type { Commit } from "../../rooms/commit.ts";
import { loadFirstSequence } from "../../storage/checkpoint.ts";
import { findRevision, scanEvents } from "../../storage/scan.ts";

/**
 * Returns the sequence number of the base revision of `plan`, or undefined if it names none,
 * or only a time that was not issued as a `canvasUpdatedAt`. A compacted revision, or one in a
 * foreign format such as that of a host's previous store, resolves to 0, which precedes every event.
 */
export async function resolveBaseSequence(commit: Commit, plan: Plan): Promise<number | undefined> {
  const { baseCanvasRevision: revision, baseCanvasUpdatedAt: updatedAt } = plan;
  if (revision === undefined)
    return updatedAt === undefined ? undefined : findRevisionAtTime(commit, Date.parse(updatedAt));
  const seq = parseRevisionSequence(revision);
  if (seq === undefined) return 0;
  if (revision === formatRevision(commit.record.revision).canvasRevision)
    return commit.record.revision.seq;
  const baseEvent = await findRevision(commit.log, commit.storedRecord, revision);
  if (baseEvent) return baseEvent.seq;
  if (
    seq > 0 &&
    seq <
      (await loadFirstSequence(commit.log, commit.storedRecord.key, commit.storedRecord.head.seq))
  )
    return 0;
  const problem =
    "is not in this canvas's history, which may have been restored from a backup: read the canvas again";
  throw createFieldError(["baseCanvasRevision"], problem, "unknown_revision");
}

/**
 * Returns the sequence number of the revision whose time is exactly `timeMs`. Of several revisions
 * in one millisecond it returns the first, because the caller may not have seen the others.
 */
async function findRevisionAtTime(
  { log, storedRecord: { key, head } }: Commit,
  timeMs: number,
): Promise<number | undefined> {
  const loadHeader = async (seq: number): Promise<LogEvent | undefined> =>
    (await log.listEvents(key, { after: seq - 1, until: seq, limit: 1, omitDetails: true }))[0];
  let low = 1;
  let high = head.seq + 1;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const event = await loadHeader(middle);
    if (event && event.at >= timeMs) high = middle;
    else low = middle + 1;
  }
  for await (const event of scanEvents(log, key, {
    after: low - 1,
    until: head.seq,
    omitDetails: true,
  })) {
    if (event.at !== timeMs) break;
    if (event.changesContent) return event.seq;
  }
  return undefined;
}

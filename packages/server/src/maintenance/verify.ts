import { isEqualJson, readCanvas, toCanvasData } from "@gesso/canvas-doc";
import * as Y from "yjs";
import { loadSnapshot } from "../documents/snapshot.ts";
import {
  applyEventToRecord,
  type CanvasRecord,
  createInitialRecord,
} from "../events/canvas-record.ts";
import type { LogEvent, TypedEvent } from "../events/event.ts";
import { computeEventHash } from "../events/hash-chain.ts";
import { type OperationRow, toOperationRow } from "../events/operation-row.ts";
import { formatRevision } from "../events/revision.ts";
import { computeCompactedOperationsDigest } from "../storage/checkpoint.ts";
import type { LogReader, LogStore, SnapshotHeader } from "../storage/log-store.ts";
import { CorruptEventError, CorruptRecordError } from "../storage/rows.ts";
import { scanEvents } from "../storage/scan.ts";
import { hasEqualStructs } from "../yjs/struct-equality.ts";

export interface VerificationResult {
  key: string;
  events: number;
  snapshots: number;
  /** The first inconsistency, if there is one. */
  fault?: { seq: number; problem: string };
}

const RECORDS_PER_PAGE = 100;

/** Iterates over all canvas records, and yields a failed result for each that cannot be read. */
export async function* scanRecordsOrFaults(
  store: LogStore,
): AsyncGenerator<CanvasRecord | VerificationResult> {
  for (let after = "", limit = RECORDS_PER_PAGE; ;) {
    let page: CanvasRecord[];
    try {
      page = await store.listCanvases({ after, limit });
    } catch (error) {
      if (!(error instanceof CorruptRecordError)) throw error;
      // One corrupt record fails its page, so the records before it are read one by one.
      if (limit > 1) limit = 1;
      else {
        const fault = { seq: 0, problem: "cannot be read: the canvas record is corrupt" };
        yield { key: error.key, events: 0, snapshots: 0, fault };
        [after, limit] = [error.key, RECORDS_PER_PAGE];
      }
      continue;
    }
    yield* page;
    const lastRecord = page.at(-1);
    if (!lastRecord) return;
    after = lastRecord.key;
  }
}

class VerificationError extends Error {
  readonly seq: number;

  constructor(seq: number, problem: string) {
    super(problem);
    this.seq = seq;
  }
}

/**
 * Replays a log from its first event, and checks the hash chain, the stored record, the operation
 * rows and the snapshots.
 *
 * @param storedRecord The canvas to verify, as `log.getCanvas` returned it.
 * @param knownRevision A revision that the log must contain. A log that was consistently rewritten
 * or truncated passes unless this revision is in the affected part.
 */
export async function verifyLog(
  log: LogReader,
  storedRecord: CanvasRecord,
  knownRevision?: string,
): Promise<VerificationResult> {
  const { key, head } = storedRecord;
  const snapshots = await loadSnapshotHeaders(log, storedRecord);
  const result = { key, events: head.seq, snapshots: snapshots.size };
  const doc = new Y.Doc();
  const operations = new Map<string, { row: OperationRow; seq: number }>();
  let record: CanvasRecord | undefined;
  let checkpoint: TypedEvent<"checkpoint"> | undefined;
  let expectedCheckpointHash: string | undefined;
  let isRevisionFound = knownRevision === undefined;
  try {
    for await (const event of scanEvents(log, key, {
      after: 0,
      until: head.seq,
      withUpdates: true,
    })) {
      record = replayEvent(record, event, doc);
      if (event.kind === "checkpoint") checkpoint = event;
      if (event.kind === "compacted") expectedCheckpointHash = event.detail.checkpoint;
      isRevisionFound ||= formatRevision(event).canvasRevision === knownRevision;
      const row = toOperationRow(event);
      if (row) operations.set(row.operationId, { row, seq: event.seq });
      const snapshot = snapshots.get(event.seq);
      if (snapshot && !(await isSnapshotConsistent(log, key, snapshot, doc))) {
        throw new VerificationError(event.seq, "has a snapshot that does not match the log");
      }
    }
    const lastSeq = record?.head.seq ?? 0;
    if (lastSeq < head.seq) throw new VerificationError(lastSeq + 1, "is missing");
    if (checkpoint) {
      const { seq, detail } = checkpoint;
      if (computeEventHash(checkpoint) !== expectedCheckpointHash)
        throw new VerificationError(seq, "was changed");
      if (detail.operations !== (await computeCompactedOperationsDigest(log, key, seq)))
        throw new VerificationError(seq, "does not match the stored rows of compacted operations");
      result.events -= seq - 1;
    }
    // A trashed canvas is stored under another key, which its events do not determine.
    if (!isEqualJson({ ...record, key }, storedRecord))
      throw new VerificationError(lastSeq, "does not match the stored canvas record");
    for (const [operationId, { row, seq }] of operations) {
      if (isEqualJson(await log.getOperation(key, operationId), row)) continue;
      // A running server may have changed the operation's state since `storedRecord` was read.
      const laterEvents = await log.listEvents(key, {
        operationId,
        after: lastSeq,
        until: Number.MAX_SAFE_INTEGER,
        limit: 1,
      });
      if (!laterEvents.length)
        throw new VerificationError(
          seq,
          `does not match the stored state of operation ${operationId}`,
        );
    }
    if (isRevisionFound) return result;
    const seq = Number.parseInt(knownRevision ?? "", 10) || 0;
    const cause =
      seq > lastSeq ? "shortened" : seq < (checkpoint?.seq ?? 0) ? "compacted" : "rewritten";
    throw new VerificationError(seq, `is not revision ${knownRevision}: the log was ${cause}`);
  } catch (error) {
    if (error instanceof CorruptEventError)
      return { ...result, fault: { seq: error.seq, problem: "was changed" } };
    if (error instanceof VerificationError)
      return { ...result, fault: { seq: error.seq, problem: error.message } };
    if (error instanceof SyntaxError)
      return { ...result, fault: { seq: head.seq, problem: "has a stored row with invalid JSON" } };
    throw error;
  }
}

function replayEvent(record: CanvasRecord | undefined, event: LogEvent, doc: Y.Doc): CanvasRecord {
  const { seq = 0, hash = "" } = record?.head ?? {};
  // A checkpoint keeps the hash of the event that it replaced. Its `compacted` event verifies it.
  if (record || event.kind !== "checkpoint") {
    if (event.seq !== seq + 1) throw new VerificationError(seq + 1, "is missing");
    if (event.previousHash !== hash)
      throw new VerificationError(event.seq, "does not link to the previous event's hash");
    if (event.hash !== computeEventHash(event))
      throw new VerificationError(event.seq, "was changed");
  }
  try {
    if (event.update) Y.applyUpdate(doc, event.update);
  } catch {
    throw new VerificationError(event.seq, "contains a Yjs update that cannot be applied");
  }
  try {
    if (record) return applyEventToRecord(record, event);
    if (event.kind === "created" || event.kind === "checkpoint") return createInitialRecord(event);
  } catch {
    throw new VerificationError(event.seq, "has a detail that cannot be applied");
  }
  throw new VerificationError(event.seq, "does not create the canvas");
}

async function loadSnapshotHeaders(
  log: LogReader,
  { key, head }: CanvasRecord,
): Promise<Map<number, SnapshotHeader>> {
  const headersBySeq = new Map<number, SnapshotHeader>();
  for (
    let header = await log.getLatestSnapshot(key, head.seq);
    header;
    header = await log.getLatestSnapshot(key, header.seq - 1)
  ) {
    headersBySeq.set(header.seq, header);
  }
  return headersBySeq;
}

async function isSnapshotConsistent(
  log: LogReader,
  key: string,
  header: SnapshotHeader,
  replayedDoc: Y.Doc,
): Promise<boolean> {
  const snapshot = await loadSnapshot(log, key, header);
  if (!snapshot) return false;
  const doc = new Y.Doc();
  try {
    for (const { update } of snapshot.chunks) Y.applyUpdate(doc, update);
  } catch {
    return false;
  }
  const readContent = (source: Y.Doc): unknown => toCanvasData(readCanvas(source), 0);
  return (
    Y.equalSnapshots(Y.snapshot(doc), Y.snapshot(replayedDoc)) &&
    (isEqualJson(readContent(doc), readContent(replayedDoc)) || hasEqualStructs(doc, replayedDoc))
  );
}

import { decodeUpdateContents } from "@gesso/canvas-doc";
import { createCanvasNotFoundError } from "../common/errors.ts";
import { beginSnapshot } from "../documents/snapshot.ts";
import {
  applyEventToRecord,
  type CanvasRecord,
  createInitialRecord,
} from "../events/canvas-record.ts";
import type { InitialEvent, TypedEvent } from "../events/event.ts";
import { computeEventHash } from "../events/hash-chain.ts";
import { Commit } from "../rooms/commit.ts";
import { expireApproval } from "../services/approvals/close-approvals.ts";
import { computeCompactedOperationsDigest } from "../storage/checkpoint.ts";
import type { LogStore } from "../storage/log-store.ts";
import { requireRevision, scanEvents } from "../storage/scan.ts";
import { buildCheckpointContent } from "./checkpoint-content.ts";
import { verifyLog } from "./verify.ts";

/**
 * Replaces the events before a revision with one checkpoint, and returns how many it replaced.
 *
 * The checkpoint keeps the sequence number and hash of the last replaced event, so later revisions
 * stay valid. That hash does not cover the checkpoint's content, so a new `compacted` event records
 * one that does. The checkpoint has every struct id of the Yjs document, so outdated clients can
 * still merge, but not its deleted and overridden content.
 *
 * @param key The canvas key.
 * @param before The oldest revision to keep.
 * @param person The user who is recorded as the author of both new events.
 */
export async function compactLog(
  store: LogStore,
  key: string,
  before: string,
  person: string,
): Promise<number> {
  const record = await store.getCanvas(key);
  if (!record) throw createCanvasNotFoundError(key);
  const { seq } = await requireRevision(store, record, before, "before");
  const { fault } = await verifyLog(store, record);
  if (fault)
    throw new Error(
      `Event ${fault.seq} ${fault.problem}. Compaction would hide the corruption, so the log was not modified.`,
    );
  // If the revision itself deleted something, its event and the state before it still hold that.
  const until = (await hasDeletedContent(store, key, seq)) ? seq : seq - 1;
  const prefix = await summarizeLogPrefix(store, key, until);
  if (!prefix?.eventCount) return 0;

  const content = await buildCheckpointContent(store, key, {
    after: until,
    until: record.head.seq,
  });
  const checkpoint: TypedEvent<"checkpoint"> = {
    ...prefix.record.head,
    kind: "checkpoint",
    person,
    detail: {
      canvas: prefix.record.state,
      operations: await computeCompactedOperationsDigest(store, key, until),
    },
    // A plan with an older base revision must treat all of these nodes as changed.
    nodeIds: prefix.nodeIds,
    update: content.update,
    changesContent: true,
    previousHash: "",
  };
  let compactedRecord = record;
  await store.commit(record, async (missedEvents, log) => {
    if (missedEvents.some(({ kind }) => kind === "compacted"))
      throw new Error(`Canvas "${key}" was compacted concurrently. Retry the compaction.`);
    if (missedEvents.some(({ update }) => update && content.applyUpdate(update).length))
      throw new Error(
        `Deleted content of canvas "${key}" was restored concurrently. Retry the compaction.`,
      );
    const commit = new Commit(missedEvents.reduce(applyEventToRecord, record), log, () =>
      Promise.reject(),
    );
    for (const approval of commit.record.state.approvals.filter(({ seq }) => seq <= until)) {
      if (Date.parse(approval.expiresAt) > commit.now)
        throw new Error(
          `Approval ${approval.id} is still pending, and compaction would delete its request. Approve or reject it first.`,
        );
      await expireApproval(commit, approval);
    }
    commit.appendEvent({
      kind: "compacted",
      person,
      detail: { before, checkpoint: computeEventHash(checkpoint) },
    });
    compactedRecord = commit.record;
    const batch = commit.toAppendBatch();
    return batch && { ...batch, checkpoint };
  });
  await store.saveSnapshot(compactedRecord, (await beginSnapshot(content.doc))());
  return prefix.eventCount;
}

async function hasDeletedContent(store: LogStore, key: string, seq: number): Promise<boolean> {
  const updates = await store.listUpdates(key, { after: seq - 1, until: seq });
  return updates.some(({ update }) => decodeUpdateContents(update).deletes.clients.size > 0);
}

async function summarizeLogPrefix(store: LogStore, key: string, until: number) {
  let record: CanvasRecord | undefined;
  let eventCount = 0;
  const nodeIds = new Set<string>();
  for await (const event of scanEvents(store, key, { after: 0, until })) {
    record = record
      ? applyEventToRecord(record, event)
      : createInitialRecord(event as InitialEvent);
    for (const id of event.nodeIds) nodeIds.add(id);
    if (event.kind !== "checkpoint") eventCount++;
  }
  return record && { record, eventCount, nodeIds: [...nodeIds] };
}

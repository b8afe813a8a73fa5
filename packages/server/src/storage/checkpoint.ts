import { createHash } from "node:crypto";
import { hashJson } from "@gesso/canvas-doc";
import { toOperationRow } from "../events/operation-row.ts";
import type { LogReader } from "./log-store.ts";
import { scanEvents, scanOperations } from "./scan.ts";

/** Returns the oldest stored sequence number: 1, or that of the checkpoint after a compaction. */
export async function loadFirstSequence(
  log: LogReader,
  key: string,
  until: number,
): Promise<number> {
  return (await log.listEvents(key, { after: 0, until, limit: 1 }))[0]?.seq ?? until + 1;
}

/**
 * Returns the digest of the applied or rejected operations that have no event after `seq`. These
 * rows are immutable, so a checkpoint stores the digest to keep them verifiable without events.
 */
export async function computeCompactedOperationsDigest(
  log: LogReader,
  key: string,
  seq: number,
): Promise<string> {
  const digestsById = new Map<string, string>();
  for await (const row of scanOperations(log, key))
    if (row.result || row.state === "rejected") digestsById.set(row.operationId, hashJson(row));
  // Read the head after the rows, so that the scan covers rows that a running server just added.
  const until = (await log.getCanvas(key))?.head.seq ?? seq;
  for await (const event of scanEvents(log, key, { after: seq, until })) {
    const row = toOperationRow(event);
    if (row) digestsById.delete(row.operationId);
  }
  const hash = createHash("sha256");
  for (const digest of [...digestsById.values()].sort()) hash.update(digest);
  return hash.digest("hex");
}

import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { crc32 } from "node:zlib";
import * as Y from "yjs";
import type { LogReader, SnapshotChunk, SnapshotHeader } from "../storage/log-store.ts";
import { DocumentChunker, type UpdateChunk } from "../yjs/chunker.ts";

export type DocumentSnapshot = { seq: number; chunks: SnapshotChunk[] };

const CHUNKS_PER_SLICE = 8;

function computeChecksum({ update, stateVector }: Omit<SnapshotChunk, "checksum">): number {
  return crc32(stateVector, crc32(update));
}

function toSnapshotChunk({ update, stateVector }: UpdateChunk): SnapshotChunk {
  const chunk = { update, stateVector: Y.encodeStateVector(stateVector) };
  return { ...chunk, checksum: computeChecksum(chunk) };
}

/**
 * Encodes `doc`, which may change meanwhile, at one chunk for each event loop iteration. Returns a
 * function that synchronously encodes the remainder: the snapshot is the state at that call.
 */
export async function beginSnapshot(doc: Y.Doc): Promise<() => SnapshotChunk[]> {
  const chunker = new DocumentChunker(doc);
  const chunks: SnapshotChunk[] = [];
  for (let isCaughtUp = false; !isCaughtUp; await yieldToEventLoop()) {
    const chunk = chunker.encodeNextChunk();
    if (chunk.stateVector.size) chunks.push(toSnapshotChunk(chunk));
    isCaughtUp = chunk.isCaughtUp;
  }
  return () => [...chunks, ...chunker.encodeRemainingChunks().map(toSnapshotChunk)];
}

/** Returns undefined if a chunk is missing or its checksum does not match. */
export async function loadSnapshot(
  log: LogReader,
  key: string,
  header: SnapshotHeader,
): Promise<DocumentSnapshot | undefined> {
  const chunks: SnapshotChunk[] = [];
  for (let index = 0; index < header.chunkCount; index++) {
    if (index % CHUNKS_PER_SLICE === CHUNKS_PER_SLICE - 1) await yieldToEventLoop();
    const chunk = await log.getSnapshotChunk(key, header.seq, index);
    if (!chunk || chunk.checksum !== computeChecksum(chunk)) return undefined;
    chunks.push(chunk);
  }
  return { seq: header.seq, chunks };
}

/** Returns the latest valid snapshot up to sequence number `until`, or else an empty one at 0. */
export async function loadLatestValidSnapshot(
  log: LogReader,
  key: string,
  until: number,
): Promise<DocumentSnapshot> {
  for (
    let header = await log.getLatestSnapshot(key, until);
    header;
    header = await log.getLatestSnapshot(key, header.seq - 1)
  ) {
    const snapshot = await loadSnapshot(log, key, header);
    if (snapshot) return snapshot;
  }
  return { seq: 0, chunks: [] };
}

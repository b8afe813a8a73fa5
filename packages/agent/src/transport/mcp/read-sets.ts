import { LRUCache } from "lru-cache";
import { ReadSet } from "../../session/read-set.ts";

const MAX_TRACKED_NODES = 100_000;

/**
 * Each MCP call opens its own session, so reads are kept here between calls. If an entry is evicted,
 * or a call reaches another server, its plan has an older base or none, and may need approval.
 */
const readSets = new LRUCache<string, ReadSet>({
  max: 10_000,
  maxSize: MAX_TRACKED_NODES,
  sizeCalculation: ({ size }) => size + 1,
});

/** Calls `run` with the read set of one MCP session on one canvas. */
export async function withReadSet<T>(
  runId: string,
  canvasId: string,
  run: (readSet: ReadSet) => Promise<T>,
): Promise<T> {
  const key = `${runId}:${canvasId}`;
  const readSet = readSets.get(key) ?? new ReadSet();
  readSets.set(key, readSet);
  try {
    return await run(readSet);
  } finally {
    // The cache computes an entry's size only when it is added.
    readSets.delete(key);
    readSets.set(key, readSet);
  }
}

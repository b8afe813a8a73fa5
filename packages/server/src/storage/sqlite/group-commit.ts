import { toUnwritableError } from "../../common/errors.ts";
import type { SqliteConnection } from "./connection.ts";

/**
 * Returns a function that queues a write. All writes queued in one event loop iteration run in one
 * transaction, so canvases share an fsync. A write that throws is rolled back to its savepoint.
 */
export function createGroupCommitter(
  connection: SqliteConnection,
): <T>(write: () => T) => Promise<T> {
  type PendingWrite = {
    run(): unknown;
    resolve(value: unknown): void;
    reject(error: unknown): void;
  };
  let pendingWrites: PendingWrite[] = [];

  const runWrites = (writes: PendingWrite[]) =>
    writes.map(({ run, resolve, reject }) => {
      try {
        const value = writes.length > 1 ? connection.runTransaction(run) : run();
        return () => resolve(value);
      } catch (error) {
        if (writes.length === 1 || !connection.isInTransaction || toUnwritableError(error))
          throw error;
        return () => reject(error);
      }
    });

  function flushWrites(): void {
    const writes = pendingWrites;
    pendingWrites = [];
    try {
      connection.assertDiskSpace();
      for (const settle of connection.runTransaction(() => runWrites(writes))) settle();
    } catch (error) {
      for (const { reject } of writes) reject(error);
    }
  }

  return <T>(run: () => T) =>
    new Promise<T>((resolve, reject) => {
      if (pendingWrites.push({ run, resolve, reject }) === 1) setImmediate(flushWrites);
    });
}

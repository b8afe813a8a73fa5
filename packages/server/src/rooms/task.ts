import { toClientError } from "@gesso/protocol";
import { runMetered, type WorkMeter } from "../common/work-meter.ts";
import type { Commit } from "./commit.ts";

/** A queued unit of work, such as a plan or a read, with the callbacks of its promise. */
export interface RoomTask {
  run(commit: Commit): unknown;
  /** The meter of the request that queued the task. */
  meter: WorkMeter | undefined;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/**
 * Runs `task` and returns a callback that settles its promise. Rethrows, aborting `commit`, if an
 * unexpected error follows a write.
 */
export async function executeTask(task: RoomTask, commit: Commit): Promise<() => void> {
  const initialWriteCount = commit.writeCount;
  try {
    const value = await runMetered(task.meter, () => task.run(commit));
    return () => task.resolve(value);
  } catch (error) {
    if (!toClientError(error) && commit.writeCount !== initialWriteCount) throw error;
    return () => task.reject(error);
  }
}

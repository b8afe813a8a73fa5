import { randomBytes } from "node:crypto";
import { rmSync, statfsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** The disk counts as full below this much available space. */
const MIN_AVAILABLE_BYTES = 1024 * 1024;
/** Covers a checkpoint of `MAX_UNCHECKPOINTED_BYTES`, and the WAL for one batch of deletions. */
const RESERVE_BYTES = 8 * 1024 * 1024;
/** A checkpoint follows at once when the database has grown by more than this. */
export const MAX_UNCHECKPOINTED_BYTES = RESERVE_BYTES / 4;

const getReservePath = (directory: string): string => join(directory, "reserved-space");

export function getAvailableBytes(directory: string): number {
  const { blocks, bavail, bsize } = statfsSync(directory);
  // Some virtual file systems report no size.
  return blocks ? bavail * bsize : Infinity;
}

export function isDiskFull(directory: string): boolean {
  return getAvailableBytes(directory) < MIN_AVAILABLE_BYTES;
}

/** Creates a file that `releaseReservedSpace` can delete, since deleting rows needs space too. */
export function reserveSpace(directory: string): void {
  const path = getReservePath(directory);
  const reservedBytes = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  if (reservedBytes >= RESERVE_BYTES) return;
  const bytes = Math.min(
    RESERVE_BYTES - reservedBytes,
    getAvailableBytes(directory) - 2 * MIN_AVAILABLE_BYTES,
  );
  if (bytes <= 0) return;
  // Random bytes, because a compressing file system allocates no space for zeros.
  writeFileSync(path, randomBytes(bytes), { flag: "a" });
}

export function releaseReservedSpace(directory: string): void {
  rmSync(getReservePath(directory), { force: true });
}

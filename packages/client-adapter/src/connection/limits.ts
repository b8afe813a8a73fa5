import type { SessionAccess, SessionState } from "./status.ts";

export type SyncLimits = SessionAccess["limits"];

const MiB = 1024 * 1024;

/** The server's default limits. They apply until the first `access` notice arrives. */
const DEFAULT_SYNC_LIMITS: SyncLimits = {
  nodes: 500_000,
  updateBytes: 16 * MiB,
  syncBytes: 64 * MiB,
};

/** Returns the limits from the latest `access` notice. They also apply while offline. */
export function getSyncLimits({ access }: SessionState): SyncLimits {
  return access?.limits ?? DEFAULT_SYNC_LIMITS;
}

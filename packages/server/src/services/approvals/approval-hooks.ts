import type { Policy } from "@gesso/ops";
import type { Room } from "../../rooms/room.ts";
import type { RoomHooks } from "../../rooms/room-manager.ts";
import { closeStaleApprovals } from "./close-approvals.ts";

/** Prevents a busy loop if the timer fires before the system clock reaches `expiresAt`. */
const MIN_EXPIRY_DELAY_MS = 10;

/** Closes expired and invalidated approvals in every commit, and starts a commit at each expiry. */
export function createApprovalHooks(policy: Policy): RoomHooks {
  return {
    afterLoad: watchApprovalExpiry,
    beforeAppend: (commit) => closeStaleApprovals(commit, policy),
  };
}

function watchApprovalExpiry(room: Room): void {
  let expiryTimer: NodeJS.Timeout | undefined;

  function scheduleNextExpiry(): void {
    clearTimeout(expiryTimer);
    const { approvals } = room.record.state;
    if (!approvals.length || room.closeReason) return;
    const nextExpiryMs = Math.min(...approvals.map(({ expiresAt }) => Date.parse(expiresAt)));
    // The task only has to cause a commit, since `beforeAppend` closes the expired approvals.
    expiryTimer = setTimeout(
      () => room.runTask(scheduleNextExpiry).catch(() => {}),
      Math.max(nextExpiryMs - Date.now(), MIN_EXPIRY_DELAY_MS),
    );
  }

  room.on("metadataChange", scheduleNextExpiry).once("close", () => clearTimeout(expiryTimer));
  scheduleNextExpiry();
}

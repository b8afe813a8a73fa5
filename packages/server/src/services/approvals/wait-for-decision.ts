import { findPendingApproval } from "../../events/canvas-record.ts";
import type { Room } from "../../rooms/room.ts";

/**
 * Resolves when `operationId` has no pending approval, `room` closes, `timeoutMs` elapses or
 * `signal` aborts. Call it within `RoomManager.withRoom`, which keeps the room loaded.
 */
export function waitForDecision(
  room: Room,
  operationId: string,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>();
  const stopWaiting = (): void => {
    clearTimeout(timer);
    signal.removeEventListener("abort", stopWaiting);
    room.off("metadataChange", checkPending).off("close", stopWaiting);
    resolve();
  };
  const checkPending = (): void => {
    if (!findPendingApproval(room.record, operationId) || room.closeReason) stopWaiting();
  };
  const timer = setTimeout(stopWaiting, timeoutMs);
  signal.addEventListener("abort", stopWaiting);
  room.on("metadataChange", checkPending).on("close", stopWaiting);
  checkPending();
  return promise;
}

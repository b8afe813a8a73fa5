import { applySlotLeaseExpiry, type CanvasNode, isSlot, readSlot } from "@gesso/canvas-doc";
import type { Lifetime } from "../common/lifetime.ts";

/**
 * Returns a function that maps a slot with an expired lease to its `failed` form. Expiry does not
 * change the document, so a timer calls `onExpired` for the slots that were passed to the function.
 */
export function watchLeases(
  lifetime: Lifetime,
  onExpired: (ids: string[]) => void,
): (node: CanvasNode) => CanvasNode {
  const expiredNodes = new WeakMap<CanvasNode, CanvasNode>();
  const expiryByNodeId = new Map<string, number>();
  const timer = lifetime.createTimer();

  function scheduleExpiry(): void {
    if (!expiryByNodeId.size) return;
    timer.set(Math.min(...expiryByNodeId.values()) - Date.now(), () => {
      const expiredIds = [...expiryByNodeId]
        .filter(([, expiresAt]) => expiresAt <= Date.now())
        .map(([id]) => id);
      for (const id of expiredIds) expiryByNodeId.delete(id);
      scheduleExpiry();
      if (expiredIds.length) onExpired(expiredIds);
    });
  }

  return (node) => {
    if (!isSlot(node)) return node;
    const now = Date.now();
    const { leaseExpiresAt } = readSlot(node, now);
    if (leaseExpiresAt === undefined) expiryByNodeId.delete(node.id);
    else if (leaseExpiresAt <= now) {
      if (!expiredNodes.has(node)) expiredNodes.set(node, applySlotLeaseExpiry(node, now));
    } else if (expiryByNodeId.get(node.id) !== leaseExpiresAt) {
      expiryByNodeId.set(node.id, leaseExpiresAt);
      scheduleExpiry();
    }
    return expiredNodes.get(node) ?? node;
  };
}

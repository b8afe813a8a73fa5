import { isEqualJson } from "@gesso/canvas-doc";
import type { Approval } from "@gesso/protocol";
import { type Live, ObservableValue } from "../common/observable.ts";
import type { Replica } from "./replica.ts";

/** The delay before refetching after a failed request, or while an expired approval is listed. */
const RETRY_DELAY_MS = 2000;
/** The maximum time by which a slow request for approvals delays `ready`. */
const LOAD_TIMEOUT_MS = 2000;

/** Observes pending approvals. No request is sent until a notice reports one. */
export function watchApprovals({ api, connection, lifetime }: Replica) {
  const pendingApprovals = new ObservableValue<readonly Approval[]>([], isEqualJson);
  const timer = lifetime.createTimer();
  let latestRefresh: Promise<void> | undefined;
  /** Identifies the latest request, so that a stale response cannot overwrite a newer one. */
  let latestRequestId = 0;

  async function refreshApprovals(): Promise<void> {
    const requestId = ++latestRequestId;
    const approvals = await api.approvals({ signal: lifetime.signal }).catch(() => undefined);
    if (requestId !== latestRequestId) return;
    if (approvals) pendingApprovals.set(approvals);
    // No retry is needed: the `access` notice after a reconnect triggers a refresh.
    else if (["offline", "refused"].includes(connection.status.get().state)) return;
    const expiryDelaysMs = approvals?.map(
      ({ expiresAt }) => Date.parse(expiresAt) - Date.now(),
    ) ?? [0];
    const nextExpiryMs = Math.min(...expiryDelaysMs);
    if (expiryDelaysMs.length)
      timer.set(nextExpiryMs > 0 ? nextExpiryMs : RETRY_DELAY_MS, refreshApprovals);
    else timer.clear();
  }
  connection.notices.subscribe((notice) => {
    if (notice.type === "approval" || (notice.type === "access" && notice.hasPendingApprovals)) {
      latestRefresh = refreshApprovals();
    } else if (notice.type === "access") {
      latestRequestId++;
      timer.clear();
      pendingApprovals.set([]);
    }
  });

  return {
    approvals: pendingApprovals as Live<readonly Approval[]>,
    /** Resolves when the latest request has settled, or after `LOAD_TIMEOUT_MS`. */
    async waitUntilLoaded(): Promise<void> {
      if (!latestRefresh) return;
      const { promise, resolve } = Promise.withResolvers<void>();
      const timeout = setTimeout(resolve, LOAD_TIMEOUT_MS);
      await Promise.race([latestRefresh, promise]);
      clearTimeout(timeout);
    },
  };
}

import type { ViewPlan } from "@gesso/protocol";
import type { Unsubscribe } from "../common/observable.ts";
import type { PeerTracker } from "../presence/peers.ts";
import type { Replica } from "../replica/replica.ts";
import { areTargetsSynced } from "./view-context.ts";

/** How long a view operation waits for its target nodes to sync. */
const TARGET_SYNC_TIMEOUT_MS = 30_000;
/** View operations are deferred until this long after the last keystroke. */
const TYPING_IDLE_MS = 1500;
const MAX_SEEN_IDS = 1000;

interface ViewOperationRunner {
  isEnabled(): boolean;
  hasScreen(): boolean;
  runPlan(plan: ViewPlan): void;
}

/**
 * Runs the view operations that the user's agents send to this tab, at most once per id. They are
 * queued while the view is held, the user is typing, or their target nodes have not synced.
 */
export function createViewOperationQueue(
  replica: Replica,
  peers: PeerTracker,
  runner: ViewOperationRunner,
) {
  const { awareness, connection, model, lifetime } = replica;
  const seenOperationIds = new Set<string>();
  const activeHolds = new Set<object>();
  const deadlineTimer = lifetime.createTimer();
  const typingTimer = lifetime.createTimer();
  let queue: { plan: ViewPlan; deadline: number }[] = [];

  const isEnabled = (): boolean =>
    runner.isEnabled() && !connection.session.access?.viewOperationsOff;

  function processQueue(): void {
    if (!isEnabled()) queue = [];
    if (!queue.length || activeHolds.size || typingTimer.isRunning()) return;
    // Presence arrives before sync step 2, which may contain a more recent result.
    if (
      !runner.hasScreen() ||
      !connection.session.isReady ||
      connection.reconnectManager.phase === "authenticated"
    )
      return;
    const isRunnable = ({ plan, deadline }: (typeof queue)[number]): boolean =>
      deadline <= Date.now() || areTargetsSynced(model, plan);
    // An earlier operation with unsynced targets is dropped, since it would override a later one.
    const dequeued = queue.splice(0, queue.findLastIndex(isRunnable) + 1);
    if (queue[0]) deadlineTimer.set(queue[0].deadline - Date.now(), processQueue);
    for (const { plan } of dequeued.filter(isRunnable)) runner.runPlan(plan);
  }

  peers.stateEmitter.subscribe(({ identity, viewOperations = [] }) => {
    if (!identity.agent || identity.person !== connection.session.access?.identity.person) return;
    for (const { tab, plan } of viewOperations) {
      if (tab !== awareness.clientID || seenOperationIds.has(plan.viewOperationId)) continue;
      if (seenOperationIds.add(plan.viewOperationId).size > MAX_SEEN_IDS)
        seenOperationIds.delete([...seenOperationIds][0] as string);
      queue.push({ plan, deadline: Date.now() + TARGET_SYNC_TIMEOUT_MS });
    }
    processQueue();
  });
  connection.stateChanges.subscribe(processQueue);

  return {
    processQueue,
    notifyTyping: (): void => typingTimer.set(TYPING_IDLE_MS, processQueue),
    holdView(): Unsubscribe {
      const holdToken = {};
      activeHolds.add(holdToken);
      return () => {
        if (activeHolds.delete(holdToken)) processQueue();
      };
    },
  };
}

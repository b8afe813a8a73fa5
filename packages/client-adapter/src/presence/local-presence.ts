import type { PresenceState } from "@gesso/protocol";
import type { Replica } from "../replica/replica.ts";

/** Limits presence updates to about 30 per second. Pointer events are more frequent. */
const THROTTLE_INTERVAL_MS = 33;
/** The sum stays below the server's 64 KiB state limit, above which it closes the socket. */
const MAX_FIELD_BYTES = { selectedNodeIds: 24_000, drag: 24_000, activity: 4000 };
const MAX_ACTIVITY_LENGTH = 500;

export type UpdatePresence = (fields: PresenceState, timing?: "now") => void;

/**
 * Returns a function that merges `fields` into the local awareness state. It is throttled unless
 * `timing` is `"now"`. Arrays are truncated to `MAX_FIELD_BYTES`.
 */
export function createPresenceUpdater({
  awareness,
  lifetime,
}: Pick<Replica, "awareness" | "lifetime">): UpdatePresence {
  const state: PresenceState = {};
  const timer = lifetime.createTimer();
  let isDirty = false;

  function publishState(): void {
    if (!isDirty || lifetime.hasEnded) return;
    isDirty = false;
    const { selectedNodeIds, drag, activity } = state;
    awareness.setLocalState({
      ...state,
      selectedNodeIds:
        selectedNodeIds && truncateToBytes(selectedNodeIds, MAX_FIELD_BYTES.selectedNodeIds),
      drag: drag && truncateToBytes(drag, MAX_FIELD_BYTES.drag),
      activity: activity && {
        text: activity.text.slice(0, MAX_ACTIVITY_LENGTH),
        nodeIds: activity.nodeIds && truncateToBytes(activity.nodeIds, MAX_FIELD_BYTES.activity),
      },
    });
    timer.set(THROTTLE_INTERVAL_MS, publishState);
  }

  return (fields, timing) => {
    Object.assign(state, fields);
    isDirty = true;
    if (timing === "now" || !timer.isRunning()) publishState();
  };
}

const textEncoder = new TextEncoder();

function truncateToBytes<T>(items: T[], maxBytes: number): T[] {
  let remainingBytes = maxBytes;
  const overflowIndex = items.findIndex((item) => {
    remainingBytes -= textEncoder.encode(JSON.stringify(item)).length + 1;
    return remainingBytes < 0;
  });
  return overflowIndex < 0 ? items : items.slice(0, overflowIndex);
}

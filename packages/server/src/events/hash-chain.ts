import { createHash } from "node:crypto";
import type { LogEvent, LogHead, NewEvent } from "./event.ts";

export const EMPTY_LOG_HEAD: LogHead = { seq: 0, at: 0, hash: "" };

/** How far timestamps may run ahead of the clock to remain distinct during a burst of events. */
const MAX_CLOCK_DRIFT_MS = 1000;

/** Assigns `event` the sequence number, timestamp and hash that follow `head`. */
export function chainEvent(head: LogHead, event: NewEvent, now: number): LogEvent {
  const changesContent = event.update !== undefined;
  // `baseCanvasUpdatedAt` identifies a revision by its timestamp, so each needs a distinct one.
  const minIncrementMs = changesContent && head.at < now + MAX_CLOCK_DRIFT_MS ? 1 : 0;
  const chainedEvent = {
    ...event,
    seq: head.seq + 1,
    at: Math.max(now, head.at + minIncrementMs),
    nodeIds: event.nodeIds ?? [],
    changesContent,
    previousHash: head.hash,
    hash: "",
  };
  chainedEvent.hash = computeEventHash(chainedEvent);
  return chainedEvent;
}

/** Returns the SHA-256 of all fields, which covers every earlier event through `previousHash`. */
export function computeEventHash(event: LogEvent): string {
  const { previousHash, seq, at, kind, person, agent, operationId, nodeIds, detail, update } =
    event;
  const header = [
    previousHash,
    seq,
    at,
    kind,
    person,
    agent,
    operationId,
    nodeIds,
    detail,
    !!update,
  ];
  return createHash("sha256")
    .update(JSON.stringify(header))
    .update(update ?? "")
    .digest("hex");
}

/** Returns true if the events directly follow `head`. A restore or a compaction can break that. */
export function continuesChain(head: LogHead, [firstEvent]: readonly LogEvent[]): boolean {
  return firstEvent?.previousHash === head.hash && firstEvent.kind !== "checkpoint";
}

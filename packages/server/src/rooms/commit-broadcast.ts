import { encodeNoticeFrame, encodeSyncFrame, type ServerNotice, SYNC_STEPS } from "@gesso/protocol";
import type { CanvasRecord } from "../events/canvas-record.ts";
import { getEventActor, type LogEvent } from "../events/event.ts";
import { formatRevision } from "../events/revision.ts";

/** The outgoing frames of one commit. Each is encoded once and shared by all connections. */
export class CommitBroadcast {
  #syncFrame: Uint8Array | undefined;
  #noticeFrame: Uint8Array | undefined;
  #redactedBroadcast: CommitBroadcast | undefined;
  readonly #redactUpdate: ((update: Uint8Array) => Uint8Array) | undefined;
  readonly events: readonly LogEvent[];
  readonly record: CanvasRecord;
  readonly hasMetadataChanged: boolean;
  /** The content changes of all `events`, merged into one Yjs update. */
  readonly update: Uint8Array | undefined;

  constructor(
    events: readonly LogEvent[],
    record: CanvasRecord,
    hasMetadataChanged: boolean,
    update: Uint8Array | undefined,
    redactUpdate?: (update: Uint8Array) => Uint8Array,
  ) {
    this.#redactUpdate = redactUpdate;
    this.events = events;
    this.record = record;
    this.hasMetadataChanged = hasMetadataChanged;
    this.update = update;
  }

  /** Returns the broadcast for viewers, or undefined if the room has no document to redact it with. */
  getRedacted(): CommitBroadcast | undefined {
    const { events, record, hasMetadataChanged, update } = this;
    if (!update) return this;
    if (!this.#redactUpdate) return undefined;
    this.#redactedBroadcast ??= new CommitBroadcast(
      events,
      record,
      hasMetadataChanged,
      this.#redactUpdate(update),
    );
    return this.#redactedBroadcast;
  }

  /** Returns the frame for a stock y-websocket client. */
  getSyncFrame(update: Uint8Array): Uint8Array {
    this.#syncFrame ??= encodeSyncFrame(SYNC_STEPS.update, update);
    return this.#syncFrame;
  }

  /** Returns the frame for a client with notices enabled: `update`, its revision and authors. */
  getNoticeFrame(update: Uint8Array): Uint8Array {
    this.#noticeFrame ??= encodeNoticeFrame(createRevisionNotice(this.record, this.events), update);
    return this.#noticeFrame;
  }

  getApprovalNotices(): ServerNotice[] {
    // A commit can hold both an approval decision and its plan. Only the final state is sent.
    const noticeByOperation = new Map<string, ServerNotice>();
    for (const { operationId, detail } of this.hasMetadataChanged ? this.events : []) {
      if (!operationId || !("approvalId" in detail) || !detail.approvalId || !detail.state)
        continue;
      noticeByOperation.set(operationId, { type: "approval", operationId, state: detail.state });
    }
    return [...noticeByOperation.values()];
  }
}

export function createRevisionNotice(
  record: CanvasRecord,
  events: readonly LogEvent[] = [],
): ServerNotice {
  const authors = events
    .filter((event) => event.changesContent)
    .map((event) => ({
      actor: getEventActor(event),
      operationId: event.operationId,
      nodeIds: event.nodeIds,
    }));
  return { type: "revision", ...formatRevision(record.revision), authors };
}

import { type CanvasModel, type IncrementalTask, runAndRepublish } from "@gesso/canvas-doc";
import { runTimeSliced } from "../common/time-slicing.ts";
import { indexCanvasIncrementally } from "../documents/load-canvas.ts";
import { applyEventToRecord, type CanvasRecord } from "../events/canvas-record.ts";
import type { LogEvent, NewEvent } from "../events/event.ts";
import { chainEvent } from "../events/hash-chain.ts";
import { type OperationRow, toOperationRow } from "../events/operation-row.ts";
import { formatStorageKey } from "../storage/keys.ts";
import type { AppendBatch, LogReader, SequenceRange } from "../storage/log-store.ts";
import { scanEvents, splitRangeBySpan } from "../storage/scan.ts";
import {
  encodeTransactionsIncrementally,
  mergeUpdateParts,
  type UpdateParts,
} from "../yjs/encode-update.ts";
import { captureWrites } from "./capture-writes.ts";

/** The fields that a document write contributes to its event. */
type WriteResult = { update: Uint8Array; nodeIds: string[] };

/**
 * One batch of work on a canvas, under its write lock. Each task sees the events of earlier tasks,
 * and no task settles until all events are durable.
 */
export class Commit {
  readonly now = Date.now();
  readonly events: LogEvent[] = [];
  readonly #operations = new Map<string, OperationRow>();
  readonly #encodedWrites: UpdateParts[] = [];
  /** Number of writes started. A task that fails without incrementing it has changed nothing. */
  writeCount = 0;
  record: CanvasRecord;
  /** The last committed record. `record` also includes this commit's events. */
  readonly storedRecord: CanvasRecord;
  readonly log: LogReader;
  /** Returns the room's document, loading it on first use. */
  readonly getDocument: () => Promise<CanvasModel>;
  /** True if the server wrote values again for redacted replicas. Every client must receive them. */
  hasRepublished = false;
  readonly #unredactedKeys: Set<string>;

  /** @param unredactedKeys See `runAndRepublish`. */
  constructor(
    storedRecord: CanvasRecord,
    log: LogReader,
    getDocument: () => Promise<CanvasModel>,
    unredactedKeys = new Set<string>(),
  ) {
    this.#unredactedKeys = unredactedKeys;
    this.storedRecord = storedRecord;
    this.log = log;
    this.getDocument = getDocument;
    this.record = storedRecord;
  }

  /** Returns the document with its spatial index built. */
  async getIndexedDocument(): Promise<CanvasModel> {
    return runTimeSliced(indexCanvasIncrementally(await this.getDocument()));
  }

  /** Runs `write` on the document. The caller must append the result in an event. */
  *writeIncrementally(
    canvas: CanvasModel,
    write: () => void,
  ): IncrementalTask<WriteResult | undefined> {
    this.writeCount++;
    const { transactions, nodeIds } = captureWrites(canvas, () => {
      if (runAndRepublish(canvas, this.#unredactedKeys, write)) this.hasRepublished = true;
    });
    const updateParts = yield* encodeTransactionsIncrementally(transactions);
    if (!updateParts) return undefined;
    this.#encodedWrites.push(updateParts);
    return { update: mergeUpdateParts([updateParts]), nodeIds };
  }

  /** Returns this commit's content changes, merged into one Yjs update. */
  getUpdate(): Uint8Array | undefined {
    const [firstEvent, secondEvent] = this.events.filter((event) => event.update);
    return secondEvent ? mergeUpdateParts(this.#encodedWrites) : firstEvent?.update;
  }

  appendEvent<Event extends NewEvent>(event: Event): LogEvent & Event {
    this.writeCount++;
    const chainedEvent = chainEvent(this.record.head, event, this.now);
    this.events.push(chainedEvent);
    this.record = applyEventToRecord(this.record, chainedEvent);
    const row = toOperationRow(chainedEvent);
    if (row) this.#operations.set(row.operationId, row);
    return chainedEvent as LogEvent & Event;
  }

  async getOperation(operationId: string): Promise<OperationRow | undefined> {
    return this.#operations.get(operationId) ?? this.log.getOperation(this.record.key, operationId);
  }

  /** Returns the events in the range, including this commit's uncommitted ones. */
  async getEventsInRange(
    { after, until }: SequenceRange,
    operationId?: string,
  ): Promise<LogEvent[]> {
    const { key, head } = this.storedRecord;
    const storedEvents = scanEvents(this.log, key, {
      operationId,
      after,
      until: Math.min(until, head.seq),
    });
    const pendingEvents = this.events.filter((event) => {
      return (
        event.seq > after &&
        event.seq <= until &&
        (!operationId || event.operationId === operationId)
      );
    });
    return [...(await Array.fromAsync(storedEvents)), ...pendingEvents];
  }

  getOperationEvents(operationId: string, after = 0): Promise<LogEvent[]> {
    return this.getEventsInRange({ after, until: this.record.head.seq }, operationId);
  }

  /** Returns the subset of `nodeIds` that an event after `seq` changed. */
  async getNodesChangedSince(seq: number, nodeIds: readonly string[]): Promise<string[]> {
    if (!nodeIds.length) return [];
    const changedIds = new Set(
      this.events.flatMap((event) => (event.seq > seq ? event.nodeIds : [])),
    );
    for await (const range of splitRangeBySpan({ after: seq, until: this.storedRecord.head.seq })) {
      for (const id of await this.log.listChangedNodeIds(this.record.key, range))
        changedIds.add(id);
    }
    return nodeIds.filter((id) => changedIds.has(id));
  }

  toAppendBatch(): AppendBatch | undefined {
    const { events, record, storedRecord } = this;
    if (!events.length) return undefined;
    return {
      events,
      record,
      operations: [...this.#operations.values()],
      stateChanged: record.state !== storedRecord.state,
      ...(record.state.trashed !== storedRecord.state.trashed && {
        newKey: formatStorageKey(record.state),
      }),
    };
  }
}

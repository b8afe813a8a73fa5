import { createFieldError } from "@gesso/protocol";
import type { CanvasRecord } from "../events/canvas-record.ts";
import type { LogEvent } from "../events/event.ts";
import { IS_TRASH_KEY_SQL } from "./keys.ts";
import type { FeedEntry } from "./log-store.ts";

export type CanvasRow = { key: string; heads: string; state: string };
export type FeedRow = CanvasRow & { id: string; change: number; changed_at: number };

export class CorruptRecordError extends Error {
  readonly key: string;

  constructor(key: string, cause: unknown) {
    super(`The record of canvas "${key}" is corrupt. Run \`gesso verify\`.`, { cause });
    this.key = key;
  }
}

export function fromCanvasRow({ key, heads, state }: CanvasRow): CanvasRecord {
  try {
    const record: CanvasRecord = { key, state: JSON.parse(state), ...JSON.parse(heads) };
    if (record.state.id && record.head.seq) return record;
    throw new Error("It has no `state.id` or no `head.seq`.");
  } catch (error) {
    throw new CorruptRecordError(key, error);
  }
}

export function fromFeedRow(row: FeedRow): FeedEntry {
  const record = row.state ? fromCanvasRow(row) : undefined;
  return { cursor: String(row.change), canvasId: row.id, at: row.changed_at, record };
}

/** Returns the SQL conditions of `listCanvases` that do not depend on a parameter. */
export function formatCanvasFilterSql(isTrashed: boolean | undefined): string {
  if (isTrashed === undefined) return "state NOTNULL";
  return `state NOTNULL AND ${isTrashed ? "" : "NOT"} ${IS_TRASH_KEY_SQL}`;
}

/** Returns a query for the feed generations of a store, or their equivalent before format 3. */
export function formatFeedGenerationsSql(format: number, schemaPrefix = ""): string {
  return format >= 3
    ? `SELECT id, last_position AS "lastPosition" FROM ${schemaPrefix}feed_generations`
    : `SELECT '' AS id, coalesce(max(change), 0) AS "lastPosition" FROM ${schemaPrefix}canvases`;
}

export function parseFeedCursor(cursor = "0"): number {
  if (/^\d{1,15}$/.test(cursor)) return Number(cursor);
  throw createFieldError(
    ["after"],
    "is not a change feed cursor: pass the `cursor` of an earlier response",
  );
}

/** An event as a SQL row. JSON is stored as text, because the hash covers its exact serialization. */
export interface EventRow {
  seq: number;
  at: number;
  kind: string;
  person: string;
  agent: string | null;
  operation_id: string | null;
  node_ids: string;
  detail: string;
  previous_hash: string;
  hash: string;
  yjs_update: Uint8Array | null;
}

export function toEventRow(event: LogEvent): EventRow {
  return {
    seq: event.seq,
    at: event.at,
    kind: event.kind,
    person: event.person,
    agent: event.agent ?? null,
    operation_id: event.operationId ?? null,
    node_ids: JSON.stringify(event.nodeIds),
    detail: JSON.stringify(event.detail),
    previous_hash: event.previousHash,
    hash: event.hash,
    yjs_update: event.update ?? null,
  };
}

export class CorruptEventError extends Error {
  readonly seq: number;

  constructor(seq: number, cause: unknown) {
    super(`Event ${seq} contains invalid JSON. Run \`gesso verify\`.`, { cause });
    this.seq = seq;
  }
}

export function fromEventRow(row: EventRow & { has_update: number | boolean }): LogEvent {
  try {
    return {
      seq: row.seq,
      at: row.at,
      kind: row.kind,
      person: row.person,
      agent: row.agent ?? undefined,
      operationId: row.operation_id ?? undefined,
      nodeIds: JSON.parse(row.node_ids),
      detail: JSON.parse(row.detail),
      previousHash: row.previous_hash,
      hash: row.hash,
      update: row.yjs_update ?? undefined,
      changesContent: Boolean(row.has_update),
    } as LogEvent;
  } catch (error) {
    throw new CorruptEventError(row.seq, error);
  }
}

import { createCanvasIdInUseError } from "../../common/errors.ts";
import type { CanvasRecord } from "../../events/canvas-record.ts";
import type { LogEvent } from "../../events/event.ts";
import type { AppendBatch } from "../log-store.ts";
import { type EventRow, toEventRow } from "../rows.ts";
import { getCompletedSpans } from "../spans.ts";
import { DECLARE_FORMAT_SQL } from "./migrations.ts";
import type { PostgresQuery, SendStatement } from "./pool.ts";

const EVENT_COLUMNS: [name: keyof EventRow, type: string][] = [
  ["seq", "bigint"],
  ["at", "bigint"],
  ["kind", "text"],
  ["person", "text"],
  ["agent", "text"],
  ["operation_id", "text"],
  ["previous_hash", "text"],
  ["hash", "text"],
  ["node_ids", "text"],
  ["detail", "text"],
  ["yjs_update", "bytea"],
];

/** A single statement, so that any number of events takes one round trip. */
const APPEND_SQL = `
  WITH updated_head AS (
    UPDATE gesso.canvases SET heads = $2, changed_at = $3, change = NULL, touched = DEFAULT
    WHERE ref = $1
  ), upserted_operations AS (
    INSERT INTO gesso.operations SELECT $1, * FROM unnest($4::text[], $5::text[])
    ON CONFLICT (canvas, operation_id) DO UPDATE SET row = excluded.row
  )
  INSERT INTO gesso.events (canvas, ${EVENT_COLUMNS.map(([name]) => name)})
  SELECT $1, * FROM unnest(${EVENT_COLUMNS.map(([, type], index) => `$${index + 6}::${type}[]`)})`;

/** Writes `batch` to the canvas whose primary key is `canvasRef`. The caller holds its lock. */
export function appendPostgresBatch(
  send: SendStatement,
  canvasRef: number,
  batch: AppendBatch,
): void {
  const { events, operations, record, stateChanged, checkpoint } = batch;
  const { key, state, head, revision } = record;
  if (checkpoint) deleteHistoryThrough(send, canvasRef, checkpoint);
  const rows = (checkpoint ? [checkpoint, ...events] : events).map(toEventRow);
  send(DECLARE_FORMAT_SQL);
  send(APPEND_SQL, [
    canvasRef,
    JSON.stringify({ head, revision }),
    head.at,
    operations.map(({ operationId }) => operationId),
    operations.map((row) => JSON.stringify(row)),
    ...EVENT_COLUMNS.map(([name]) => rows.map((row) => row[name])),
  ]);
  for (const { after, until } of getCompletedSpans(events)) {
    send(
      `INSERT INTO gesso.spans SELECT $1, $2, string_agg(DISTINCT node_ids, ',')
       FROM gesso.events WHERE canvas = $1 AND seq > $2 AND seq <= $3`,
      [canvasRef, after, until],
    );
  }
  if (!stateChanged) return;
  send(
    `WITH deleted_members AS (DELETE FROM gesso.members WHERE key = $1 AND person <> ALL($3)),
       inserted_members AS (
         INSERT INTO gesso.members SELECT $2, unnest($3::text[]), $1 ON CONFLICT DO NOTHING
       )
     UPDATE gesso.canvases SET state = $4, epoch = $5 WHERE key = $1`,
    [
      key,
      state.tenant ?? "",
      [state.owner, ...state.members.map(({ user }) => user)],
      JSON.stringify(state),
      state.epoch,
    ],
  );
}

function deleteHistoryThrough(send: SendStatement, canvasRef: number, { seq }: LogEvent): void {
  // This row lock waits for a concurrent `saveSnapshot`.
  send("SELECT FROM gesso.canvases WHERE ref = $1 FOR UPDATE", [canvasRef]);
  for (const table of ["events", "spans"])
    send(`DELETE FROM gesso.${table} WHERE canvas = $1 AND seq <= $2`, [canvasRef, seq]);
  for (const table of ["snapshots", "chunks"])
    send(`DELETE FROM gesso.${table} WHERE canvas = $1`, [canvasRef]);
}

/** Moves the canvas from `record.key` to `newKey`. The caller holds the lock of its live key. */
export async function movePostgresCanvas(
  query: PostgresQuery,
  { key, state, head }: CanvasRecord,
  newKey: string,
): Promise<void> {
  await query("DELETE FROM gesso.canvases WHERE key = $1 AND state IS NULL", [newKey]);
  if ((await query("SELECT FROM gesso.canvases WHERE key = $1", [newKey])).length)
    throw createCanvasIdInUseError(state.id);
  for (const table of ["canvases", "members"])
    await query(`UPDATE gesso.${table} SET key = $2 WHERE key = $1`, [key, newKey]);
  if (!state.trashed) return;
  await query("INSERT INTO gesso.canvases (key, tenant, id, changed_at) VALUES ($1, $2, $3, $4)", [
    key,
    state.tenant ?? "",
    state.id,
    head.at,
  ]);
}

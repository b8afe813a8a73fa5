import { createCanvasIdInUseError } from "../../common/errors.ts";
import type { CanvasMetadata } from "../../events/canvas-metadata.ts";
import type { CanvasRecord } from "../../events/canvas-record.ts";
import type { LogEvent } from "../../events/event.ts";
import type { AppendBatch } from "../log-store.ts";
import { toEventRow } from "../rows.ts";
import { getCompletedSpans } from "../spans.ts";
import { NEXT_FEED_POSITION_SQL, type PrepareStatement } from "./statements.ts";

const UPDATE_HEAD_SQL = `UPDATE canvases SET heads = ?, change = ${NEXT_FEED_POSITION_SQL}, changed_at = ? WHERE ref = ?`;

/** Writes `batch` to the canvas whose primary key is `canvasRef`. Call it inside a transaction. */
export function appendSqliteBatch(
  prepare: PrepareStatement,
  canvasRef: number,
  batch: AppendBatch,
): void {
  const { events, operations, record, stateChanged, checkpoint } = batch;
  const { key, state, head, revision } = record;
  prepare(UPDATE_HEAD_SQL).run([JSON.stringify({ head, revision }), head.at, canvasRef]);
  if (checkpoint) replaceHistoryWithCheckpoint(prepare, canvasRef, checkpoint);
  for (const event of events) insertEvent(prepare, canvasRef, event);
  for (const span of getCompletedSpans(events)) {
    prepare(
      `INSERT INTO spans SELECT @canvas, @after, group_concat(DISTINCT node_ids)
       FROM events WHERE canvas = @canvas AND seq > @after AND seq <= @until`,
    ).run({ canvas: canvasRef, ...span });
  }
  for (const row of operations) {
    prepare("INSERT OR REPLACE INTO operations VALUES (?, ?, ?)").run([
      canvasRef,
      row.operationId,
      JSON.stringify(row),
    ]);
  }
  if (stateChanged) saveMetadata(prepare, key, state);
  if (batch.newKey) moveCanvas(prepare, record, batch.newKey);
}

function moveCanvas(
  prepare: PrepareStatement,
  { key, state, head }: CanvasRecord,
  newKey: string,
): void {
  prepare("DELETE FROM canvases WHERE key = ? AND state IS NULL").run([newKey]);
  if (prepare("SELECT 1 FROM canvases WHERE key = ?").get([newKey]))
    throw createCanvasIdInUseError(state.id);
  for (const table of ["canvases", "members"])
    prepare(`UPDATE ${table} SET key = ? WHERE key = ?`).run([newKey, key]);
  if (!state.trashed) return;
  prepare(
    `INSERT INTO canvases (key, tenant, id, change, changed_at) VALUES (?, ?, ?, ${NEXT_FEED_POSITION_SQL}, ?)`,
  ).run([key, state.tenant ?? "", state.id, head.at]);
}

function insertEvent(prepare: PrepareStatement, canvasRef: number, event: LogEvent): void {
  const row = toEventRow(event);
  // Positional parameters bind faster than named ones, and this runs for every event.
  const headerValues = [
    canvasRef,
    row.seq,
    row.at,
    row.kind,
    row.person,
    row.agent,
    row.operation_id,
  ];
  const contentValues = [row.previous_hash, row.hash, row.node_ids, row.detail, row.yjs_update];
  prepare("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)").run([
    ...headerValues,
    ...contentValues,
  ]);
}

function replaceHistoryWithCheckpoint(
  prepare: PrepareStatement,
  canvasRef: number,
  checkpoint: LogEvent,
): void {
  for (const table of ["events", "spans"])
    prepare(`DELETE FROM ${table} WHERE canvas = ? AND seq <= ?`).run([canvasRef, checkpoint.seq]);
  for (const table of ["snapshots", "chunks"])
    prepare(`DELETE FROM ${table} WHERE canvas = ?`).run([canvasRef]);
  insertEvent(prepare, canvasRef, checkpoint);
}

function saveMetadata(prepare: PrepareStatement, key: string, state: CanvasMetadata): void {
  prepare("UPDATE canvases SET state = ? WHERE key = ?").run([JSON.stringify(state), key]);
  prepare("DELETE FROM members WHERE key = ?").run([key]);
  for (const { user } of [{ user: state.owner }, ...state.members])
    prepare("INSERT INTO members VALUES (?, ?, ?)").run([state.tenant ?? "", user, key]);
}

import { formatKeyConditionSql } from "../keys.ts";
import type { LogReader, SnapshotChunk, SnapshotHeader } from "../log-store.ts";
import { type CanvasRow, fromCanvasRow, fromEventRow } from "../rows.ts";
import { hasSpanIndex, isCompleteSpan, parseNodeIdLists } from "../spans.ts";
import type { PostgresQuery } from "./pool.ts";

/** A subquery for the primary key of the canvas whose key or epoch key is `$1`. */
export const POSTGRES_CANVAS_REF_SQL = `(SELECT ref FROM gesso.canvases WHERE ${formatKeyConditionSql("$1::text", "epoch")})`;
const IN_RANGE_SQL = `canvas = ${POSTGRES_CANVAS_REF_SQL} AND seq > $2 AND seq <= $3`;

export function createPostgresReader(query: PostgresQuery, format: number): LogReader {
  return {
    async getCanvas(key) {
      const [row] = await query<CanvasRow>(
        "SELECT key, heads, state FROM gesso.canvases WHERE key = $1 AND state NOTNULL",
        [key],
      );
      return row && fromCanvasRow(row);
    },

    async listEvents(
      key,
      { after, until, limit, backwards, withUpdates, omitDetails, operationId, actor, nodeId },
    ) {
      const values: unknown[] = [key, after, until];
      const bindParameter = (value: unknown): string => `$${values.push(value)}`;
      // PostgreSQL's JSON functions reject \u0000, so match `nodeId` as a substring and filter below.
      const text = `SELECT seq, at, kind, person, agent, operation_id, previous_hash, hash, node_ids,
          ${omitDetails ? "'{}' AS" : ""} detail,
          yjs_update NOTNULL AS has_update, ${withUpdates ? "" : "NULL AS"} yjs_update
        FROM gesso.events WHERE ${IN_RANGE_SQL}
          ${operationId ? `AND operation_id = ${bindParameter(operationId)}` : ""}
          ${actor ? `AND ${bindParameter(actor)} IN (person, agent)` : ""}
          ${nodeId ? `AND strpos(node_ids, ${bindParameter(JSON.stringify(nodeId))}) > 0` : ""}
        ORDER BY seq ${backwards ? "DESC" : ""} ${nodeId ? "" : `LIMIT ${bindParameter(limit)}`}`;
      const rows = await query<Parameters<typeof fromEventRow>[0]>(text, values);
      const events = rows.map(fromEventRow);
      if (!nodeId) return events;
      return events.filter(({ nodeIds }) => nodeIds.includes(nodeId)).slice(0, limit);
    },

    listUpdates: (key, { after, until }) =>
      query(
        `SELECT seq, yjs_update AS update FROM gesso.events
         WHERE ${IN_RANGE_SQL} AND yjs_update NOTNULL ORDER BY seq`,
        [key, after, until],
      ),

    async listChangedNodeIds(key, { after, until }) {
      const queryNodeIdLists = async (
        text: string,
        ...range: number[]
      ): Promise<string | undefined> =>
        (await query<{ node_ids: string }>(text, [key, ...range]))[0]?.node_ids;
      const indexedLists =
        hasSpanIndex(format) &&
        isCompleteSpan({ after, until }) &&
        (await queryNodeIdLists(
          `SELECT node_ids FROM gesso.spans WHERE canvas = ${POSTGRES_CANVAS_REF_SQL} AND seq = $2`,
          after,
        ));
      const scanSql = `SELECT string_agg(DISTINCT node_ids, ',') AS node_ids FROM gesso.events WHERE ${IN_RANGE_SQL}`;
      return parseNodeIdLists(indexedLists || (await queryNodeIdLists(scanSql, after, until)));
    },

    async getOperation(key, operationId) {
      const [result] = await query<{ row: string }>(
        `SELECT row FROM gesso.operations WHERE canvas = ${POSTGRES_CANVAS_REF_SQL} AND operation_id = $2`,
        [key, operationId],
      );
      return result && JSON.parse(result.row);
    },

    async listOperations(key, after, limit) {
      const rows = await query<{ row: string }>(
        `SELECT row FROM gesso.operations WHERE canvas = ${POSTGRES_CANVAS_REF_SQL} AND operation_id > $2
         ORDER BY operation_id LIMIT $3`,
        [key, after, limit],
      );
      return rows.map(({ row }) => JSON.parse(row));
    },

    async getLatestSnapshot(key, until) {
      const [header] = await query<SnapshotHeader>(
        `SELECT seq, chunk_count AS "chunkCount" FROM gesso.snapshots
         WHERE canvas = ${POSTGRES_CANVAS_REF_SQL} AND seq <= $2 ORDER BY seq DESC LIMIT 1`,
        [key, until],
      );
      return header;
    },

    async getSnapshotChunk(key, seq, index) {
      const [chunk] = await query<SnapshotChunk>(
        `SELECT yjs_update AS update, ends AS "stateVector", checksum FROM gesso.chunks
         WHERE canvas = ${POSTGRES_CANVAS_REF_SQL} AND seq = $2 AND position = $3`,
        [key, seq, index],
      );
      return chunk;
    },
  };
}

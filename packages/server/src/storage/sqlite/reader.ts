import { IS_TRASH_KEY_SQL } from "../keys.ts";
import type {
  FeedGeneration,
  LogReader,
  LogStore,
  SnapshotChunk,
  SnapshotHeader,
} from "../log-store.ts";
import {
  type CanvasRow,
  type FeedRow,
  formatCanvasFilterSql,
  formatFeedGenerationsSql,
  fromCanvasRow,
  fromEventRow,
  fromFeedRow,
  parseFeedCursor,
} from "../rows.ts";
import { hasSpanIndex, isCompleteSpan, parseNodeIdLists } from "../spans.ts";
import { type PrepareStatement, SQLITE_CANVAS_REF_SQL } from "./statements.ts";

const IN_RANGE_SQL = `canvas = ${SQLITE_CANVAS_REF_SQL} AND seq > @after AND seq <= @until`;

export function createSqliteReader(
  prepare: PrepareStatement,
  format: number,
): LogReader &
  Pick<
    LogStore,
    "listCanvases" | "readChangeFeed" | "listDeletedCanvases" | "listFeedGenerations"
  > {
  return {
    async getCanvas(key) {
      const row = prepare<CanvasRow>(
        "SELECT * FROM canvases WHERE key = @key AND state NOTNULL",
      ).get({
        key,
      });
      return row && fromCanvasRow(row);
    },

    async listEvents(key, { backwards, withUpdates, omitDetails, ...query }) {
      return prepare<Parameters<typeof fromEventRow>[0]>(
        `SELECT seq, at, kind, person, agent, operation_id, previous_hash, hash, node_ids,
           ${omitDetails ? "'{}' AS" : ""} detail,
           typeof(yjs_update) != 'null' AS has_update, ${withUpdates ? "" : "NULL AS"} yjs_update
         FROM events ${query.operationId ? "INDEXED BY events_by_operation" : ""} WHERE ${IN_RANGE_SQL}
           ${query.operationId ? "AND operation_id = @operationId" : ""}
           ${query.actor ? "AND @actor IN (person, agent)" : ""}
           ${query.nodeId ? "AND @nodeId IN (SELECT value FROM json_each(node_ids))" : ""}
         ORDER BY seq ${backwards ? "DESC" : ""} LIMIT @limit`,
      )
        .all({ ...query, key })
        .map(fromEventRow);
    },

    async listUpdates(key, { after, until }) {
      return prepare<{ seq: number; update: Uint8Array }>(
        `SELECT seq, yjs_update AS "update" FROM events WHERE ${IN_RANGE_SQL} AND yjs_update NOTNULL ORDER BY seq`,
      ).all({ key, after, until });
    },

    async listChangedNodeIds(key, { after, until }) {
      const queryNodeIdLists = (text: string): string | undefined =>
        prepare<string>(text).pluck().get({ key, after, until });
      const indexedLists =
        hasSpanIndex(format) &&
        isCompleteSpan({ after, until }) &&
        queryNodeIdLists(
          `SELECT node_ids FROM spans WHERE canvas = ${SQLITE_CANVAS_REF_SQL} AND seq = @after`,
        );
      return parseNodeIdLists(
        indexedLists ||
          queryNodeIdLists(
            `SELECT group_concat(DISTINCT node_ids) FROM events WHERE ${IN_RANGE_SQL}`,
          ),
      );
    },

    async getOperation(key, operationId) {
      const result = prepare<{ row: string }>(
        `SELECT row FROM operations WHERE canvas = ${SQLITE_CANVAS_REF_SQL} AND operation_id = @operationId`,
      ).get({ key, operationId });
      return result && JSON.parse(result.row);
    },

    async listOperations(key, after, limit) {
      return prepare<{ row: string }>(
        `SELECT row FROM operations WHERE canvas = ${SQLITE_CANVAS_REF_SQL} AND operation_id > @after
         ORDER BY operation_id LIMIT @limit`,
      )
        .all({ key, after, limit })
        .map(({ row }) => JSON.parse(row));
    },

    async getLatestSnapshot(key, until) {
      return prepare<SnapshotHeader>(
        `SELECT seq, chunk_count AS chunkCount FROM snapshots
         WHERE canvas = ${SQLITE_CANVAS_REF_SQL} AND seq <= @until ORDER BY seq DESC LIMIT 1`,
      ).get({ key, until });
    },

    async getSnapshotChunk(key, seq, index) {
      return prepare<SnapshotChunk>(
        `SELECT yjs_update AS "update", ends AS "stateVector", checksum FROM chunks
         WHERE canvas = ${SQLITE_CANVAS_REF_SQL} AND seq = @seq AND position = @index`,
      ).get({ key, seq, index });
    },

    async listCanvases({ within, isTrashed, after = "", limit }) {
      const user = within?.user;
      const fromClause =
        user === undefined
          ? `canvases WHERE ${within ? "tenant = @tenant AND" : ""}`
          : "members JOIN canvases USING (key) WHERE members.tenant = @tenant AND user = @user AND";
      return prepare<CanvasRow>(
        `SELECT key, heads, state FROM ${fromClause} key > @after AND ${formatCanvasFilterSql(isTrashed)} ORDER BY key LIMIT @limit`,
      )
        .all({ tenant: within?.tenant ?? "", user, after, limit })
        .map(fromCanvasRow);
    },

    async listDeletedCanvases() {
      const text = `SELECT tenant, id FROM canvases WHERE state IS NULL AND NOT ${IS_TRASH_KEY_SQL} ORDER BY key`;
      return prepare<{ tenant: string; id: string }>(text).all({});
    },

    listFeedGenerations: async () =>
      prepare<FeedGeneration>(formatFeedGenerationsSql(format)).all({}),

    async readChangeFeed(tenant, after, limit) {
      return prepare<FeedRow>(
        `SELECT * FROM canvases WHERE change > @after AND tenant = @tenant AND NOT ${IS_TRASH_KEY_SQL}
         ORDER BY change LIMIT @limit`,
      )
        .all({ tenant: tenant ?? "", after: parseFeedCursor(after), limit })
        .map(fromFeedRow);
    },
  };
}

import { StorageUnwritableError } from "../../common/errors.ts";
import { IS_TRASH_KEY_SQL } from "../keys.ts";
import type { LogStore } from "../log-store.ts";
import {
  type CanvasRow,
  type FeedRow,
  formatCanvasFilterSql,
  formatFeedGenerationsSql,
  fromCanvasRow,
  fromFeedRow,
  parseFeedCursor,
} from "../rows.ts";
import type { PostgresPool } from "./pool.ts";

type Catalog = Required<
  Pick<
    LogStore,
    | "listCanvases"
    | "readChangeFeed"
    | "listDeletedCanvases"
    | "getHeads"
    | "listFeedGenerations"
    | "saveFeedGeneration"
  >
>;

/**
 * A position that a commit assigned itself could become visible after a higher one, behind a
 * reader's cursor. So a commit only sets `change` to NULL, and readers, serialized by a lock, assign
 * positions to committed rows. A locked row is skipped, because its writer will reset it anyway.
 *
 * A position is at least the current time, so a cursor from before a restore or copy skips nothing.
 */
const ASSIGN_FEED_POSITIONS_SQL = `
  WITH unassigned AS (
    SELECT ref, touched FROM gesso.canvases WHERE tenant = $1 AND change IS NULL
    FOR NO KEY UPDATE SKIP LOCKED
  ), allocated AS (
    INSERT INTO gesso.feeds
    SELECT $1, extract(epoch FROM now()) * 100000 + count(*) FROM unassigned HAVING count(*) > 0
    ON CONFLICT (tenant) DO UPDATE SET last_place =
      greatest(excluded.last_place, feeds.last_place + (SELECT count(*) FROM unassigned))
    RETURNING last_place
  ), assigned AS (
    SELECT ref, last_place + 1 - row_number() OVER (ORDER BY touched DESC) AS feed_position
    FROM unassigned, allocated
  )
  UPDATE gesso.canvases SET change = feed_position FROM assigned WHERE canvases.ref = assigned.ref`;

/** Creates the `LogStore` methods that query across canvases. */
export function createPostgresCatalog(
  { query, transaction }: PostgresPool,
  format: number,
): Catalog {
  return {
    async listCanvases({ within, isTrashed, after = "", limit }) {
      const tenant = within?.tenant ?? "";
      const user = within?.user;
      const queryPage = async (fromClause: string, ...values: string[]) => {
        const text = `SELECT key, heads, state FROM ${fromClause} key > $1 AND ${formatCanvasFilterSql(isTrashed)} ORDER BY key LIMIT $2`;
        return (await query<CanvasRow>(text, [after, limit, ...values])).map(fromCanvasRow);
      };
      if (!within) return queryPage("gesso.canvases WHERE");
      if (user === undefined) return queryPage("gesso.canvases WHERE tenant = $3 AND", tenant);
      const memberJoin = "gesso.members JOIN gesso.canvases USING (key)";
      return queryPage(`${memberJoin} WHERE members.tenant = $3 AND person = $4 AND`, tenant, user);
    },

    async readChangeFeed(tenant = "", after, limit) {
      const position = parseFeedCursor(after);
      await transaction(`feed ${tenant}`, (queryLocked) =>
        queryLocked(ASSIGN_FEED_POSITIONS_SQL, [tenant]),
      ).catch((error) => {
        // The unassigned changes get later positions after recovery, so no cursor skips them.
        if (!(error instanceof StorageUnwritableError)) throw error;
      });
      const rows = await query<FeedRow>(
        `SELECT key, id, change, changed_at, heads, state FROM gesso.canvases
         WHERE tenant = $1 AND change > $2 AND NOT ${IS_TRASH_KEY_SQL} ORDER BY change LIMIT $3`,
        [tenant, position, limit],
      );
      return rows.map(fromFeedRow);
    },

    listFeedGenerations: () => query(formatFeedGenerationsSql(format, "gesso.")),

    async saveFeedGeneration({ id, lastPosition }) {
      await query(
        `INSERT INTO gesso.feed_generations VALUES ($1, $2) ON CONFLICT (id)
         DO UPDATE SET last_position = greatest(feed_generations.last_position, $2)`,
        [id, lastPosition],
      );
    },

    listDeletedCanvases: () =>
      query("SELECT tenant, id FROM gesso.canvases WHERE state IS NULL ORDER BY key"),

    async getHeads(keys) {
      const rows = await query<{ key: string; epoch: string; heads: string }>(
        "SELECT key, epoch, heads FROM gesso.canvases WHERE key = ANY($1) AND state NOTNULL",
        [keys],
      );
      return new Map(
        rows.map(({ key, epoch, heads }) => [key, { epoch, ...JSON.parse(heads).head }]),
      );
    },
  };
}

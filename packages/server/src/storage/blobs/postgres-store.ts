import { Readable } from "node:stream";
import type { PostgresStore } from "../postgres/postgres-store.ts";
import type { AssetStore, StoredFile } from "./asset-store.ts";
import { splitIntoParts } from "./split-into-parts.ts";

const PART_BYTES = 512 * 1024;
const MATCH_FILE_SQL = "scope = $1 AND name = $2";

/**
 * Opens an asset store in PostgreSQL, for a cluster without object storage. A file's row is
 * inserted after its parts, which makes it visible atomically. No connection is held between parts.
 *
 * @param store The result of `openPostgresStore`, whose connection pool is shared.
 */
export function openPostgresAssets(store: PostgresStore): AssetStore {
  const { query, transaction } = store.pool;

  async function getSize(scope: string, name: string): Promise<number | undefined> {
    const selectSql = `SELECT bytes FROM gesso.assets WHERE ${MATCH_FILE_SQL}`;
    const [file] = await query<StoredFile>(selectSql, [scope, name]);
    return file?.bytes;
  }

  async function* readRange(scope: string, name: string, start: number, end: number) {
    for (
      let partOffset = start - (start % PART_BYTES);
      partOffset <= end;
      partOffset += PART_BYTES
    ) {
      const [part] = await query<{ data: Buffer }>(
        `SELECT data FROM gesso.asset_parts WHERE ${MATCH_FILE_SQL} AND start = $3`,
        [scope, name, partOffset],
      );
      if (!part)
        throw new Error(`Asset "${name}" was deleted during a read at byte ${partOffset}.`);
      yield part.data.subarray(Math.max(start - partOffset, 0), end + 1 - partOffset);
    }
  }

  return {
    async put(scope, { name }, body) {
      let bytes = 0;
      // Names are content-addressed, so parts left by another put of `name` are identical.
      for await (const part of splitIntoParts(body, PART_BYTES)) {
        const insertSql =
          "INSERT INTO gesso.asset_parts VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING";
        await query(insertSql, [scope, name, bytes, part]);
        bytes += part.length;
      }
      const insertSql = "INSERT INTO gesso.assets VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
      await transaction(`assets ${scope}`, (queryLocked) =>
        queryLocked(insertSql, [scope, name, bytes]),
      );
    },
    size: getSize,
    async get(scope, name, range) {
      const bytes = await getSize(scope, name);
      if (bytes === undefined) return undefined;
      const parts = readRange(scope, name, range?.start ?? 0, range?.end ?? bytes - 1);
      return Readable.from(parts, { objectMode: false });
    },
    async *list(scope) {
      yield* await query<StoredFile>("SELECT name, bytes FROM gesso.assets WHERE scope = $1", [
        scope,
      ]);
    },
    removeAll: (scope) =>
      transaction(`assets ${scope}`, async (queryLocked) => {
        for (const table of ["assets", "asset_parts"])
          await queryLocked(`DELETE FROM gesso.${table} WHERE scope = $1`, [scope]);
      }),
  };
}

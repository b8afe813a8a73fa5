import { createCanvasNotFoundError } from "../../common/errors.ts";
import { assertStringOption } from "../../common/options.ts";
import type { CanvasRecord } from "../../events/canvas-record.ts";
import type { LogStore } from "../log-store.ts";
import { appendSqliteBatch } from "./append.ts";
import { SqliteConnection } from "./connection.ts";
import { openSqliteDatabase } from "./database.ts";
import { createGroupCommitter } from "./group-commit.ts";
import { createSqliteReader } from "./reader.ts";
import { NEXT_FEED_POSITION_SQL, SQLITE_CANVAS_REF_SQL } from "./statements.ts";

const CHUNKS_PER_WRITE = 4;

interface SqliteOptions {
  /** The data directory, which contains `gesso.db`. */
  folder: string;
  /** If true, takes no lock and runs no migrations, so it can be opened while a server runs. */
  readonly?: boolean;
}

/**
 * Opens the default log store: a SQLite database that one server at a time can write.
 *
 * @param options `folder` is the data directory, which is created if it does not exist.
 */
export function openSqliteStore(options: SqliteOptions): LogStore {
  assertStringOption(options, "folder", "the path of the data directory");
  const connection = new SqliteConnection(options.folder, options.readonly);
  const { prepare, format, close } = connection;
  const reader = createSqliteReader(prepare, format);
  const enqueueWrite = createGroupCommitter(connection);

  /** Returns undefined if the canvas was deleted or recreated after its record was read. */
  function findCanvasRef({ key, state }: CanvasRecord): number | undefined {
    return prepare<number>("SELECT ref FROM canvases WHERE key = ? AND state ->> 'epoch' = ?")
      .pluck()
      .get([key, state.epoch]);
  }

  function findStoredKey(key: string): string | undefined {
    return prepare<string>(
      `SELECT key FROM canvases WHERE ref = ${SQLITE_CANVAS_REF_SQL} AND state NOTNULL`,
    )
      .pluck()
      .get({ key });
  }

  return {
    ...reader,

    createCanvas: (record, event) =>
      enqueueWrite(() => {
        const { key, state } = record;
        const insertedRow = prepare<{ ref: number }>(
          `INSERT INTO canvases (key, tenant, id, change, changed_at)
           VALUES (@key, @tenant, @id, ${NEXT_FEED_POSITION_SQL}, 0)
           ON CONFLICT (key) DO UPDATE SET changed_at = 0 WHERE state IS NULL RETURNING ref`,
        ).get({ key, tenant: state.tenant ?? "", id: state.id });
        // A deletion on a full disk can have been interrupted.
        connection.deleteCanvasRows(insertedRow?.ref);
        if (insertedRow)
          appendSqliteBatch(prepare, insertedRow.ref, {
            events: [event],
            operations: [],
            record,
            stateChanged: true,
          });
        return insertedRow !== undefined;
      }),

    // No event can be missed: the directory lock excludes other servers, and a room commits serially.
    async commit(cachedRecord, prepareBatch) {
      const batch = await prepareBatch([], reader);
      // No lock was held, so the canvas may have been deleted while `prepareBatch` read it.
      if (findCanvasRef(cachedRecord) === undefined)
        throw createCanvasNotFoundError(cachedRecord.state.id);
      if (!batch) return;
      await enqueueWrite(() => {
        const canvasRef = findCanvasRef(cachedRecord);
        if (canvasRef === undefined) throw createCanvasNotFoundError(cachedRecord.state.id);
        appendSqliteBatch(prepare, canvasRef, batch);
      });
    },

    async deleteCanvas(requestedKey) {
      const key = findStoredKey(requestedKey);
      if (key === undefined) return false;
      connection.eraseCanvas(() => {
        prepare("DELETE FROM members WHERE key = @key").run({ key });
        return prepare<{ ref: number }>(
          `UPDATE canvases SET state = NULL, heads = NULL, change = ${NEXT_FEED_POSITION_SQL}, changed_at = @now WHERE key = @key RETURNING ref`,
        ).get({ key, now: Date.now() })?.ref;
      });
      return true;
    },

    saveFeedGeneration: (generation) =>
      enqueueWrite(() => {
        prepare(
          `INSERT INTO feed_generations VALUES (@id, @lastPosition)
           ON CONFLICT (id) DO UPDATE SET last_position = max(last_position, @lastPosition)`,
        ).run(generation);
      }),

    async saveSnapshot(record, chunks) {
      const snapshotKey = { key: record.key, seq: record.head.seq };
      // Write in batches, because one write of a large snapshot would block all other canvases.
      for (let startIndex = 0; startIndex < chunks.length; startIndex += CHUNKS_PER_WRITE) {
        await enqueueWrite(() => {
          if (findCanvasRef(record) === undefined) return;
          chunks.slice(startIndex, startIndex + CHUNKS_PER_WRITE).forEach((chunk, index) => {
            prepare(
              `INSERT OR REPLACE INTO chunks VALUES (${SQLITE_CANVAS_REF_SQL}, @seq, @position, @checksum, @stateVector, @update)`,
            ).run({ ...snapshotKey, ...chunk, position: startIndex + index });
          });
          if (startIndex + CHUNKS_PER_WRITE < chunks.length) return;
          prepare(
            `INSERT OR REPLACE INTO snapshots VALUES (${SQLITE_CANVAS_REF_SQL}, @seq, @count)`,
          ).run({
            ...snapshotKey,
            count: chunks.length,
          });
        });
      }
    },

    checkWritable: async () => connection.checkWritable(),
    close: async () => close(),
    [Symbol.asyncDispose]: async () => close(),
  };
}

/** Runs VACUUM on the database in `directory`, which reclaims and erases deleted events. */
export function vacuumDatabase(directory: string): void {
  const { db, close } = openSqliteDatabase(directory);
  try {
    db.exec("PRAGMA auto_vacuum = INCREMENTAL; VACUUM");
  } finally {
    close();
  }
}

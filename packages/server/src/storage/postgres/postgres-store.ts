import { AsyncLocalStorage } from "node:async_hooks";
import type { Logger } from "pino";
import { createCanvasNotFoundError, StorageUnwritableError } from "../../common/errors.ts";
import { assertStringOption } from "../../common/options.ts";
import type { CanvasRecord } from "../../events/canvas-record.ts";
import type { LogEvent, LogHead } from "../../events/event.ts";
import { continuesChain } from "../../events/hash-chain.ts";
import { IS_TRASH_KEY_SQL, toLiveKey } from "../keys.ts";
import type { LogReader, LogStore } from "../log-store.ts";
import { appendPostgresBatch, movePostgresCanvas } from "./append.ts";
import { createPostgresCatalog } from "./catalog.ts";
import { DECLARE_FORMAT_SQL, migratePostgres } from "./migrations.ts";
import type { PostgresPool, PostgresQuery } from "./pool.ts";
import { createPostgresReader, POSTGRES_CANVAS_REF_SQL } from "./reader.ts";
import { createPostgresSettings, type PostgresSettings } from "./settings.ts";

export interface PostgresOptions {
  /** For example `postgres://user:password@host/database`. All tables are in the schema `gesso`. */
  url: string;
  /** The maximum number of connections. Defaults to 20. */
  connections?: number;
  /** If true, runs no migrations, and rejects a database without Gesso data. */
  readonly?: boolean;
  logger?: Logger;
}

export interface PostgresStore extends LogStore {
  settings: PostgresSettings;
  /** The read pool, which `openPostgresAssets` shares. */
  pool: PostgresPool;
}

/** Beyond this many missed events, reloading a canvas is faster than catching up. */
const MAX_MISSED_EVENTS = 5000;

/**
 * Changes no row. The insert fails in a read-only session, and runs `check_writer_format`. The
 * series exceeds `work_mem`, so it is written to a temporary file, which fails on a full disk.
 */
const WRITE_PROBE_SQL = `${DECLARE_FORMAT_SQL};
  INSERT INTO gesso.events SELECT * FROM gesso.events WHERE false;
  SET LOCAL work_mem = '64kB';
  SELECT count(*) FROM generate_series(1, 10000) WHERE current_setting('temp_file_limit') <> '0'`;

/**
 * Opens a log store that several servers can share. An advisory lock serializes each canvas's commits.
 *
 * @param options The connection URL and pool settings.
 */
export async function openPostgresStore(options: PostgresOptions): Promise<PostgresStore> {
  assertStringOption(options, "url", "a string such as postgres://user@host/database");
  const { url, connections = 20, readonly = false, logger } = options;
  // A commit holds its connection during `prepareBatch`. With one pool, commits that wait for a
  // lock would starve reads, and commits that wait for a read would deadlock.
  const poolSize = Math.max(1, Math.floor(connections / 2));
  const { openPostgresPool } = await import("./pool.ts");
  const readPool = openPostgresPool(url, poolSize, logger);
  const writePool = openPostgresPool(url, poolSize, logger);
  const close = async (): Promise<void> =>
    void (await Promise.all([readPool.close(), writePool.close()]));
  const format = await migratePostgres(writePool, readonly).catch(async (error) => {
    await close();
    if (!error.cause || error instanceof StorageUnwritableError) throw error;
    throw new Error(
      `Cannot connect to the database: ${error.cause.message || error.cause.code}. Check the database URL.`,
    );
  });

  // Behind a pooler, both pools share its connections. If commits held them all while they waited
  // for reads, they would deadlock, so a read within `prepareBatch` uses its commit's connection.
  const commitContext = new AsyncLocalStorage<{ query: PostgresQuery }>();
  const queryInContext: PostgresQuery = (text, values) =>
    (commitContext.getStore() ?? readPool).query(text, values);

  return {
    ...createPostgresReader(queryInContext, format),
    ...createPostgresCatalog(readPool, format),
    settings: createPostgresSettings(readPool.query),
    pool: readPool,
    checkWritable: async () => void (await readPool.query(WRITE_PROBE_SQL)),
    close,
    [Symbol.asyncDispose]: close,

    createCanvas: (record, event) =>
      writePool.transaction(formatLockName(record.key), async (query, send) => {
        const [insertedRow] = await query<{ ref: number }>(
          `INSERT INTO gesso.canvases (key, tenant, id, changed_at) VALUES ($1, $2, $3, 0)
           ON CONFLICT (key) DO UPDATE SET changed_at = 0 WHERE canvases.state IS NULL RETURNING ref`,
          [record.key, record.state.tenant ?? "", record.state.id],
        );
        const initialBatch = { events: [event], operations: [], record, stateChanged: true };
        if (insertedRow) appendPostgresBatch(send, insertedRow.ref, initialBatch);
        return insertedRow !== undefined;
      }),

    commit: (cachedRecord, prepareBatch) =>
      writePool.transaction(formatLockName(cachedRecord.key), async (query, send) => {
        const [canvas] = await query<{ ref: number; heads: string }>(
          "SELECT ref, heads FROM gesso.canvases WHERE key = $1 AND epoch = $2",
          [cachedRecord.key, cachedRecord.state.epoch],
        );
        if (!canvas) throw createCanvasNotFoundError(cachedRecord.state.id);
        const log = createPostgresReader(query, format);
        const missedEvents = await loadMissedEvents(
          cachedRecord,
          JSON.parse(canvas.heads).head,
          log,
        );
        const context = { query };
        const batch = await commitContext
          .run(context, prepareBatch, missedEvents, log)
          .finally(() => {
            // Work that `prepareBatch` started can outlive the transaction.
            context.query = readPool.query;
          });
        if (batch) appendPostgresBatch(send, canvas.ref, batch);
        if (batch?.newKey) await movePostgresCanvas(query, batch.record, batch.newKey);
      }),

    deleteCanvas: (requestedKey) =>
      writePool.transaction(formatLockName(requestedKey), async (query) => {
        // This row lock waits for a concurrent `saveSnapshot`.
        const [canvas] = await query<{ key: string }>(
          `SELECT key FROM gesso.canvases WHERE ref = ${POSTGRES_CANVAS_REF_SQL} AND state NOTNULL FOR UPDATE`,
          [requestedKey],
        );
        if (!canvas) return false;
        const { key } = canvas;
        for (const table of ["events", "spans", "operations", "snapshots", "chunks"]) {
          await query(`DELETE FROM gesso.${table} WHERE canvas = ${POSTGRES_CANVAS_REF_SQL}`, [
            key,
          ]);
        }
        await query("DELETE FROM gesso.members WHERE key = $1", [key]);
        await query(
          `UPDATE gesso.canvases SET state = NULL, heads = NULL, epoch = NULL, change = NULL,
             touched = DEFAULT, changed_at = $2 WHERE key = $1`,
          [key, Date.now()],
        );
        // A trashed canvas already has a tombstone, under its live key.
        await query(`DELETE FROM gesso.canvases WHERE key = $1 AND ${IS_TRASH_KEY_SQL}`, [key]);
        return true;
      }),

    saveSnapshot: ({ key, state, head }, chunks) =>
      writePool.transaction(`snapshot ${key}`, async (query) => {
        // A snapshot that predates a compaction holds deleted content. The lock waits for a
        // concurrent compaction, so that the next statement sees its event.
        await query("SELECT FROM gesso.canvases WHERE key = $1 FOR KEY SHARE", [key]);
        // Two servers can chunk the same state differently, so only the first may insert chunks.
        const [snapshotRow] = await query<{ canvas: number }>(
          `INSERT INTO gesso.snapshots
           SELECT ref, $3, $4 FROM gesso.canvases WHERE key = $1 AND epoch = $2 AND NOT EXISTS (
             SELECT FROM gesso.events WHERE canvas = ref AND seq > $3 AND kind = 'compacted'
           )
           ON CONFLICT DO NOTHING RETURNING canvas`,
          [key, state.epoch, head.seq, chunks.length],
        );
        if (!snapshotRow) return;
        for (const [position, { checksum, stateVector, update }] of chunks.entries()) {
          await query("INSERT INTO gesso.chunks VALUES ($1, $2, $3, $4, $5, $6)", [
            snapshotRow.canvas,
            head.seq,
            position,
            checksum,
            stateVector,
            update,
          ]);
        }
      }),
  };
}

/** All canvases with one id share a lock, so that a move out of the trash excludes a create. */
function formatLockName(key: string): string {
  return `canvas ${toLiveKey(key)}`;
}

/** Returns the events between `cachedRecord.head` and `head`. Throws if the caller must reload. */
async function loadMissedEvents(
  cachedRecord: CanvasRecord,
  head: LogHead,
  log: LogReader,
): Promise<LogEvent[]> {
  if (head.hash === cachedRecord.head.hash) return [];
  const range = { after: cachedRecord.head.seq, until: head.seq };
  const isWithinLimit = range.until - range.after <= MAX_MISSED_EVENTS;
  const missedEvents = isWithinLimit
    ? await log.listEvents(cachedRecord.key, {
        ...range,
        limit: MAX_MISSED_EVENTS,
        withUpdates: true,
      })
    : [];
  if (continuesChain(cachedRecord.head, missedEvents)) return missedEvents;
  throw new Error(
    `Cannot catch up canvas "${cachedRecord.key}" from sequence ${range.after} to ${range.until}: its log was restored or compacted, or is too far ahead. Reload the canvas.`,
  );
}

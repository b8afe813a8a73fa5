import type Database from "better-sqlite3";
import { StorageUnwritableError, toUnwritableError } from "../../common/errors.ts";
import { openSqliteDatabase } from "./database.ts";
import {
  getAvailableBytes,
  isDiskFull,
  MAX_UNCHECKPOINTED_BYTES,
  releaseReservedSpace,
  reserveSpace,
} from "./disk-space.ts";
import { createStatementCache, type PrepareStatement } from "./statements.ts";

const COMMITS_PER_CHECKPOINT = 250;
/** The initial number of rows or pages that one transaction frees on a full disk. */
const MAX_FREE_BATCH_SIZE = 16_384;
/** `events` is last, so that its rows mark an interrupted deletion. */
const CANVAS_TABLES = ["chunks", "snapshots", "operations", "spans", "events"];
/** Below this much available space, a deletion runs in batches and shrinks the database file. */
const LOW_SPACE_BYTES = 64 * 1024 * 1024;
/** The deleted canvases that still have events. The recursion does one index seek for each canvas. */
const DELETED_REFS_SQL = `
  WITH RECURSIVE logs (ref) AS (
    SELECT min(canvas) FROM events
    UNION ALL SELECT (SELECT min(canvas) FROM events WHERE canvas > ref) FROM logs WHERE ref NOTNULL
  )
  SELECT ref FROM logs WHERE ref NOTNULL EXCEPT SELECT ref FROM canvases WHERE state NOTNULL`;

/** A SQLite connection that recovers from a full disk and from a read-only file. */
export class SqliteConnection {
  readonly format: number;
  readonly close: () => void;

  readonly #directory: string;
  readonly #reopen: () => Database.Database;
  readonly #pageBytes: number;
  #db: Database.Database;
  #prepare: PrepareStatement;
  #commitCount = 0;
  #checkpointedPageCount: number;

  constructor(directory: string, readonly = false) {
    const { db, format, reopen, close } = openSqliteDatabase(directory, readonly);
    this.format = format;
    this.close = close;
    this.#directory = directory;
    this.#reopen = reopen;
    this.#db = db;
    this.#prepare = createStatementCache(db);
    this.#pageBytes = this.#readPragma("page_size");
    this.#checkpointedPageCount = this.#readPragma("page_count");
  }

  readonly prepare: PrepareStatement = (text) => this.#prepare(text);

  get isInTransaction(): boolean {
    return this.#db.inTransaction;
  }

  get #canShrink(): boolean {
    return this.#readPragma("auto_vacuum") > 0 && this.#readPragma("freelist_count") > 0;
  }

  /** Runs `write` in a transaction, or in a savepoint if one is already open. */
  runTransaction<T>(write: () => T): T {
    if (this.isInTransaction) return this.#runAtomically(write, "SAVEPOINT write", "RELEASE write");
    try {
      return this.#runAtomically(
        () => {
          const result = write();
          this.#planCheckpoint();
          return result;
        },
        "BEGIN IMMEDIATE",
        "COMMIT",
      );
    } catch (cause) {
      const error = toUnwritableError(cause);
      // The WAL keeps the size that the rolled back transaction gave it.
      if (error?.reason === "disk_full") this.#checkpointWal("TRUNCATE");
      // SQLite decides when it opens a file whether that is writable.
      if (error?.reason === "read_only" && !this.#db.readonly) {
        this.#db = this.#reopen();
        this.#prepare = createStatementCache(this.#db);
      }
      throw error ?? cause;
    }
  }

  /** A write alone does not detect a full disk, because it can reuse space in the WAL. */
  assertDiskSpace(): void {
    if (isDiskFull(this.#directory)) throw new StorageUnwritableError("disk_full");
  }

  /** Throws a `StorageUnwritableError` if a write would fail. */
  checkWritable(): void {
    if (isDiskFull(this.#directory) && this.#canShrink) this.#runWithReservedSpace(() => {});
    this.assertDiskSpace();
    this.runTransaction(() => {
      reserveSpace(this.#directory);
      this.#db.pragma(`user_version = ${this.format}`);
    });
  }

  /**
   * Deletes a canvas, even on a full disk.
   *
   * @param writeTombstone Marks the canvas as deleted, and returns its primary key if it existed.
   */
  eraseCanvas(writeTombstone: () => number | undefined): void {
    try {
      if (getAvailableBytes(this.#directory) >= LOW_SPACE_BYTES) {
        this.runTransaction(() => this.deleteCanvasRows(writeTombstone()));
        return;
      }
    } catch (error) {
      if (!isDiskFullError(error)) throw error;
    }
    // One transaction needs about as much WAL space as the rows that it deletes. With the tombstone
    // first, an interruption leaves only unreachable rows, which the next call deletes.
    this.#runWithReservedSpace(() => this.runTransaction(writeTombstone));
  }

  deleteCanvasRows(canvasRef: number | undefined): void {
    if (canvasRef === undefined) return;
    for (const table of CANVAS_TABLES)
      this.prepare(`DELETE FROM ${table} WHERE canvas = ?`).run([canvasRef]);
  }

  /** Runs `write`, deletes the rows of all deleted canvases, and returns free pages to the disk. */
  #runWithReservedSpace(write: () => void): void {
    releaseReservedSpace(this.#directory);
    try {
      this.#checkpointWal("TRUNCATE");
      write();
      for (const canvasRef of this.prepare<number>(DELETED_REFS_SQL).pluck().all([])) {
        for (const table of CANVAS_TABLES) {
          const deleteSql = `DELETE FROM ${table} WHERE canvas = ? LIMIT ?`;
          this.#runInBatches((size) => this.prepare(deleteSql).run([canvasRef, size]).changes);
        }
      }
      // Has no effect on a database without `auto_vacuum`, which reuses its free pages instead.
      this.#runInBatches((size) => {
        const pageCount = this.#readPragma("page_count");
        this.#db.exec(`PRAGMA incremental_vacuum(${size})`);
        return pageCount - this.#readPragma("page_count");
      });
    } finally {
      reserveSpace(this.#directory);
    }
  }

  /** Commits `runBatch` until it returns 0, and reduces `size` whenever the WAL does not fit. */
  #runInBatches(runBatch: (size: number) => number): void {
    for (let size = MAX_FREE_BATCH_SIZE; ;) {
      try {
        if (!this.runTransaction(() => runBatch(size))) return;
        this.#checkpointWal("TRUNCATE");
      } catch (error) {
        if (size === 1 || !isDiskFullError(error)) throw error;
        size /= 4;
      }
    }
  }

  #runAtomically<T>(write: () => T, beginSql: string, commitSql: string): T {
    const rollbackSql = this.isInTransaction ? `ROLLBACK TO write; ${commitSql}` : "ROLLBACK";
    this.prepare(beginSql).run([]);
    try {
      const result = write();
      this.prepare(commitSql).run([]);
      return result;
    } catch (error) {
      // Some errors, such as SQLITE_FULL, abort the whole transaction.
      if (this.isInTransaction) this.#db.exec(rollbackSql);
      throw error;
    }
  }

  /**
   * New pages take space in the WAL and then in the database. If their checkpoint did not fit, the
   * WAL could never be truncated, and no deletion would have space.
   */
  #planCheckpoint(): void {
    const growthBytes =
      (this.#readPragma("page_count") - this.#checkpointedPageCount) * this.#pageBytes;
    const isLargeGrowth = growthBytes > MAX_UNCHECKPOINTED_BYTES;
    if (isLargeGrowth && getAvailableBytes(this.#directory) < 2 * growthBytes)
      throw new StorageUnwritableError("disk_full");
    // An automatic checkpoint runs inside a commit, and delays its response by two more fsyncs.
    if (++this.#commitCount % COMMITS_PER_CHECKPOINT === 0 || isLargeGrowth)
      setImmediate(() => this.#checkpointWal("PASSIVE"));
  }

  #checkpointWal(mode: "PASSIVE" | "TRUNCATE"): void {
    try {
      this.#db.pragma(`wal_checkpoint(${mode})`);
      this.#checkpointedPageCount = this.#readPragma("page_count");
    } catch {
      // The WAL still has the data. If the disk is full, the next commit reports the error.
    }
  }

  #readPragma(name: string): number {
    return this.prepare<number>(`PRAGMA ${name}`).pluck().get([]) as number;
  }
}

function isDiskFullError(error: unknown): boolean {
  return toUnwritableError(error)?.reason === "disk_full";
}

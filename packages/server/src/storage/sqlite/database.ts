import { existsSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { lockDataDirectory } from "./directory-lock.ts";
import { isDiskFull, releaseReservedSpace } from "./disk-space.ts";

/** The format version is the number of applied migrations. Never edit one: append a new one. */
const migrations = [
  `CREATE TABLE canvases (
     ref INTEGER PRIMARY KEY,
     key TEXT NOT NULL UNIQUE,
     tenant TEXT NOT NULL,
     id TEXT NOT NULL,
     change INTEGER NOT NULL UNIQUE, -- its place in the change feed
     changed_at INTEGER NOT NULL,
     heads TEXT,
     state TEXT                      -- NULL once the canvas is deleted
   );
   CREATE TABLE members (
     tenant TEXT NOT NULL,
     user TEXT NOT NULL,
     key TEXT NOT NULL,
     PRIMARY KEY (tenant, user, key)
   ) WITHOUT ROWID;
   CREATE INDEX members_by_canvas ON members (key);
   CREATE TABLE events (
     canvas INTEGER NOT NULL,
     seq INTEGER NOT NULL,
     at INTEGER NOT NULL,
     kind TEXT NOT NULL,
     person TEXT NOT NULL,
     agent TEXT,
     operation_id TEXT,
     previous_hash TEXT NOT NULL,
     hash TEXT NOT NULL,
     node_ids TEXT NOT NULL,
     detail TEXT NOT NULL,
     yjs_update BLOB,
     UNIQUE (canvas, seq)
   );
   CREATE INDEX events_by_operation ON events (canvas, operation_id, seq)
     WHERE operation_id IS NOT NULL;
   CREATE TABLE operations (
     canvas INTEGER NOT NULL,
     operation_id TEXT NOT NULL,
     row TEXT NOT NULL,
     UNIQUE (canvas, operation_id)
   );
   CREATE TABLE snapshots (
     canvas INTEGER NOT NULL,
     seq INTEGER NOT NULL,
     chunk_count INTEGER NOT NULL,
     PRIMARY KEY (canvas, seq)
   ) WITHOUT ROWID;
   CREATE TABLE chunks (
     canvas INTEGER NOT NULL,
     seq INTEGER NOT NULL,
     position INTEGER NOT NULL,
     checksum INTEGER NOT NULL,
     ends BLOB NOT NULL,
     yjs_update BLOB NOT NULL,
     UNIQUE (canvas, seq, position)
   );`,
  `CREATE TABLE spans (
     canvas INTEGER NOT NULL,
     seq INTEGER NOT NULL,           -- of the event before it
     node_ids TEXT NOT NULL,
     UNIQUE (canvas, seq)
   );`,
  `-- Format 3 also adds document entries that a server of format 2 would misread.
   CREATE TABLE feed_generations (id TEXT PRIMARY KEY, last_position INTEGER NOT NULL) WITHOUT ROWID;
   INSERT INTO feed_generations SELECT '', coalesce(max(change), 0) FROM canvases;`,
];

export function openSqliteDatabase(
  directory: string,
  readonly = false,
): {
  db: Database.Database;
  format: number;
  /** Replaces `db` by a new connection, without releasing the directory lock. */
  reopen(): Database.Database;
  close(): void;
} {
  const databasePath = join(directory, "gesso.db");
  if (readonly && !existsSync(databasePath)) {
    throw new Error(
      `${directory} contains no Gesso data. Pass the server's data directory as --data.`,
    );
  }
  const lock = readonly ? undefined : lockDataDirectory(directory);
  let db: Database.Database | undefined;
  const close = (): void => {
    db?.close();
    lock?.close();
  };
  const reopen = (): Database.Database => {
    db?.close();
    db = new Database(databasePath);
    configureAndMigrate(db, migrations.length);
    return db;
  };
  try {
    // Opening creates the WAL and its index, and a server must start so that it can delete.
    if (!readonly && isDiskFull(directory)) releaseReservedSpace(directory);
    db = new Database(databasePath, { readonly });
    const version = db.pragma("user_version", { simple: true }) as number;
    if (version > migrations.length) {
      throw new Error(
        `${databasePath} has format ${version}, but this version supports formats up to ${migrations.length}. Upgrade Gesso.`,
      );
    }
    if (!readonly) configureAndMigrate(db, version);
    return { db, format: readonly ? version : migrations.length, reopen, close };
  } catch (error) {
    close();
    throw error;
  }
}

function configureAndMigrate(db: Database.Database, version: number): void {
  // Lets the file shrink on a full disk. An existing database is converted only by VACUUM.
  if (!version) db.pragma("auto_vacuum = INCREMENTAL");
  db.pragma("journal_mode = WAL");
  db.pragma("synchronous = FULL");
  // A fallback for large writes: `SqliteConnection` checkpoints earlier, between commits.
  db.pragma("wal_autocheckpoint = 4000");
  if (version === migrations.length) return;
  db.transaction(() => {
    for (const migration of migrations.slice(version)) db.exec(migration);
    db.pragma(`user_version = ${migrations.length}`);
  })();
}

import type { PostgresPool, PostgresQuery } from "./pool.ts";
import { assertDataPrivileges, assertMigrationPrivileges } from "./privileges.ts";

/** The format version is the number of applied migrations. Never edit one: append a new one. */
const migrations = [
  `CREATE TABLE gesso.settings (name text PRIMARY KEY, value text NOT NULL);
   INSERT INTO gesso.settings VALUES ('format', '0'), ('id', gen_random_uuid());

   CREATE TABLE gesso.feeds (tenant text PRIMARY KEY, last_place bigint NOT NULL);

   CREATE TABLE gesso.canvases (
     ref bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
     key text COLLATE "C" NOT NULL UNIQUE,
     tenant text COLLATE "C" NOT NULL,
     id text NOT NULL,
     change bigint,            -- its place in the change feed; NULL until a reader gives it one
     touched timestamptz NOT NULL DEFAULT clock_timestamp(),
     changed_at bigint NOT NULL,
     epoch text,
     heads text,
     state text                -- NULL once the canvas is deleted
   ) WITH (fillfactor = 70);
   CREATE INDEX canvases_by_change ON gesso.canvases (tenant, change);
   CREATE INDEX canvases_by_tenant ON gesso.canvases (tenant, key);
   CREATE TABLE gesso.members (
     tenant text COLLATE "C",
     person text COLLATE "C",
     key text COLLATE "C",
     PRIMARY KEY (tenant, person, key)
   );
   CREATE INDEX members_by_canvas ON gesso.members (key);

   -- JSON is kept as text: jsonb would reorder the keys that the hash covers.
   CREATE TABLE gesso.events (
     canvas bigint,
     seq bigint,
     at bigint NOT NULL,
     kind text NOT NULL,
     person text NOT NULL,
     agent text,
     operation_id text COLLATE "C",
     previous_hash text NOT NULL,
     hash text NOT NULL,
     node_ids text NOT NULL,
     detail text NOT NULL,
     yjs_update bytea,
     PRIMARY KEY (canvas, seq)
   );
   CREATE INDEX events_by_operation ON gesso.events (canvas, operation_id, seq)
     WHERE operation_id IS NOT NULL;
   CREATE TABLE gesso.operations (
     canvas bigint,
     operation_id text COLLATE "C",
     row text NOT NULL,
     PRIMARY KEY (canvas, operation_id)
   );
   CREATE TABLE gesso.snapshots (
     canvas bigint,
     seq bigint,
     chunk_count integer NOT NULL,
     PRIMARY KEY (canvas, seq)
   );
   CREATE TABLE gesso.chunks (
     canvas bigint,
     seq bigint,
     position integer,
     checksum bigint NOT NULL,
     ends bytea NOT NULL,
     yjs_update bytea NOT NULL,
     PRIMARY KEY (canvas, seq, position)
   );

   CREATE TABLE gesso.assets (scope text, name text, bytes bigint NOT NULL, PRIMARY KEY (scope, name));
   CREATE TABLE gesso.asset_parts (
     scope text,
     name text,
     start bigint,
     data bytea NOT NULL,
     PRIMARY KEY (scope, name, start)
   );
   ALTER TABLE gesso.asset_parts ALTER data SET STORAGE EXTERNAL;`,
  `CREATE TABLE gesso.spans (
     canvas bigint,
     seq bigint,               -- of the event before it
     node_ids text NOT NULL,
     PRIMARY KEY (canvas, seq)
   );`,
  // Format 3 adds document entries that a server of format 2 would misread. A server checks the
  // format only at startup, so this trigger rejects the commits of one that is still running.
  `CREATE FUNCTION gesso.check_writer_format() RETURNS trigger LANGUAGE plpgsql AS $$
   DECLARE stored_format text := (SELECT value FROM gesso.settings WHERE name = 'format');
   BEGIN
     IF current_setting('gesso.format', true) IS DISTINCT FROM stored_format THEN
       RAISE 'The database was migrated to format %, which this server does not support. Upgrade Gesso.',
         stored_format USING ERRCODE = 'operator_intervention';
     END IF;
     RETURN NULL;
   END $$;
   CREATE TRIGGER check_writer_format BEFORE INSERT ON gesso.events
     FOR EACH STATEMENT EXECUTE FUNCTION gesso.check_writer_format();
   CREATE TABLE gesso.feed_generations (id text PRIMARY KEY, last_position bigint NOT NULL);
   INSERT INTO gesso.feed_generations SELECT '', coalesce(max(last_place), 0) FROM gesso.feeds;`,
];

/** Must precede an insert into `gesso.events` in its transaction: see `check_writer_format`. */
export const DECLARE_FORMAT_SQL = `SET LOCAL gesso.format = ${migrations.length}`;

/** Thrown by a read-only open of a database that has no schema yet. */
export class EmptyDatabaseError extends Error {}

/**
 * Applies pending migrations and returns the resulting format version. When servers start
 * concurrently, one migrates while the others wait for the lock.
 */
export async function migratePostgres(pool: PostgresPool, readonly: boolean): Promise<number> {
  await assertDataPrivileges(pool.query, readonly);
  const format = await readFormatVersion(pool.query);
  // A read-only store keeps an older format, so that it can be backed up before the upgrade.
  if (format === migrations.length || (readonly && format)) return format;
  if (readonly)
    throw new EmptyDatabaseError("The database contains no Gesso data. Check the database URL.");
  await pool.transaction("migrate", async (query) => {
    const [database] = await query<{ server_encoding: string }>("SHOW server_encoding");
    if (!/^(UTF8|SQL_ASCII)$/.test(database?.server_encoding ?? "")) {
      throw new Error(
        `The database encoding ${database?.server_encoding} cannot store all Unicode text. Create the database with ENCODING 'UTF8'.`,
      );
    }
    await assertMigrationPrivileges(query);
    // `IF NOT EXISTS` would require CREATE on the database even if the schema exists.
    if (!(await query("SELECT FROM pg_namespace WHERE nspname = 'gesso'")).length)
      await query("CREATE SCHEMA gesso");
    for (const migration of migrations.slice(await readFormatVersion(query)))
      await query(migration);
    await query("UPDATE gesso.settings SET value = $1 WHERE name = 'format'", [migrations.length]);
  });
  return migrations.length;
}

async function readFormatVersion(query: PostgresQuery): Promise<number> {
  const tableExistsSql =
    "SELECT FROM pg_tables WHERE schemaname = 'gesso' AND tablename = 'settings'";
  if (!(await query(tableExistsSql)).length) return 0;
  const [row] = await query<{ value: string }>(
    "SELECT value FROM gesso.settings WHERE name = 'format'",
  );
  const format = Number(row?.value);
  if (format <= migrations.length) return format;
  throw new Error(
    `The database has format ${format}, but this version supports formats up to ${migrations.length}. Upgrade Gesso.`,
  );
}

import type Database from "better-sqlite3";
import { formatKeyConditionSql } from "../keys.ts";

/** A subquery for the primary key of the canvas whose key or epoch key is `@key`. */
export const SQLITE_CANVAS_REF_SQL = `(SELECT ref FROM canvases WHERE ${formatKeyConditionSql("@key", "(state ->> 'epoch')")})`;

/** At least the current time, so that a cursor from before a restore skips no later change. */
export const NEXT_FEED_POSITION_SQL =
  "(SELECT max(coalesce(max(change), 0) + 1, CAST(unixepoch('subsec') * 100000 AS INTEGER)) FROM canvases)";

export type PrepareStatement = <Row = unknown>(text: string) => Database.Statement<[object], Row>;

/** Returns a `prepare` function that caches each statement by its SQL text. */
export function createStatementCache(db: Database.Database): PrepareStatement {
  const statements = new Map<string, Database.Statement>();
  return <Row>(text: string) => {
    const statement = statements.get(text) ?? db.prepare(text);
    statements.set(text, statement);
    return statement as Database.Statement<[object], Row>;
  };
}

import { createHash } from "node:crypto";
import { GessoError } from "@gesso/protocol";
import pg from "pg";
import type { Logger } from "pino";
import { toUnwritableError } from "../../common/errors.ts";

export type PostgresQuery = <Row = unknown>(text: string, values?: unknown[]) => Promise<Row[]>;

/** Pipelines a statement without awaiting its result. If it fails, the transaction fails. */
export type SendStatement = (text: string, values?: unknown[]) => void;

export interface PostgresPool {
  /** Runs one statement on any connection of the pool. */
  query: PostgresQuery;
  /** Runs `callback` in a transaction that holds the database-wide advisory lock `lockName`. */
  transaction<T>(
    lockName: string,
    callback: (query: PostgresQuery, send: SendStatement) => Promise<T>,
  ): Promise<T>;
  close(): Promise<void>;
}

/** Applies both to opening a connection and to waiting for a free one in the pool. */
const CONNECT_TIMEOUT_MS = 10_000;
/** A server that hangs or is partitioned loses its locks after this timeout. */
const IDLE_TRANSACTION_TIMEOUT_MS = 30_000;
/** The database is treated as unavailable if a query gets no response within this timeout. */
const QUERY_TIMEOUT_MS = 300_000;

/** Overrides defaults: reads must see commits that preceded the lock, and commits be durable. */
const BEGIN_SQL = `BEGIN ISOLATION LEVEL READ COMMITTED;
  SET LOCAL idle_in_transaction_session_timeout = ${IDLE_TRANSACTION_TIMEOUT_MS};
  SET LOCAL lock_timeout = ${IDLE_TRANSACTION_TIMEOUT_MS * 2};
  SELECT set_config('synchronous_commit', 'on', true)
    WHERE current_setting('synchronous_commit') = 'off'`;

/** SQLSTATE classes for connection exceptions, insufficient resources and operator intervention. */
const TRANSIENT_SQLSTATE_PATTERN = /^(08|53|57)/;

export function openPostgresPool(
  url: string,
  maxConnections: number,
  logger: Logger | undefined,
): PostgresPool {
  const types = new pg.TypeOverrides();
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    application_name: "gesso",
    max: maxConnections,
    types,
    pipeline: true,
    keepAlive: true,
    keepAliveInitialDelayMillis: CONNECT_TIMEOUT_MS,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    query_timeout: QUERY_TIMEOUT_MS,
    onConnect: inspectConnection,
  });
  pool.on("error", ({ message }) => logger?.warn({ message }, "database connection lost"));
  // A checked-out client reports a lost connection through its next query, so ignore the event.
  pool.on("connect", (client) => client.on("error", () => {}));

  function rethrowQueryError(cause: unknown): never {
    const unwritableError = toUnwritableError(cause);
    if (unwritableError) throw unwritableError;
    if (cause instanceof pg.DatabaseError && !TRANSIENT_SQLSTATE_PATTERN.test(cause.code ?? ""))
      throw cause;
    const message = "The database is unavailable. Retry the request.";
    throw new GessoError("unavailable", message, undefined, { cause });
  }

  return {
    async query<Row>(text: string, values?: unknown[]) {
      const client = await pool.connect().catch(rethrowQueryError);
      try {
        const rows = await createQueryFunction(client)<Row>(text, values);
        client.release(readOnlyClients.has(client));
        return rows;
      } catch (error) {
        client.release(true);
        return rethrowQueryError(error);
      }
    },

    async transaction(lockName, callback) {
      const client = await pool.connect().catch(rethrowQueryError);
      const lockId = createHash("sha256").update(`gesso ${lockName}`).digest().readBigInt64BE();
      // Loading a very large canvas can take longer than IDLE_TRANSACTION_TIMEOUT_MS.
      const keepAliveTimer = setInterval(
        () => client.query("SELECT").catch(() => {}),
        IDLE_TRANSACTION_TIMEOUT_MS / 3,
      );
      try {
        const query = createQueryFunction(client);
        const pipelinedQueries: Promise<unknown>[] = [];
        const send: SendStatement = (text, values) => {
          pipelinedQueries.push(query(text, values));
          pipelinedQueries.at(-1)?.catch(() => {});
        };
        // Statements are pipelined, so that a commit takes only two round trips.
        send(`${BEGIN_SQL}; SELECT pg_advisory_xact_lock(${lockId})`);
        const queryLocked: PostgresQuery = async <Row>(text: string, values?: unknown[]) =>
          (await Promise.all([query<Row>(text, values), pipelinedQueries[0]]))[0];
        const result = await callback(queryLocked, send);
        clearInterval(keepAliveTimer);
        const [{ command }] = await Promise.all([
          client.query("COMMIT"),
          ...pipelinedQueries,
        ]).catch(rethrowQueryError);
        // After a failed statement, COMMIT raises no error and reports ROLLBACK.
        if (command !== "COMMIT")
          throw new Error(`Transaction "${lockName}" was rolled back after a failed statement.`);
        client.release(readOnlyClients.has(client));
        return result;
      } catch (error) {
        // Destroying the connection rolls back. Unlike ROLLBACK, it cannot hang during an outage.
        client.release(true);
        throw toUnwritableError(error) ?? error;
      } finally {
        clearInterval(keepAliveTimer);
      }
    },

    close: () => pool.end(),
  };
}

const statementNames = new Map<string, string>();
/** Connections with a session of their own. A pooler can run each transaction in another one. */
const directClients = new WeakSet<pg.ClientBase>();
/** These are not reused, because a session can stay read-only after its database is writable. */
const readOnlyClients = new WeakSet<pg.ClientBase>();

async function inspectConnection(client: pg.ClientBase & { processID?: number }): Promise<void> {
  const { rows } = await client.query<{ pid: number; read_only: string }>(
    "SELECT pg_backend_pid() AS pid, current_setting('transaction_read_only') AS read_only",
  );
  // A pooler reports a process id of its own at startup, to route cancel requests.
  if (rows[0]?.pid === client.processID) directClients.add(client);
  if (rows[0]?.read_only === "on") readOnlyClients.add(client);
}

function createQueryFunction(client: pg.PoolClient): PostgresQuery {
  return async <Row>(text: string, values?: unknown[]) => {
    if (!values) return (await client.query(text)).rows as Row[];
    const name = directClients.has(client) ? getStatementName(text) : undefined;
    return (await client.query({ name, text, values: values.map(replaceNulCharacters) }))
      .rows as Row[];
  };
}

/** PostgreSQL prepares a named statement once for each session. */
function getStatementName(text: string): string {
  return statementNames.getOrInsertComputed(text, () => `gesso_${statementNames.size}`);
}

/** `text` rejects NUL. Stored names have no control characters, so U+0001 also matches none. */
function replaceNulCharacters(value: unknown): unknown {
  return typeof value === "string" ? value.replaceAll("\0", "\x01") : value;
}

import type { PostgresQuery } from "./pool.ts";

const SCHEMA_TABLES_SQL = `pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
  WHERE nspname = 'gesso' AND relkind = 'r'`;
const TABLE_NAMES_SQL = "string_agg('gesso.' || relname, ', ' ORDER BY relname)";

/** Throws unless the current role can read, and unless `readonly` write, all existing tables. */
export async function assertDataPrivileges(query: PostgresQuery, readonly: boolean): Promise<void> {
  const privileges = readonly ? "SELECT" : "SELECT, INSERT, UPDATE, DELETE";
  await assertNoMissingPrivileges(
    query,
    "use the database",
    `${selectMissingSchemaPrivilege("USAGE")}
     UNION ALL SELECT privilege || ' on ' || ${TABLE_NAMES_SQL}
       FROM unnest('{${privileges}}'::text[]) privilege, ${SCHEMA_TABLES_SQL}
       AND NOT has_table_privilege(pg_class.oid, privilege) GROUP BY privilege`,
  );
}

/** Throws unless the current role can create the schema if it is missing, and alter its contents. */
export async function assertMigrationPrivileges(query: PostgresQuery): Promise<void> {
  await assertNoMissingPrivileges(
    query,
    "create or migrate the schema gesso",
    `SELECT 'CREATE on database ' || current_database()
       WHERE to_regnamespace('gesso') IS NULL AND NOT has_database_privilege(current_database(), 'CREATE')
     UNION ALL ${selectMissingSchemaPrivilege("CREATE")}
     UNION ALL SELECT 'ownership of ' || ${TABLE_NAMES_SQL} FROM ${SCHEMA_TABLES_SQL}
       AND NOT pg_has_role(relowner, 'USAGE') HAVING count(*) > 0`,
  );
}

function selectMissingSchemaPrivilege(privilege: string): string {
  return `SELECT '${privilege} on schema gesso' FROM pg_namespace
    WHERE nspname = 'gesso' AND NOT has_schema_privilege(oid, '${privilege}')`;
}

/** `selectSql` returns one row for each missing privilege, with its description. */
async function assertNoMissingPrivileges(
  query: PostgresQuery,
  action: string,
  selectSql: string,
): Promise<void> {
  const rows = await query<{ role: string; privilege: string }>(
    `SELECT current_user AS role, privilege FROM (${selectSql}) missing (privilege)`,
  );
  if (!rows[0]) return;
  const privileges = rows.map(({ privilege }) => privilege).join("; ");
  throw new Error(
    `Cannot ${action}: role "${rows[0].role}" lacks ${privileges}. Grant that, or connect as another role.`,
  );
}

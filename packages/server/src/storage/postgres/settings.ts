import type { PostgresQuery } from "./pool.ts";

/** Key-value settings that all servers on one database share. */
export interface PostgresSettings {
  get(name: string): Promise<string | undefined>;
  /** Deletes the setting if `value` is undefined. */
  set(name: string, value: string | undefined): Promise<void>;
  /** Returns the value, storing `createValue()` if it is unset. In a race, the first write wins. */
  ensure(name: string, createValue: () => string): Promise<string>;
}

export function createPostgresSettings(query: PostgresQuery): PostgresSettings {
  type Row = { value: string };
  const getSetting = async (name: string): Promise<string | undefined> =>
    (await query<Row>("SELECT value FROM gesso.settings WHERE name = $1", [name]))[0]?.value;
  const upsertSetting = async (
    name: string,
    value: string,
    conflictWinner: "excluded" | "settings",
  ) => {
    const [row] = await query<Row>(
      `INSERT INTO gesso.settings VALUES ($1, $2)
       ON CONFLICT (name) DO UPDATE SET value = ${conflictWinner}.value RETURNING value`,
      [name, value],
    );
    return (row as Row).value;
  };
  return {
    get: getSetting,
    async set(name, value) {
      if (value === undefined) await query("DELETE FROM gesso.settings WHERE name = $1", [name]);
      else await upsertSetting(name, value, "excluded");
    },
    ensure: async (name, createValue) =>
      (await getSetting(name)) ?? upsertSetting(name, createValue(), "settings"),
  };
}

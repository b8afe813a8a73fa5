import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { GessoError } from "@gesso/protocol";
import Database from "better-sqlite3";

/** Takes an exclusive file lock, which the operating system releases even after a crash. */
export function lockDataDirectory(directory: string): { close(): void } {
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  const lock = new Database(join(directory, "server.lock"), { timeout: 1000 });
  try {
    lock.pragma("journal_mode = MEMORY");
    return lock.exec("BEGIN EXCLUSIVE");
  } catch (error) {
    lock.close();
    if (!(error instanceof Database.SqliteError) || error.code !== "SQLITE_BUSY") throw error;
    const message = `Another server is using ${directory}. Stop it, or choose another data directory.`;
    throw new GessoError("unavailable", message, undefined, { cause: error });
  }
}

import { join } from "node:path";
import Database from "better-sqlite3";
import { test } from "vitest";
import {
  commonFaults,
  FAULT_TEST_TIMEOUT_MS,
  pollWithLongTimeout,
  runFaultInjection,
} from "../support/fault-injection.ts";
import { createTempDirectory } from "../support/server.ts";

test("on SQLite, faults lose or duplicate no acknowledged or broadcast write", {
  timeout: FAULT_TEST_TIMEOUT_MS,
}, async () => {
  const directory = createTempDirectory();
  const executeSql = (text) =>
    new Database(join(directory, "gesso.db"), { timeout: 30_000 }).exec(text).close();
  const faults = {
    ...commonFaults,
    async "failing appends"({ run }) {
      executeSql(
        "CREATE TRIGGER full BEFORE INSERT ON events BEGIN SELECT RAISE(ABORT, 'full'); END",
      );
      const { retryCount } = run;
      await pollWithLongTimeout(() => run.retryCount).toBeGreaterThan(retryCount + 2);
      executeSql("DROP TRIGGER full");
    },
  };
  await runFaultInjection({ directory, serverCount: 1, faults });
});

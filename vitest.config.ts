import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: [
      "{packages/*/src,scripts}/**/*.test.{ts,tsx}",
      "test/{server,client,agent,cli,docs}/**/*.test.ts",
    ],
    setupFiles: ["test/support/seed.ts"],
    testTimeout: 60_000,
    expect: { poll: { timeout: 15_000, interval: 10 } },
  },
});

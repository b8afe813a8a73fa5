import { defineConfig } from "vitest/config";

// These tests install from a registry, so `pnpm test` does not run them.
export default defineConfig({
  test: {
    include: ["test/install/*.test.ts"],
    testTimeout: 900_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 15_000 } },
  },
});

import { defineConfig } from "vitest/config";
import base from "../../vitest.config.ts";

export default defineConfig({
  test: {
    ...base.test,
    include: ["test/cluster/*.test.ts"],
    hookTimeout: 120_000,
    fileParallelism: false,
  },
});

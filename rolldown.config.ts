import { globSync } from "node:fs";
import { defineConfig, type RolldownOptions } from "rolldown";

const sharedOptions = {
  platform: "neutral",
  logLevel: "warn",
  tsconfig: "./tsconfig.json",
  // Only workspace packages are bundled, so that a consumer loads a single copy of Yjs.
  external: /^(?!@gesso\/)[@\w]/,
  treeshake: { moduleSideEffects: false },
} satisfies RolldownOptions;

export default defineConfig([
  {
    ...sharedOptions,
    input: { cli: "./packages/cli/src/index.ts" },
    output: { dir: "dist", chunkFileNames: "cli/[name]-[hash].js", cleanDir: true },
  },
  {
    ...sharedOptions,
    input: globSync("packages/public/src/*.ts"),
    checks: { ineffectiveDynamicImport: false },
    output: { dir: "dist/lib" },
  },
]);

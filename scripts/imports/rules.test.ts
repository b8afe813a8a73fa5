import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory } from "../../test/support/server.ts";
import { loadSourceModules } from "./modules.ts";
import { findViolations } from "./rules.ts";

const SOURCE = "packages/app/src";

/** Writes `files` as the source of a package, and returns the first line of each violation. */
function checkProject(files, layers = {}) {
  const root = createTempDirectory();
  const paths = { "@gesso/app": [`./${SOURCE}/index.ts`] };
  writeFileSync(join(root, "tsconfig.json"), JSON.stringify({ compilerOptions: { paths } }));
  for (const [name, text] of Object.entries(files)) {
    const file = join(root, SOURCE, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
  return findViolations(loadSourceModules(root), layers).map((message) =>
    message.split("\n")[0].replaceAll(`${SOURCE}/`, ""),
  );
}

test("imports in layer order are accepted, as are re-exports and imports from tests", () => {
  const files = {
    "index.ts": 'export { high } from "./high/a.ts";',
    "high/a.ts": 'import "../low/a.ts"; export const high = 1;',
    "low/a.ts": 'import "node:fs";',
    "low/a.test.ts": 'import "../high/a.ts";',
  };
  expect(checkProject(files, { [SOURCE]: ["low", "high"] })).toEqual([]);
});

test.each([
  'import type { A } from "./index.ts";',
  'export * from "./index.ts";',
  'await import("./index.ts");',
  'type A = import("./index.ts").A;',
  'import "@gesso/app";',
])("a file cycle through `%s` is reported", (statement) => {
  expect(checkProject({ "a.ts": statement, "index.ts": 'import "./a.ts";' })).toEqual([
    "Import cycle: a.ts -> index.ts -> a.ts",
  ]);
});

test("a cycle between directories is reported although no files form one", () => {
  const files = {
    "a/nested/x.ts": 'import "../../b/y.ts";',
    "a/y.ts": "",
    "b/x.ts": 'import "../a/y.ts";',
    "b/y.ts": "",
  };
  expect(checkProject(files)).toEqual(["Import cycle: a -> b -> a"]);
});

test("a cycle between a directory and its subdirectory is reported", () => {
  const files = { "a/x.ts": 'import "./b/x.ts";', "a/y.ts": "", "a/b/x.ts": 'import "../y.ts";' };
  expect(checkProject(files)).toEqual(["Import cycle: a/b -> a -> a/b"]);
});

test("an import from a higher layer, or from a directory that has no layer, is reported", () => {
  const files = { "low/a.ts": 'import "../high/a.ts"; import "../other/a.ts";' };
  expect(checkProject(files, { [SOURCE]: ["low", "high"] })).toEqual([
    "Import from a higher layer: low/a.ts imports high/a.ts",
    "other is not listed in scripts/imports/layers.ts",
  ]);
});

test("an export with two definitions is reported", () => {
  const files = { "a.ts": "export type Verdict = 1;", "b.ts": "export class Verdict {}" };
  expect(checkProject(files)).toEqual(["Export Verdict is defined in a.ts, b.ts"]);
});

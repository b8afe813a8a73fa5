import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { SECRET } from "./http.ts";
import { CLI_PATH } from "./process.ts";
import { createTempDirectory } from "./server.ts";

export const resolveProjectPath = (path) => join(import.meta.dirname, "../..", path);

/** Returns the fenced code blocks of a page, such as `docs/media.md` or `README.md`. */
export function readExamples(page) {
  const blocks = readFileSync(resolveProjectPath(page), "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms);
  return [...blocks].map(([, language, text]) => ({ language, text }));
}

/** Points an example's imports at the public entry points in source, and its URLs at `server`. */
export function rewriteExample(text, server) {
  return text
    .replace(/(localhost|127\.0\.0\.1):4100/g, (host) => (server ? new URL(server.url).host : host))
    .replace(/"gesso\/([\w-]+)"/g, (_, entryPoint) =>
      JSON.stringify(resolveProjectPath(`packages/public/src/${entryPoint}.ts`)),
    );
}

/** Creates an empty project that has Gesso's dependencies. */
export function createAppDirectory() {
  const directory = join(createTempDirectory(), "app");
  mkdirSync(directory);
  symlinkSync(resolveProjectPath("node_modules"), join(directory, "node_modules"), "junction");
  return directory;
}

/**
 * Defines a test for each example on a page. `checks` maps a substring of an example to its test, so
 * an example without a test fails. Each test receives the result of `createExampleRunner`.
 */
export function testExamples(page, checks) {
  const examples = readExamples(page);
  const substrings = Object.keys(checks);
  describe(page, () => {
    test("has one test for each example", () => {
      const countTests = ({ text }) => substrings.filter((key) => text.includes(key)).length;
      expect(examples.filter((example) => countTests(example) !== 1)).toEqual([]);
      expect(substrings).toHaveLength(examples.length);
    });
    for (const substring of substrings) {
      const example = examples.find(({ text }) => text.includes(substring));
      test(substring, (context) => checks[substring](createExampleRunner(example), context));
    }
  });
}

/** Turns each line `expression; // => value` of an example into an assertion. */
const insertAssertions = (text) =>
  text.replace(/^(.*); \/\/ => (.*)$/gm, "expect($1).toEqual($2);");

export function createExampleRunner({ text, language }) {
  const directory = createAppDirectory();
  return {
    text,
    directory,
    /** Runs the example as code, with `variables` in scope, and returns `resultExpression`. */
    async runCode({ server, variables = {}, resultExpression = "undefined" } = {}) {
      const importPattern = /^import [^;]+;$/gm;
      const code = insertAssertions(rewriteExample(text, server));
      const scope = { expect, ...variables };
      const file = join(directory, `example.${language === "tsx" ? "tsx" : "ts"}`);
      const body = `${code.replace(importPattern, "")}\nreturn ${resultExpression};`;
      // The inner block lets an example declare a name that is also in `variables`.
      const main = `export default async ({${Object.keys(scope)}}) => {{${body}}};`;
      writeFileSync(file, [...(code.match(importPattern) ?? []), main].join("\n"));
      return (await import(file)).default(scope);
    },
    /** Runs the example as a script in `directory`, with the built CLI, and returns its stdout. */
    async runShell({ server, env, editScript = (script) => script } = {}) {
      const binDirectory = createTempDirectory();
      const launcher = '#!/bin/sh\nexec "$TEST_NODE" "$TEST_CLI" "$@"';
      writeFileSync(join(binDirectory, "gesso"), launcher, { mode: 0o755 });
      const script = editScript(rewriteExample(text, server).replaceAll("npx gesso", "gesso"));
      const baseEnv = {
        PATH: [binDirectory, process.env.PATH].join(delimiter),
        GESSO_SECRET: SECRET,
        TEST_NODE: process.execPath,
        TEST_CLI: CLI_PATH,
      };
      const options = { cwd: directory, env: { ...baseEnv, ...env } };
      return (await promisify(execFile)("sh", ["-ec", script], options)).stdout;
    },
  };
}

import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { expect, test } from "vitest";
import { SECRET } from "../support/http.ts";
import { startServerProcess } from "../support/process.ts";
import { createTempDirectory } from "../support/server.ts";

const ROOT = resolve(".");
/** Matches a tsc error inside the declarations of a package other than Gesso. */
const THIRD_PARTY_ERROR_PATTERN = /^[^(]*node_modules\/(?!gesso\/dist\/)/;
const resolveBin = (name) => join(ROOT, "node_modules/.bin", name);
// npm would misread the variables that pnpm sets for its own scripts.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(pnpm_|npm_(package|lifecycle|command|execpath))/i.test(name),
  ),
);
const runCommand = (cwd, command, ...args) =>
  promisify(execFile)(command, args, { cwd, env, maxBuffer: 2 ** 26 });

const installSources = {
  "a packed tarball": async () => {
    const directory = createTempDirectory();
    await runCommand(ROOT, "npm", "pack", "--pack-destination", directory);
    return join(directory, readdirSync(directory)[0]);
  },
  "the git URL": async () =>
    `git+${pathToFileURL(ROOT)}#${(await runCommand(ROOT, "git", "rev-parse", "HEAD")).stdout.trim()}`,
};

test.each(Object.keys(installSources))(
  "npm install of %s provides the CLI, the board and typed libraries",
  async (source) => {
    const directory = createTempDirectory();
    writeFileSync(join(directory, "package.json"), '{"type": "module"}');
    await runCommand(
      directory,
      "npm",
      "install",
      await installSources[source](),
      "yjs",
      "react",
      "zustand",
      "@types/react",
      "@types/node",
    );

    const server = await startServerProcess(join(directory, "data"), {
      cli: join(directory, "node_modules/.bin/gesso"),
    });
    const page = await (await fetch(server.url)).text();
    const script = await fetch(new URL(/<script[^>]* src="([^"]+)"/.exec(page)[1], server.url));
    expect(script.headers.get("content-type")).toContain("javascript");

    cpSync(join(ROOT, "test/install/consumer"), directory, { recursive: true });
    const compiled = await runCommand(
      directory,
      resolveBin("tsc"),
      "app.ts",
      "--strict",
      "--module",
      "nodenext",
      "--types",
      "node",
    ).catch((error) => error);
    // Without `skipLibCheck`, tsc reports a declaration that imports a package without types.
    const compilerErrors = compiled.stdout
      .split("\n")
      .filter((line) => /^\S/.test(line) && !THIRD_PARTY_ERROR_PATTERN.test(line));
    expect(compilerErrors).toEqual([]);
    // Yjs logs a warning to stderr if it is loaded twice.
    expect(await runCommand(directory, process.execPath, "app.js", server.url, SECRET)).toEqual({
      stdout: "installed\n",
      stderr: "",
    });

    writeFileSync(
      join(directory, "page.js"),
      'import { connectCanvas } from "gesso/client"; import * as Y from "yjs"; globalThis.app = [connectCanvas, Y.Doc];',
    );
    const {
      output: [bundle],
    } = await build({
      root: directory,
      configFile: false,
      logLevel: "silent",
      build: { write: false, rolldownOptions: { input: join(directory, "page.js") } },
    });
    expect(bundle.moduleIds.filter((id) => /browser-external|node:|\/ws\/lib\//.test(id))).toEqual(
      [],
    );
    expect(bundle.moduleIds.filter((id) => /\/yjs\/dist\//.test(id))).toHaveLength(1);
    const kilobytes = Math.round(gzipSync(bundle.code).length / 1000);
    const documentedKilobytes = Number(
      /(\d+) KB gzipped/.exec(readFileSync("docs/performance.md", "utf8"))[1],
    );
    expect(kilobytes, "gzipped client size, compared with docs/performance.md").toBeLessThan(
      documentedKilobytes * 1.05,
    );
  },
);

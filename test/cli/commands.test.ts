import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { openSqliteStore } from "@gesso/server";
import { expect, onTestFinished, test } from "vitest";
import { CLI_PATH, runCli, startServerProcess } from "../support/process.ts";
import { buildStarterCanvas } from "../support/samples.ts";
import { createTempDirectory, createTestCanvas } from "../support/server.ts";

const { stdout: helpText } = await runCli(["--help"]);
const commands = [...helpText.matchAll(/^ {2}(\w+) \[options\]/gm)].map(([, name]) => name);

/** Commands without `--json`, because they output a token, a file or a protocol stream. */
const COMMANDS_WITHOUT_JSON = ["serve", "token", "mcp", "export"];

test("--help lists the commands, and --version prints the package version", async () => {
  expect(commands).toEqual(
    expect.arrayContaining([...COMMANDS_WITHOUT_JSON, "import", "verify", "log"]),
  );
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  expect((await runCli(["--version"])).stdout).toBe(`${version}\n`);
});

test.each(commands)(
  "%s --help shows examples, exit codes, and an environment variable for each flag",
  async (name) => {
    const { code, stdout } = await runCli([name, "--help"]);
    const [, options, examples] = /Options:(.*)Examples:(.*)Exit codes:/s.exec(stdout);
    const flags = options
      .split(/\n(?= {2}-)/)
      .slice(1, -1)
      .map((text) => [/--([\w-]+)/.exec(text)[1], /env:\s+(\w+)/.exec(text)?.[1]]);
    const names = flags.map(([flag]) => flag);
    expect(flags).toEqual(
      names.map((flag) => [flag, `GESSO_${flag.toUpperCase().replaceAll("-", "_")}`]),
    );
    expect(names.includes("json")).toBe(!COMMANDS_WITHOUT_JSON.includes(name));
    for (const example of examples.trim().split("\n")) {
      const exampleFlags = [...example.split(`gesso ${name} `)[1].matchAll(/--([\w-]+)/g)];
      expect(names).toEqual(expect.arrayContaining(exampleFlags.map(([, flag]) => flag)));
    }
    const invalidFlagResult = await runCli([name, "--no-such-flag"]);
    expect([code, invalidFlagResult.code, invalidFlagResult.stdout]).toEqual([0, 1, ""]);
  },
);

/** Returns the arguments of each command that prints a report, in dependency order. */
function setUpReportCommands() {
  const directory = createTempDirectory();
  const resolvePath = (name) => join(directory, name);
  writeFileSync(resolvePath("one.json"), JSON.stringify(buildStarterCanvas()));
  writeFileSync(
    resolvePath("many.jsonl"),
    JSON.stringify({ id: "b", owner: "o", canvasData: buildStarterCanvas() }),
  );
  const commandLines = [
    ["import", resolvePath("one.json"), "--canvas", "a"],
    ["import", resolvePath("many.jsonl")],
    ["verify"],
    ["backup", resolvePath("backup")],
    ["restore", resolvePath("backup"), "--data", resolvePath("restored")],
  ];
  return { resolvePath, commandLines, env: { GESSO_DATA: resolvePath("data") } };
}

test("with --json, stdout contains only JSON, and stderr is empty without a TTY", async () => {
  const { commandLines, env } = setUpReportCommands();
  async function runForLastJsonLine(...args) {
    const { code, stdout, stderr } = await runCli([...args, "--json"], env);
    expect({ args, code, stderr }).toEqual({ args, code: 0, stderr: "" });
    return stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .at(-1);
  }
  const results = [];
  for (const args of commandLines) results.push(await runForLastJsonLine(...args));
  expect(results).toMatchObject([
    { id: "a" },
    { id: "b" },
    { key: "b" },
    { key: "b" },
    { key: "b" },
  ]);
  const { canvasRevision } = await runForLastJsonLine("log", "a");
  expect(await runForLastJsonLine("compact", "--before", canvasRevision)).toEqual({
    key: "a",
    dropped: 1,
  });
});

// util-linux's `script` runs a command with a pseudo-terminal.
test.runIf(process.platform === "linux")(
  "a TTY gets progress output, which is cleared at the end",
  async () => {
    const { resolvePath, commandLines, env } = setUpReportCommands();
    for (const args of [...commandLines, ["export", "a", "--out", resolvePath("a.json")]]) {
      const line = [process.execPath, CLI_PATH, ...args]
        .map((argument) => `'${argument}'`)
        .join(" ");
      const { stdout } = await promisify(execFile)(
        "script",
        ["-qec", `${line} >/dev/null`, "/dev/null"],
        {
          env: { PATH: process.env.PATH, ...env },
        },
      );
      const terminalFrames = stdout.split("\x1b[2K");
      expect(terminalFrames).toContainEqual(expect.stringMatching(/^\w.*\r$/));
      expect(terminalFrames.at(-1)).toBe("");
    }
  },
);

test("an environment variable that is empty or false is treated as unset", async () => {
  const { commandLines, env } = setUpReportCommands();
  const runImport = (extraEnv) => runCli(commandLines[0], { ...env, ...extraEnv });
  expect((await runImport({ GESSO_DRY_RUN: "true" })).stdout).toMatch(/^Would import/);
  expect((await runImport({ GESSO_DRY_RUN: "false", GESSO_JSON: "0" })).stdout).toMatch(
    /^Imported/,
  );
  expect((await runImport({ GESSO_REPLACE: "" })).stderr).toContain("already contains");
  expect((await runImport({ GESSO_REPLACE: "maybe" })).stderr).toContain("true or false");
  expect((await runImport({ GESSO_REPLACE: "1" })).code).toBe(0);
  const server = await startServerProcess(createTempDirectory(), {
    env: { GESSO_HOST: "", GESSO_LIMITS: "" },
  });
  expect(server.url).toMatch("http://127.0.0.1:");
});

test("exits with 1 for a client error, and with 3 for an unavailable server or locked directory", async () => {
  const { server, owner } = await createTestCanvas();
  const env = { GESSO_URL: server.url, GESSO_TOKEN: owner.token };
  expect((await runCli(["export", "missing"], env)).code).toBe(1);
  await server.stop();
  expect((await runCli(["export", "board"], env)).code).toBe(3);
  onTestFinished(openSqliteStore({ folder: server.dataDirectory }).close);
  expect(await runCli(["export", "board", "--data", server.dataDirectory])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("Another command"),
  });
});

test("the sign-in link opens the canvas list if the user has imported a canvas", async () => {
  const { commandLines, env } = setUpReportCommands();
  await runCli(commandLines[0], env);
  const server = await startServerProcess(env.GESSO_DATA, { args: ["--sign-in", "owner"] });
  expect(new URL(await server.waitForBoardUrl()).hash).toMatch(/^#token=/);
});

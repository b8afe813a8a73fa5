import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { onTestFinished, vi } from "vitest";
import { SECRET } from "./http.ts";
import { createTempDirectory } from "./server.ts";

export const CLI_PATH = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

const createEnvironment = (env) => ({ PATH: process.env.PATH, GESSO_SECRET: SECRET, ...env });

/** Runs the built CLI, and resolves to its exit code and output. */
export function runCli(args, env = {}) {
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      [CLI_PATH, ...args],
      { env: createEnvironment(env) },
      (error, stdout, stderr) => {
        resolve({ code: error?.code ?? 0, stdout, stderr });
      },
    );
  });
}

/** Starts `gesso serve` as a child process, and kills it after the test. */
export async function startServerProcess(
  directory,
  { port = 0, args = [], env = {}, cli = CLI_PATH } = {},
) {
  const command = [cli, "serve", "--data", directory, "--port", String(port), ...args];
  const child = spawn(process.execPath, command, { env: createEnvironment(env) });
  const exited = once(child, "exit");
  const stop = async (signal) => {
    child.kill(signal);
    return (await exited)[0];
  };
  onTestFinished(() => stop("SIGKILL"));
  const waitForBoardUrl = () => vi.waitUntil(() => /board: (\S+)/.exec(server.output)?.[1], 30_000);
  const server = { stop, waitForBoardUrl, logs: "", output: "" };
  child.stdout.on("data", (chunk) => {
    server.output += chunk;
  });
  child.stderr.on("data", (chunk) => {
    server.logs += chunk;
  });
  for await (const line of createInterface(child.stdout)) {
    const url = /http:\/\/[^\s/]+/.exec(line)?.[0];
    if (url) return Object.assign(server, { url, port: Number(new URL(url).port) });
  }
  throw new Error(`The server did not start: ${server.logs}`);
}

export function startServerWithoutFonts() {
  const directory = createTempDirectory();
  const FONTCONFIG_FILE = join(directory, "fonts.conf");
  writeFileSync(FONTCONFIG_FILE, "<fontconfig></fontconfig>");
  return startServerProcess(directory, { env: { FONTCONFIG_FILE } });
}

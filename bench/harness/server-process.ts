import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, openSync, rmSync } from "node:fs";
import { request } from "node:http";
import { type AddressInfo, connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { signToken, type TokenOptions } from "@gesso/server";
import { PEERS_DIRECTORY } from "./install.ts";
import type { ServerDefinition } from "./servers.ts";

export const BENCHMARK_SECRET = "a secret for benchmarks, and for nothing else";

const tempDirectory = mkdtempSync(join(tmpdir(), "gesso-bench-"));
process.on("exit", () => rmSync(tempDirectory, { recursive: true, force: true }));
export const createDataDirectory = (): string => mkdtempSync(join(tempDirectory, "data-"));

export const signBenchmarkToken = (
  user: string,
  options: Partial<TokenOptions> = {},
): Promise<string> => signToken({ secret: BENCHMARK_SECRET, user, ...options });

type ProcessSample = { cpuMs: number; rssMb: number; stallMs: number };

export interface BenchmarkServer {
  definition: ServerDefinition;
  directory: string;
  port: number;
  /** `collect` runs the garbage collector first. `watch` starts the event loop delay monitor. */
  sampleProcess(command?: "read" | "collect" | "watch"): Promise<ProcessSample>;
  /** Sends an HTTP request and returns the response body. Rejects if the status is not 2xx. */
  request(token: string, method: string, path: string, body?: unknown): Promise<Buffer>;
  stop(signal?: NodeJS.Signals): Promise<void>;
}

export async function startBenchmarkServer(
  definition: ServerDefinition,
  directory = createDataDirectory(),
): Promise<BenchmarkServer> {
  const port = await findFreePort();
  const { args, env } = definition.getCommand(directory, port);
  const profilerFlags = process.env.BENCH_PROFILE
    ? ["--cpu-prof", `--cpu-prof-dir=${process.env.BENCH_PROFILE}`]
    : [];
  const logDescriptor = openSync(join(tempDirectory, "servers.log"), "a");
  const child = spawn(
    process.execPath,
    ["--expose-gc", ...profilerFlags, "--import", join(PEERS_DIRECTORY, "probe.js"), ...args],
    {
      env: { GESSO_SECRET: BENCHMARK_SECRET, ...env },
      stdio: ["ignore", logDescriptor, logDescriptor, "ipc"],
    },
  );
  const exited = once(child, "exit");
  const killChild = (): boolean => child.kill("SIGKILL");
  process.on("exit", killChild);
  while (!(await isListening(port))) {
    if (child.exitCode !== null)
      throw new Error(`${definition.name} exited with code ${child.exitCode} before listening.`);
    await sleep(20);
  }
  return {
    definition,
    directory,
    port,
    async sampleProcess(command = "read") {
      child.send(command);
      return (await once(child, "message"))[0];
    },
    request: (token, method, path, body) =>
      sendRequest({ port, method, path, headers: { authorization: `Bearer ${token}` } }, body),
    async stop(signal = "SIGTERM") {
      child.kill(signal);
      await exited;
      process.off("exit", killChild);
    },
  };
}

function sendRequest(options: object, body: unknown): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const clientRequest = request({ host: "127.0.0.1", ...options }, (response) => {
      const chunks: Buffer[] = [];
      response.on("data", (chunk) => chunks.push(chunk));
      response.on("end", () => {
        const responseBody = Buffer.concat(chunks);
        if ((response.statusCode ?? 0) < 300) resolve(responseBody);
        else reject(new Error(`${response.statusCode}: ${responseBody.subarray(0, 500)}`));
      });
    });
    clientRequest.on("error", reject).end(body instanceof Buffer ? body : JSON.stringify(body));
  });
}

async function findFreePort(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}

async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

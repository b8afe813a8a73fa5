import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "vitest";
import { createHttpClient, signTestToken } from "./http.ts";
import { startServerProcess } from "./process.ts";
import { createTempDirectory } from "./server.ts";

const POLL_INTERVAL_MS = 100;
const POLL_TIMEOUT_MS = 20_000;

/** Starts `gesso serve` with a heap of `heapMiB`, and with a canvas of an unrelated user. */
export async function startCappedServer({
  directory = createTempDirectory(),
  heapMiB = 1024,
  args = [],
} = {}) {
  const env = { NODE_OPTIONS: `--max-old-space-size=${heapMiB}` };
  const server = await startServerProcess(directory, { args, env });
  const token = await signTestToken("bystander");
  await createHttpClient(server, token).post("/api/canvas", { id: "bystander" });

  const assertResponsive = async () => {
    for (const path of ["/healthz", "/api/canvas/bystander"]) {
      const response = await fetch(server.url + path, {
        headers: { authorization: `Bearer ${token}`, connection: "close" },
        signal: AbortSignal.timeout(POLL_TIMEOUT_MS),
      });
      expect(response.status, `GET ${path}: ${await response.text()}`).toBe(200);
    }
  };

  /** Runs `runCase`, and asserts that `/healthz` and the other canvas respond during and after it. */
  const runWhilePolling = async (runCase) => {
    let isRunning = true;
    const pollServer = async () => {
      for (; isRunning; await sleep(POLL_INTERVAL_MS)) await assertResponsive();
      await assertResponsive();
    };
    const casePromise = Promise.try(runCase).finally(() => {
      isRunning = false;
    });
    return (await Promise.all([casePromise, pollServer()]))[0];
  };
  return Object.assign(server, { directory, runWhilePolling });
}

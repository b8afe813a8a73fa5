import { once } from "node:events";
import { connect, createServer } from "node:net";
import { onTestFinished, test } from "vitest";
import { useServices } from "../support/cluster.ts";
import { executeSql, startPostgres, startRedis } from "../support/external-services.ts";
import {
  commonFaults,
  FAULT_TEST_TIMEOUT_MS,
  pollWithLongTimeout,
  runFaultInjection,
} from "../support/fault-injection.ts";
import { createTempDirectory } from "../support/server.ts";

const services = useServices({ postgres: startPostgres, redis: startRedis });

/** Starts a TCP proxy that can drop a connection just before or after the COMMIT of an append. */
async function startDatabaseProxy(databaseUrl) {
  const url = new URL(databaseUrl);
  const port = Number(url.port);
  let pendingFault;
  const proxy = createServer((clientSocket) => {
    const databaseSocket = connect(port, "127.0.0.1");
    const disconnect = () => [clientSocket, databaseSocket].map((socket) => socket.destroy());
    for (const socket of [clientSocket, databaseSocket])
      socket.setNoDelay().on("error", disconnect).on("close", disconnect);
    let [hasAppended, disconnectOnResponse] = [false, undefined];
    clientSocket.on("data", (bytes) => {
      if (bytes.includes("BEGIN")) hasAppended = false;
      // Only an append sends the `heads` column.
      if (bytes.includes('{"head":')) hasAppended = true;
      if (pendingFault && hasAppended && bytes.includes("COMMIT\0")) {
        const { phase, resolve } = pendingFault;
        pendingFault = undefined;
        disconnectOnResponse = () => resolve(disconnect());
        if (phase === "before") return disconnectOnResponse();
      }
      databaseSocket.write(bytes);
    });
    databaseSocket.on("data", (bytes) =>
      disconnectOnResponse ? disconnectOnResponse() : clientSocket.write(bytes),
    );
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  url.port = proxy.address().port;
  async function interruptCommits(phase) {
    for (let index = 0; index < 4; index++) {
      await new Promise((resolve) => {
        pendingFault = { phase, resolve };
      });
    }
  }
  return { url: url.href, interruptCommits };
}

test("on a cluster, faults lose or duplicate no acknowledged or broadcast write", {
  timeout: FAULT_TEST_TIMEOUT_MS,
}, async () => {
  const { postgres, redis } = services;
  const url = await postgres.createDatabase();
  const proxy = await startDatabaseProxy(url);
  const waitForIncrease = (getCount) =>
    pollWithLongTimeout(getCount).toBeGreaterThan(getCount() + 3);
  const faults = {
    ...commonFaults,
    async "database crash"({ run }) {
      await postgres.stop();
      await waitForIncrease(() => run.retryCount);
      await postgres.start();
    },
    async "Redis down"({ run }) {
      await redis.stop();
      await waitForIncrease(() => run.results.size);
      await redis.start();
    },
    async "Redis suspended"({ run }) {
      redis.signal("SIGSTOP");
      await waitForIncrease(() => run.results.size);
      redis.signal("SIGCONT");
    },
    async "failing appends"({ run }) {
      await executeSql(
        url,
        "ALTER TABLE gesso.events ADD CONSTRAINT no_room CHECK (false) NOT VALID",
      );
      await waitForIncrease(() => run.retryCount);
      await executeSql(url, "ALTER TABLE gesso.events DROP CONSTRAINT no_room");
    },
    "disconnect before COMMIT": () => proxy.interruptCommits("before"),
    "disconnect after COMMIT": () => proxy.interruptCommits("after"),
  };
  const env = { GESSO_DATABASE_URL: proxy.url, GESSO_REDIS_URL: redis.url };
  await runFaultInjection({ directory: createTempDirectory(), env, serverCount: 2, faults });
});

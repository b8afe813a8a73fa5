import { once } from "node:events";
import { getAssetScope, openFolderAssets } from "@gesso/server";
import { describe, expect, test } from "vitest";
import { WebSocket } from "ws";
import { signTestToken } from "../support/http.ts";
import { runCli } from "../support/process.ts";
import { buildPlan } from "../support/samples.ts";
import { createTempDirectory, createTestCanvas, startTestServer } from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";

const APP_ORIGIN = "https://app.example.com";
const createAuthHeaders = (token) => ({ authorization: `Bearer ${token}` });

describe("origins", () => {
  const fetchCanvas = ({ server, owner }, origin, init = {}) =>
    fetch(`${server.url}/api/canvas/board`, {
      ...init,
      headers: { origin, ...createAuthHeaders(owner.token), ...init.headers },
    });
  const sendPreflight = (canvas, origin) =>
    fetchCanvas(canvas, origin, {
      method: "OPTIONS",
      headers: { "access-control-request-headers": "authorization" },
    });
  async function connectFromOrigin({ server, owner }, origin) {
    const socket = new WebSocket(`${server.url}/sync/board?token=${owner.token}`, { origin });
    const outcome = await Promise.race([
      once(socket, "message").then(() => ["open"]),
      once(socket, "close"),
    ]);
    socket.terminate();
    return outcome[0];
  }

  test("by default any origin may send a token and read errors, but not send cookies", async () => {
    const canvas = await createTestCanvas();
    expect(Object.fromEntries((await sendPreflight(canvas, APP_ORIGIN)).headers)).toMatchObject({
      "access-control-allow-origin": "*",
      "access-control-allow-headers": "authorization",
      "access-control-allow-methods": expect.stringContaining("DELETE"),
    });
    for (const [headers, status] of [
      [{}, 200],
      [createAuthHeaders("wrong"), 401],
    ]) {
      const response = await fetchCanvas(canvas, APP_ORIGIN, { headers });
      expect([response.status, response.headers.get("access-control-allow-origin")]).toEqual([
        status,
        "*",
      ]);
      expect(response.headers.has("access-control-allow-credentials")).toBe(false);
    }
    expect(await connectFromOrigin(canvas, APP_ORIGIN)).toBe("open");
  });

  test("an allowlist admits only its origins, the server's own, and requests with no origin", async () => {
    const canvas = await createTestCanvas({ allowedOrigins: ["https://APP.example.com:443/"] });
    for (const origin of [APP_ORIGIN, canvas.server.url]) {
      const response = await fetchCanvas(canvas, origin);
      expect([response.status, response.headers.get("access-control-allow-origin")]).toEqual([
        200,
        origin,
      ]);
      expect(await connectFromOrigin(canvas, origin)).toBe("open");
    }
    for (const origin of [`${APP_ORIGIN}.example.org`, "http://app.example.com", "null"]) {
      expect((await sendPreflight(canvas, origin)).status).toBe(403);
      expect((await fetchCanvas(canvas, origin, { method: "DELETE" })).status).toBe(403);
      expect(await connectFromOrigin(canvas, origin)).toBe(4403);
    }
    expect((await canvas.owner.get()).status).toBe(200);
  });
});

test("metrics require an operator token, report activity, and identify no canvas or person", async () => {
  const { server, owner, agent } = await createTestCanvas({ metricsToken: "for-the-scraper" });
  const fetchMetrics = (token) =>
    fetch(`${server.url}/metrics`, { headers: token ? createAuthHeaders(token) : {} });
  const createServiceToken = (claims) => signTestToken("host", { scope: "service", ...claims });
  const tokens = [
    undefined,
    "wrong",
    owner.token,
    await createServiceToken({ tenant: "t" }),
    await createServiceToken(),
  ];
  expect((await Promise.all(tokens.map(fetchMetrics))).map(({ status }) => status)).toEqual([
    401, 401, 403, 403, 200,
  ]);

  await connectStockClient(server, owner.token);
  await agent.propose(buildPlan("create_text_node", { text: "A note" }));
  const text = await (await fetchMetrics("for-the-scraper")).text();
  for (const line of [
    "gesso_sockets 1",
    "gesso_rooms 1",
    "gesso_events_total 3",
    'gesso_http_request_seconds_count{method="POST",route="/api/canvas/:id/agent-operations",status="200"} 1',
  ])
    expect(text.split("\n")).toContain(line);
  expect(text).toContain("process_resident_memory_bytes");
  expect(text).not.toMatch(/board|owner/);
});

test("a draining server fails readiness but completes in-flight requests", async () => {
  let commitBarrier;
  const wrapStore = (store) => ({
    ...store,
    async commit(...args) {
      await commitBarrier;
      return store.commit(...args);
    },
  });
  const { server, owner, agent } = await createTestCanvas({ wrapStore, drainMs: 1000 });
  const client = await connectStockClient(server, owner.token);
  const fetchStatus = async (path) => (await fetch(server.url + path)).status;
  expect(await fetchStatus("/readyz")).toBe(200);
  let releaseCommit;
  commitBarrier = new Promise((resolve) => {
    releaseCommit = resolve;
  });
  const inFlightRequest = agent.propose(buildPlan("create_text_node", { text: "A note" }));
  const closing = server.running.close();
  expect(await Promise.all([fetchStatus("/readyz"), fetchStatus("/healthz")])).toEqual([503, 200]);
  await expect.poll(() => fetchStatus("/healthz").catch(() => "closed")).toBe("closed");
  releaseCommit();
  expect((await inFlightRequest).status).toBe(200);
  await closing;
  await expect.poll(() => [client.nodes.size, client.closeCodes[0]]).toEqual([4, 4503]);
});

test("a server whose store fails passes liveness but not readiness", async () => {
  const server = await startTestServer({
    wrapStore: (store) => ({ ...store, getCanvas: () => Promise.reject(new Error("down")) }),
  });
  const statusRequests = ["/healthz", "/readyz"].map(
    async (path) => (await fetch(server.url + path)).status,
  );
  expect(await Promise.all(statusRequests)).toEqual([200, 503]);
});

test.each([
  [["--limits", '{"node": 5}'], "node is not a known field"],
  [["--allowed-origins", "app.example.com"], "is not an origin"],
  [["--redis-url", "redis://127.0.0.1"], "requires --database-url"],
])("serve %j fails with a message", async (args, message) => {
  const result = await runCli(["serve", "--port", "0", "--data", createTempDirectory(), ...args]);
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
});

test("a canvas deletion that fails to remove assets can be retried, and then removes them", async () => {
  const assetStore = openFolderAssets({ folder: createTempDirectory() });
  let isStoreDown = true;
  const removeAll = (scope) =>
    isStoreDown ? Promise.reject(new Error("down")) : assetStore.removeAll(scope);
  const { server, owner } = await createTestCanvas({ assets: { ...assetStore, removeAll } });
  const { assetId } = (await owner.post("/assets", "some bytes")).data;
  const scope = getAssetScope(await server.store.getCanvas("board"));
  expect((await owner.delete("?permanent=true")).error.retryable).toBe(true);
  isStoreDown = false;
  expect((await owner.delete("?permanent=true")).status).toBe(200);
  expect(await assetStore.size(scope, assetId)).toBeUndefined();
});

test("`await using` closes the server at the end of its scope", async () => {
  const server = await startTestServer();
  {
    await using running = server.running;
    expect((await fetch(`${running.url}/healthz`)).status).toBe(200);
  }
  await expect(fetch(`${server.url}/healthz`)).rejects.toThrow("fetch failed");
});

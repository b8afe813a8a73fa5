import { verifyLog } from "@gesso/server";
import { describe, expect, test } from "vitest";
import { startClusterServer, useServices } from "../support/cluster.ts";
import { startPostgres, startRedis } from "../support/external-services.ts";
import { buildImageNode, buildMediaItem, buildPlan } from "../support/samples.ts";
import { seedCanvas } from "../support/server.ts";
import { connectStockClient, createStockClient, openRawSocket } from "../support/sockets.ts";

const services = useServices({ postgres: startPostgres, redis: startRedis });

async function startTwoServers(options) {
  const sharedOptions = {
    url: await services.postgres.createDatabase(),
    redis: services.redis,
    ...options,
  };
  const [serverA, serverB] = [
    await startClusterServer(sharedOptions),
    await startClusterServer(sharedOptions),
  ];
  const agents = [
    await serverA.createCanvasClient("owner", { agent: "a" }),
    await serverB.createCanvasClient("owner", { agent: "a" }),
  ];
  return { serverA, serverB, agents, ...(await seedCanvas(serverA)) };
}
const createInsertPlan = () =>
  buildPlan("append_revision", { sourceNodeIds: ["hero"], mediaItems: [buildMediaItem("result")] });
const getPresenceNames = (client) =>
  [...client.awareness.getStates().values()].flatMap((state) => state.name ?? []).sort();
async function joinWithPresence(server, token, state) {
  const client = await connectStockClient(server, token);
  client.awareness.setLocalState(state);
  return client;
}

describe("changes", () => {
  test("a merged save that is sent to both servers is applied once", async () => {
    const { serverA, serverB, owner, editor } = await startTwoServers();
    const { canvasData, canvasRevision: baseCanvasRevision } = await owner.read();
    const saveText = (client, text) => {
      const nodes = canvasData.nodes.map((node) =>
        node.id === "caption" ? { ...node, data: { text } } : node,
      );
      return client.put("", { canvasData: { nodes }, baseCanvasRevision, merge: true });
    };
    await saveText(editor, "Big Summer sale");
    const responses = await Promise.all(
      [serverA, serverB].map(async (server) =>
        saveText(await server.createCanvasClient("owner"), "Summer sale today"),
      ),
    );
    expect(responses.map(({ data }) => data.replayed).sort()).toEqual([false, true]);
    expect(responses[0].data.canvasData).toEqual(responses[1].data.canvasData);
    expect((await owner.node("caption")).data.text).toBe("Big Summer sale today");
  });

  test("clients on two servers converge", async () => {
    const { serverA, serverB, owner, editor } = await startTwoServers();
    const clients = [
      await connectStockClient(serverA, owner.token),
      await connectStockClient(serverB, editor.token),
    ];
    for (let i = 0; i < 100; i++) {
      clients.forEach((client, clientIndex) => {
        client.nodes.set(`n${clientIndex}-${i}`, buildImageNode("x"));
        client.edits.set("hero/data.title", `${clientIndex}-${i}`);
      });
      await new Promise((resolve) => setTimeout(resolve, 1));
    }
    for (const client of clients) await expect.poll(() => client.nodes.size).toBe(203);
    await expect.poll(() => clients[0].edits.toJSON()).toEqual(clients[1].edits.toJSON());
    expect(await (await serverB.createCanvasClient("owner")).read()).toEqual(await owner.read());
    expect(
      (await verifyLog(serverB.store, await serverB.store.getCanvas("board"))).fault,
    ).toBeUndefined();
  });

  test("one operationId posted to both servers concurrently creates one node", async () => {
    const { agents, owner } = await startTwoServers();
    for (let round = 0; round < 20; round++) {
      const sharedPlan = createInsertPlan();
      const [responseA, responseB] = await Promise.all(
        agents.map((agent) => agent.propose(sharedPlan)),
      );
      expect([responseA.data.replayed, responseB.data.replayed].sort()).toEqual([false, true]);
      expect({ ...responseA.data, replayed: 0 }).toEqual({ ...responseB.data, replayed: 0 });
    }
    expect(await owner.nodes()).toHaveLength(23);
  });

  test("different plans on one anchor never overlap", async () => {
    const { agents, owner } = await startTwoServers();
    await Promise.all(
      Array.from({ length: 40 }, (_, i) => agents[i % 2].propose(createInsertPlan())),
    );
    const boxes = (await owner.nodes()).map(({ position, size }) => ({ ...position, ...size }));
    const isOverlapping = (a, b) =>
      a !== b &&
      a.x < b.x + b.width &&
      b.x < a.x + a.width &&
      a.y < b.y + b.height &&
      b.y < a.y + a.height;
    expect(boxes).toHaveLength(43);
    expect(boxes.filter((a) => boxes.some((b) => isOverlapping(a, b)))).toEqual([]);
  });

  test("an approval is decided once across servers, and resolves long polls on both", async () => {
    const { serverB, owner, agents } = await startTwoServers();
    const riskyPlan = buildPlan("delete_node", { sourceNodeIds: ["hero"] });
    expect((await agents[0].propose(riskyPlan)).status).toBe(202);
    const longPolls = agents.map((agent) =>
      agent.get(`/operations/${riskyPlan.operationId}?wait=50`),
    );
    const ownerOnB = await serverB.createCanvasClient("owner");
    const [approval] = await ownerOnB.approvals();
    const responses = await Promise.all([owner, ownerOnB].map((client) => client.decide(approval)));
    expect(responses.map(({ status }) => status).sort()).toEqual([200, 409]);
    for (const response of longPolls) expect((await response).data.state).toBe("verified");
    expect((await owner.events()).filter(({ kind }) => kind === "plan")).toHaveLength(1);
  });

  test("an asset uploaded to one server is served by the other, and deleted with its canvas", async () => {
    const { serverB, owner } = await startTwoServers();
    const { url } = (await owner.post("/assets", "some bytes")).data;
    const headers = { authorization: `Bearer ${owner.token}` };
    expect(await (await fetch(serverB.url + url, { headers })).text()).toBe("some bytes");
    await owner.delete("?permanent=true");
    expect(await serverB.store.pool.query("SELECT FROM gesso.asset_parts")).toEqual([]);
  });

  test("a bus notification delivers a change and a revocation without polling or locking", async () => {
    const { serverA, owner, agent, editor } = await startTwoServers();
    let isFrozen = false;
    const rejectWhenFrozen =
      (call) =>
      (...args) =>
        isFrozen ? Promise.reject(new Error("frozen")) : call(...args);
    const wrapStore = (store) => ({
      ...store,
      getHeads: rejectWhenFrozen(store.getHeads),
      commit: rejectWhenFrozen(store.commit),
    });
    const serverC = await startClusterServer({
      url: serverA.databaseUrl,
      redis: services.redis,
      wrapStore,
    });
    const watcher = await connectStockClient(serverC, editor.token);
    // This request is queued behind the watcher's handshake, so it waits for that to finish.
    await (await serverC.createCanvasClient("owner")).approvals();
    isFrozen = true;
    await agent.propose(createInsertPlan());
    await expect.poll(() => watcher.nodes.size).toBe(4);
    await owner.delete("/members/editor");
    await expect.poll(() => watcher.closeCodes).toEqual([4403]);
  });
});

describe("when the bus drops every message", () => {
  const droppingBusOptions = { wrapBus: (bus) => ({ ...bus, publish: async () => 0 }) };

  test("the last change still arrives, and a new client gets every acknowledged write", async () => {
    const { serverB, agent, editor } = await startTwoServers(droppingBusOptions);
    const watcher = await connectStockClient(serverB, editor.token);
    for (let round = 1; round <= 3; round++) {
      await agent.propose(createInsertPlan());
      const joiningClient = createStockClient(serverB, editor.token);
      await new Promise((resolve) => joiningClient.provider.once("sync", resolve));
      expect(joiningClient.nodes.size).toBe(3 + round);
    }
    await agent.propose(createInsertPlan());
    await expect.poll(() => watcher.nodes.size).toBe(7);
  });

  test("access granted or revoked on one server takes effect immediately on the other", async () => {
    const { serverB, owner, editor, viewer } = await startTwoServers(droppingBusOptions);
    const viewerClient = await connectStockClient(serverB, viewer.token);
    await owner.put("/members/guest", { role: "viewer" });
    expect((await (await serverB.createCanvasClient("guest")).get()).status).toBe(200);
    await owner.delete("/members/editor");
    expect(await (await openRawSocket(serverB, editor.token)).closed).toBe(4404);
    await owner.delete("/members/viewer");
    await expect.poll(() => viewerClient.closeCodes).toEqual([4403]);
  });

  test("an edit is not stored after its author was demoted on another server", async () => {
    const { serverB, owner, editor } = await startTwoServers(droppingBusOptions);
    const [demotedClient, ownerClient] = [
      await connectStockClient(serverB, editor.token),
      await connectStockClient(serverB, owner.token),
    ];
    await owner.put("/members/editor", { role: "viewer" });
    demotedClient.nodes.set("late", buildImageNode("late"));
    ownerClient.nodes.set("marker", buildImageNode("marker"));
    await expect.poll(() => owner.node("marker")).toBeDefined();
    expect(await owner.node("late")).toBeUndefined();
  });

  test("a canvas recreated on another server gets no edits from the deleted one's clients", async () => {
    const { serverA, serverB, owner } = await startTwoServers(droppingBusOptions);
    const staleClient = await connectStockClient(serverB, owner.token);
    await owner.delete();
    await (await serverA.createClient("owner")).post("/api/canvas", { id: "board" });
    staleClient.nodes.set("late", buildImageNode("late"));
    expect(await (await serverB.createCanvasClient("owner")).nodes()).toEqual([]);
    await expect.poll(() => staleClient.closeCodes).toEqual([4404]);
    expect(await owner.events()).toHaveLength(1);
  });
});

describe("presence", () => {
  test("clients on two servers see each other join, move and leave", async () => {
    const { serverA, serverB, owner, editor } = await startTwoServers();
    const clientA = await joinWithPresence(serverA, owner.token, { name: "a" });
    const clientB = await joinWithPresence(serverB, editor.token, {
      name: "b",
      identity: { person: "owner" },
    });
    for (const client of [clientA, clientB])
      await expect.poll(() => getPresenceNames(client)).toEqual(["a", "b"]);
    clientB.awareness.setLocalStateField("cursor", { x: 1, y: 2 });
    await expect
      .poll(() => clientA.awareness.getStates().get(clientB.doc.clientID))
      .toMatchObject({ cursor: { x: 1, y: 2 }, identity: { person: "editor" } });
    clientB.provider.disconnect();
    await expect.poll(() => getPresenceNames(clientA)).toEqual(["a"]);
  });

  test("a client that reconnects to the other server exchanges presence without a state change", async () => {
    const { serverA, serverB, owner, editor } = await startTwoServers();
    const clientA = await joinWithPresence(serverA, owner.token, { name: "a" });
    const clientB = await joinWithPresence(serverA, editor.token, { name: "b" });
    for (const server of [serverB, serverA, serverB]) {
      await expect.poll(() => getPresenceNames(clientA)).toEqual(["a", "b"]);
      clientB.provider.serverUrl = `${server.url.replace("http", "ws")}/sync`;
      clientB.provider.ws.terminate();
      await new Promise((resolve) => clientB.provider.once("connection-close", resolve));
      await clientB.waitForSync();
      // The timeout is well below the 15 s awareness renewal, which would hide a failure.
      for (const client of [clientB, clientA])
        await expect.poll(() => getPresenceNames(client), { timeout: 5000 }).toEqual(["a", "b"]);
    }
  });

  test("a server without sockets uses remote presence for the policy and view operations", async () => {
    const { serverA, serverB, owner, agents } = await startTwoServers();
    const viewport = { x: 0, y: 0, zoom: 1, width: 800, height: 600 };
    const tab = await joinWithPresence(serverA, owner.token, {
      selectedNodeIds: ["caption"],
      viewport,
    });
    await expect
      .poll(async () => (await owner.get("/presence")).data.selectedNodeIds)
      .toEqual(["caption"]);
    expect(serverB.gessoServer.loadedRooms).toBe(0);
    const fields = {
      sourceNodeIds: ["caption"],
      text: "New",
      baseCanvasRevision: await owner.revision(),
    };
    expect((await agents[1].propose(buildPlan("update_text", fields))).status).toBe(200);

    const viewOperationPlan = { viewOperationId: "v1", operation: "focus_latest_result" };
    expect((await agents[1].post("/view-operations", { viewOperationPlan })).data).toMatchObject({
      delivered: true,
    });
    await expect
      .poll(() =>
        [...tab.awareness.getStates().values()].flatMap((state) => state.viewOperations ?? []),
      )
      .toMatchObject([{ tab: tab.doc.clientID, plan: { viewOperationId: "v1" } }]);
  });

  test("during a Redis outage edits still sync and remote presence expires, until Redis recovers", async () => {
    const { serverA, serverB, owner, editor } = await startTwoServers();
    const [clientA, clientB] = [
      await joinWithPresence(serverA, owner.token, { name: "a" }),
      await joinWithPresence(serverB, editor.token, { name: "b" }),
    ];
    await expect.poll(() => getPresenceNames(clientA)).toEqual(["a", "b"]);
    await services.redis.stop();
    try {
      clientB.nodes.set("during", buildImageNode("during"));
      await expect.poll(() => clientA.nodes.has("during")).toBe(true);
      expect(await (await serverA.createClient("owner")).get("/readyz")).toMatchObject({
        status: 200,
        data: { status: "degraded" },
      });
      await expect.poll(() => getPresenceNames(clientA)).toEqual(["a"]);
    } finally {
      await services.redis.start();
    }
    for (const client of [clientA, clientB])
      await expect.poll(() => getPresenceNames(client)).toEqual(["a", "b"]);
    expect([...clientA.closeCodes, ...clientB.closeCodes]).toEqual([]);
  });

  test("installations that share a Redis are isolated by namespace", async () => {
    const [installationA, installationB] = [await startTwoServers(), await startTwoServers()];
    await joinWithPresence(installationA.serverA, installationA.owner.token, { name: "a" });
    await expect.poll(() => installationA.serverB.bus.publish("board", "{}")).toBe(1);
    await joinWithPresence(installationB.serverA, installationB.owner.token, { name: "b" });
    expect(await installationA.serverB.bus.publish("board", "{}")).toBe(1);
  });
});

test("during a database outage a server is live but not ready, and then recovers", async () => {
  const { serverA, agent, owner, editor } = await startTwoServers();
  const [writer, watcher] = [
    await connectStockClient(serverA, owner.token),
    await connectStockClient(serverA, editor.token),
  ];
  const getProbeStatus = async (path) => (await fetch(serverA.url + path)).status;
  const request = createInsertPlan();
  await services.postgres.stop();
  try {
    writer.nodes.set("during", buildImageNode("during"));
    expect(await agent.propose(request)).toMatchObject({ status: 503, error: { retryable: true } });
    // The result of the readiness probe is cached for a second.
    await expect.poll(() => getProbeStatus("/readyz")).toBe(503);
    expect(await getProbeStatus("/healthz")).toBe(200);
    await expect.poll(() => watcher.closeCodes).toContain(4503);
    expect(watcher.nodes.has("during")).toBe(false);
  } finally {
    await services.postgres.start();
  }
  await expect.poll(() => watcher.nodes.has("during")).toBe(true);
  await expect.poll(() => getProbeStatus("/readyz")).toBe(200);
  expect((await agent.propose(request)).status).toBe(200);
});

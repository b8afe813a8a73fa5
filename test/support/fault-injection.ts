import { setTimeout as sleep } from "node:timers/promises";
import { decodeFrame, encodeNoticeFrame } from "@gesso/protocol";
import * as prng from "lib0/prng";
import { expect } from "vitest";
import * as Y from "yjs";
import { allocatePort } from "./external-services.ts";
import { createHttpClient } from "./http.ts";
import { runCli, startServerProcess } from "./process.ts";
import { buildImageNode, buildPlan } from "./samples.ts";
import { seedCanvas } from "./server.ts";
import { captureUpdate, connectStockClient, openRawSocket } from "./sockets.ts";

/** Set the environment variable KILLS for a longer run, and SEED for a different fault order. */
const KILL_COUNT = Number(process.env.KILLS ?? 2);
export const FAULT_TEST_TIMEOUT_MS = 120_000 + KILL_COUNT * 15_000;

/** In a long run, the canvas grows large and is slow to reload. */
export const pollWithLongTimeout = (getValue) => expect.poll(getValue, { timeout: 90_000 });

/** Faults that apply to any store. Each function resolves after the fault has been removed. */
export const commonFaults = {
  async kill({ server }) {
    await server.process.stop("SIGKILL");
    await server.start();
  },
  async "client disconnects"({ run }) {
    for (const disconnect of run.disconnectCallbacks.splice(0)) disconnect();
  },
};

/**
 * Injects `faults` in a seeded order while users and an agent write to real server processes. Then
 * asserts that every acknowledged or broadcast write is in the log exactly once.
 */
export async function runFaultInjection({ directory, env = {}, serverCount, faults }) {
  const random = prng.create(Number(process.env.SEED ?? 1));
  const servers = [];
  while (servers.length < serverCount) {
    const port = await allocatePort();
    const server = {
      url: `http://127.0.0.1:${port}`,
      async start() {
        server.process = await startServerProcess(directory, {
          port,
          env: { ...env, GESSO_LOG_LEVEL: "error" },
        });
      },
    };
    await server.start();
    servers.push(server);
  }
  const { owner, editor, viewer, agent } = await seedCanvas(servers[0]);
  const connectClient = (server, { token }) =>
    connectStockClient(server, token, { maxBackoffTime: 200 });
  // Watchers are read-only, so they cannot resend a write that the server has lost.
  const watchers = await Promise.all(servers.map((server) => connectClient(server, viewer)));
  const writers = await Promise.all(servers.map((server) => connectClient(server, editor)));
  const run = {
    isWriting: true,
    disconnectCallbacks: [],
    savedIds: new Set(),
    results: new Map(),
    retryCount: 0,
  };
  const workers = servers.flatMap((server, index) => [
    runEditLoop(run, writers[index]),
    runProposeLoop(
      run,
      servers.map((server) => createHttpClient(server, agent.token).canvas("board")),
      index,
    ),
    runEphemeralClientLoop(run, server, owner.token),
  ]);

  const otherFaultNames = Object.keys(faults).filter((name) => name !== "kill");
  const repeatCount = Math.ceil(KILL_COUNT / 20);
  const pendingFaults = [
    ...Array(KILL_COUNT).fill("kill"),
    ...Array(repeatCount).fill(otherFaultNames).flat(),
  ];
  const faultCounts = {};
  try {
    while (pendingFaults.length) {
      const [name] = pendingFaults.splice(prng.int32(random, 0, pendingFaults.length - 1), 1);
      // Wait until the system has recovered from the previous fault.
      const [savedCount, resultCount] = [run.savedIds.size, run.results.size];
      await pollWithLongTimeout(
        () => run.savedIds.size > savedCount + 5 && run.results.size > resultCount + 1,
      ).toBe(true);
      await sleep(prng.int32(random, 0, 30));
      await faults[name]({ server: prng.oneOf(random, servers), servers, run });
      faultCounts[name] = (faultCounts[name] ?? 0) + 1;
    }
  } finally {
    run.isWriting = false;
    await Promise.all(workers);
  }

  const observedIds = new Set(watchers.flatMap(({ nodes }) => [...nodes.keys()]));
  const writtenIds = writers.flatMap(({ nodes }) => [...nodes.keys()]);
  const expectedIds = [...new Set([...observedIds, ...writtenIds, ...run.savedIds])];
  const replicas = [
    ...watchers,
    ...writers,
    ...(await Promise.all(servers.map((server) => connectClient(server, viewer)))),
  ];
  const freshClient = replicas.at(-1);
  await pollWithLongTimeout(() => expectedIds.filter((id) => !freshClient.nodes.has(id))).toEqual(
    [],
  );
  const hasConverged = ({ doc }) => Y.equalSnapshots(Y.snapshot(doc), Y.snapshot(freshClient.doc));
  await pollWithLongTimeout(() => replicas.every(hasConverged)).toBe(true);
  for (const { doc } of replicas) expect(doc.toJSON().nodes).toEqual(freshClient.nodes.toJSON());

  const [writeCounts, appliedOperationIds] = [new Map(), []];
  for (
    let page = await owner.events();
    page.length;
    page = await owner.events(`&after=${page.at(-1).seq}`)
  ) {
    for (const { kind, operationId, nodeIds } of page) {
      if (kind === "plan") appliedOperationIds.push(operationId);
      for (const id of nodeIds) writeCounts.set(id, (writeCounts.get(id) ?? 0) + 1);
    }
  }
  const createdIds = [...run.results.values()].flatMap((result) => result.createdNodeIds);
  expect([...expectedIds, ...createdIds].filter((id) => writeCounts.get(id) !== 1)).toEqual([]);
  expect(appliedOperationIds.sort()).toEqual([...run.results.keys()].sort());
  expect(await runCli(["verify", "--data", directory], env)).toMatchObject({ code: 0 });
  expect(run.retryCount).toBeGreaterThan(0);

  const replayedCount = [...run.results.values()].filter((result) => result.replayed).length;
  const counts = {
    seen: observedIds.size,
    saved: run.savedIds.size,
    plans: run.results.size,
    retries: run.retryCount,
    replayed: replayedCount,
  };
  console.log(JSON.stringify({ faults: faultCounts, ...counts }));
}

/** Edits through a long-lived y-websocket client, which resends whatever the server lacks. */
async function runEditLoop(run, { doc, nodes }) {
  for (let nodeNumber = 0; run.isWriting; await sleep(80))
    nodes.set(`w${doc.clientID}-${nodeNumber++}`, buildImageNode("x"));
}

/** Retries each plan on the servers in round-robin order, until its first successful response. */
async function runProposeLoop(run, canvases, attemptIndex) {
  for (; run.isWriting; await sleep(30)) {
    const nextPlan = buildPlan("create_text_node", {
      text: "x",
      targetPosition: { x: attemptIndex * 400, y: -5000 },
    });
    for (const deadline = Date.now() + 60_000; ; run.retryCount++, await sleep(20)) {
      const response = await canvases[attemptIndex++ % canvases.length]
        .propose(nextPlan)
        .catch(() => undefined);
      if (response?.status === 200) {
        run.results.set(nextPlan.operationId, response.data);
        break;
      }
      expect(response?.status ?? 503, JSON.stringify(response)).toBe(503);
      expect(Date.now()).toBeLessThan(deadline);
    }
  }
}

/** Edits through clients that never reconnect, so only the log can preserve their edits. */
async function runEphemeralClientLoop(run, server, token) {
  for (; run.isWriting; await sleep(20)) {
    const connection = await openRawSocket(server, token, { query: "&notices=1" }).catch(
      () => undefined,
    );
    if (!connection) continue;
    const { socket, send } = connection;
    const doc = new Y.Doc();
    const formatNodeId = (nodeNumber) => `v${doc.clientID}-${nodeNumber}`;
    run.disconnectCallbacks.push(() => socket.terminate());
    let confirmedCount = 0;
    socket.on("message", (frame) => {
      const decoded = decodeFrame(frame);
      if (decoded.type !== "notice") return;
      const { notice } = decoded;
      while (notice.type === "saved" && confirmedCount < notice.id)
        run.savedIds.add(formatNodeId(++confirmedCount));
    });
    send(1, Y.encodeStateAsUpdate(doc));
    for (let id = 1; run.isWriting && socket.readyState === socket.OPEN; id++, await sleep(10)) {
      send(
        2,
        captureUpdate(doc, () => doc.getMap("nodes").set(formatNodeId(id), buildImageNode("x"))),
      );
      socket.send(encodeNoticeFrame({ type: "flush", id }));
    }
  }
}

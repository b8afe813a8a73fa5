import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { connectCanvas } from "@gesso/client-adapter";
import { createCanvasData } from "../harness/canvases.ts";
import {
  BENCHMARK_SECRET,
  createDataDirectory,
  signBenchmarkToken,
  startBenchmarkServer,
} from "../harness/server-process.ts";
import { CLI_PATH, gessoServer } from "../harness/servers.ts";
import { measureMs } from "../harness/stats.ts";
import { createRevisionPlan } from "../workloads/plans.ts";
import { measureAll, measureMedianMs, type Timings } from "./timing.ts";

/** Measures every interface of a running server on one canvas of `nodeCount` nodes. */
export async function measureServer(nodeCount: number): Promise<Timings> {
  const server = await startBenchmarkServer(gessoServer);
  const url = `http://127.0.0.1:${server.port}`;
  const [ownerToken, agentToken] = [
    await signBenchmarkToken("owner"),
    await signBenchmarkToken("owner", { agent: "assistant" }),
  ];
  const callApi = (method: string, path: string, body?: unknown, token = ownerToken) =>
    server.request(token, method, `/api/canvas${path}`, body);
  const parseData = async (response: Promise<Buffer>) => JSON.parse(String(await response)).data;
  const proposePlan = (operationPlan: object) =>
    parseData(callApi("POST", "/c0/agent-operations", { operationPlan }, agentToken));
  const assertStreamMatches = async (
    path: string,
    body: object,
    expected: RegExp,
  ): Promise<void> => {
    const headers = {
      authorization: `Bearer ${agentToken}`,
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    };
    assert.match(
      await (
        await fetch(url + path, { method: "POST", headers, body: JSON.stringify(body) })
      ).text(),
      expected,
    );
  };
  const callTool = (name: string, input: object) =>
    assertStreamMatches(
      "/mcp?canvas=c0",
      { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: input } },
      /^(?!.*"isError":true).*"result"/s,
    );
  const runCli = (...args: string[]) =>
    promisify(execFile)(process.execPath, [CLI_PATH, ...args], {
      env: { GESSO_SECRET: BENCHMARK_SECRET },
      maxBuffer: 2 ** 30,
    });

  const canvasData = createCanvasData(nodeCount);
  const createBody = Buffer.from(JSON.stringify({ id: "c0", canvasData }));
  const timings: Timings = {};
  await server.sampleProcess("watch");
  /** Records the duration of `callback`, and the server's longest event loop delay during it. */
  const measureWithStall = async (
    name: string,
    callback: () => unknown,
    measureDuration = measureMedianMs,
  ): Promise<void> => {
    await server.sampleProcess();
    timings[name] = await measureDuration(callback);
    timings[`${name}, its longest stall`] = (await server.sampleProcess()).stallMs;
  };
  await measureWithStall("HTTP: create", () => callApi("POST", "", createBody), measureMs);
  const { canvasRevision: firstRevision } = await parseData(callApi("GET", "/c0"));
  const file = await callApi("GET", "/c0/export?format=jsoncanvas");
  let [changeCount, baseRevision] = [0, firstRevision];
  await measureWithStall("HTTP: autosave of one change", async () => {
    Object.assign(canvasData.nodes[0]?.position ?? {}, { x: -++changeCount });
    baseRevision = (
      await parseData(callApi("PUT", "/c0", { canvasData, baseCanvasRevision: baseRevision }))
    ).canvasRevision;
  });
  await measureWithStall("HTTP: autosave merged into a later revision", () => {
    // Each request adds a different key, so that it never conflicts with the previous one.
    const nodes = canvasData.nodes.map((node, index) =>
      index === 6 ? { ...node, [`key${++changeCount}`]: true } : node,
    );
    const body = { canvasData: { ...canvasData, nodes }, baseCanvasRevision: firstRevision };
    return callApi("PUT", "/c0", { ...body, merge: true });
  });
  const applyAndRevert = async (): Promise<unknown> =>
    callApi(
      "POST",
      `/c0/operations/${(await proposePlan(createRevisionPlan(nodeCount))).operationId}/revert`,
    );
  const proposeAndApprove = async (): Promise<unknown> => {
    await proposePlan({
      operationId: `move${++changeCount}`,
      operation: "move_nodes",
      sourceNodeIds: ["n1", "n2"],
      layout: "row",
    });
    const [{ id, digest, nonce }] = (await parseData(callApi("GET", "/c0/approvals"))).approvals;
    return callApi("POST", `/c0/approvals/${id}`, { decision: "approve", digest, nonce });
  };
  await measureWithStall("HTTP: read", () => callApi("GET", "/c0"));
  await measureWithStall("HTTP: export JSON Canvas", () =>
    callApi("GET", "/c0/export?format=jsoncanvas"),
  );
  await measureWithStall("HTTP: read as of a revision", () =>
    callApi("GET", `/c0?revision=${firstRevision}`),
  );
  await measureWithStall("HTTP: diff", () => callApi("GET", `/c0/diff?from=${firstRevision}`));
  await measureWithStall("HTTP: restore", () =>
    callApi("POST", "/c0/restore", {
      revision: firstRevision,
      operationId: `restore${++changeCount}`,
    }),
  );
  Object.assign(
    timings,
    await measureAll({
      "HTTP: a picture of all, PNG": () => callApi("GET", "/c0/export?format=png"),
      "HTTP: a picture of a region, PNG": () =>
        callApi("GET", "/c0/export?format=png&region=0,0,2000,1500"),
      "HTTP: a plan and its revert": applyAndRevert,
      "HTTP: a plan and its approval": proposeAndApprove,
      "HTTP: lineage": () => callApi("GET", "/c0/nodes/n50/lineage"),
      "HTTP: a page of events": () => callApi("GET", "/c0/events?order=desc&limit=20"),
      "MCP: overview": () => callTool("get_overview", {}),
      "MCP: search": () => callTool("search_nodes", { query: "shot 77" }),
      "MCP: rename": () =>
        callTool("rename_node", { sourceNodeIds: ["n3"], title: `Title ${++changeCount}` }),
      "chat: a command": () =>
        assertStreamMatches(
          "/api/canvas/c0/chat",
          { message: `rename it to A${++changeCount}`, selectedNodeIds: ["n4"] },
          /data-canvasOperation/,
        ),
      "HTTP: a plan": () => proposePlan(createRevisionPlan(nodeCount)),
    }),
  );

  const canvas = connectCanvas({ url, canvasId: "c0", token: ownerToken, offline: false });
  timings["WebSocket: open"] = await measureMs(() => canvas.ready);
  timings["WebSocket: an edit, until saved"] = await measureMedianMs(() => {
    canvas.moveNode("n5", { x: ++changeCount, y: 0 });
    return canvas.saved();
  });
  await canvas.close();

  await callApi("POST", "", { id: "imported" });
  await measureWithStall(
    "HTTP: import JSON Canvas",
    () => callApi("POST", "/imported/import", file),
    measureMs,
  );
  await server.stop();
  const [path, directory] = [join(createDataDirectory(), "board.canvas"), createDataDirectory()];
  writeFileSync(path, file);
  timings["CLI: import"] = await measureMs(() =>
    runCli("import", path, "--canvas", "c0", "--data", directory),
  );
  timings["CLI: export"] = await measureMs(() =>
    runCli("export", "c0", "--format", "jsoncanvas", "--data", directory),
  );
  timings["CLI: verify"] = await measureMs(() => runCli("verify", "--data", directory));
  timings["CLI: backup"] = await measureMs(() =>
    runCli("backup", join(createDataDirectory(), "backup"), "--data", directory),
  );
  return timings;
}

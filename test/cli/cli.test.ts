import { statSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { decodeJwt } from "jose";
import { describe, expect, test } from "vitest";
import { createHttpClient } from "../support/http.ts";
import { runCli, startServerProcess } from "../support/process.ts";
import { buildImageGrid, buildPlan } from "../support/samples.ts";
import {
  createTempDirectory,
  createTestCanvas,
  seedCanvas,
  startTestServer,
} from "../support/server.ts";
import { connectStockClient } from "../support/sockets.ts";

const buildRenamePlan = (title) => buildPlan("rename_node", { sourceNodeIds: ["n0"], title });

describe("serve and token", () => {
  test("share a secret file that only its owner can read, and the server listens on loopback", async () => {
    const directory = createTempDirectory();
    const env = { GESSO_SECRET: "", GESSO_DATA: directory, GESSO_USER: "owner" };
    const { stdout } = await runCli(
      ["token", "--agent", "assistant", "--canvas", "c", "--scope", "read", "--ttl", "90s"],
      env,
    );
    const claims = decodeJwt(stdout.trim());
    expect(claims).toMatchObject({
      sub: "owner",
      act: { sub: "assistant" },
      canvas: "c",
      scope: "read",
    });
    expect(claims.exp - claims.iat).toBeOneOf([90, 91]);
    const server = await startServerProcess(directory, { env });
    expect(server.url).toMatch("http://127.0.0.1:");
    expect((await createHttpClient(server, stdout.trim()).get("/api/canvas")).status).toBe(200);
    expect(statSync(join(directory, "secret")).mode & 0o077).toBe(0);
  });

  test("token warns only when it generates a secret", async () => {
    const directory = join(createTempDirectory(), "mistyped");
    const runTokenCommand = () =>
      runCli(["token", "--user", "owner", "--data", directory], { GESSO_SECRET: "" });
    expect(await runTokenCommand()).toMatchObject({
      code: 0,
      stderr: expect.stringContaining(`warning: generated a new secret in ${directory}.`),
    });
    expect(await runTokenCommand()).toMatchObject({ code: 0, stderr: "" });
  });

  test("serve on a port that is in use suggests --port", async () => {
    const { port } = await startTestServer();
    const result = await runCli(["serve", "--port", `${port}`, "--data", createTempDirectory()]);
    expect(result).toMatchObject({ code: 1, stderr: expect.stringMatching(`${port}.*--port`) });
  });

  test("the server logs JSON without tokens, and on SIGTERM closes sockets with 4503 and exits with 0", async () => {
    const server = await startServerProcess(createTempDirectory(), {
      args: ["--log-level", "debug"],
    });
    const { owner } = await seedCanvas(server);
    const client = await connectStockClient(server, owner.token);
    await owner.get(`?token=${owner.token}`);
    expect(await server.stop("SIGTERM")).toBe(0);
    await expect.poll(() => client.closeCodes[0]).toBe(4503);
    await expect.poll(() => server.logs).toContain("stopped");
    const lines = server.logs
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(lines).toContainEqual(
      expect.objectContaining({ method: "GET", path: "/api/canvas/board", status: 200 }),
    );
    expect(server.logs).not.toContain(owner.token.split(".")[2]);
  });

  test.each([
    [["token", "--user", "u", "--ttl", "60"], "such as 90s"],
    [["token", "--user", ""], "user"],
    [["serve", "--port", "http"], "Expected an integer"],
    [["serve", "--policy", '{"bulkThreshold": 99}'], "bulkThreshold"],
    [["serve", "--jwks-url", "http://127.0.0.1/keys"], "--jwt-audience"],
    [["export", "a", "--out", "a.pdf"], ".canvas (jsoncanvas), .json (canvasdata), .svg"],
    [["verify"], "contains no Gesso data"],
  ])("%j fails with a message", async (args, message) => {
    const { code, stdout, stderr } = await runCli(args, { GESSO_DATA: createTempDirectory() });
    expect([code > 0, stdout, stderr]).toEqual([true, "", expect.stringContaining(message)]);
  });
});

describe("log and verify", () => {
  /** Creates a canvas whose log has six events and one snapshot. */
  async function setUpHistory() {
    const canvas = await createTestCanvas({ canvasData: { nodes: buildImageGrid(2000) } });
    const revisions = [];
    for (const title of ["a", "b", "c"])
      revisions.push((await canvas.agent.propose(buildRenamePlan(title))).data.canvasRevision);
    const runCommand = (...args) => runCli([...args, "--data", canvas.server.dataDirectory]);
    const tamperWithDatabase = async (sql) => {
      await canvas.server.stop();
      new Database(join(canvas.server.dataDirectory, "gesso.db")).exec(sql).close();
    };
    return { ...canvas, revisions, runCommand, tamperWithDatabase };
  }

  test("work while a server is running", async () => {
    const { runCommand, revisions } = await setUpHistory();
    expect(await runCommand("verify")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("board: events 6, snapshots 1"),
    });
    expect((await runCommand("log", "board")).stdout.split("\n")[5]).toMatch(
      /assistant for owner {2}plan {2}rename_node .* verified {2}n0$/,
    );
    const { stdout } = await runCommand(
      "log",
      "board",
      "--json",
      "--after",
      revisions[0],
      "--actor",
      "assistant",
    );
    expect(
      stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).canvasRevision),
    ).toEqual(revisions.slice(1));
  });

  test.each([
    ["a changed author", "UPDATE events SET person = 'other' WHERE seq = 4", "event 4 was changed"],
    [
      "a changed plan",
      "UPDATE events SET detail = replace(detail, 'rename_node', 'update_note') WHERE seq = 5",
      "event 5 was changed",
    ],
    ["invalid JSON", "UPDATE events SET detail = '{' WHERE seq = 5", "event 5 was changed"],
    [
      "a changed update",
      "UPDATE events SET yjs_update = x'0000' WHERE seq = 6",
      "event 6 was changed",
    ],
    ["a dropped event", "DELETE FROM events WHERE seq = 3", "event 3 is missing"],
    ["a dropped last event", "DELETE FROM events WHERE seq = 6", "event 6 is missing"],
    [
      "swapped events",
      "UPDATE events SET seq = -seq WHERE seq IN (4, 5); UPDATE events SET seq = 9 + seq WHERE seq < 0",
      "event 4 does not link to the previous event",
    ],
    [
      "a corrupt snapshot",
      "UPDATE chunks SET yjs_update = x'0000' WHERE position = 0",
      "event 1 has a snapshot that does not match",
    ],
    [
      "a deleted operation row",
      "DELETE FROM operations",
      "event 4 does not match the stored state",
    ],
    [
      "a new owner",
      "UPDATE canvases SET state = json_set(state, '$.owner', 'other')",
      "event 6 does not match the stored canvas record",
    ],
  ])("verify detects %s", async (_, sql, message) => {
    const { runCommand, tamperWithDatabase } = await setUpHistory();
    await tamperWithDatabase(sql);
    expect(await runCommand("verify")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`board: ${message}`),
    });
  });

  test("verify --revision detects a truncated or rewritten log whose hash chain is valid", async () => {
    const { server, agent, runCommand, tamperWithDatabase, revisions } = await setUpHistory();
    const headSql =
      "(SELECT json_object('seq', seq, 'at', at, 'hash', hash) FROM events WHERE seq = 5)";
    await tamperWithDatabase(
      `DELETE FROM events WHERE seq = 6; UPDATE canvases SET heads = json_object('head', json(${headSql}), 'revision', json(${headSql})),
       state = json_set(state, '$.recentChanges[0].at', (SELECT at FROM events WHERE seq = 5))`,
    );
    const verifyRevision = (revision) =>
      runCommand("verify", "--canvas", "board", "--revision", revision);
    expect([(await runCommand("verify")).code, (await verifyRevision(revisions[1])).code]).toEqual([
      0, 0,
    ]);
    expect(await verifyRevision(revisions[2])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("shortened"),
    });
    await server.start();
    await agent.propose(buildRenamePlan("forged"));
    expect(await verifyRevision(revisions[2])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("rewritten"),
    });
  });

  test("a corrupt snapshot is skipped, and the canvas is loaded from its log", async () => {
    const { server, owner, tamperWithDatabase } = await setUpHistory();
    const before = await owner.read();
    await tamperWithDatabase("UPDATE chunks SET yjs_update = x'0000' WHERE position = 0");
    await server.start();
    expect(await owner.read()).toEqual(before);
  });
});

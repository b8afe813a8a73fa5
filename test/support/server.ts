import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openFolderAssets, openSqliteStore, startServer } from "@gesso/server";
import { expect, onTestFinished } from "vitest";
import { createHttpClient, SECRET, signTestToken } from "./http.ts";
import { buildStarterCanvas } from "./samples.ts";

export function createTempDirectory() {
  const directory = mkdtempSync(join(tmpdir(), "gesso-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/**
 * Starts a real server on a free port with a temporary data directory, and stops it after the test.
 * `wrapStore` can decorate the store, to inject delays or failures.
 */
export async function startTestServer({
  wrapStore = (store) => store,
  dataDirectory = createTempDirectory(),
  ...options
} = {}) {
  const server = {
    dataDirectory,
    port: 0,
    /** Reuses the previous port, so that clients can reconnect. */
    async start(overrides = {}) {
      server.store = openSqliteStore({ folder: dataDirectory });
      const assets = openFolderAssets({ folder: dataDirectory });
      const settings = { secret: SECRET, assets, port: server.port, ...options, ...overrides };
      server.running = await startServer({ ...settings, store: wrapStore(server.store) });
      server.url = server.running.url;
      server.port = Number(new URL(server.url).port);
    },
    async stop() {
      await server.running.close();
      await server.store.close();
    },
    async restart(overrides) {
      await server.stop();
      await server.start(overrides);
    },
    createClient: async (user, claims) =>
      createHttpClient(server, await signTestToken(user, claims)),
  };
  await server.start();
  onTestFinished(server.stop);
  return server;
}

/** Returns a function that stops `server`, and puts back the data that it has now. */
export async function takeBackup(server) {
  const backupDirectory = createTempDirectory();
  await server.stop();
  cpSync(server.dataDirectory, backupDirectory, { recursive: true });
  await server.start();
  return async () => {
    await server.stop();
    rmSync(server.dataDirectory, { recursive: true });
    cpSync(backupDirectory, server.dataDirectory, { recursive: true });
  };
}

/** Creates the canvas `board`, with clients for its owner, an editor, a viewer and an agent. */
export async function seedCanvas(server, canvasData = buildStarterCanvas()) {
  const createClient = async (user, claims) =>
    createHttpClient(server, await signTestToken(user, claims));
  expect(
    (await (await createClient("owner")).post("/api/canvas", { id: "board", canvasData })).status,
  ).toBe(201);
  const createCanvasClient = async (user, claims) =>
    (await createClient(user, claims)).canvas("board");
  const owner = await createCanvasClient("owner");
  await owner.put("/members/editor", { role: "editor" });
  await owner.put("/members/viewer", { role: "viewer" });
  const [editor, viewer, agent] = [
    await createCanvasClient("editor"),
    await createCanvasClient("viewer"),
    await createCanvasClient("owner", { agent: "assistant" }),
  ];
  return { server, owner, editor, viewer, agent, createCanvasClient };
}

export async function createTestCanvas({ canvasData, ...options } = {}) {
  return seedCanvas(await startTestServer(options), canvasData);
}

import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { PEERS_DIRECTORY } from "./install.ts";

export const CLI_PATH = join(import.meta.dirname, "..", "..", "dist", "cli.js");

export interface ServerDefinition {
  name: string;
  /** Hocuspocus sends the canvas id in every frame. The other protocols put it in the URL. */
  protocol: "gesso" | "hocuspocus" | "y-websocket";
  getCommand(directory: string, port: number): { args: string[]; env?: Record<string, string> };
}

type GessoServerOptions = { cliPath?: string; flags?: string[]; env?: Record<string, string> };

/** Defines the built `gesso serve`, with authentication, validation, request logs and fsync on. */
export function defineGessoServer({
  cliPath = CLI_PATH,
  flags = [],
  env = {},
}: GessoServerOptions = {}): ServerDefinition {
  return {
    name: "Gesso",
    protocol: "gesso",
    getCommand: (directory, port) => ({
      args: [cliPath, "serve", "--data", directory, "--port", `${port}`, ...flags],
      env,
    }),
  };
}

export const gessoServer = defineGessoServer();

/** Defines the Gesso that is built in another checkout, to compare two versions in one run. */
export function defineBaselineServer(checkoutDirectory: string): ServerDefinition {
  const cliPath = resolve(checkoutDirectory, "dist", "cli.js");
  if (!existsSync(cliPath))
    throw new Error(`${cliPath} does not exist. Run \`pnpm bundle\` in ${checkoutDirectory}.`);
  return { ...defineGessoServer({ cliPath }), name: "Gesso, baseline" };
}

const defineHocuspocusServer = (name: string, flushDelayMs: number): ServerDefinition => ({
  name,
  protocol: "hocuspocus",
  getCommand: (directory, port) => ({
    args: [join(PEERS_DIRECTORY, "hocuspocus.js"), directory, `${port}`, `${flushDelayMs}`],
  }),
});

/**
 * Pinned to 0.1.1, the last release with LevelDB persistence. Release 0.1.5 has none, and it fails
 * to apply any update, because its dependencies resolve to two incompatible prereleases of Yjs 14.
 */
const yWebsocketServer: ServerDefinition = {
  name: "y-websocket-server",
  protocol: "y-websocket",
  getCommand: (directory, port) => ({
    args: [join(PEERS_DIRECTORY, "node_modules/@y/websocket-server/src/server.js")],
    env: { HOST: "127.0.0.1", PORT: `${port}`, YPERSISTENCE: join(directory, "leveldb") },
  }),
};

export const syncServers = [
  gessoServer,
  defineHocuspocusServer("Hocuspocus", 0),
  defineHocuspocusServer("Hocuspocus, 8 ms", 8),
  yWebsocketServer,
];

export const wholeCanvasSaveServer: ServerDefinition = {
  name: "whole-canvas save",
  protocol: "gesso",
  getCommand: (directory, port) => ({
    args: [join(PEERS_DIRECTORY, "whole-save.js"), directory, `${port}`],
  }),
};

import { statSync } from "node:fs";
import { delimiter, resolve } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import {
  createImageModelOptions,
  type ImageCliOptions,
  loadMediaProviders,
} from "../options/agent-options.ts";
import { createOption, parseHttpUrl } from "../options/common-options.ts";
import { defineCommand } from "../options/define-command.ts";

interface McpOptions extends ImageCliOptions {
  url: string;
  token?: string;
  canvas?: string;
  allowDir?: string[];
}

export function createMcpCommand(): Command {
  return defineCommand({
    name: "mcp",
    description: "serve the canvas tools to an MCP client, on standard input and output",
    options: [
      createOption("--url <url>", "the URL of the Gesso server")
        .argParser(parseHttpUrl)
        .default("http://127.0.0.1:4100"),
      createOption(
        "--token <token>",
        "from `gesso token`; prefer GESSO_TOKEN, which other local users cannot read",
      ),
      createOption(
        "--canvas <id>",
        "restrict the tools to this canvas, if the token has no canvas claim",
      ),
      createOption(
        "--allow-dir <dir>",
        "a directory whose images may be inserted; repeatable",
      ).argParser(parseDirectoryList),
      ...createImageModelOptions(),
    ],
    examples: [
      "GESSO_TOKEN=$(gesso token --user me --agent assistant) gesso mcp --allow-dir ~/Pictures",
    ],
  }).action(runMcpCommand);
}

async function runMcpCommand({
  url,
  token,
  canvas: canvasId,
  allowDir,
  ...imageOptions
}: McpOptions): Promise<void> {
  if (!token || !/^[\w-]+\.[\w-]+\.[\w-]+$/.test(token)) {
    throw new Error(
      "GESSO_TOKEN must be set to a JWT. Create one with `gesso token --user NAME --agent NAME`.",
    );
  }
  const media = await loadMediaProviders(imageOptions);
  const { createMcpServer } = await import("@gesso/agent");
  const { serveStdio } = await import("@modelcontextprotocol/server/stdio");
  const logError = (error: unknown): void => console.error((error as Error).stack ?? error);
  serveStdio(() =>
    createMcpServer({ url, token, canvasId, folders: allowDir, media, onError: logError }),
  );
}

function parseDirectoryList(list: string, previousPaths: string[] = []): string[] {
  const paths = list
    .split(delimiter)
    .filter(Boolean)
    .map((path) => resolve(path));
  const invalidPath = paths.find(
    (path) => !statSync(path, { throwIfNoEntry: false })?.isDirectory(),
  );
  if (invalidPath) throw new InvalidArgumentError(`${invalidPath} is not a directory.`);
  return [...previousPaths, ...paths];
}

import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { CLI_PATH } from "./process.ts";

export const mcpTransports = {
  http: ({ url }, token, query = "", fetch) =>
    new StreamableHTTPClientTransport(new URL(`/mcp${query}`, url), {
      fetch,
      requestInit: { headers: { authorization: `Bearer ${token}` } },
    }),
  stdio: ({ url }, token, args = []) =>
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI_PATH, "mcp", ...args],
      env: { GESSO_URL: url, GESSO_TOKEN: token },
    }),
};

/** Connects the MCP SDK's client, and closes it when the test finishes. */
export async function connectMcpClient(transport, options) {
  const client = new Client({ name: "test", version: "1" }, options);
  await client.connect(transport);
  onTestFinished(() => client.close());
  const callToolRaw = (name, input = {}) => client.callTool({ name, arguments: input });
  const callTool = async (name, input) =>
    JSON.parse((await callToolRaw(name, input)).content[0].text);
  const listTools = async () => (await client.listTools()).tools;
  return {
    client,
    callToolRaw,
    callTool,
    listTools,
    listToolNames: async () => (await listTools()).map(({ name }) => name),
  };
}

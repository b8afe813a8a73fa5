import { randomUUID } from "node:crypto";
import { getOwnProperty } from "@gesso/canvas-doc";
import { CHAT_CONTRACT, type ChatRequest, type MountedRoute, parseInput } from "@gesso/protocol";
import { z } from "zod";
import { type AgentRouteOptions, agentRouteOptionsSchema } from "./chat/options.ts";

const SESSION_ID_HEADER = "mcp-session-id";

/**
 * Returns the chat and MCP routes, for the `mounts` option of `startServer`. The AI and MCP SDKs
 * are imported lazily, on the first request.
 *
 * @param options The model, media providers, run budget and logging callbacks.
 * @throws GessoError if an option is unknown or invalid.
 */
export function agentRoutes(options: AgentRouteOptions = {}): MountedRoute[] {
  parseInput(agentRouteOptionsSchema, options);
  const mcpMount: Omit<MountedRoute, "method" | "operationId"> = {
    tags: ["agent"],
    path: "/mcp",
    summary:
      "MCP streamable HTTP endpoint for the canvas tools. It is stateless and supports only POST",
    query: z.object({
      canvas: z.string().optional().describe("The id of the canvas to bind all tools to."),
    }),
    responseContentTypes: ["application/json", "text/event-stream"],
    async handle({ request, body: parsedBody, token, serverUrl: url }) {
      const { createMcpHandler } = await import("@modelcontextprotocol/server");
      const { createMcpServer } = await import("./mcp/server.ts");
      const canvasId = new URL(request.url).searchParams.get("canvas") ?? undefined;
      const sessionId = request.headers.get(SESSION_ID_HEADER) ?? "";
      // Each request gets its own MCP server, so the one running the call misses this notification.
      if (getOwnProperty(parsedBody, "method") === "notifications/cancelled") {
        const { markRequestCancelled, normalizeJsonRpcId, deriveMcpRunId } = await import(
          "./mcp/undelivered-results.ts"
        );
        markRequestCancelled(
          deriveMcpRunId(token, sessionId),
          normalizeJsonRpcId(getOwnProperty(getOwnProperty(parsedBody, "params"), "requestId")),
        );
      }
      const handler = createMcpHandler(() =>
        createMcpServer({ ...options, url, token, canvasId, sessionId }),
      );
      const response = await handler.fetch(request, { parsedBody });
      // The session id has no server-side state. It only scopes each client's JSON-RPC ids.
      if (getOwnProperty(parsedBody, "method") === "initialize")
        response.headers.set(SESSION_ID_HEADER, randomUUID());
      return response;
    },
  };
  return [
    {
      ...CHAT_CONTRACT,
      async handle({ request: { signal }, params: { id = "" }, body, token, serverUrl: url }) {
        const { handleChatRequest } = await import("./chat/handler.ts");
        return handleChatRequest({ url, canvasId: id, token }, body as ChatRequest, {
          ...options,
          signal,
        });
      },
    },
    {
      ...mcpMount,
      operationId: "postMcpMessage",
      method: "post",
      body: z.unknown().describe("A JSON-RPC message."),
    },
    { ...mcpMount, operationId: "getMcpStream", method: "get" },
    { ...mcpMount, operationId: "deleteMcpSession", method: "delete" },
  ];
}

import { randomUUID } from "node:crypto";
import { createClient } from "@gesso/client-adapter";
import { createFieldError, GessoError, parseTokenScopes, type TokenClaims } from "@gesso/protocol";
import { type CallToolResult, Server } from "@modelcontextprotocol/server";
import { decodeJwt } from "jose";
import type { ToolCall } from "../../execution/tool-call.ts";
import { getInternalCause } from "../../media/provider-error.ts";
import type { AgentLogEvent, AgentRecord } from "../../session/log-events.ts";
import { openSession } from "../../session/session.ts";
import type { SessionSettings } from "../../session/settings.ts";
import { runWithCallLog } from "../../tools/call-log.ts";
import { toToolError } from "../../tools/call-tool.ts";
import { parseToolInput } from "../../tools/input.ts";
import { ALL_CANVAS_TOOLS, canvasInstructions, getAvailableTools } from "../../tools/registry.ts";
import type { ToolOutput } from "../../tools/tool.ts";
import { callToolIdempotently } from "./idempotency.ts";
import { createInsertImageFileTool } from "./insert-image-file.ts";
import { withReadSet } from "./read-sets.ts";
import { listCanvasesTool, mcpCommonShape, toMcpToolDefinition } from "./tool-definitions.ts";
import { deriveMcpRunId, normalizeJsonRpcId, trackCancellation } from "./undelivered-results.ts";

export interface McpOptions extends Pick<SessionSettings, "media" | "leaseMs" | "onRecord"> {
  url: string;
  token: string;
  /** Defaults to the token's `canvas` claim. If neither is set, each tool takes a `canvasId`. */
  canvasId?: string;
  /** The directories that `insert_image_file` may read. If empty, that tool is not offered. */
  folders?: string[];
  /** The scope in which JSON-RPC ids are unique. Required if a server is created per request. */
  sessionId?: string;
  /** Receives the internal cause of a failure, which clients do not see. */
  onError?(error: unknown): void;
}

const MCP_RECOVERY_HINTS = { unavailable: "Repeat the same call once with retry: true." };

/**
 * Creates an MCP server with the canvas tools. Connect it to any MCP transport.
 *
 * @param options The Gesso server's `url`, the caller's `token`, and optional settings.
 */
export function createMcpServer(options: McpOptions): Server {
  const {
    url,
    token,
    folders: allowedDirectories = [],
    media,
    leaseMs,
    onError,
    sessionId = randomUUID(),
  } = options;
  const runId = deriveMcpRunId(token, sessionId);
  const claims = decodeJwt<TokenClaims>(token);
  const boundCanvasId = options.canvasId ?? claims.canvas;
  const client = createClient({ url, token });
  const tools = [
    ...ALL_CANVAS_TOOLS,
    ...(allowedDirectories.length ? [createInsertImageFileTool(allowedDirectories)] : []),
  ];

  async function listTools() {
    if (boundCanvasId) {
      const availableTools = getAvailableTools(
        await client.canvas(boundCanvasId).agentAccess(),
        tools,
      );
      return availableTools.map((tool) => toMcpToolDefinition(tool, false));
    }
    const canWrite = !parseTokenScopes(claims).hasOnlyReadScope;
    const availableTools = tools.filter(
      ({ effect }) => canWrite || effect === "read" || effect === "view",
    );
    return [
      toMcpToolDefinition(listCanvasesTool, false),
      ...availableTools.map((tool) => toMcpToolDefinition(tool, true)),
    ];
  }

  async function executeTool(
    name: string,
    rawInput: Record<string, unknown>,
    { id, signal }: Pick<ToolCall, "id" | "signal">,
    recordContext: Pick<AgentRecord, "canvasId">,
  ) {
    if (name === listCanvasesTool.name) {
      const cursor = parseToolInput(listCanvasesTool.fields, rawInput).cursor as string | undefined;
      const { canvases, nextCursor } = await client.list({ after: cursor }, { signal });
      const canvasSummaries = canvases.map(({ id, role, title }) => ({
        id,
        role,
        untrusted: { title },
      }));
      return { canvases: canvasSummaries, nextCursor };
    }
    const tool = tools.find((candidate) => candidate.name === name);
    if (!tool)
      throw new GessoError(
        "not_found",
        `Unknown tool "${name}". Call tools/list for the available tools.`,
      );
    const { canvasId: requestedCanvasId = boundCanvasId, retry: retryInput, ...input } = rawInput;
    const commonInput = parseToolInput(mcpCommonShape, {
      canvasId: requestedCanvasId,
      retry: retryInput,
    });
    const [canvasId, retry] = [commonInput.canvasId as string, commonInput.retry === true];
    if (boundCanvasId && canvasId !== boundCanvasId)
      throw createFieldError(["canvasId"], `must be "${boundCanvasId}"`);
    // The client's model has other inputs, so `readsOnlyByTools` stays unset: plans are tainted.
    const address = { url, token, canvasId, agent: "mcp" };
    const session = await openSession({ ...address, runId, media, leaseMs });
    // Logged only after the server has accepted it: until then it is arbitrary model output.
    recordContext.canvasId = canvasId;
    if (!getAvailableTools(session.access, [tool]).length) {
      throw new GessoError(
        "forbidden",
        `This token is not permitted to call ${name} on canvas "${canvasId}".`,
      );
    }
    return withReadSet(runId, canvasId, (readSet) =>
      callToolIdempotently({ ...session, readSet }, tool, input, { id, retry, signal }),
    );
  }

  // Uses the low-level `Server`, because `McpServer` validates arguments before they are coerced.
  const server = new Server(
    { name: "gesso", version: "1" },
    { capabilities: { tools: {} }, instructions: canvasInstructions },
  );
  server.setRequestHandler("tools/list", async () => ({ tools: await listTools() }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq: { id, signal } }) => {
    const { name, arguments: rawInput = {} } = params;
    const request = { id: normalizeJsonRpcId(id), signal };
    const stopTracking = trackCancellation(runId, request.id, signal);
    // Logged here, because a call can be rejected before its session is opened.
    const tool = [listCanvasesTool, ...tools].find((candidate) => candidate.name === name);
    const recordContext = { runId, canvasId: boundCanvasId, person: claims.sub };
    const logEvent = (event: AgentLogEvent) => options.onRecord?.({ ...event, ...recordContext });
    try {
      return toCallToolResult(
        await runWithCallLog(logEvent, tool, request, () =>
          executeTool(name, rawInput, request, recordContext),
        ),
      );
    } catch (error) {
      const cause = getInternalCause(error);
      if (cause && !signal.aborted) onError?.(cause);
      return {
        ...toCallToolResult({ error: toToolError(error, MCP_RECOVERY_HINTS) }),
        isError: true,
      };
    } finally {
      stopTracking();
    }
  });
  return server;
}

function toCallToolResult({ image, ...output }: ToolOutput): CallToolResult {
  const text = JSON.stringify(output);
  const content: CallToolResult["content"] = [{ type: "text", text }];
  if (!image) return { content, structuredContent: JSON.parse(text) };
  // Omit `structuredContent`: if it is present, some clients do not pass the image to the model.
  const data = Buffer.from(image.bytes).toString("base64");
  return { content: [...content, { type: "image", data, mimeType: image.contentType }] };
}

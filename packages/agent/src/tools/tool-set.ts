import { hashJson } from "@gesso/canvas-doc";
import { createFieldError } from "@gesso/protocol";
import { type JSONSchema7, type JSONValue, jsonSchema, type Tool, type ToolSet } from "ai";
import type { Session } from "../session/session.ts";
import { callTool, toToolError } from "./call-tool.ts";
import { getInputJsonSchema } from "./input.ts";
import { getAvailableTools } from "./registry.ts";
import type { CanvasTool } from "./tool.ts";

type SerializedToolOutput = Record<string, unknown> & {
  image?: { data: string; mediaType: string };
};

/**
 * Returns the canvas tools as an AI SDK `ToolSet`, for `streamText` or `generateText`.
 *
 * @param session The session from `openSession`.
 * @param tools Defaults to all tools that the session's token is permitted to use.
 * @throws GessoError if `session` is not a session, such as a promise that was not awaited.
 */
export function canvasToolSet(session: Session, tools?: CanvasTool[]): ToolSet {
  if (!session?.access)
    throw createFieldError(["session"], "must be the result of `await openSession(options)`");
  const selectedTools = tools ?? getAvailableTools(session.access);
  return Object.fromEntries(selectedTools.map((tool) => [tool.name, toAiSdkTool(session, tool)]));
}

function toAiSdkTool(session: Session, tool: CanvasTool): Tool<unknown, SerializedToolOutput> {
  return {
    description: tool.description,
    inputSchema: jsonSchema(getInputJsonSchema(tool.fields) as JSONSchema7),
    async execute(input, { toolCallId: id, messages, abortSignal }) {
      const lastUserIndex = messages.findLastIndex(({ role }) => role === "user");
      if (messages.some(({ role }, index) => role === "assistant" && index < lastUserIndex))
        session.taintTracker.recordIndirectExposure();
      // Some providers reuse tool call ids across steps. The message count is unique per step.
      const modelCallId = `${session.runId.slice(0, 200)}:${messages.length}`;
      const idempotencyKey = hashJson([modelCallId, id, tool.name, input]);
      const call = {
        id,
        // Without messages, the host called the tool itself.
        modelCallId: messages.length ? modelCallId : undefined,
        idempotencyKey,
        signal: abortSignal ?? new AbortController().signal,
      };
      try {
        const { image, ...output } = await callTool(session, tool, input, call);
        const data = image && Buffer.from(image.bytes).toString("base64");
        return image && data
          ? { ...output, image: { data, mediaType: image.contentType } }
          : output;
      } catch (error) {
        call.signal.throwIfAborted();
        throw toToolError(error);
      }
    },
    toModelOutput({ output: { image, ...output } }) {
      if (!image) return { type: "json", value: output as JSONValue };
      const text = JSON.stringify(output);
      return {
        type: "content",
        value: [
          { type: "text", text },
          { type: "file", mediaType: image.mediaType, data: { type: "data", data: image.data } },
        ],
      };
    },
  };
}

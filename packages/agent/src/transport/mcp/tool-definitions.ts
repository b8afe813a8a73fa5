import type { Tool } from "@modelcontextprotocol/server";
import { z } from "zod";
import { getInputJsonSchema } from "../../tools/input.ts";
import type { CanvasTool } from "../../tools/tool.ts";

export const mcpCommonShape = {
  canvasId: z.string().min(1).describe("From list_canvases."),
  retry: z
    .boolean()
    .optional()
    .describe(
      "Set if the previous attempt of this call received no response, to avoid applying it twice.",
    ),
};

export const listCanvasesTool = {
  name: "list_canvases",
  description: "Lists accessible canvases. Every other tool takes a canvas id.",
  fields: { cursor: z.string().optional().describe("The previous page's nextCursor.") },
  effect: "read",
} satisfies Omit<CanvasTool, "run">;

export function toMcpToolDefinition(
  tool: Omit<CanvasTool, "run">,
  requiresCanvasId: boolean,
): Tool {
  const { name, description, effect, tier, fields } = tool;
  const { properties, required = [], ...schema } = getInputJsonSchema(fields);
  const { canvasId, retry } = getInputJsonSchema(mcpCommonShape).properties ?? {};
  const isWrite = effect === "add" || effect === "modify";
  const inputSchema = {
    ...schema,
    properties: { ...(requiresCanvasId && { canvasId }), ...properties, ...(isWrite && { retry }) },
    required: requiresCanvasId ? ["canvasId", ...required] : required,
  };
  return {
    name,
    description,
    inputSchema: inputSchema as Tool["inputSchema"],
    annotations: {
      readOnlyHint: effect === "read",
      destructiveHint: effect === "modify",
      idempotentHint: effect === "read",
      openWorldHint: false,
    },
    ...(tier && { _meta: { "gesso/risk": tier } }),
  };
}

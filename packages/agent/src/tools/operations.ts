import { ALL_OPERATIONS, type Operation } from "@gesso/ops";
import type { MediaItem } from "@gesso/protocol";
import { z } from "zod";
import { deriveMediaItemId, submitPlan } from "../execution/submit-plan.ts";
import { type CanvasTool, defineTool, toolIdSchema } from "./tool.ts";

const APPROVAL_DESCRIPTIONS = {
  none: "",
  conditional: " May require user approval.",
  required: " Always requires user approval.",
};

/** Derived from the operation registry, so a new operation gets a tool automatically. */
export const OPERATION_TOOLS: CanvasTool[] = ALL_OPERATIONS.map(createOperationTool);

function createOperationTool({ name, description, fields, contract }: Operation): CanvasTool {
  const { mediaItems } = fields;
  return defineTool({
    name,
    description: description + APPROVAL_DESCRIPTIONS[contract.approvalMode],
    fields: { ...fields, ...(mediaItems && { mediaItems: withOptionalIds(mediaItems) }) },
    effect: contract.sideEffect === "non_destructive" ? "add" : "modify",
    tier: contract.tier,
    isAvailable: ({ operations }) => operations.includes(name),
    run: (input, session, call) =>
      submitPlan(session, call, () => ({
        ...input,
        operation: name,
        mediaItems: (input.mediaItems as MediaItem[] | undefined)?.map((item, index) => ({
          ...item,
          mediaItemId: deriveMediaItemId(call, index),
        })),
      })),
  });
}

/** Makes `mediaItemId` optional. The runtime derives it, because models tend to reuse ids. */
function withOptionalIds(listSchema: z.core.$ZodType): z.ZodType {
  const { shape } = (listSchema as z.ZodArray<z.ZodObject>).element;
  const mediaItemId = toolIdSchema.optional().describe("Omit this.");
  return z.array(z.strictObject({ ...shape, mediaItemId })).min(1);
}

const operationIdSchema = toolIdSchema.describe("Returned by the submitting tool.");

export const getOperationTool = defineTool({
  name: "get_operation",
  description:
    "Returns an operation's status. Use it after a tool returns `waiting`: only a user can approve, on the canvas.",
  fields: {
    operationId: operationIdSchema,
    waitSeconds: z
      .number()
      .min(0)
      .max(50)
      .default(0)
      .describe("Timeout for the approval decision."),
  },
  effect: "read",
  async run({ operationId, waitSeconds: wait }, { canvas, requestState }, { signal }) {
    const { state, result, error, approval } = await canvas.operation(operationId, {
      wait,
      signal,
    });
    if (state !== "waiting") requestState.pendingOperationIds.delete(operationId);
    const status = result ? "applied" : state;
    return { operationId, status, ...result, error: error?.message, approver: approval?.approver };
  },
});

export const cancelOperationTool = defineTool({
  name: "cancel_operation",
  description: "Cancels your own operation that is pending approval.",
  fields: { operationId: operationIdSchema },
  effect: "modify",
  isAvailable: ({ operations }) => operations.length > 0,
  async run({ operationId }, { canvas, requestState }, { signal }) {
    const { state, result } = await canvas.cancel(operationId, { signal });
    requestState.pendingOperationIds.delete(operationId);
    return { operationId, status: result ? "applied" : state };
  },
});

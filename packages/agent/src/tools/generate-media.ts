import { assertSlotAcceptsSources } from "@gesso/ops";
import { createFieldError, type NodeDetail } from "@gesso/protocol";
import { z } from "zod";
import type { PlanDraft } from "../execution/plan-draft.ts";
import { SlotLease } from "../execution/slot-lease.ts";
import { submitPlan } from "../execution/submit-plan.ts";
import type { ToolCall } from "../execution/tool-call.ts";
import type { Session } from "../session/session.ts";
import {
  callMediaProvider,
  placementFieldSchema,
  promptSchema,
  resultCountSchema,
  uploadGeneratedMedia,
} from "./media-generation.ts";
import { assertOperationAllowed, lookupRequiredNodes } from "./preconditions.ts";
import { defineTool, toolIdSchema } from "./tool.ts";

const generateMediaShape = {
  prompt: promptSchema.optional().describe("Generation prompt. Omit for variants of a source."),
  type: z.enum(["image", "video"]).optional().describe("Defaults to the slot's type, or image."),
  count: resultCountSchema,
  targetSlotId: toolIdSchema.optional().describe("The slot to fill."),
  sourceNodeIds: z.array(toolIdSchema).max(8).optional().describe("Reference images."),
  anchorNodeId: toolIdSchema.optional().describe("Placement anchor. Defaults to the first source."),
  placement: placementFieldSchema,
};
type GenerateMediaInput = z.output<z.ZodObject<typeof generateMediaShape>>;

export const generateMediaTool = defineTool({
  name: "generate_media",
  description:
    "Generates new images or a video: into a slot, as variants beside a source, or in free space in the user's viewport. To modify an image, use edit_image.",
  fields: generateMediaShape,
  effect: "add",
  tier: "low",
  isAvailable: ({ upload, operations }) =>
    upload && (operations.includes("insert_beside") || operations.includes("fill_slot")),
  async run(input, session, call) {
    const lease = new SlotLease(session, call);
    try {
      const outcome = await submitPlan(session, call, () =>
        prepareGenerationDraft(input, session, call, lease),
      );
      if (outcome.replayed) await lease.markCompleted();
      return outcome;
    } catch (error) {
      const isCancelled = call.signal.aborted && call.signal.reason?.name !== "TimeoutError";
      await lease.release(!isCancelled);
      throw error;
    }
  },
});

async function prepareGenerationDraft(
  input: GenerateMediaInput,
  session: Session,
  call: ToolCall,
  lease: SlotLease,
): Promise<PlanDraft> {
  const { targetSlotId, sourceNodeIds, anchorNodeId, placement } = input;
  const operation = targetSlotId ? "fill_slot" : "insert_beside";
  assertOperationAllowed(session, operation);
  const lookupField = (field: "targetSlotId" | "sourceNodeIds" | "anchorNodeId", type?: string) =>
    lookupRequiredNodes(session, call, field, [input[field] ?? []].flat(), type);
  const [[slot], sourceNodes] = await Promise.all([
    lookupField("targetSlotId", "agent-slot"),
    lookupField("sourceNodeIds", "image"),
    lookupField("anchorNodeId"),
  ]);
  const slotMediaType = slot && (slot.slot?.slotType === "video" ? "video" : "image");
  const type = input.type ?? slotMediaType ?? "image";
  if (slotMediaType && slotMediaType !== type)
    throw createFieldError(
      ["type"],
      `is "${type}", but slot "${targetSlotId}" accepts "${slotMediaType}"`,
    );
  const sizeReference = slot ?? sourceNodes[0];
  const request = {
    prompt: input.prompt ?? getVariantPrompt(sourceNodes[0]),
    count: input.count,
    shape: sizeReference && { width: sizeReference.width, height: sizeReference.height },
  };

  if (slot) {
    assertSlotAcceptsSources(slot, sourceNodes, request.prompt);
    await lease.acquire(slot);
  }
  const generatedMedia = await callMediaProvider(
    session,
    call,
    { action: "generate", type, sourceNodes },
    request,
  );
  const mediaItems = await uploadGeneratedMedia(session, call, generatedMedia);
  // Replacement needs approval, which a later status write would invalidate, so release first.
  const replacesExisting =
    slot?.slot?.fillPolicy === "replace-existing" && slot.slot.filledNodeIds.length;
  await (replacesExisting ? lease.release(false) : lease.stopRenewal());
  return {
    operation,
    mediaItems,
    targetSlotId,
    sourceNodeIds,
    anchorNodeId,
    placement: placement ?? (sizeReference || anchorNodeId ? undefined : "viewport-center"),
    onMissingAnchor: "viewport-center",
  };
}

function getVariantPrompt(source: NodeDetail | undefined): string {
  if (!source) throw createFieldError(["prompt"], "or sourceNodeIds is required");
  return source.untrusted.prompt ?? "A new variation of this image, with the same subject.";
}

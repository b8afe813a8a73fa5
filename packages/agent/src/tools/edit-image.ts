import {
  type AgentAccess,
  createFieldError,
  GessoError,
  type NodeDetail,
  toClientError,
} from "@gesso/protocol";
import pLimit from "p-limit";
import { z } from "zod";
import type { ChangeOutcome } from "../execution/outcome.ts";
import { submitPlan } from "../execution/submit-plan.ts";
import type { ToolCall } from "../execution/tool-call.ts";
import { buildAnnotationPrompt } from "../media/annotation-prompt.ts";
import { downloadNodeMedia } from "../media/assets.ts";
import { applyLocalEdit, localEditShape } from "../media/local-edits.ts";
import { imageRegionSchema } from "../media/region.ts";
import { buildRegionInstructions } from "../media/region-prompt.ts";
import type { Session } from "../session/session.ts";
import {
  callMediaProvider,
  type GeneratedMedia,
  placementFieldSchema,
  promptSchema,
  resultCountSchema,
  uploadGeneratedMedia,
} from "./media-generation.ts";
import { assertOperationAllowed, lookupRequiredNodes } from "./preconditions.ts";
import { defineTool, toolIdSchema } from "./tool.ts";
import { createVersionTitleGenerator } from "./version-titles.ts";

const EDIT_CONCURRENCY = 4;

const revisionShape = {
  sourceNodeIds: z
    .array(toolIdSchema)
    .min(1)
    .max(20)
    .describe("Source images, each edited separately."),
  placement: placementFieldSchema,
  overwrite: z
    .boolean()
    .optional()
    .describe("Replaces the single source, after approval. Only on explicit request."),
};

const revisionToolProperties = {
  effect: "add",
  tier: "low",
  isAvailable: ({ upload, operations }: AgentAccess) =>
    upload && operations.includes("append_revision"),
} as const;

const editRegionSchema = imageRegionSchema
  .safeExtend({
    prompt: promptSchema.optional().describe("Prompt for this region only."),
    referenceNodeId: toolIdSchema.optional().describe("Reference image for this region."),
  })
  .describe("Normalized 0-1 coordinates.");

export const editImageTool = defineTool({
  name: "edit_image",
  description:
    "Edits images with an image model, by prompt, regions or annotations, including text replacement, cleanup and viewpoint changes. Each result is a new revision beside its source.",
  fields: {
    ...revisionShape,
    prompt: promptSchema.optional().describe("The edit prompt."),
    useAnnotations: z.boolean().optional().describe("Applies each image's annotations."),
    regions: z
      .array(editRegionSchema)
      .max(20)
      .optional()
      .describe("Limits edits to these regions."),
    count: resultCountSchema.describe("Result count per image."),
  },
  ...revisionToolProperties,
  async run(input, session, call) {
    const referenceIds = [
      ...new Set(input.regions?.flatMap((region) => region.referenceNodeId ?? [])),
    ];
    const regions = input.regions?.map(({ referenceNodeId: id, ...region }) =>
      id === undefined ? region : { ...region, sourceIndex: referenceIds.indexOf(id) + 1 },
    );
    const regionInstructions = buildRegionInstructions(regions ?? []);
    if (!input.prompt && !input.useAnnotations && !regionInstructions.length) {
      throw createFieldError(
        ["prompt"],
        "is required unless useAnnotations is true or a region has a prompt",
      );
    }
    if (input.useAnnotations && !session.access.annotationEdits) {
      throw new GessoError("policy_denied", "useAnnotations is disabled by this server's policy.");
    }
    const resultCount = input.count * input.sourceNodeIds.length;
    if (resultCount > (input.overwrite ? 1 : 20)) {
      throw createFieldError(
        ["count"],
        `would produce ${resultCount} results, but the maximum is 20, or 1 with overwrite`,
      );
    }
    // Lazy lookup: a retry must replay its result even if a reference node was deleted since.
    let references: Promise<NodeDetail[]> | undefined;
    return submitRevisions(session, call, input, async (source) => {
      references ??= lookupRequiredNodes(session, call, "regions", referenceIds, "image");
      const sourceNodes = [source, ...(await references)];
      const { annotations } = source.untrusted;
      if (input.useAnnotations && !annotations) {
        throw createFieldError(
          ["useAnnotations"],
          `is true, but node "${source.id}" has no annotations`,
        );
      }
      const annotationPrompt =
        input.useAnnotations && annotations ? buildAnnotationPrompt(annotations) : undefined;
      const request = {
        prompt: [input.prompt, ...regionInstructions, annotationPrompt?.prompt]
          .filter(Boolean)
          .join("\n"),
        count: input.count,
        shape: { width: source.width, height: source.height },
        regions: regions ?? annotationPrompt?.regions,
      };
      const generatedMedia = await callMediaProvider(
        session,
        call,
        { action: "edit", type: "image", sourceNodes },
        request,
      );
      return generatedMedia.map((result) => ({ ...result, sourceNodeIds: referenceIds }));
    });
  },
});

export const transformImageTool = defineTool({
  name: "transform_image",
  description:
    "Deterministic edits of uploaded images, with no model. Each result is a new revision beside its source. upscale only resamples, extend adds transparent padding, and white_background only fills transparent pixels.",
  fields: {
    ...revisionShape,
    ...localEditShape,
    prompt: promptSchema.optional().describe("The user's request, only recorded."),
  },
  ...revisionToolProperties,
  run: ({ sourceNodeIds, overwrite, placement, prompt: requestedPrompt, ...edit }, session, call) =>
    submitRevisions(session, call, { sourceNodeIds, overwrite, placement }, async (source) => {
      const sourceFile = await downloadNodeMedia(session.canvas, source, call.signal);
      const file = await applyLocalEdit(sourceFile, edit).catch((error: Error) => {
        const problem = `includes node "${source.id}", whose image cannot be processed: ${error.message}`;
        throw toClientError(error) ?? createFieldError(["sourceNodeIds"], problem);
      });
      const metadata = { model: "local", localEdit: edit, placeholder: source.placeholder };
      return [{ file, type: "image", prompt: requestedPrompt ?? edit.edit, metadata }];
    }),
});

function submitRevisions(
  session: Session,
  call: ToolCall,
  { sourceNodeIds, overwrite, placement }: z.output<z.ZodObject<typeof revisionShape>>,
  generateRevisions: (source: NodeDetail) => Promise<GeneratedMedia[]>,
): Promise<ChangeOutcome> {
  return submitPlan(session, call, async () => {
    const operation = overwrite ? "replace_node_media" : "append_revision";
    assertOperationAllowed(session, operation);
    const sources = await lookupRequiredNodes(
      session,
      call,
      "sourceNodeIds",
      sourceNodeIds,
      "image",
    );
    if (overwrite && sources.length > 1)
      throw createFieldError(
        ["overwrite"],
        `requires exactly one source node, but got ${sources.length}`,
      );
    const getNextTitle = overwrite
      ? undefined
      : await createVersionTitleGenerator(session, call, sources);
    const limit = pLimit(EDIT_CONCURRENCY);
    const generatedMedia = await limit
      .map(sources, async (source) => {
        const results = await generateRevisions(source);
        return results.map((result) => ({
          ...result,
          title: result.title ?? getNextTitle?.(source, result),
          sourceNodeIds: [source.id, ...(result.sourceNodeIds ?? [])],
        }));
      })
      .finally(limit.clearQueue);
    const mediaItems = await uploadGeneratedMedia(session, call, generatedMedia.flat());
    if (overwrite) {
      // The node keeps its title. Metadata is merged, so `null` clears a stale placeholder flag.
      const replacementItems = mediaItems.map(({ title: _, metadata, ...item }) => ({
        ...item,
        metadata: { ...metadata, placeholder: metadata?.placeholder ?? null },
      }));
      return { operation, sourceNodeIds, mediaItems: replacementItems };
    }
    const placementStrategy = sources.length > 1 ? "beside_each_source" : undefined;
    return {
      operation,
      sourceNodeIds,
      mediaItems,
      placement,
      placementStrategy,
      onMissingAnchor: "viewport-center",
    };
  });
}

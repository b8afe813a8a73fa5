import type { JsonObject } from "@gesso/canvas-doc";
import { GessoError, type MediaItem, type NodeDetail, placementFields } from "@gesso/protocol";
import { z } from "zod";
import { deriveMediaItemId } from "../execution/submit-plan.ts";
import type { ToolCall } from "../execution/tool-call.ts";
import { downloadNodeMedia, uploadMediaFile } from "../media/assets.ts";
import { PLACEHOLDER_LABEL, placeholderProvider } from "../media/placeholder.ts";
import type { MediaFile, MediaRequest } from "../media/provider.ts";
import { toProviderError } from "../media/provider-error.ts";
import type { Session } from "../session/session.ts";

// Input schemas and provider calls shared by the media generation and editing tools.

export const promptSchema = z.string().trim().min(1).max(8000);
export const MAX_RESULT_COUNT = 8;
export const resultCountSchema = z
  .int()
  .min(1)
  .max(MAX_RESULT_COUNT)
  .default(1)
  .describe("Result count.");
export const { placement: placementFieldSchema } = placementFields;

/** A provider's output file and its metadata, before upload. */
export type GeneratedMedia = {
  file: MediaFile;
  type: "image" | "video";
  metadata: JsonObject;
} & Pick<MediaItem, "prompt" | "title" | "sourceNodeIds">;

/** Calls `task.action` on the provider for `task.type`. Converts its errors to client errors. */
export async function callMediaProvider(
  session: Session,
  { signal }: ToolCall,
  task: { action: "generate" | "edit"; type: GeneratedMedia["type"]; sourceNodes: NodeDetail[] },
  request: Omit<MediaRequest, "sources" | "signal">,
): Promise<GeneratedMedia[]> {
  const { action, type, sourceNodes } = task;
  const provider = session.media?.[type] ?? (type === "image" ? placeholderProvider : undefined);
  if (!provider?.[action]) {
    throw new GessoError(
      "forbidden",
      `This server has no provider that can ${action} ${type}s. Its operator must configure media.${type}.`,
    );
  }
  const sources = sourceNodes.map((node) => ({
    load: () => downloadNodeMedia(session.canvas, node, signal),
  }));
  try {
    const files = await provider[action]({ ...request, sources, signal });
    if (!files.length)
      throw new Error(`Provider "${provider.model}" returned no files from ${action}().`);
    const title = provider.placeholder ? PLACEHOLDER_LABEL : undefined;
    const metadata = { model: provider.model, placeholder: provider.placeholder || undefined };
    return files
      .slice(0, request.count)
      .map((file) => ({ file, type, title, prompt: request.prompt, metadata }));
  } catch (error) {
    signal.throwIfAborted();
    throw toProviderError(`${type} service`, error);
  }
}

export function uploadGeneratedMedia(
  { canvas }: Session,
  call: ToolCall,
  generatedMedia: GeneratedMedia[],
): Promise<MediaItem[]> {
  const items = generatedMedia.map(async ({ file, type, ...itemFields }, index) => ({
    mediaItemId: deriveMediaItemId(call, index),
    ...(await uploadMediaFile(canvas, file, type, call.signal)),
    ...itemFields,
  }));
  return Promise.all(items);
}

import { type JsonObject, type NodeData, textField } from "@gesso/canvas-doc";
import type { MediaItem, Plan } from "@gesso/protocol";
import type { OperationContext } from "../plan/operation.ts";

/** Builds a new node's metadata. Engine-set keys come last, so that `plan` cannot forge them. */
export function buildProvenanceMetadata(
  plan: Plan,
  { actor }: OperationContext,
  overrides: JsonObject = {},
): JsonObject {
  const { operation, operationId } = plan;
  return {
    ...plan.metadata,
    ...overrides,
    generatedByAgent: !!actor.agent,
    operation,
    operationId,
  };
}

/** Builds `node.data` for `item`. Its own fields take precedence over those in `item.data`. */
export function buildMediaNodeData(item: MediaItem, metadata: JsonObject): NodeData {
  const { url = item.data?.url, assetId, title = item.data?.title } = item;
  const prompt = item.prompt ?? textField(metadata, "prompt");
  return {
    ...item.data,
    url,
    assetId,
    title,
    prompt,
    metadata: { ...metadata, prompt, mediaItemId: item.mediaItemId },
  };
}

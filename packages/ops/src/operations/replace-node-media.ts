import { textField, toDataField, toMetadataField } from "@gesso/canvas-doc";
import { createFieldError, type MediaItem, mediaItemsSchema, targetFields } from "@gesso/protocol";
import { scaleToFit } from "../placement/sizing.ts";
import { defineOperation } from "../plan/operation.ts";
import { requireTarget } from "../plan/targets.ts";

export const replaceNodeMediaOperation = defineOperation({
  name: "replace_node_media",
  description:
    "Overwrites the media of a node. Use it only when asked to replace or overwrite; append_revision keeps the original.",
  fields: { mediaItems: mediaItemsSchema.max(1), ...targetFields },
  contract: { sideEffect: "replace_media", tier: "high", dataClass: "media_reference" },
  computeChanges(draft, plan) {
    const { id, type, size } = requireTarget(draft, plan);
    const item = plan.mediaItems[0] as MediaItem;
    if (item.type !== type) {
      throw createFieldError(
        ["mediaItems", 0, "type"],
        `is ${item.type}, but node "${id}" has type ${type}`,
      );
    }
    const { metadata: _, ...extraData } = item.data ?? {};
    const prompt = item.prompt ?? textField(plan.metadata, "prompt");
    // Clear `file`, `subpath` and `assetId` unless `item` sets them: they reference the old media.
    const data = {
      file: null,
      subpath: null,
      ...extraData,
      url: item.url,
      assetId: item.assetId ?? null,
      title: item.title,
      prompt,
    };
    const { mediaItemId } = item;
    // Annotations are user content, not provenance, so the plan must not overwrite them.
    const metadata = {
      ...plan.metadata,
      ...item.metadata,
      prompt,
      mediaItemId,
      annotations: undefined,
    };
    for (const [values, toField] of [
      [data, toDataField],
      [metadata, toMetadataField],
    ] as const) {
      for (const [key, value] of Object.entries(values)) {
        if (value !== undefined) draft.setField(id, toField(key), value);
      }
    }
    draft.setField(id, "size", { ...size, ...scaleToFit(item, size) });
    return { targetIds: [id] };
  },
});

import { type CanvasScene, type NodeSummary, parseAssetPath } from "@gesso/protocol";
import { getAnnotationBox } from "../../media/annotation-prompt.ts";
import { downloadNodeMedia, getNodeAssetId } from "../../media/assets.ts";
import { hasTransparency } from "../../media/local-edits.ts";
import type { Session } from "../../session/session.ts";
import type { ChatCommand } from "../command.ts";
import { type ToolStep, toNodeIds } from "./steps.ts";

/** Returns the tool calls for an edit. Empty if it needs exactly one box per image and lacks it. */
export async function planEditSteps(
  { canvas }: Session,
  { localEdit, message, text, side: placement, sidePhrase = "" }: ChatCommand,
  nodes: NodeSummary[],
  signal: AbortSignal,
): Promise<ToolStep[]> {
  const sourceNodeIds = toNodeIds(nodes);
  const prompt = text ?? message.replace(sidePhrase, "");
  const modelEditSteps = [{ tool: "edit_image", input: { sourceNodeIds, prompt, placement } }];
  if (!localEdit) return modelEditSteps;
  const createTransformStep = (overrides = {}): ToolStep => ({
    tool: "transform_image",
    input: { sourceNodeIds, prompt, placement, ...localEdit, ...overrides },
  });
  const lookupSources = async () => (await canvas.lookup(sourceNodeIds, { signal })).nodes;

  if (localEdit.edit === "white_background") {
    // Flattening has no effect on an opaque image, so the image model must replace the background.
    for (const node of await lookupSources()) {
      const file = getNodeAssetId(canvas, node) && (await downloadNodeMedia(canvas, node, signal));
      if (!file || !(await hasTransparency(file))) return modelEditSteps;
    }
  }
  if (localEdit.edit !== "crop" && localEdit.edit !== "cut_out") return [createTransformStep()];
  const boxesByNode = (await lookupSources()).map(({ id, untrusted: { annotations = [] } }) => ({
    id,
    boxes: annotations.flatMap((annotation) => getAnnotationBox(annotation) ?? []),
  }));
  if (boxesByNode.some(({ boxes }) => boxes.length !== 1)) return [];
  return boxesByNode.map(({ id, boxes: [region] }) =>
    createTransformStep({ sourceNodeIds: [id], region }),
  );
}

/** Returns the revisions that could replace the original of `node`: `node`, if it is a revision. */
export function findReplacementCandidates(
  node: NodeSummary,
  { latest, related }: CanvasScene,
): NodeSummary[] {
  if (node.originalId) return [node];
  const latestRevisions = latest.filter(({ originalId }) => originalId === node.id);
  return latestRevisions.length
    ? latestRevisions
    : related.filter(({ id }) => id === node.newestRevisionId);
}

/** Replaces the media of `targetId` with that of `replacement`, or with a newly generated image. */
export async function planReplaceStep(
  { canvas }: Session,
  targetId: string,
  replacement: NodeSummary | undefined,
  signal: AbortSignal,
): Promise<ToolStep> {
  const sourceNodeIds = [targetId];
  if (!replacement) {
    const prompt = "A new version of this image, with the same subject.";
    return { tool: "edit_image", input: { sourceNodeIds, prompt, overwrite: true } };
  }
  const [detail] = (await canvas.lookup([replacement.id], { signal })).nodes;
  const { type, width, height, placeholder = null } = replacement;
  const { url, untrusted } = detail ?? {};
  const media = { type, url, assetId: parseAssetPath(url)?.assetId, width, height };
  const mediaItems = [{ ...media, prompt: untrusted?.prompt, metadata: { placeholder } }];
  return { tool: "replace_node_media", input: { sourceNodeIds, mediaItems } };
}

import {
  computeBounds,
  getRectCenter,
  getVisibleRect,
  type Point,
  type Rect,
} from "@gesso/canvas-doc";
import type { CanvasScene, NodeSummary } from "@gesso/protocol";
import type { ResolvedTargets } from "../../targeting/resolve-targets.ts";
import type { ChatCommand } from "../command.ts";

/** A tool call. `createNextStep` builds a dependent call from the id of the created node. */
export type ToolStep = {
  tool: string;
  input: Record<string, unknown>;
  createNextStep?(nodeId: string): ToolStep;
};

export const toNodeIds = (nodes: NodeSummary[]): string[] => nodes.map(({ id }) => id);

/** Returns the tool calls for a command that needs no pixel or annotation data. */
export function planCommandSteps(
  command: ChatCommand,
  targets: ResolvedTargets,
  scene: CanvasScene,
): ToolStep[] {
  const { action, text, count, side: placement, layout, relation, all } = command;
  const { nodes } = targets;
  const sourceNodeIds = toNodeIds(nodes);
  const createSteps = (tool: string, input: ToolStep["input"]): ToolStep[] => [{ tool, input }];
  switch (action) {
    case "generate":
      return planGenerateSteps(command, nodes, scene);
    case "vary": {
      // Use the last of the latest results, so that new variants extend the same row.
      const variantSourceIds =
        targets.source === "latest" && !all ? sourceNodeIds.slice(-1) : sourceNodeIds;
      const groups = all ? variantSourceIds.map((id) => [id]) : [variantSourceIds];
      return groups.flatMap((ids) =>
        createSteps("generate_media", { sourceNodeIds: ids, count, placement }),
      );
    }
    case "edit_by_annotations":
      return createSteps("edit_image", {
        sourceNodeIds,
        useAnnotations: true,
        prompt: text,
        placement,
      });
    case "add_text":
      return createSteps("create_text_node", { text, placement: "viewport-center" });
    case "add_slot":
      return [planCreateSlotStep(command, sourceNodeIds)];
    case "link":
      return createSteps("link_nodes", { sourceNodeIds, relation });
    case "rename":
      return createSteps("rename_node", { sourceNodeIds, title: text });
    case "note":
      return createSteps("update_note", { sourceNodeIds, note: text });
    case "rewrite_text":
      return createSteps("update_text", { sourceNodeIds, text });
    case "arrange":
      if (layout === "view_center")
        return createSteps("move_nodes", { positions: computeCenteredPositions(nodes, scene) });
      return createSteps("move_nodes", { sourceNodeIds, layout, columns: count });
    case "delete":
      return createSteps("delete_node", { sourceNodeIds });
    case "compare":
      return createSteps("set_view", buildViewInput("focus_nodes", findComparisonNodeIds(scene)));
    default:
      return createSteps("set_view", buildFocusInput(command, targets));
  }
}

function planGenerateSteps(
  { text, message, count }: ChatCommand,
  nodes: NodeSummary[],
  scene: CanvasScene,
): ToolStep[] {
  const selectedImageIds = toNodeIds(scene.selected.filter(({ type }) => type === "image"));
  const slots = nodes.filter(({ slot }) => slot);
  const isVideo = /(?:视频|动画)。?$|^\w+ (?:\S+ ){1,3}video\b(?! game)/i.test(text ?? "");
  const inputs = slots.length
    ? slots.map(({ id, slot, untrusted }) => ({
        targetSlotId: id,
        prompt: text ?? untrusted.label,
        // A slot that accepts non-text sources uses the selected images as references.
        sourceNodeIds: slot?.acceptedSources?.some((kind) => kind !== "text")
          ? selectedImageIds
          : undefined,
      }))
    : [{ anchorNodeId: nodes[0]?.id, prompt: text }];
  return inputs.map((input) => ({
    tool: "generate_media",
    input: {
      ...input,
      prompt: input.prompt ?? message,
      count,
      type: isVideo ? "video" : undefined,
    },
  }));
}

/** Creates a slot beside `sourceNodeIds`, and with `shouldFill` generates into it from them. */
function planCreateSlotStep(
  { slotType, shouldFill, text, message }: ChatCommand,
  sourceNodeIds: string[],
): ToolStep {
  const createFillStep = (targetSlotId: string): ToolStep => ({
    tool: "generate_media",
    input: {
      targetSlotId,
      sourceNodeIds,
      prompt: text ?? (sourceNodeIds.length ? undefined : message),
    },
  });
  const input = { slotType, anchorNodeId: sourceNodeIds[0] };
  return { tool: "create_slot", input, createNextStep: shouldFill ? createFillStep : undefined };
}

function computeCenteredPositions(
  nodes: NodeSummary[],
  { viewport }: CanvasScene,
): Record<string, Point> {
  const currentCenter = getRectCenter(computeBounds(nodes) as Rect);
  const viewCenter = viewport ? getRectCenter(getVisibleRect(viewport)) : { x: 0, y: 0 };
  return Object.fromEntries(
    nodes.map(({ id, x, y }) => [
      id,
      { x: x + viewCenter.x - currentCenter.x, y: y + viewCenter.y - currentCenter.y },
    ]),
  );
}

function buildFocusInput(
  { view, target }: ChatCommand,
  { nodes, source }: ResolvedTargets,
): ToolStep["input"] {
  if (view && view !== "pan_to") return { operation: view };
  // The user referenced an empty selection, so fit the canvas instead of focusing another node.
  if (target.kind === "selected" && source === "latest") return buildViewInput("", []);
  const operationBySource = { selected: "focus_selection", latest: "focus_latest_result" };
  const defaultOperation = nodes.length > 1 ? "focus_nodes" : "focus_node";
  return buildViewInput(
    view ??
      (source === "selected" || source === "latest" ? operationBySource[source] : defaultOperation),
    toNodeIds(nodes),
  );
}

function buildViewInput(operation: string, nodeIds: string[]): ToolStep["input"] {
  return nodeIds.length ? { operation, nodeIds } : { operation: "fit_all" };
}

/** Returns a multi-node selection, or else the original and revision ids of the best candidates. */
function findComparisonNodeIds({ selected, latest, visible }: CanvasScene): string[] {
  if (selected.length > 1) return toNodeIds(selected);
  const getEndpointIds = ({ id, originalId, newestRevisionId }: NodeSummary): string[] =>
    originalId ? [originalId, id] : newestRevisionId ? [id, newestRevisionId] : [];
  const endpointIdLists = [selected, latest, visible].map((nodes) => nodes.flatMap(getEndpointIds));
  return [...new Set(endpointIdLists.find((ids) => ids.length))];
}

import { type CanvasNode, type CanvasView, type FieldPath, isSlot } from "@gesso/canvas-doc";
import { createFieldError, type GessoError } from "@gesso/protocol";

export type TargetFields = { sourceNodeIds?: string[]; anchorNodeId?: string };

export function createNodeNotFoundError(id: string, path: FieldPath): GessoError {
  const problem = `references node "${id}", which is not on the canvas`;
  return createFieldError(path, problem, "node_not_found");
}

export function requireNode(canvas: CanvasView, id: string, path: FieldPath): CanvasNode {
  const node = canvas.node(id);
  if (node) return node;
  throw createNodeNotFoundError(id, path);
}

export function getTargetIds({ sourceNodeIds, anchorNodeId }: TargetFields): string[] {
  if (sourceNodeIds?.length) return [...new Set(sourceNodeIds)];
  return anchorNodeId === undefined ? [] : [anchorNodeId];
}

/** Returns the plan's targets. Throws if there are none, or one is missing or not in `types`. */
export function requireTargets(
  canvas: CanvasView,
  plan: TargetFields,
  types?: string[],
): CanvasNode[] {
  const ids = getTargetIds(plan);
  if (!ids.length) throw createFieldError(["sourceNodeIds"], "must contain at least one node id");
  return ids.map((id) => {
    const index = plan.sourceNodeIds?.indexOf(id) ?? -1;
    const path = index < 0 ? ["anchorNodeId"] : ["sourceNodeIds", index];
    const node = requireNode(canvas, id, path);
    if (!types || types.includes(node.type)) return node;
    throw createFieldError(
      path,
      `references a node of type ${node.type}, but this operation requires ${types.join(" or ")}`,
    );
  });
}

export function requireTarget(
  canvas: CanvasView,
  plan: TargetFields,
  types?: string[],
): CanvasNode {
  const [node, ...otherNodes] = requireTargets(canvas, plan, types);
  if (node && !otherNodes.length) return node;
  throw createFieldError(
    ["sourceNodeIds"],
    `must contain exactly one node id, but contains ${otherNodes.length + 1}`,
  );
}

/** Throws a field error for `targetSlotId` unless `node` is a slot. */
export function assertSlot(node: CanvasNode): void {
  if (isSlot(node)) return;
  throw createFieldError(
    ["targetSlotId"],
    `must reference a slot, but references a node of type ${node.type}`,
  );
}

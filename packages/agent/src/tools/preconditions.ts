import { createNodeNotFoundError } from "@gesso/ops";
import { createFieldError, GessoError, type NodeDetail } from "@gesso/protocol";
import type { ToolCall } from "../execution/tool-call.ts";
import type { Session } from "../session/session.ts";

/** Call this before a paid provider request, so that a denied operation incurs no cost. */
export function assertOperationAllowed({ access }: Session, operation: string): void {
  if (access.operations.includes(operation)) return;
  throw new GessoError(
    "policy_denied",
    `This agent is not permitted to use the operation ${operation} on this canvas.`,
  );
}

/** Fetches the nodes `ids` of the input `field`. Throws if one is missing or is not of `type`. */
export async function lookupRequiredNodes(
  { canvas }: Session,
  { signal }: ToolCall,
  field: string,
  ids: string[],
  type?: string,
): Promise<NodeDetail[]> {
  if (!ids.length) return [];
  const { nodes, missing } = await canvas.lookup(ids, { signal });
  if (missing[0] !== undefined) throw createNodeNotFoundError(missing[0], [field]);
  const mismatchedNode = type && nodes.find((node) => node.type !== type);
  if (mismatchedNode)
    throw createFieldError(
      [field],
      `references node "${mismatchedNode.id}", which is not of type "${type}"`,
    );
  return nodes;
}

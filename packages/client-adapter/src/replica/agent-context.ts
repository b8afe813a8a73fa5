import { type AgentContextOptions, buildCanvasAgentContext, getLatestResultIds } from "@gesso/ops";
import type { CanvasAgentContext } from "@gesso/protocol";
import type { Replica } from "./replica.ts";

/** Builds the agent context from the replica's current revision and the given `viewState`. */
export function buildReplicaContext(
  { model, connection, address }: Replica,
  viewState: Pick<AgentContextOptions, "selectedNodeIds" | "viewport" | "focusPolicy">,
): CanvasAgentContext | undefined {
  return buildCanvasAgentContext({
    ...connection.revision.get(),
    ...viewState,
    canvas: model,
    projectId: address.canvasId,
    latestResultNodeIds: getLatestResultIds(model),
    now: Date.now(),
  });
}

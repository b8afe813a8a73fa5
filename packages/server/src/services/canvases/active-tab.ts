import { withErrorPath } from "@gesso/canvas-doc";
import { buildCanvasAgentContext, getLatestResultIds } from "@gesso/ops";
import {
  createFieldError,
  createViewDelivery,
  findActiveTab,
  GessoError,
  type LivePresence,
  parseViewPlan,
  type ViewDelivery,
} from "@gesso/protocol";
import { type Caller, DEFAULT_AGENT_NAME } from "../../auth/caller.ts";
import { formatRevision } from "../../events/revision.ts";
import type { ServiceDependencies } from "../dependencies.ts";

/** A view operation stays in awareness for this long, so that a reconnecting tab receives it. */
const VIEW_OPERATION_TTL_MS = 5000;

/** Validates `viewOperationPlan`, and relays it through awareness to the caller's active tab. */
export function relayViewOperation(
  { rooms, policy }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  viewOperationPlan: unknown,
): Promise<ViewDelivery> {
  return rooms.withRoom(caller, canvasId, "controlView", ({ presence }) => {
    if (!policy.canvasAgentViewOperationEnabled) {
      throw new GessoError(
        "policy_denied",
        "View operations are disabled on this server: canvasAgentViewOperationEnabled is false.",
      );
    }
    const plan = withErrorPath(["viewOperationPlan"], () => parseViewPlan(viewOperationPlan));
    if ((plan.projectId ?? canvasId) !== canvasId) {
      const problem = `must be "${canvasId}", the canvas id in the URL`;
      throw createFieldError(["viewOperationPlan", "projectId"], problem);
    }
    const { person, agent = DEFAULT_AGENT_NAME, name } = caller;
    const activeTab = findActiveTab(presence.getTabStates(person));
    const delivery = createViewDelivery(activeTab, plan.viewOperationId);
    if (activeTab && delivery.delivered) {
      const state = { relay: true, viewOperations: [{ tab: activeTab.clientId, plan }] };
      const removeState = presence.announceState({ person, agent, name }, state);
      setTimeout(removeState, VIEW_OPERATION_TTL_MS).unref();
    }
    return delivery;
  });
}

/** Returns the selection, viewport and cursor of the caller's active tab. */
export function getLivePresence(
  { rooms }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  { include }: { include?: "context" },
): Promise<LivePresence> {
  return rooms.runInTransaction(caller, canvasId, "read", async (commit, { presence }) => {
    const tabStates = presence.getTabStates(caller.person);
    const { selectedNodeIds = [], viewport, cursor } = findActiveTab(tabStates) ?? {};
    const viewState = { selectedNodeIds, viewport, ...formatRevision(commit.record.revision) };
    const canvas = include && (await commit.getIndexedDocument());
    const context =
      canvas &&
      buildCanvasAgentContext({
        ...viewState,
        canvas,
        projectId: canvasId,
        latestResultNodeIds: getLatestResultIds(canvas),
        now: commit.now,
      });
    return { tabs: tabStates.size, ...viewState, cursor, context };
  });
}

import type { Point } from "@gesso/canvas-doc";
import {
  type CanvasAgentContext,
  type CanvasAgentFocusPolicy,
  findActiveTab,
  parseViewPlan,
  type ViewDelivery,
  type ViewPlan,
} from "@gesso/protocol";
import type { Live } from "../common/observable.ts";
import type { CanvasStatus, Revision } from "../connection/status.ts";
import { ensureViewOperationId, type ViewPlanInput } from "../http/view-calls.ts";
import { filterUserTabs, type Peer, watchPeers } from "../presence/peers.ts";
import { buildReplicaContext } from "../replica/agent-context.ts";
import type { Replica } from "../replica/replica.ts";
import { createViewContext } from "../view/view-context.ts";
import { createAgentPresence } from "./agent-presence.ts";
import { createPlanSender } from "./plan-sender.ts";

export type AgentPeer = ReturnType<typeof createAgentPeer>;

/** Builds the public API of an agent from its read-only `replica`. */
export function createAgentPeer(replica: Replica) {
  const { api, model, connection, lifetime } = replica;
  const { updatePresence, camera, setViewport, runWithActivity } = createAgentPresence(
    replica.awareness,
    lifetime,
  );
  const peers = watchPeers(replica.awareness);
  setViewport({ x: 0, y: 0, zoom: 1 });
  const { apply, applyAll, getLatestOperationId } = createPlanSender(replica);

  function getActiveTab(): Peer | undefined {
    const tabs = filterUserTabs(peers.list.get(), replica.getActor()?.person);
    const clientId = findActiveTab(tabs.map((tab) => [tab.clientId, tab]))?.clientId;
    return tabs.find((tab) => tab.clientId === clientId);
  }

  function toViewPlan(input: ViewPlanInput): ViewPlan {
    const operationId =
      input.operation === "focus_latest_result" ? getLatestOperationId() : undefined;
    return parseViewPlan({ operationId, ...ensureViewOperationId(input) });
  }

  function moveViewport(input: ViewPlanInput): void {
    const target = camera.resolveTarget(
      createViewContext(model, toViewPlan(input), getActiveTab()?.selectedNodeIds),
    );
    if (target) camera.moveTo(target, "agent-transient");
  }

  return {
    ...replica.content,
    status: connection.status as Live<CanvasStatus>,
    revision: connection.revision as Live<Revision | undefined>,
    peers: peers.list,
    /** Returns the active tab of the user that the agent acts for, if one is connected. */
    person: getActiveTab,
    /**
     * Builds the agent context from the selection and viewport of the user's active tab. Pass its
     * `canvasRevision` as the `baseCanvasRevision` of plans that are derived from it.
     *
     * @param focusPolicy Defaults to `auto`, which is resolved from the selection.
     */
    context(focusPolicy?: CanvasAgentFocusPolicy): CanvasAgentContext | undefined {
      const { selectedNodeIds, viewport } = getActiveTab() ?? {};
      return buildReplicaContext(replica, { selectedNodeIds, viewport, focusPolicy });
    },
    apply,
    applyAll,
    /** Sends the view operation `input` to the user's active tab, and applies it locally too. */
    async view(input: ViewPlanInput): Promise<ViewDelivery> {
      const plan = toViewPlan(input);
      moveViewport(plan);
      return api.view(plan, { signal: lifetime.signal });
    },
    /** Applies a view operation only to the agent's viewport, which peers can follow. */
    look: moveViewport,
    select: (ids: readonly string[]): void => updatePresence({ selectedNodeIds: [...ids] }),
    setCursor: (cursor?: Point): void => updatePresence({ cursor }),
    /** Publishes an activity in the agent's presence until `job` resolves or rejects. */
    working: runWithActivity,
    api,
    model,
    close: replica.close,
  };
}

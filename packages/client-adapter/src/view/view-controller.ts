import { getVisibleRect, type Point, type Rect, type Size, type Viewport } from "@gesso/canvas-doc";
import {
  DEFAULT_ZOOM_LIMITS,
  getViewportCenter,
  getViewTargetNodes,
  type ZoomLimits,
} from "@gesso/ops";
import { createFieldError, parseViewPlan, type ViewPlan } from "@gesso/protocol";
import { Emitter, type Live, ObservableValue } from "../common/observable.ts";
import { ensureViewOperationId, type ViewPlanInput } from "../http/view-calls.ts";
import type { UpdatePresence } from "../presence/local-presence.ts";
import type { PeerTracker } from "../presence/peers.ts";
import type { UserFocus } from "../presence/user-focus.ts";
import type { Replica } from "../replica/replica.ts";
import { Camera, type CanvasViewState, isSameViewport, type ViewSource } from "./camera.ts";
import { createPeerFollower } from "./peer-follower.ts";
import { createViewContext } from "./view-context.ts";
import { createViewOperationQueue } from "./view-operation-queue.ts";
import { createViewportSaver, type ViewportStorage } from "./viewport-saver.ts";

const DEFAULT_ANIMATION_MS = 300;
const FOLLOW_ANIMATION_MS = 120;

export interface ViewOptions {
  zoomLimits?: ZoomLimits;
  /** `false` initially disables the agent's view operations in this tab. */
  agentViewOperations?: boolean;
}

interface ViewDependencies {
  updatePresence: UpdatePresence;
  peers: PeerTracker;
  focus: UserFocus;
  storage: ViewportStorage;
}

/** Controls this tab's viewport from user input, agent view operations and peer following. */
export function createViewController(
  replica: Replica,
  { updatePresence, peers, focus, storage }: ViewDependencies,
  options: ViewOptions,
) {
  const { model, connection, lifetime } = replica;
  const { zoomLimits = DEFAULT_ZOOM_LIMITS } = options;
  const camera = new Camera(updatePresence, lifetime);
  const follower = createPeerFollower(peers, camera, zoomLimits, (target) =>
    moveCamera(target, "follow", FOLLOW_ANIMATION_MS),
  );
  const viewportSaver = createViewportSaver(storage, lifetime);
  const agentControl = new ObservableValue(options.agentViewOperations ?? true);
  const agentOperationEmitter = new Emitter<ViewPlan>();
  let hasInitialView = false;

  function moveCamera({ x, y, zoom }: Viewport, source: ViewSource, durationMs = 0): void {
    hasInitialView = true;
    if (source === "user") {
      follower.stopFollowing();
      focus.activate();
      viewportSaver.scheduleSave({ x, y, zoom });
    }
    camera.moveTo({ x, y, zoom }, source, durationMs);
  }

  function runViewPlan(plan: ViewPlan, source: ViewSource): boolean {
    const context = createViewContext(model, plan, focus.selection.get());
    const target = camera.resolveTarget(context, zoomLimits);
    if (!target) return false;
    follower.stopFollowing();
    const targetNodes = plan.select ? getViewTargetNodes(context) : [];
    if (targetNodes.length) focus.select(targetNodes.map(({ id }) => id));
    moveCamera(target, source, plan.durationMs ?? DEFAULT_ANIMATION_MS);
    return true;
  }
  const toViewPlan = (input: ViewPlanInput): ViewPlan =>
    parseViewPlan(ensureViewOperationId(input));

  /** Uses the user's saved viewport, then the document's default, and otherwise `fit_all`. */
  function setInitialView(): void {
    if (hasInitialView || !connection.session.isReady) return;
    const initialViewport = storage.savedViewport ?? model.viewport();
    if (initialViewport) moveCamera(initialViewport, "initial");
    else if (camera.hasScreen) {
      hasInitialView = true;
      runViewPlan(toViewPlan({ operation: "fit_all", durationMs: 0 }), "initial");
    }
  }
  connection.stateChanges.subscribe(setInitialView);

  const operationQueue = createViewOperationQueue(replica, peers, {
    isEnabled: agentControl.get,
    hasScreen: () => camera.hasScreen,
    runPlan: (plan) => runViewPlan(plan, "agent-transient") && agentOperationEmitter.emit(plan),
  });
  function setAgentControl(enabled: boolean): void {
    agentControl.set(enabled);
    updatePresence({ viewOperationsOff: !enabled || undefined }, "now");
    operationQueue.processQueue();
  }
  if (!agentControl.get()) setAgentControl(false);

  const view = {
    get: camera.state.get,
    subscribe: (camera.state as Live<CanvasViewState>).subscribe,
    /** Reports a pan or zoom by the user. Does nothing if `viewport` equals the current one. */
    set(viewport: Viewport): void {
      const { x, y, zoom } = viewport;
      if (![x, y, zoom].every(Number.isFinite) || zoom <= 0) {
        throw createFieldError(
          ["viewport"],
          `must have finite x and y and a positive zoom, but has x=${x}, y=${y}, zoom=${zoom}`,
        );
      }
      if (!isSameViewport(viewport, camera.state.get())) moveCamera(viewport, "user");
    },
    /** Sets the screen `size` in pixels. Agent view operations are queued until it is set. */
    resize(size: Size): void {
      camera.resize(size);
      setInitialView();
      follower.syncViewport();
      operationQueue.processQueue();
    },
    /** Keeps fitted nodes above the overlay, such as a minimap, that `getOverlayRect` returns. */
    avoid(getOverlayRect: (() => Rect | undefined) | undefined): void {
      camera.getOverlayRect = getOverlayRect;
    },
    /** Runs `plan` as a user action. Returns false if it has no target. */
    run: (plan: ViewPlanInput): boolean => runViewPlan(toViewPlan(plan), "user"),
    center: (): Point => getViewportCenter(camera.finalState, camera.finalState),
    visibleArea: (): Rect => getVisibleRect(camera.state.get()),
    /** Defers the agent's view operations until the returned function is called. */
    hold: operationQueue.holdView,
    /** Follows the peer `clientId` until it leaves or the view is moved. Omit the id to stop. */
    follow: follower.followPeer,
    following: follower.followedClientId,
    agentControl: agentControl as Live<boolean>,
    setAgentControl,
    /** Subscribes to the agent's view operations. The listener receives each plan as it runs. */
    onSteered: agentOperationEmitter.subscribe,
  };
  return {
    view,
    notifyTyping: operationQueue.notifyTyping,
    flushViewport: viewportSaver.flushViewport,
  };
}

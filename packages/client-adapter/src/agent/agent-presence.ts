import { getRectCenter, type Rect, type Size, type Viewport } from "@gesso/canvas-doc";
import { computeFitZoom, createCenteredViewport } from "@gesso/ops";
import type { PresenceState } from "@gesso/protocol";
import { Awareness } from "y-protocols/awareness";
import * as Y from "yjs";
import { Lifetime } from "../common/lifetime.ts";
import { AwarenessSocket } from "../connection/awareness-socket.ts";
import type { CanvasClient } from "../http/client.ts";
import { normalizeServerUrl } from "../http/transport.ts";
import { createPresenceUpdater } from "../presence/local-presence.ts";
import { Camera } from "../view/camera.ts";

/** An agent has no screen, so its viewport is published with this size in pixels. */
const VIRTUAL_SCREEN_SIZE = { width: 1280, height: 800 };
const FOCUS_PADDING_PX = 120;

type Activity = NonNullable<PresenceState["activity"]>;

/** Publishes an agent's activity and viewport in `awareness`. */
export function createAgentPresence(awareness: Awareness, lifetime: Lifetime) {
  const updatePresence = createPresenceUpdater({ awareness, lifetime });
  const camera = new Camera(updatePresence, lifetime);
  const activityStack: Activity[] = [];

  const setActivity = (activity: Activity | undefined): void => updatePresence({ activity }, "now");
  const setViewport = (viewport: Viewport & Partial<Size>): void =>
    camera.state.set({ ...VIRTUAL_SCREEN_SIZE, ...viewport, source: "agent-transient" });

  return {
    updatePresence,
    camera,
    setActivity,
    setViewport,
    /** Centers the viewport on `bounds`, zooming out if they do not fit at zoom 1. */
    focusBounds(bounds: Rect): void {
      const zoom = Math.min(1, computeFitZoom(bounds, VIRTUAL_SCREEN_SIZE, FOCUS_PADDING_PX));
      setViewport(createCenteredViewport(getRectCenter(bounds), zoom, VIRTUAL_SCREEN_SIZE));
    },
    /** Publishes `activity` until `job` settles. Of concurrent jobs, the latest is visible. */
    async runWithActivity<T>(activity: string | Activity, job: () => T | Promise<T>): Promise<T> {
      const entry = typeof activity === "string" ? { text: activity } : { ...activity };
      activityStack.push(entry);
      updatePresence({ activity: entry });
      try {
        return await job();
      } finally {
        activityStack.splice(activityStack.indexOf(entry), 1);
        updatePresence({ activity: activityStack.at(-1) });
      }
    },
  };
}

export type AgentPresenceConnection = ReturnType<typeof connectAgentPresence>;

/**
 * Publishes an agent's presence without a replica, so the cost is independent of the canvas size.
 * It is best-effort: a connection failure is ignored, and not retried. State that is set before the
 * socket opens is sent when it opens.
 *
 * @param canvas The HTTP client whose server, canvas id and token are used.
 */
export function connectAgentPresence({ id: canvasId, http }: CanvasClient) {
  const lifetime = new Lifetime();
  const awareness = new Awareness(new Y.Doc());
  // `http` is scoped to <server>/api/canvas/<id>.
  const serverUrl = normalizeServerUrl(new URL("../..", http.resolveUrl("")).href);
  const socket = new AwarenessSocket({ serverUrl, canvasId }, awareness);
  const { camera, setActivity, setViewport, focusBounds } = createAgentPresence(
    awareness,
    lifetime,
  );
  http.tokens.getToken().then(
    (token) => lifetime.hasEnded || socket.open(token),
    () => {},
  );
  return {
    setActivity,
    setViewport,
    focusBounds,
    hasViewport: (): boolean => camera.hasScreen,
    /** Removes the agent from its peers' presence, and closes the socket. */
    close(): void {
      lifetime.end();
      socket.close();
      awareness.destroy();
    },
  };
}

import { randomUUID } from "node:crypto";
import { getVisibleRect, type Rect } from "@gesso/canvas-doc";
import type { CanvasClient } from "@gesso/client-adapter";
import type { AgentAccess, CanvasScene, WithRevision } from "@gesso/protocol";
import { createAgentClient, type SessionAddress } from "./delegation.ts";
import type { AgentLogEvent } from "./log-events.ts";
import { ReadSet } from "./read-set.ts";
import { RequestState } from "./request-state.ts";
import type { SessionSettings } from "./settings.ts";
import { TaintTracker } from "./taint-tracker.ts";

/** An agent's authenticated access to one canvas on behalf of one user, shared by its tools. */
export interface Session extends SessionSettings {
  canvas: CanvasClient;
  access: AgentAccess;
  runId: string;
  readSet: ReadSet;
  taintTracker: TaintTracker;
  requestState: RequestState;
  /** Passes `event` to `onRecord`, with the run, canvas and user ids added. */
  logEvent(event: AgentLogEvent): void;
  /** Fetches the selected and visible nodes and the latest result, as input for `gate`. */
  scene(signal?: AbortSignal): Promise<WithRevision<CanvasScene>>;
  /** Returns the user's viewport in canvas coordinates, or undefined if it is unknown. */
  getVisibleArea(signal?: AbortSignal): Promise<Rect | undefined>;
}

/**
 * Opens an agent session on a canvas. A user's token is first exchanged for a delegation.
 *
 * @param options The server `url`, `canvasId` and `token`, with any session settings.
 * @throws GessoError if the token is invalid or has no access to the canvas.
 */
export async function openSession(options: SessionAddress & SessionSettings): Promise<Session> {
  const { token: _, runId = `run_${randomUUID()}`, ...settings } = options;
  const { canvas, access } = await createAgentClient(options);
  const session: Session = {
    ...settings,
    canvas,
    access,
    runId,
    readSet: new ReadSet(),
    taintTracker: new TaintTracker(),
    requestState: new RequestState(),
    logEvent: (event) =>
      options.onRecord?.({
        ...event,
        runId: session.runId,
        canvasId: canvas.id,
        person: access.person,
      }),
    scene: (signal) => canvas.scene(session.attention, { signal }),
    async getVisibleArea(signal) {
      const viewport = session.attention?.viewport ?? (await canvas.presence({ signal })).viewport;
      return viewport && getVisibleRect({ width: 0, height: 0, ...viewport });
    },
  };
  session.requestState.markTargets(options.attention?.selectedNodeIds ?? [], "selected");
  if (!options.readsOnlyByTools) session.taintTracker.recordUnattributedRead();
  return session;
}

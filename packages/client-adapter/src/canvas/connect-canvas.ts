import type { CanvasAgentContext, CanvasAgentFocusPolicy } from "@gesso/protocol";
import type { Live } from "../common/observable.ts";
import type { CanvasStatus, Revision } from "../connection/status.ts";
import { createEditing } from "../editing/editing.ts";
import { parseTextFields, type TextPath } from "../editing/text-fields.ts";
import type { Token } from "../http/tokens.ts";
import { LocalCopy, type OfflineOptions } from "../offline/local-copy.ts";
import { trackDrags } from "../presence/drags.ts";
import { createPresenceUpdater } from "../presence/local-presence.ts";
import { watchPeers } from "../presence/peers.ts";
import { trackUserFocus } from "../presence/user-focus.ts";
import { buildReplicaContext } from "../replica/agent-context.ts";
import { watchApprovals } from "../replica/approvals.ts";
import { watchConflicts } from "../replica/conflicts.ts";
import { createReplica, type ReplicaOptions } from "../replica/replica.ts";
import { createViewController, type ViewOptions } from "../view/view-controller.ts";

export type CanvasOptions = ReplicaOptions &
  OfflineOptions &
  ViewOptions & {
    /** The paths under `data` of further strings that merge by character, such as `"prompt"`. */
    textFields?: readonly TextPath[];
  };
export type LiveCanvas = ReturnType<typeof connectCanvas>;

/**
 * Opens a user's replica of a canvas. Edits apply locally at once, and are saved automatically.
 *
 * @param options The server URL, canvas id and token, and the offline and view options.
 * @returns The canvas, before it has connected. Await `ready` for its content.
 */
export function connectCanvas(options: CanvasOptions) {
  // Validated first, so that an invalid option leaves no timer running.
  const textFields = parseTextFields(options.textFields);
  const replica = createReplica(options);
  const { api, doc, model, connection, lifetime } = replica;
  const localCopy = new LocalCopy(replica);
  const updatePresence = createPresenceUpdater(replica);
  const peers = watchPeers(replica.awareness);
  const userFocus = trackUserFocus(replica, updatePresence, peers);
  const { view, notifyTyping, flushViewport } = createViewController(
    replica,
    { updatePresence, peers, focus: userFocus, storage: localCopy },
    options,
  );
  const editing = createEditing(replica, { getViewCenter: view.center, notifyTyping });
  editing.addTextFields(textFields);

  const { approvals, waitUntilLoaded: waitUntilApprovalsLoaded } = watchApprovals(replica);

  let shouldConnect = true;
  let isLoaded = options.offline === false;
  if (isLoaded) connection.reconnectManager.connect();
  const loadPromise = isLoaded
    ? undefined
    : localCopy.load(options).finally(() => {
        isLoaded = true;
        if (shouldConnect) connection.reconnectManager.connect();
      });
  const ready = connection
    .waitUntil(() => connection.session.isReady)
    .then(waitUntilApprovalsLoaded);
  // Prevents an unhandled rejection: `status` reports the same error, so awaiting is optional.
  ready.catch(() => {});

  /** Resolves when the server has persisted all earlier edits. Stays pending while offline. */
  async function waitUntilSaved(): Promise<void> {
    if (!isLoaded) await loadPromise;
    await connection.waitUntilSaved();
  }

  const drags = trackDrags({
    model,
    subscribeToContent: replica.content.subscribe,
    updatePresence,
    peers,
    holdView: view.hold,
    writeGeometries: editing.arrange,
    waitUntilDelivered: waitUntilSaved,
  });

  return {
    id: options.canvasId,
    /** Resolves when content has loaded from the server or IndexedDB. Rejects on a fatal error. */
    ready,
    status: connection.status as Live<CanvasStatus>,
    /** The latest server revision in this replica. It excludes unsaved local edits. */
    revision: connection.revision as Live<Revision | undefined>,
    saved: waitUntilSaved,
    /** Calls `listener` when one of this user's writes loses to a concurrent write. */
    onConflict: watchConflicts(model, connection),
    ...replica.content,
    ...editing,
    ...userFocus,
    ...drags,
    peers: peers.list,
    view: {
      ...view,
      /** Stores the current viewport in the document as the default for all users. */
      saveAsDefault(): void {
        const { x, y, zoom } = view.get();
        editing.edit((_, draft) => draft.setViewport({ x, y, zoom }));
      },
    },
    approvals,
    /** Builds the agent context for the current selection and viewport. */
    context(focusPolicy?: CanvasAgentFocusPolicy): CanvasAgentContext | undefined {
      const selectedNodeIds = userFocus.selection.get();
      return buildReplicaContext(replica, { selectedNodeIds, viewport: view.get(), focusPolicy });
    },
    /** The HTTP client for this canvas. It shares the replica's token. */
    api,
    doc,
    model,
    /** Closes the socket until `reconnect` is called. Edits are still accepted. */
    disconnect(): void {
      shouldConnect = false;
      connection.reconnectManager.disconnect();
    },
    /**
     * Opens a new socket immediately, even after a fatal error.
     *
     * @param token Replaces the current token. It must have the same subject.
     */
    reconnect(token?: Token): void {
      if (token) api.http.tokens.setToken(token);
      shouldConnect = true;
      if (isLoaded) connection.reconnectManager.connect();
    },
    /** Aborts when `close` is called. */
    signal: lifetime.signal,
    /** Disconnects without waiting for the server. Unsaved edits remain in the local copy. */
    async close(): Promise<void> {
      if (!lifetime.hasEnded) flushViewport();
      replica.close();
      await loadPromise;
      await localCopy.waitUntilAttached();
    },
  };
}

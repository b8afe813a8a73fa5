import type { CanvasEdge, Viewport } from "@gesso/canvas-doc";
import { withClientErrors } from "@gesso/protocol";
import type { StoreApi } from "zustand/vanilla";
import type { LiveCanvas } from "../canvas/connect-canvas.ts";
import { Lifetime } from "../common/lifetime.ts";
import { isShallowEqual, type Unsubscribe } from "../common/observable.ts";
import type { TextPath } from "../editing/text-fields.ts";
import { mapFields, type NodeMapping } from "../integrations/node-mapping.ts";
import type { Drag } from "../presence/drags.ts";
import { isSameViewport, type ViewSource } from "../view/camera.ts";
import { HostListCache, toCanvasEdge } from "./host-list-cache.ts";
import { diffLists } from "./list-diff.ts";
import { isReparented, PendingGeometry } from "./pending-geometry.ts";
import { writeEdges, writeNodes } from "./write-diffs.ts";

/** The store keys that `bindStore` syncs. An optional key is synced only if the store has it. */
export interface BoundState<Host> {
  nodes: readonly Host[];
  edges?: readonly CanvasEdge[];
  selectedNodeIds?: readonly string[];
  viewport?: Viewport;
  viewportSource?: ViewSource;
}

export interface BindOptions<Host, State> {
  mapping?: NodeMapping<Host>;
  /** The paths under a canvas node's `data` of further strings that merge by character. */
  textFields?: readonly TextPath[];
  /** While true, moves and resizes form one drag. Defaults to whether a pointer is down. */
  isDragging?(state: State): boolean;
  /** Called when a store change is rejected. The store is then reset to the canvas state. */
  onError?(error: unknown): void;
}

/**
 * Syncs a Zustand store with a canvas in both directions. Changes from the canvas are never written
 * back to it.
 *
 * @param canvas The canvas. Closing it removes the binding.
 * @param store The store. The canvas's content replaces its initial nodes and edges.
 * @param options The node `mapping`, the `textFields`, and the `isDragging` and `onError` callbacks.
 * @returns A function that removes the binding.
 */
export function bindStore<Host extends object, State extends BoundState<Host>>(
  canvas: LiveCanvas,
  store: Pick<StoreApi<State & BoundState<Host>>, "getState" | "setState" | "subscribe">,
  options: BindOptions<Host, State> = {},
): Unsubscribe {
  const {
    mapping = mapFields<Host>(),
    isDragging = () => isPointerDown,
    onError = console.error,
    textFields = [],
  } = options;
  canvas.addTextFields(textFields);
  const lifetime = new Lifetime();
  const listCache = new HostListCache(canvas, mapping);
  const pendingGeometry = new PendingGeometry(canvas.model, listCache.hasOwnSize);
  /** The last store state that was synced. Any difference from it is a change by the host. */
  let syncedState: BoundState<Host> = store.getState();
  let drag: Drag | undefined;
  let isPointerDown = false;
  /** Suppresses `syncToStore` for the canvas events that `syncToCanvas` triggers. */
  let isWritingToCanvas = false;
  /** True if the canvas's nodes or edges may have changed since the last `syncToStore`. */
  let areListsStale = true;

  function syncToStore(): void {
    if (isWritingToCanvas) return;
    // The store has an unsynced change. Write it first, so that it is not overwritten.
    if (store.getState() !== syncedState) {
      syncToCanvas();
      return;
    }
    const patch: Partial<BoundState<Host>> = {};
    if (areListsStale) {
      areListsStale = false;
      const nodes = listCache.getNodes((node) => pendingGeometry.apply(node));
      const edges = syncedState.edges && listCache.getEdges(syncedState.edges);
      if (!isShallowEqual(nodes, syncedState.nodes)) patch.nodes = nodes;
      if (edges !== syncedState.edges) patch.edges = edges;
    }
    const selection = canvas.selection.get();
    const { x, y, zoom, source } = canvas.view.get();
    if (syncedState.selectedNodeIds && !isShallowEqual(selection, syncedState.selectedNodeIds))
      patch.selectedNodeIds = selection;
    if (syncedState.viewport && !isSameViewport({ x, y, zoom }, syncedState.viewport))
      patch.viewport = { x, y, zoom };
    if ("viewportSource" in syncedState && source !== syncedState.viewportSource)
      patch.viewportSource = source;
    if (!Object.keys(patch).length) return;
    syncedState = { ...syncedState, ...patch };
    store.setState(patch as Partial<State & BoundState<Host>>);
  }

  function syncToCanvas(): void {
    const previousState = syncedState;
    const state = store.getState();
    if (isWritingToCanvas) return;
    syncedState = state;
    isWritingToCanvas = true;
    try {
      writeContent(previousState, state, isDragging(state));
      const { selectedNodeIds, viewport } = state;
      if (selectedNodeIds && selectedNodeIds !== previousState.selectedNodeIds)
        canvas.select(selectedNodeIds);
      if (viewport && viewport !== previousState.viewport) canvas.view.set(viewport);
    } catch (error) {
      listCache.invalidate();
      areListsStale = true;
      onError(error);
    } finally {
      isWritingToCanvas = false;
    }
    syncToStore();
  }

  function writeContent(
    previousState: BoundState<Host>,
    state: BoundState<Host>,
    isDragActive: boolean,
  ): void {
    const nodeDiff = withClientErrors(() =>
      diffLists(previousState.nodes, state.nodes, listCache.toCanvasNode),
    );
    const edgeDiff = diffLists(previousState.edges ?? [], state.edges ?? [], toCanvasEdge);
    listCache.cacheHostNodes(nodeDiff.changedItems);
    // The host's order may put a child before its parent, even if it changes nothing in the canvas.
    if (nodeDiff.order) areListsStale = true;
    const changedIds = nodeDiff.items.map(({ id }) => id);
    // Peers would draw the rest of the drag relative to the old parent, so reparenting ends it.
    const isDropped = !isDragActive || nodeDiff.items.some(isReparented);
    nodeDiff.items = nodeDiff.items.flatMap((diff) => pendingGeometry.extract(diff));
    const geometries = isDropped ? [] : pendingGeometry.getGeometries(changedIds);
    if (geometries.length) {
      drag ??= canvas.startDrag();
      drag.update(geometries);
    }
    const hasGeometry = isDropped && !pendingGeometry.isEmpty;
    try {
      if (!hasGeometry && !nodeDiff.items.length && !nodeDiff.order && !edgeDiff.items.length)
        return;
      canvas.edit(
        (edits, draft) => {
          if (hasGeometry) pendingGeometry.write(edits, draft);
          writeNodes(edits, draft, nodeDiff);
          writeEdges(draft, edgeDiff);
        },
        { typing: true },
      );
    } finally {
      if (isDropped) endDrag();
    }
  }

  /** The drag is only shared as presence. Its geometry is written with the store's other changes. */
  function endDrag(): void {
    pendingGeometry.clear();
    drag?.cancel();
    drag = undefined;
  }

  const pointerUpTimer = lifetime.createTimer();
  lifetime.addWindowListener(["pointerdown"], () => {
    pointerUpTimer.clear();
    isPointerDown = true;
  });
  // Deferred until after the host's handlers, which may write the drag's final position.
  lifetime.addWindowListener(["pointerup", "pointercancel"], () =>
    pointerUpTimer.set(0, () => {
      isPointerDown = false;
      syncToCanvas();
    }),
  );
  const onContentChange = (): void => {
    areListsStale = true;
    syncToStore();
  };
  for (const unsubscribe of [
    store.subscribe(syncToCanvas),
    canvas.subscribe(onContentChange),
    canvas.selection.subscribe(syncToStore),
    canvas.view.subscribe(syncToStore),
    () => canvas.signal.aborted || writeContent(syncedState, syncedState, false),
  ]) {
    lifetime.onEnd(unsubscribe);
  }
  syncToStore();
  const unbind = (): void => lifetime.end();
  canvas.signal.addEventListener("abort", unbind, { signal: lifetime.signal });
  return unbind;
}

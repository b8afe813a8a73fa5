import type { CanvasEdge, CanvasNode, Rect } from "@gesso/canvas-doc";
import { type RefCallback, useCallback, useMemo, useRef, useSyncExternalStore } from "react";
import type { LiveCanvas } from "../canvas/connect-canvas.ts";
import { isShallowEqual, type Live, type Unsubscribe } from "../common/observable.ts";
import type { TextPath } from "../editing/text-fields.ts";
import { bindTextInput, type TextInputElement } from "../integrations/text-input.ts";

/** Returns the current value of a `Live`, and re-renders when it changes. */
export function useLive<T>({ subscribe, get }: Live<T>): T {
  return useStoreValue(subscribe, get);
}

function useStoreValue<T>(subscribe: (listener: () => void) => Unsubscribe, get: () => T): T {
  return useSyncExternalStore(subscribe, get, get);
}

/** Returns the node `id`, and re-renders only when that node changes. */
export function useNode(canvas: LiveCanvas, id: string): CanvasNode | undefined {
  const subscribe = useCallback(
    (onChange: () => void) => canvas.subscribeToNode(id, onChange),
    [canvas, id],
  );
  return useStoreValue(subscribe, () => canvas.node(id));
}

/** Returns the node `id`, with the geometry of any local or remote drag applied. */
export function useDraggedNode(canvas: LiveCanvas, id: string): CanvasNode | undefined {
  const subscribe = useCallback(
    (onChange: () => void) => canvas.subscribeToDrag(id, onChange),
    [canvas, id],
  );
  const node = useNode(canvas, id);
  const drag = useStoreValue(subscribe, () => canvas.dragOf(id));
  return useMemo(() => (node && drag ? { ...node, ...drag } : node), [node, drag]);
}

/** Returns the node ids in ascending z-order. Re-renders only when they or their order change. */
export function useNodeIds(canvas: LiveCanvas): readonly string[] {
  return useStoreValue(canvas.subscribe, canvas.nodeIds);
}

/** Like `useNodeIds`, but only for nodes that intersect `area`. Use it for viewport culling. */
export function useNodeIdsIn(canvas: LiveCanvas, area: Rect): readonly string[] {
  const previousIds = useRef<readonly string[]>([]);
  return useStoreValue(canvas.subscribe, () => {
    const ids = canvas.nodesIn(area).map(({ id }) => id);
    if (!isShallowEqual(ids, previousIds.current)) previousIds.current = ids;
    return previousIds.current;
  });
}

/** Returns all nodes in ascending z-order, and re-renders when any of them changes. */
export function useNodes(canvas: LiveCanvas): readonly CanvasNode[] {
  return useStoreValue(canvas.subscribe, canvas.nodes);
}

/** Returns all edges, and re-renders when any of them changes. */
export function useEdges(canvas: LiveCanvas): readonly CanvasEdge[] {
  return useStoreValue(canvas.subscribe, canvas.edges);
}

export const useStatus = (canvas: LiveCanvas) => useLive(canvas.status);
export const usePeers = (canvas: LiveCanvas) => useLive(canvas.peers);
export const useSelection = (canvas: LiveCanvas) => useLive(canvas.selection);
export const useView = (canvas: LiveCanvas) => useLive(canvas.view);
export const useHistory = (canvas: LiveCanvas) => useLive(canvas.history);
export const useApprovals = (canvas: LiveCanvas) => useLive(canvas.approvals);

/** Returns a ref callback that binds an uncontrolled `<textarea>` to `canvas.text(id, path)`. */
export function useTextInput(
  canvas: LiveCanvas,
  id: string,
  path: TextPath = "text",
): RefCallback<TextInputElement> {
  // Compared by value, because binding again for each new array would reset the caret.
  const pathJson = JSON.stringify(path);
  const unbind = useRef<Unsubscribe | undefined>(undefined);
  return useCallback(
    (field) => {
      unbind.current?.();
      unbind.current = field
        ? bindTextInput(canvas, id, field, { path: JSON.parse(pathJson) })
        : undefined;
    },
    [canvas, id, pathJson],
  );
}

import {
  addPoints,
  type CanvasView,
  expandGeometries,
  type Geometry,
  getAbsolutePosition,
  getParent,
  includeDescendants,
  isEqualJson,
  mergeGeometries,
  type Point,
  sortParentsFirst,
} from "@gesso/canvas-doc";
import { KeyedEmitter, type Unsubscribe } from "../common/observable.ts";
import type { UpdatePresence } from "./local-presence.ts";
import type { PeerTracker } from "./peers.ts";

/** A move or resize in progress. It is shared as presence, and written to the document on drop. */
export interface Drag {
  update(geometries: readonly Geometry[]): void;
  /** Writes the current geometries as one undo step. */
  drop(): void;
  cancel(): void;
}

/** The geometry of a node during a drag. Spread it over the node. A child has `positionAbsolute`. */
export type DraggedGeometry = Geometry & { positionAbsolute?: Point };

interface DragDependencies {
  model: CanvasView;
  subscribeToContent(listener: () => void): Unsubscribe;
  updatePresence: UpdatePresence;
  peers: PeerTracker;
  holdView(): Unsubscribe;
  writeGeometries(geometries: Geometry[]): void;
  /** Settles when the server has acknowledged the write, or the connection fails permanently. */
  waitUntilDelivered(): Promise<unknown>;
}

export function trackDrags({
  model,
  subscribeToContent,
  updatePresence,
  peers,
  holdView,
  writeGeometries,
  waitUntilDelivered,
}: DragDependencies) {
  const dragEmitter = new KeyedEmitter();
  let draggedGeometries = new Map<string, DraggedGeometry>();
  let localDrag: { nodes: Map<string, Geometry>; drag: Drag } | undefined;

  /** Recomputes `draggedGeometries`, and notifies the listeners of those that changed. */
  function refreshGeometries(
    localGeometries = expandGeometries(model, localDrag?.nodes.values() ?? []),
  ): void {
    const remoteGeometries = peers.list.get().flatMap(({ drag = [] }) => drag);
    const previousGeometries = draggedGeometries;
    draggedGeometries = placeGeometries(model, [...remoteGeometries, ...localGeometries]);
    const changedIds = [...previousGeometries.keys()].filter((id) => !draggedGeometries.has(id));
    for (const [id, geometry] of draggedGeometries) {
      const previousGeometry = previousGeometries.get(id);
      if (previousGeometry && isEqualJson(previousGeometry, geometry))
        draggedGeometries.set(id, previousGeometry);
      else changedIds.push(id);
    }
    dragEmitter.emit(changedIds);
  }
  peers.list.subscribe(() => refreshGeometries());
  subscribeToContent(() => {
    if (draggedGeometries.size) refreshGeometries();
  });

  function startDrag(): Drag {
    localDrag?.drag.drop();
    const nodes = new Map<string, Geometry>();
    const releaseView = holdView();
    const clearSharedDrag = (): void => {
      if (!localDrag?.nodes.size) updatePresence({ drag: undefined });
    };
    const endDrag = (shouldCommit: boolean): void => {
      if (localDrag?.drag !== drag) return;
      localDrag = undefined;
      try {
        if (shouldCommit && nodes.size) writeGeometries([...nodes.values()]);
      } finally {
        refreshGeometries();
        releaseView();
        // Presence is relayed before a write commits. Clearing it now would flash the old position.
        void waitUntilDelivered().then(clearSharedDrag, clearSharedDrag);
      }
    };
    const drag: Drag = {
      update(geometries) {
        if (localDrag?.drag !== drag) return;
        for (const [id, geometry] of mergeGeometries(geometries))
          nodes.set(id, { ...nodes.get(id), ...geometry });
        const localGeometries = expandGeometries(model, nodes.values());
        updatePresence({ drag: localGeometries });
        refreshGeometries(localGeometries);
      },
      drop: () => endDrag(true),
      cancel: () => endDrag(false),
    };
    localDrag = { nodes, drag };
    return drag;
  }

  return {
    startDrag,
    /** Returns the geometry of the node `id` if a local or remote drag moves, carries or resizes it. */
    dragOf: (id: string): DraggedGeometry | undefined => draggedGeometries.get(id),
    subscribeToDrag: dragEmitter.subscribe,
  };
}

/** Indexes `geometries` by id, and adds `positionAbsolute` for children, including descendants. */
function placeGeometries(canvas: CanvasView, geometries: Geometry[]): Map<string, DraggedGeometry> {
  const geometriesById = new Map<string, DraggedGeometry>(
    geometries.map((geometry) => [geometry.id, geometry]),
  );
  for (const node of sortParentsFirst(includeDescendants(canvas, geometriesById.keys()))) {
    const parent = getParent(canvas, node);
    if (!parent) continue;
    const geometry = geometriesById.get(node.id);
    const parentPosition = getAbsolutePosition({ ...parent, ...geometriesById.get(parent.id) });
    const positionAbsolute = addPoints(parentPosition, geometry?.position ?? node.position);
    geometriesById.set(node.id, { ...geometry, id: node.id, positionAbsolute });
  }
  return geometriesById;
}

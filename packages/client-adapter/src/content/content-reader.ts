import {
  type Actor,
  type CanvasData,
  type CanvasEdge,
  type CanvasModel,
  type CanvasNode,
  compareZOrder,
  type Rect,
  toCanvasData,
} from "@gesso/canvas-doc";
import type { Lifetime } from "../common/lifetime.ts";
import { Emitter, KeyedEmitter } from "../common/observable.ts";
import { type CanvasEvent, toCanvasEvent } from "./attribution.ts";
import { watchLeases } from "./leases.ts";
import { ZOrderedList } from "./z-ordered-list.ts";

/** An immutable snapshot. Unchanged nodes, edges and arrays are shared with the next snapshot. */
export interface CanvasSnapshot {
  /** In ascending z-order. */
  readonly nodes: readonly CanvasNode[];
  readonly edges: readonly CanvasEdge[];
}

/** Creates the read methods and change subscriptions of a replica. */
export function createContentReader(
  model: CanvasModel,
  getActor: () => Actor | undefined,
  lifetime: Lifetime,
) {
  const changeEmitter = new Emitter<CanvasEvent>();
  const nodeEmitter = new KeyedEmitter();
  const applyLeaseExpiry = watchLeases(lifetime, (ids) => {
    enqueueEvent({
      nodeIds: new Set(ids),
      edgeIds: new Set(),
      viewportChanged: false,
      source: "lease",
      authors: [],
    });
    dispatchEvents();
  });
  const getNode = (id: string): CanvasNode | undefined => {
    const storedNode = model.node(id);
    return storedNode && applyLeaseExpiry(storedNode);
  };
  const nodes = new ZOrderedList({
    getAll: () => model.nodes().map(applyLeaseExpiry),
    getById: getNode,
  });
  const edges = new ZOrderedList({ getAll: () => model.edges(), getById: (id) => model.edge(id) });
  let snapshot: CanvasSnapshot | undefined;

  const eventQueue: CanvasEvent[] = [];
  let isDispatching = false;
  function enqueueEvent(event: CanvasEvent): void {
    nodes.invalidate(event.nodeIds);
    edges.invalidate(event.edgeIds);
    if (event.nodeIds.size || event.edgeIds.size || event.viewportChanged) eventQueue.push(event);
  }
  /** Runs after the transaction. Events from a listener's edits are queued to preserve order. */
  function dispatchEvents(): void {
    if (isDispatching) return;
    isDispatching = true;
    for (const event of eventQueue) {
      nodeEmitter.emit(event.nodeIds);
      changeEmitter.emit(event);
    }
    eventQueue.length = 0;
    isDispatching = false;
  }
  model.subscribe((change) => enqueueEvent(toCanvasEvent(change, getActor())));
  model.doc.on("afterAllTransactions", dispatchEvents);

  return {
    node: getNode,
    /** Returns all nodes in ascending z-order. */
    nodes: nodes.getItems,
    /** Returns the ids in ascending z-order. The array is reused while it is unchanged. */
    nodeIds: nodes.getIds,
    edges: edges.getItems,
    edgesOf: (nodeId: string): CanvasEdge[] => model.edges(nodeId),
    /** Returns the nodes that intersect `area`, in ascending z-order. */
    nodesIn: (area: Rect): CanvasNode[] =>
      model.nodesIn(area).map(applyLeaseExpiry).sort(compareZOrder),
    /** Returns the bounding box of all nodes, or `undefined` if there are none. */
    bounds: (): Rect | undefined => model.bounds(),
    snapshot(): CanvasSnapshot {
      const nextSnapshot = { nodes: nodes.getItems(), edges: edges.getItems() };
      if (snapshot?.nodes !== nextSnapshot.nodes || snapshot.edges !== nextSnapshot.edges)
        snapshot = nextSnapshot;
      return snapshot;
    },
    toCanvasData: (): CanvasData => toCanvasData(model, Date.now()),
    subscribe: changeEmitter.subscribe,
    subscribeToNode: nodeEmitter.subscribe,
  };
}

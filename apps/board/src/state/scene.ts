import {
  type CanvasEdge,
  type CanvasModel,
  type CanvasNode,
  compareZOrder,
  containsRect,
  includeDescendants,
  inflateRect,
  lookupExisting,
  type Rect,
  sortParentsFirst,
} from "@gesso/canvas-doc";
import type { LiveCanvas } from "@gesso/client-adapter";
import { createStore } from "zustand";
import { shallow } from "zustand/shallow";
import { type BoardFlowEdge, type BoardFlowNode, createFlowElementCache } from "./flow-elements.ts";

/**
 * Above this many nodes in the render area, the scene switches to low detail: nodes are painted on
 * a `<canvas>`, and only active (selected, dragged or hovered) nodes get DOM elements.
 */
const MAX_RENDERED_NODES = 400;
const MAX_ACTIVE_NODES = 100;
const MAX_RENDERED_EDGES = 600;
/**
 * Margin around the visible area, as a fraction of its longer side. Panning within the margin
 * mounts and unmounts no elements.
 */
const OVERSCAN_FRACTION = 0.15;
const ZOOM_STEP_FACTOR = 1.3;

interface SceneState {
  nodes: BoardFlowNode[];
  edges: BoardFlowEdge[];
  selectedEdgeIds: readonly string[];
  /** The read model of the live canvas, or of the previewed revision. */
  model: CanvasModel;
  isLowDetail: boolean;
  /** The view's zoom when the render area was last computed. Selects thumbnail sizes. */
  zoom: number;
  /** Incremented whenever the low-detail layer must repaint. */
  paintVersion: number;
}

/**
 * Virtualizes `canvas`: React Flow receives only the nodes and edges near the visible area, so the
 * cost of a frame is independent of the node count.
 */
export function createScene(canvas: LiveCanvas, getNodeLabel: (node: CanvasNode) => string) {
  const store = createStore<SceneState>(() => ({
    nodes: [],
    edges: [],
    selectedEdgeIds: [],
    model: canvas.model,
    isLowDetail: false,
    zoom: 1,
    paintVersion: 0,
  }));
  const elementCache = createFlowElementCache(getNodeLabel);
  let renderArea: Rect = { x: 0, y: 0, width: 0, height: 0 };
  let nearbyNodeIds: string[] = [];
  let nearbyEdges: CanvasEdge[] = [];
  let selectedIds = new Set(canvas.selection.get());
  let pinnedIds: readonly string[] = [];
  let hoveredId: string | undefined;

  const invalidatePaint = (): void =>
    store.setState(({ paintVersion }) => ({ paintVersion: paintVersion + 1 }));

  function updateElements(): void {
    const { model, selectedEdgeIds, ...previousState } = store.getState();
    const isLive = model === canvas.model;
    const peerDraggedIds = canvas.peers.get().flatMap(({ drag = [] }) => drag.map(({ id }) => id));
    const activeIds = [
      ...(selectedIds.size <= MAX_ACTIVE_NODES ? selectedIds : []),
      ...includeDescendants(model, peerDraggedIds.slice(0, MAX_ACTIVE_NODES))
        .slice(0, MAX_ACTIVE_NODES)
        .map(({ id }) => id),
    ];
    const ids = new Set([...nearbyNodeIds, ...activeIds, ...(hoveredId ? [hoveredId] : [])]);
    const getNode = (id: string): CanvasNode | undefined =>
      isLive ? canvas.node(id) : model.node(id);
    const nodes = sortParentsFirst(lookupExisting(ids, getNode).sort(compareZOrder)).map((node) =>
      elementCache.getFlowNode(
        node,
        isLive ? canvas.dragOf(node.id) : undefined,
        selectedIds.has(node.id),
      ),
    );
    const edges = nearbyEdges.map((edge) =>
      elementCache.getFlowEdge(edge, selectedEdgeIds.includes(edge.id)),
    );
    if (!shallow(nodes, previousState.nodes) || !shallow(edges, previousState.edges))
      store.setState({
        nodes,
        edges: shallow(edges, previousState.edges) ? previousState.edges : edges,
      });
  }

  function queryRenderArea(): void {
    const { model, selectedEdgeIds } = store.getState();
    const nodesInArea = model.nodesIn(renderArea);
    const isLowDetail = nodesInArea.length > MAX_RENDERED_NODES;
    const ids = isLowDetail ? [] : nodesInArea.map(({ id }) => id);
    nearbyEdges = [...new Set(ids.flatMap((id) => model.edges(id)))].slice(0, MAX_RENDERED_EDGES);
    nearbyNodeIds = [...ids, ...nearbyEdges.flatMap(({ source, target }) => [source, target])];
    store.setState({
      isLowDetail,
      selectedEdgeIds: selectedEdgeIds.filter((id) => model.edge(id)),
    });
    updateElements();
  }

  function handleViewChange(): void {
    const { zoom } = canvas.view.get();
    const visibleArea = canvas.view.visibleArea();
    if (containsRect(renderArea, visibleArea) && zoom < store.getState().zoom * ZOOM_STEP_FACTOR)
      return;
    renderArea = inflateRect(
      visibleArea,
      OVERSCAN_FRACTION * Math.max(visibleArea.width, visibleArea.height),
    );
    store.setState({ zoom });
    queryRenderArea();
  }

  // These subscriptions need no cleanup: `canvas` is closed when the board unmounts.
  canvas.view.subscribe(handleViewChange);
  canvas.peers.subscribe(updateElements);
  canvas.subscribe(() => {
    queryRenderArea();
    invalidatePaint();
  });
  canvas.selection.subscribe((ids) => {
    selectedIds = new Set(ids);
    if (ids.length) store.setState({ selectedEdgeIds: [] });
    updateElements();
    invalidatePaint();
  });
  handleViewChange();

  return {
    store,
    isSelected: (id: string): boolean => selectedIds.has(id),
    setSelection(nodeIds: readonly string[], edgeIds: readonly string[] = []): void {
      pinnedIds = [];
      canvas.select(nodeIds);
      store.setState({ selectedEdgeIds: edgeIds });
      updateElements();
    },
    /** Retains the current selection when focus moves, for multi-selection by keyboard. */
    pinSelection(): void {
      pinnedIds = canvas.selection.get();
    },
    selectFocusedNode: (id: string): void =>
      canvas.select([...pinnedIds.filter((pinnedId) => selectedIds.has(pinnedId)), id]),
    /** Gives node `id` a DOM element, so that it can be dragged in low-detail mode. */
    setHoveredNode(id: string | undefined): void {
      if (id === hoveredId) return;
      hoveredId = id;
      updateElements();
    },
    /** Re-renders after a local drag of `ids`, and repaints if some have no DOM element. */
    notifyNodesMoved(ids: readonly string[]): void {
      updateElements();
      if (ids.length > Math.min(selectedIds.size, MAX_ACTIVE_NODES)) invalidatePaint();
    },
    /** Renders `model`, a previewed revision. Defaults to the live canvas. */
    setModel(model = canvas.model): void {
      store.setState({ model });
      queryRenderArea();
      invalidatePaint();
    },
  };
}

import { type CanvasEdge, type CanvasNode, getAbsolutePosition, isGroup } from "@gesso/canvas-doc";
import type { Geometry } from "@gesso/client-adapter";
import type { Edge, Node } from "@xyflow/react";

export type BoardFlowNode = Node<{ node: CanvasNode }, "canvas">;
export type BoardFlowEdge = Edge<{ edge: CanvasEdge }, "canvas">;

/**
 * Converts canvas nodes and edges to React Flow elements. Unchanged inputs return the same object,
 * so React Flow does not re-render them.
 */
export function createFlowElementCache(getNodeLabel: (node: CanvasNode) => string) {
  const nodeCache = new WeakMap<CanvasNode, { flowNode: BoardFlowNode; drag?: Geometry }>();
  const edgeCache = new WeakMap<CanvasEdge, BoardFlowEdge>();
  return {
    getFlowNode(node: CanvasNode, drag: Geometry | undefined, selected: boolean): BoardFlowNode {
      const cacheEntry = nodeCache.get(node);
      if (cacheEntry && cacheEntry.drag === drag && cacheEntry.flowNode.selected === selected)
        return cacheEntry.flowNode;
      const { width, height } = drag?.size ?? node.size;
      const flowNode: BoardFlowNode = {
        id: node.id,
        type: "canvas",
        // React Flow gets no `parentId`, because the scene may render a child without its parent.
        position: getAbsolutePosition({ ...node, ...drag }),
        width,
        height,
        measured: { width, height },
        selected,
        data: cacheEntry?.flowNode.data ?? { node },
        ariaLabel: getNodeLabel(node),
        ...(isGroup(node) && {
          zIndex: -1,
          style: { pointerEvents: selected ? "all" : "none" },
        }),
      };
      nodeCache.set(node, { flowNode, drag });
      return flowNode;
    },
    getFlowEdge(edge: CanvasEdge, selected: boolean): BoardFlowEdge {
      const cachedEdge = edgeCache.get(edge);
      if (cachedEdge?.selected === selected) return cachedEdge;
      const { id, source, target } = edge;
      const flowEdge: BoardFlowEdge = {
        id,
        source,
        target,
        type: "canvas",
        selected,
        data: { edge },
      };
      edgeCache.set(edge, flowEdge);
      return flowEdge;
    },
  };
}

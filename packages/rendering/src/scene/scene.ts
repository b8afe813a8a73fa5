import {
  type CanvasEdge,
  type CanvasModel,
  type CanvasNode,
  compareZOrder,
  computeBounds,
  getNodeRect,
  inflateRect,
  lookupExisting,
  type Rect,
  type Size,
  sortParentsFirst,
} from "@gesso/canvas-doc";
import { requireNode } from "@gesso/ops";

interface SceneOptions {
  region?: Rect;
  nodeIds?: string[];
  /** The maximum length of the output's longer side, in pixels. */
  maxSize: number;
}

/** A node with its rectangle in output pixels. */
export type SceneNode = { node: CanvasNode; rect: Rect };

/** An immutable snapshot of what to render, in output pixels. Later edits do not affect it. */
export interface RenderScene extends Size {
  region: Rect;
  /** Output pixels per canvas unit. */
  scale: number;
  /** The nodes that are rendered in detail, from bottom to top. */
  nodes: SceneNode[];
  /**
   * The remaining nodes, which are too small or too numerous, and are rendered as a density map.
   */
  densityRects: Rect[];
  edges: { edge: CanvasEdge; sourceRect: Rect; targetRect: Rect }[];
}

const MAX_DETAILED_NODES = 1500;
const MAX_EDGES = 3000;
/** In square pixels of the output. */
const MIN_DETAILED_AREA_PX = 30;
/** The detailed nodes' total area is at most this multiple of the output's area. */
const MAX_NODE_OVERDRAW = 16;
const MAX_SCALE = 2;
const EMPTY_CANVAS_REGION = { x: 0, y: 0, width: 400, height: 300 };

/**
 * Selects and positions the content of a render. It is synchronous, so it reads one
 * consistent state.
 *
 * @param canvas The canvas to render.
 * @param options The region or nodes to render (by default the whole canvas), and the output size.
 */
export function buildScene(canvas: CanvasModel, options: SceneOptions): RenderScene {
  const selectedNodes = options.nodeIds && resolveNodeIds(canvas, options.nodeIds);
  const region =
    options.region ??
    addMargin(
      (selectedNodes ? computeBounds(selectedNodes.map(getNodeRect)) : canvas.bounds()) ??
        EMPTY_CANVAS_REGION,
    );
  const scale = Math.min(options.maxSize / Math.max(region.width, region.height), MAX_SCALE);
  const toOutputRect = (node: CanvasNode): Rect => {
    const { x, y, width, height } = getNodeRect(node);
    return {
      x: (x - region.x) * scale,
      y: (y - region.y) * scale,
      width: width * scale,
      height: height * scale,
    };
  };

  const sceneNodes = (selectedNodes ?? canvas.nodesIn(region)).map((node) => ({
    node,
    rect: toOutputRect(node),
  }));
  const [width, height] = [region.width, region.height].map((length) =>
    Math.max(1, Math.round(length * scale)),
  ) as [number, number];
  const detailedNodes = selectDetailedNodes(sceneNodes, { width, height });
  const nodes = sortParentsFirst([...detailedNodes].map(({ node }) => node).reverse()).map(
    (node) => ({ node, rect: toOutputRect(node) }),
  );

  const selectedIds = selectedNodes && new Set(selectedNodes.map(({ id }) => id));
  const edgeIds = new Set(nodes.flatMap(({ node }) => [...canvas.getEdgeIds(node.id)]));
  const edges = lookupExisting(edgeIds, (id) => canvas.edge(id))
    .filter(
      ({ source, target }) => !selectedIds || (selectedIds.has(source) && selectedIds.has(target)),
    )
    .slice(0, MAX_EDGES)
    .map((edge) => {
      const getEndpointRect = (id: string): Rect => toOutputRect(canvas.node(id) as CanvasNode);
      return {
        edge,
        sourceRect: getEndpointRect(edge.source),
        targetRect: getEndpointRect(edge.target),
      };
    });

  return {
    width,
    height,
    region,
    scale,
    nodes,
    densityRects: sceneNodes
      .filter((sceneNode) => !detailedNodes.has(sceneNode))
      .map(({ rect }) => rect),
    edges,
  };
}

/** Returns the largest nodes, from top to bottom, within the `MAX_NODE_OVERDRAW` budget. */
function selectDetailedNodes(sceneNodes: SceneNode[], outputSize: Size): Set<SceneNode> {
  const getVisibleArea = ({ rect }: SceneNode): number =>
    Math.min(rect.width, outputSize.width) * Math.min(rect.height, outputSize.height);
  // A threshold instead of a count, so that nodes of equal area are all detailed, or none is.
  const areas = Float64Array.from(sceneNodes, getVisibleArea).sort();
  const minArea = Math.max(areas.at(-MAX_DETAILED_NODES - 1) ?? 0, MIN_DETAILED_AREA_PX);
  const candidates = sceneNodes
    .filter((sceneNode) => getVisibleArea(sceneNode) > minArea)
    .sort((a, b) => compareZOrder(b.node, a.node));
  const selected = new Set<SceneNode>();
  let remainingArea = MAX_NODE_OVERDRAW * outputSize.width * outputSize.height;
  for (const sceneNode of candidates) {
    if (getVisibleArea(sceneNode) > remainingArea) continue;
    remainingArea -= getVisibleArea(sceneNode);
    selected.add(sceneNode);
  }
  return selected;
}

/** Each of `entries` is a node id or, if no node has that id, a comma-separated list of ids. */
function resolveNodeIds(canvas: CanvasModel, entries: string[]): CanvasNode[] {
  const ids = entries.flatMap((entry) => (canvas.node(entry) ? entry : entry.split(",")));
  return [...new Set(ids)].map((id) => requireNode(canvas, id, ["nodeIds"]));
}

/** The margin keeps node titles, which are rendered above their nodes, inside the output. */
function addMargin(bounds: Rect): Rect {
  return inflateRect(bounds, Math.max(40, Math.max(bounds.width, bounds.height) * 0.02));
}

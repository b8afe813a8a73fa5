import {
  type CanvasEdge,
  type CanvasNode,
  isEqualJson,
  parseCanvasData,
  sortParentsFirst,
} from "@gesso/canvas-doc";
import type { LiveCanvas } from "../canvas/connect-canvas.ts";
import { isShallowEqual } from "../common/observable.ts";
import {
  type NodeMapping,
  omitKeys,
  pickKeys,
  RENDERER_FIELDS,
} from "../integrations/node-mapping.ts";

/** The fields that the canvas maintains. A store expresses them by its order and by `parentId`. */
const DERIVED_FIELDS = ["stackIndex", "positionAbsolute"];

export const toCanvasEdge = (edge: CanvasEdge): CanvasEdge =>
  omitKeys(edge, [...RENDERER_FIELDS, ...DERIVED_FIELDS]) as CanvasEdge;

/** With more changed nodes than this, `#previousLists` is discarded instead of searched. */
const MAX_LINEAR_SEARCH_NODES = 16;

/** Maps nodes and edges to the host's types, preserving the object identity of unchanged ones. */
export class HostListCache<Host extends object> {
  /** Each host node, and the canvas node that it was mapped from. */
  readonly #entriesById = new Map<string, { hostNode: Host; node?: CanvasNode }>();
  readonly #parsedNodes = new WeakMap<Host, CanvasNode>();
  readonly #nodesWithInferredSize = new WeakSet<CanvasNode>();
  /** The last result of `getNodes`. Comparing by index is ten times faster than a map lookup. */
  #previousLists: { nodes: (CanvasNode | undefined)[]; hostNodes: Host[] } = {
    nodes: [],
    hostNodes: [],
  };
  #previousEdges: readonly CanvasEdge[] | undefined;
  /** The host's edge that was last found to equal each edge of the canvas. */
  readonly #hostEdges = new WeakMap<CanvasEdge, CanvasEdge>();
  readonly #canvas: LiveCanvas;
  readonly #mapping: NodeMapping<Host>;

  constructor(canvas: LiveCanvas, mapping: NodeMapping<Host>) {
    this.#canvas = canvas;
    this.#mapping = mapping;
  }

  /** Maps `hostNode` to a validated canvas node. The result is memoized. */
  toCanvasNode = (hostNode: Host): CanvasNode => {
    const cachedNode = this.#parsedNodes.get(hostNode);
    if (cachedNode) return cachedNode;
    const input = this.#mapping.toCanvas(hostNode);
    const node = parseCanvasData({ nodes: [input] }).nodes[0] as CanvasNode;
    if (!input.size) this.#nodesWithInferredSize.add(node);
    this.#parsedNodes.set(hostNode, node);
    return node;
  };

  /** Returns whether the host set the `size` of `node`, a result of `toCanvasNode`. */
  hasOwnSize = (node: CanvasNode): boolean => !this.#nodesWithInferredSize.has(node);

  /** Caches the host's new objects, so that their host-only fields are preserved. */
  cacheHostNodes(hostNodes: readonly Host[]): void {
    if (hostNodes.length > MAX_LINEAR_SEARCH_NODES) this.#previousLists.nodes = [];
    for (const hostNode of hostNodes) {
      const { id } = this.toCanvasNode(hostNode);
      const index = this.#previousLists.nodes.indexOf(this.#entriesById.get(id)?.node);
      if (index >= 0) this.#previousLists.nodes[index] = undefined;
      this.#entriesById.set(id, { hostNode, node: this.#entriesById.get(id)?.node });
    }
  }

  /** Forces a remap. After a rejected edit, cached host objects may differ from the canvas. */
  invalidate(): void {
    for (const entry of this.#entriesById.values()) entry.node = undefined;
    this.#previousLists.nodes = [];
    this.#previousEdges = undefined;
  }

  /** @param applyDrag Keeps a dragged node at its drag geometry across remote changes. */
  getNodes(applyDrag: (node: CanvasNode) => CanvasNode): Host[] {
    // React Flow needs each parent before its children.
    const nodes = sortParentsFirst(this.#canvas.nodes());
    if (this.#entriesById.size > nodes.length) {
      for (const id of this.#entriesById.keys())
        if (!this.#canvas.node(id)) this.#entriesById.delete(id);
    }
    const previousLists = this.#previousLists;
    const hostNodes = nodes.map((node, index) => {
      if (node === previousLists.nodes[index]) return previousLists.hostNodes[index] as Host;
      const cachedEntry = this.#entriesById.get(node.id);
      if (cachedEntry?.node === node) return cachedEntry.hostNode;
      const mappedNode = this.#toHostNode(applyDrag(node), cachedEntry?.hostNode);
      const hostNode =
        cachedEntry && isEqualJson(mappedNode, cachedEntry.hostNode)
          ? cachedEntry.hostNode
          : mappedNode;
      this.#entriesById.set(node.id, { hostNode, node });
      return hostNode;
    });
    this.#previousLists = { nodes: nodes.slice(), hostNodes };
    return hostNodes;
  }

  /** The canvas does not store renderer state, so it is retained even if the mapping drops it. */
  #toHostNode(node: CanvasNode, previous: Host | undefined): Host {
    const { stackIndex: _, positionAbsolute: __, ...storedFields } = node;
    const hostNode = this.#mapping.fromCanvas(storedFields, previous);
    const droppedKeys = RENDERER_FIELDS.filter(
      (key) => previous && key in previous && !(key in hostNode),
    );
    return droppedKeys.length ? { ...hostNode, ...pickKeys(previous, droppedKeys) } : hostNode;
  }

  getEdges(previousEdges: readonly CanvasEdge[]): readonly CanvasEdge[] {
    if (this.#canvas.edges() === this.#previousEdges) return previousEdges;
    this.#previousEdges = this.#canvas.edges();
    const previousById = new Map(previousEdges.map((edge) => [edge.id, edge]));
    const edges = this.#previousEdges.map((edge) => {
      const previousEdge = previousById.get(edge.id);
      if (previousEdge && previousEdge === this.#hostEdges.get(edge)) return previousEdge;
      const storedFields = toCanvasEdge(edge);
      const hostEdge =
        previousEdge && isEqualJson(toCanvasEdge(previousEdge), storedFields)
          ? previousEdge
          : { ...pickKeys(previousEdge, RENDERER_FIELDS), ...storedFields };
      this.#hostEdges.set(edge, hostEdge);
      return hostEdge;
    });
    return isShallowEqual(edges, previousEdges) ? previousEdges : edges;
  }
}

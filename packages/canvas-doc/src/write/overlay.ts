import type { Entries } from "../layout/entries.ts";
import type { EntityRef } from "../layout/merge-rules.ts";
import { EdgeIndex } from "../read/edge-index.ts";
import { SpatialIndex } from "../read/spatial-index.ts";
import { CanvasView } from "../read/view.ts";
import type { CanvasEdge } from "../values/edge.ts";
import type { Rect, Viewport } from "../values/geometry.ts";
import { isEqualJson, type JsonObject } from "../values/json.ts";
import { type CanvasNode, getParentId } from "../values/node.ts";

/** Reads a base view as if pending nodes, edges and settings had been written to it. */
export class CanvasOverlay extends CanvasView {
  protected readonly pendingSettings = new Map<"viewport" | "extras", JsonObject | undefined>();
  readonly #pendingNodes = new Map<string, { entries: Entries; node: CanvasNode | undefined }>();
  readonly #pendingEdgeEntries = new Map<string, Entries>();
  readonly #pendingEdges = new EdgeIndex();
  /** Holds the pending nodes, and those in `#carriedIds`. */
  readonly #spatialIndex = new SpatialIndex((id) => this.hierarchy.getNode(id));
  /** The nodes of the base that have an ancestor whose pending position differs. */
  readonly #carriedIds = new Set<string>();
  /** Moved nodes whose descendants are not in `#carriedIds` yet. Finding them indexes the base. */
  readonly #movedIds: string[] = [];
  readonly #base: CanvasView;

  constructor(base: CanvasView) {
    super();
    this.#base = base;
  }

  protected setPendingEntity(
    { kind, id }: EntityRef,
    entries: Entries,
    value: CanvasNode | CanvasEdge | undefined,
  ): void {
    if (kind === "edge") {
      this.#pendingEdgeEntries.set(id, entries);
      this.#pendingEdges.set(id, value as CanvasEdge | undefined);
      return;
    }
    const node = value as CanvasNode | undefined;
    const previousNode = this.getStoredNode(id);
    const isUnmoved =
      node &&
      previousNode &&
      isEqualJson(node.position, previousNode.position) &&
      getParentId(node) === getParentId(previousNode);
    if (!isUnmoved) this.#movedIds.push(id);
    this.#pendingNodes.set(id, { entries, node });
    this.hierarchy.invalidate(id, (descendantId) => {
      if (this.#isOverridden(descendantId)) this.#spatialIndex.invalidate(descendantId);
    });
    this.#spatialIndex.invalidate(id);
  }

  getEntries(entity: EntityRef): Entries {
    const { kind, id } = entity;
    const pendingEntries =
      kind === "node" ? this.#pendingNodes.get(id)?.entries : this.#pendingEdgeEntries.get(id);
    return pendingEntries ?? this.#base.getEntries(entity);
  }

  getStoredNode(id: string): CanvasNode | undefined {
    const pendingNode = this.#pendingNodes.get(id);
    return pendingNode ? pendingNode.node : this.#base.getStoredNode(id);
  }

  getNodeIds(): Iterable<string> {
    return new Set([...this.#base.getNodeIds(), ...this.#pendingNodes.keys()]);
  }

  findStoredNodes(area: Rect): CanvasNode[] {
    const baseNodes = this.#base.findStoredNodes(area);
    if (!this.#pendingNodes.size) return baseNodes;
    for (const movedId of this.#movedIds) {
      for (const childId of this.#base.getStoredChildIds(movedId)) {
        if (this.#carriedIds.has(childId)) continue;
        this.#carriedIds.add(childId);
        this.#spatialIndex.invalidate(childId);
        this.#movedIds.push(childId);
      }
    }
    this.#movedIds.length = 0;
    return [
      ...baseNodes.filter(({ id }) => !this.#isOverridden(id)),
      ...this.#spatialIndex.search(area),
    ];
  }

  getStoredChildIds(id: string): Iterable<string> {
    this.#spatialIndex.refresh();
    return new Set([...this.#base.getStoredChildIds(id), ...this.hierarchy.getChildIds(id)]);
  }

  getTopStackIndex(): string | null {
    const baseIndex = this.#base.getTopStackIndex();
    const pendingIndex = this.#spatialIndex.topStackIndex;
    return pendingIndex && pendingIndex > (baseIndex ?? "") ? pendingIndex : baseIndex;
  }

  getStoredEdge(id: string): CanvasEdge | undefined {
    return this.#pendingEdgeEntries.has(id)
      ? this.#pendingEdges.get(id)
      : this.#base.getStoredEdge(id);
  }

  getEdgeIds(nodeId?: string): Iterable<string> {
    return new Set([...this.#base.getEdgeIds(nodeId), ...this.#pendingEdges.getIds(nodeId)]);
  }

  viewport(): Viewport | undefined {
    if (!this.pendingSettings.has("viewport")) return this.#base.viewport();
    return this.pendingSettings.get("viewport") as Viewport | undefined;
  }

  getExtras(): JsonObject | undefined {
    if (!this.pendingSettings.has("extras")) return this.#base.getExtras();
    return this.pendingSettings.get("extras");
  }

  #isOverridden(id: string): boolean {
    return this.#pendingNodes.has(id) || this.#carriedIds.has(id);
  }
}

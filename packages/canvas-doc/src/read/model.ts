import type * as Y from "yjs";
import { type Entries, type ReadResult, resolveEdge, resolveNode } from "../layout/entries.ts";
import { DELETED_FIELD } from "../layout/fields.ts";
import { type EntityRef, findLeader } from "../layout/merge-rules.ts";
import { type CanvasRoots, getCanvasRoots } from "../layout/roots.ts";
import { type CanvasEdge, getEdgeRelation } from "../values/edge.ts";
import type { Rect, Viewport } from "../values/geometry.ts";
import { catchInputError, InputError } from "../values/input-error.ts";
import { type JsonObject, sanitizeJson } from "../values/json.ts";
import { type CanvasNode, requireObject } from "../values/node.ts";
import { isReceipt, type Receipt } from "../values/receipt.ts";
import { parseViewport } from "../values/viewport.ts";
import { compareStrings } from "../values/z-order.ts";
import { getChangedMapKeys, hasChanges } from "../yjs/transaction.ts";
import { EdgeIndex } from "./edge-index.ts";
import { EntryIndex, type EntryVisitor } from "./entry-index.ts";
import { SpatialIndex } from "./spatial-index.ts";
import { CanvasView, lookupExisting } from "./view.ts";

/** The effect of one Yjs transaction on the canvas. */
export interface CanvasChange {
  /** The ids of the nodes that were added, changed or removed. */
  nodeIds: Set<string>;
  /** The ids of the nodes that were read before, and whose ancestor was moved, added or removed. */
  carriedNodeIds: Set<string>;
  /** The ids of the edges that were added, changed or removed, or whose visibility may differ. */
  edgeIds: Set<string>;
  viewportChanged: boolean;
  /** The receipts of the plans, local or remote, that the transaction wrote. */
  receipts: Receipt[];
  /** The transaction's origin: a `PlanOrigin` for a plan that was applied on this replica. */
  origin: unknown;
}

/** A node or edge that fails validation. Readers skip it, and it stays in the document. */
export type InvalidEntry = { kind: "node" | "edge"; id: string; reason: string };

const modelsByDoc = new WeakMap<Y.Doc, CanvasModel>();

/**
 * Returns the live read model of a document.
 *
 * @param doc The canvas's document. Its model is created once, and lives as long as `doc`.
 */
export function readCanvas(doc: Y.Doc): CanvasModel {
  const model = modelsByDoc.get(doc) ?? new CanvasModel(doc);
  modelsByDoc.set(doc, model);
  return model;
}

/** Updates its caches after each transaction, in time proportional to the keys that changed. */
export class CanvasModel extends CanvasView {
  readonly roots: CanvasRoots;
  readonly entries: EntryIndex;
  readonly #resolvedNodes = new Map<string, ReadResult<CanvasNode>>();
  readonly #spatialIndex = new SpatialIndex((id) => this.hierarchy.getNode(id));
  readonly #edges = new EdgeIndex();
  readonly #edgeErrorsById = new Map<string, string>();
  readonly #listeners = new Set<(change: CanvasChange) => void>();
  readonly doc: Y.Doc;

  constructor(doc: Y.Doc) {
    super();
    this.doc = doc;
    this.roots = getCanvasRoots(doc);
    this.entries = new EntryIndex(this.roots);
    this.#invalidate((visit) => this.entries.visitAll(visit));
    // Caches are invalidated before observers run, so that an observer never reads stale nodes.
    const changesByTransaction = new WeakMap<Y.Transaction, CanvasChange>();
    doc.on("beforeObserverCalls", (transaction) => {
      if (!hasChanges(transaction)) return;
      const { settings, receipts } = this.roots;
      const { nodeIds, carriedNodeIds, edgeIds } = this.#invalidate((visit) =>
        this.entries.visitChanged(transaction, visit),
      );
      changesByTransaction.set(transaction, {
        nodeIds,
        carriedNodeIds,
        edgeIds,
        viewportChanged: getChangedMapKeys(transaction, settings).includes("viewport"),
        receipts: this.#listeners.size
          ? lookupExisting(getChangedMapKeys(transaction, receipts), (id) => this.getReceipt(id))
          : [],
        origin: transaction.origin,
      });
    });
    doc.on("afterTransaction", (transaction) => {
      const change = changesByTransaction.get(transaction);
      if (change) for (const listener of this.#listeners) listener(change);
    });
  }

  /**
   * Calls `listener` after each transaction that changes the document. Returns an
   * unsubscribe function.
   */
  subscribe(listener: (change: CanvasChange) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  getEntries(entity: EntityRef): Entries {
    return this.entries.read(entity);
  }

  getStoredNode(id: string): CanvasNode | undefined {
    const result = this.#resolveCached(id);
    return result instanceof InputError ? undefined : result;
  }

  getNodeIds(): Iterable<string> {
    return this.roots.nodes.keys();
  }

  findStoredNodes(area: Rect): CanvasNode[] {
    return this.#spatialIndex.search(area);
  }

  getStoredChildIds(id: string): Iterable<string> {
    // Indexing places every node, so that the hierarchy knows all children.
    this.#spatialIndex.refresh();
    return this.hierarchy.getChildIds(id);
  }

  override getNodeCount(): number {
    return this.#spatialIndex.count;
  }

  override bounds(): Rect | undefined {
    return this.#spatialIndex.bounds;
  }

  getTopStackIndex(): string | null {
    return this.#spatialIndex.topStackIndex;
  }

  /** Indexes at most `limit` stale nodes before the next query. Returns true if none remain. */
  warmSpatialIndex(limit: number): boolean {
    return this.#spatialIndex.refresh(limit);
  }

  getStoredEdge(id: string): CanvasEdge | undefined {
    return this.#edges.get(id);
  }

  getEdgeIds(nodeId?: string): Iterable<string> {
    return this.#edges.getIds(nodeId);
  }

  viewport(): Viewport | undefined {
    const viewport = catchInputError(() =>
      parseViewport(sanitizeJson(this.roots.settings.get("viewport"))),
    );
    return viewport instanceof InputError ? undefined : viewport;
  }

  getExtras(): JsonObject | undefined {
    const extras = catchInputError(() =>
      requireObject(sanitizeJson(this.roots.settings.get("extras"))),
    );
    return extras instanceof InputError ? undefined : extras;
  }

  getReceipt(operationId: string): Receipt | undefined {
    const receipt = catchInputError(() => sanitizeJson(this.roots.receipts.get(operationId)));
    return receipt instanceof InputError || !isReceipt(receipt) ? undefined : receipt;
  }

  getInvalidEntries(): InvalidEntry[] {
    const invalidEntries: InvalidEntry[] = [];
    for (const id of this.getNodeIds()) {
      const result = this.#resolveCached(id);
      if (result instanceof InputError)
        invalidEntries.push({ kind: "node", id, reason: result.message });
    }
    for (const [id, reason] of this.#edgeErrorsById)
      invalidEntries.push({ kind: "edge", id, reason });
    return invalidEntries.sort((a, b) => compareStrings(a.id, b.id));
  }

  #resolveCached(id: string): ReadResult<CanvasNode> {
    const cachedResult = this.#resolvedNodes.get(id);
    if (cachedResult) return cachedResult;
    const result = resolveNode(id, this.getNodeEntries(id));
    if (result) this.#resolvedNodes.set(id, result);
    return result;
  }

  #invalidate(
    visitChangedEntries: (visit: EntryVisitor) => void,
  ): Pick<CanvasChange, "nodeIds" | "carriedNodeIds" | "edgeIds"> {
    const nodeIds = new Set<string>();
    const edgeIds = new Set<string>();
    const idsAffectingEdges = new Set<string>();
    const carriedNodeIds = new Set<string>();
    const onCarried = (id: string): unknown => carriedNodeIds.add(id);
    visitChangedEntries((entry, map, key) => {
      const { kind, id, type, field } = entry;
      this.entries.update(entry, map, key);
      (kind === "node" ? nodeIds : edgeIds).add(id);
      if (kind === "edge") return;
      const changesExistence = type === "created" || field === DELETED_FIELD;
      if (changesExistence || field === "stackIndex") idsAffectingEdges.add(id);
      if (!this.hierarchy.isEmpty && (changesExistence || findLeader(kind, field) === "position"))
        this.hierarchy.invalidate(id, onCarried);
    });
    const invalidateIndex = (id: string): void => this.#spatialIndex.invalidate(id);
    carriedNodeIds.forEach(invalidateIndex);
    const unmovedDescendantIds: string[] = [];
    const onUnmoved = (id: string): unknown => unmovedDescendantIds.push(id);
    for (const id of nodeIds) {
      this.#resolvedNodes.delete(id);
      this.hierarchy.invalidate(id, onUnmoved);
      invalidateIndex(id);
    }
    // Their readers are not notified. Unless they are placed again, a later move would miss them.
    for (const id of unmovedDescendantIds) {
      this.hierarchy.getNode(id);
      invalidateIndex(id);
    }

    const markSlotChanged = (edge: CanvasEdge | undefined): void => {
      if (edge && getEdgeRelation(edge) === "fill") nodeIds.add(edge.source);
    };
    for (const id of edgeIds) {
      markSlotChanged(this.#edges.get(id));
      this.#reloadEdge(id);
    }
    for (const id of idsAffectingEdges)
      for (const edgeId of this.#edges.getIds(id)) edgeIds.add(edgeId);
    for (const id of edgeIds) markSlotChanged(this.#edges.get(id));
    return { nodeIds, carriedNodeIds, edgeIds };
  }

  #reloadEdge(id: string): void {
    const edge = resolveEdge(id, this.getEntries({ kind: "edge", id }));
    if (edge instanceof InputError) this.#edgeErrorsById.set(id, edge.message);
    else this.#edgeErrorsById.delete(id);
    this.#edges.set(id, edge instanceof InputError ? undefined : edge);
  }
}

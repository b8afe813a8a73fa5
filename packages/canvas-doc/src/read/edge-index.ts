import type { CanvasEdge } from "../values/edge.ts";
import { Multimap } from "./multimap.ts";

/** Indexes edges by edge id, and by the ids of their source and target nodes. */
export class EdgeIndex {
  readonly #edgesById = new Map<string, CanvasEdge>();
  readonly #edgeIdsByNodeId = new Multimap();

  get(id: string): CanvasEdge | undefined {
    return this.#edgesById.get(id);
  }

  getIds(nodeId?: string): Iterable<string> {
    return nodeId === undefined ? this.#edgesById.keys() : this.#edgeIdsByNodeId.get(nodeId);
  }

  set(id: string, edge: CanvasEdge | undefined): void {
    const previousEdge = this.#edgesById.get(id);
    if (previousEdge)
      for (const nodeId of [previousEdge.source, previousEdge.target])
        this.#edgeIdsByNodeId.delete(nodeId, id);
    if (!edge) return void this.#edgesById.delete(id);
    this.#edgesById.set(id, edge);
    for (const nodeId of [edge.source, edge.target]) this.#edgeIdsByNodeId.add(nodeId, id);
  }
}

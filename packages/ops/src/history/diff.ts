import { type CanvasData, type IncrementalTask, isEqualJson } from "@gesso/canvas-doc";
import type { CanvasDiff, EntityListDiff } from "@gesso/protocol";

/** Compares nodes and edges by id, and reports whether the common nodes changed z-order. */
export function* diffCanvasDataIncrementally(
  from: CanvasData,
  to: CanvasData,
): IncrementalTask<CanvasDiff> {
  const getCommonNodeIds = (data: CanvasData, otherData: CanvasData): string[] => {
    const ids = new Set(otherData.nodes.map(({ id }) => id));
    return data.nodes.map(({ id }) => id).filter((id) => ids.has(id));
  };
  return {
    nodes: yield* diffListIncrementally(from.nodes, to.nodes),
    edges: yield* diffListIncrementally(from.edges, to.edges),
    restacked: !isEqualJson(getCommonNodeIds(from, to), getCommonNodeIds(to, from)),
  };
}

function* diffListIncrementally<T extends { id: string }>(
  from: T[],
  to: T[],
): IncrementalTask<EntityListDiff<T>> {
  const unmatchedById = new Map(from.map((item) => [item.id, item]));
  const diff: EntityListDiff<T> = { added: [], removed: [], changed: [] };
  for (const after of to) {
    const before = unmatchedById.get(after.id);
    unmatchedById.delete(after.id);
    if (!before) diff.added.push(after);
    else if (!isEqualJson(before, after)) diff.changed.push({ before, after });
    yield;
  }
  return { ...diff, removed: [...unmatchedById.values()] };
}

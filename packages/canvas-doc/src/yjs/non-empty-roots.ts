import type * as Y from "yjs";

/**
 * Returns the names of the roots that have content. It reads their items, because a root that was
 * only received has no type yet, and `doc.getMap(name)` would assign one that can be wrong.
 */
export function listNonEmptyRoots(doc: Y.Doc): string[] {
  const names: string[] = [];
  for (const [name, root] of doc.share)
    if (root._length > 0 || hasMapEntries(root._map)) names.push(name);
  return names;
}

function hasMapEntries(itemsByKey: Map<string, Y.Item>): boolean {
  for (const item of itemsByKey.values()) if (!item.deleted) return true;
  return false;
}

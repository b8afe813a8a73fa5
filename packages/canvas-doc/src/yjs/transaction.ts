import type * as Y from "yjs";

const NO_KEYS: readonly string[] = [];

/** Returns whether `transaction` changed any shared type. */
export function hasChanges(transaction: Y.Transaction): boolean {
  return transaction.changed.size > 0;
}

/** Returns the keys of `map` that `transaction` set or deleted. */
export function getChangedMapKeys(
  transaction: Y.Transaction,
  map: Y.Map<unknown>,
): readonly string[] {
  const keysByType: ReadonlyMap<unknown, Set<string | null>> = transaction.changed;
  const keys = keysByType.get(map);
  // Called for every root in every transaction, so an unchanged map allocates nothing.
  return keys ? [...keys].filter((key) => key !== null) : NO_KEYS;
}

/** Visits each key of a shared type that `transaction` set or deleted, or whose text it edited. */
export function forEachChangedKey(
  transaction: Y.Transaction,
  visit: (parent: unknown, key: string) => void,
): void {
  transaction.changed.forEach((keys, type) => {
    // Yjs does not report a change of a nested type as a change of its parent map.
    const item = type._item;
    if (item && item.parentSub !== null) visit(item.parent, item.parentSub);
    else for (const key of keys) if (key !== null) visit(type, key);
  });
}

/**
 * Runs `write` with `clientId` as the author of the items that it creates. The caller must ensure
 * that every replica writes identical items under `clientId`, or the replicas diverge.
 */
export function writeWithClientId(doc: Y.Doc, clientId: number, write: () => void): void {
  const originalClientId = doc.clientID;
  doc.clientID = clientId;
  write();
  doc.clientID = originalClientId;
}

import * as Y from "yjs";

/**
 * Like `map.set(key, value)` for plain JSON. `Y.Map.set` dispatches on `value.constructor`, and so
 * throws for an object that has its own `constructor` key. For those, this creates the item itself.
 */
export function setMapValue(map: Y.Map<unknown>, key: string, value: unknown): void {
  if (typeof value !== "object" || value === null || !Object.hasOwn(value, "constructor")) {
    map.set(key, value);
    return;
  }
  const doc = map.doc as Y.Doc;
  const id = Y.createID(doc.clientID, Y.getState(doc.store, doc.clientID));
  const left = map._map.get(key) ?? null;
  const content = new Y.ContentAny([value]);
  const item = new Y.Item(id, left, left?.lastId ?? null, null, null, map, key, content);
  doc.transact((transaction) => item.integrate(transaction, 0));
}

/**
 * Returns the item that decides the value of `key`, even if it is deleted. Yjs records it as the
 * origin of the next item that is written under `key`.
 */
export function getMapItem(map: Y.Map<unknown>, key: string): Y.Item | undefined {
  return map._map.get(key);
}

/** Returns the value of a map item. A deleted item keeps it until its transaction has ended. */
export function getItemValue(item: Y.Item): unknown {
  return item.content.getContent().at(-1);
}

/** Returns the item that was written by a replica which had seen `item` as the current value. */
export function getSuccessor(item: Y.Item): Y.Item | undefined {
  const { right, id, length } = item;
  const origin = right?.origin;
  return origin?.client === id.client && origin.clock === id.clock + length - 1
    ? (right as Y.Item)
    : undefined;
}

/** Returns the item that held the value of `key` before `transaction`, which must not have ended. */
export function getPreviousMapItem(
  transaction: Y.Transaction,
  map: Y.Map<unknown>,
  key: string,
): Y.Item | undefined {
  let item: Y.Item | null | undefined = getMapItem(map, key);
  while (item && isNewItem(transaction, item)) item = item.left;
  return item && wasLiveBefore(transaction, item) ? item : undefined;
}

export function isNewItem({ beforeState }: Y.Transaction, { id }: Y.Item): boolean {
  return id.clock >= (beforeState.get(id.client) ?? 0);
}

/** Yjs discards the content of a deleted item when the transaction that deleted it ends. */
export function wasLiveBefore(transaction: Y.Transaction, item: Y.Item): boolean {
  return !isNewItem(transaction, item) && !(item.content instanceof Y.ContentDeleted);
}

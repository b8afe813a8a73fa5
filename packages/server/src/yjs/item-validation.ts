import * as Y from "yjs";

// Yjs accepts malformed items that it would never create. Their effect depends on arrival order, so
// a snapshot could differ from its log. The server repairs or discards them during integration, and
// peers never receive the originals because broadcasts are re-encoded from the server's document.

/** Removes the first `length` clocks of `item`, so that the origin of the rest can be validated. */
function trimItemStart(item: Y.Item, length: number): void {
  item.id.clock += length;
  item.origin = Y.createID(item.id.client, item.id.clock - 1);
  item.content = item.content.splice(length);
  item.length -= length;
  item.parent = null;
  item.parentSub = null;
}

/** Integrates `item`, and repairs or discards it if its position would depend on arrival order. */
export function integrateItem(transaction: Y.Transaction, item: Y.Item): void {
  const { doc } = transaction;
  const knownLength = Y.getState(doc.store, item.id.client) - item.id.clock;
  if (knownLength > 0) trimItemStart(item, knownLength);
  const parent: unknown = item.parent;
  if (typeof parent === "string") item.parent = doc.get(parent);
  const { origin, rightOrigin } = item;
  // When no dependency is missing, `getMissing` resolves `left`, `right` and `parent`.
  item.getMissing(transaction, doc.store);
  // A right origin that precedes the origin in the same struct has split that struct again.
  if (origin && rightOrigin) item.left = Y.getItem(doc.store, origin);
  const { left, right } = item;
  // Yjs integrates an item without a parent as a GC struct, which only consumes its clocks.
  if (item.parent && hasInvalidPosition(item)) item.parent = null;
  if (item.parent && item.parentSub === null) repairOrigins(transaction, item);
  const isDiscarded = !item.parent;
  const droppedOrigin = isDiscarded || item.left !== left ? origin : null;
  const droppedRightOrigin = isDiscarded || item.right !== right ? rightOrigin : null;
  item.integrate(transaction, 0);
  if (droppedOrigin)
    deleteSplitSurrogatePair(transaction, droppedOrigin.client, droppedOrigin.clock + 1);
  if (droppedRightOrigin)
    deleteSplitSurrogatePair(transaction, droppedRightOrigin.client, droppedRightOrigin.clock);
  if (!isDiscarded) deleteAllButLastValue(transaction, item);
}

/**
 * Yjs converges if each item's origins were adjacent in some replica. That holds exactly if the
 * origin precedes the right origin, and neither has an origin of its own between the two.
 *
 * `Y.UndoManager` violates this when it restores text into a restored type, so such an item is
 * kept. It gets valid origins around the position that Yjs gave it on its sender.
 */
function repairOrigins(transaction: Y.Transaction, item: Y.Item): void {
  const { left, right } = item;
  const firstItem = left ? left.right : (item.parent as Y.AbstractType<unknown>)._start;
  if (firstItem === right) return;
  const boundaryId = left?.rightOrigin ?? null;
  if (!right && !boundaryId) return;
  const itemsBetween = new Set<Y.Item>();
  let endItem = firstItem;
  for (
    ;
    endItem && endItem !== right && !Y.compareIDs(endItem.id, boundaryId);
    endItem = endItem.right
  )
    itemsBetween.add(endItem);
  if (endItem !== right || !right) {
    // The end is reached without `boundaryId` only in text that an earlier release stored.
    setNeighbors(item, left, endItem ?? (boundaryId && firstItem));
    return;
  }
  const { store } = transaction.doc;
  let ancestor = right;
  while (ancestor.origin && itemsBetween.has(Y.getItem(store, ancestor.origin)))
    ancestor = Y.getItem(store, ancestor.origin);
  if (ancestor === right) return;
  // Yjs orders items that have the same origin by client id, each followed by its descendants.
  if (ancestor.id.client < item.id.client) setNeighbors(item, right.left, right);
  else setNeighbors(item, left, ancestor);
}

function setNeighbors(item: Y.Item, left: Y.Item | null, right: Y.Item | null): void {
  item.left = left;
  item.origin = left?.lastId ?? null;
  item.right = right;
  item.rightOrigin = right?.id ?? null;
}

/**
 * Resolving an origin inside a surrogate pair replaces both halves with U+FFFD. Other replicas do
 * not split the pair at `clock` if the origin is then dropped, so both halves are deleted.
 */
function deleteSplitSurrogatePair(transaction: Y.Transaction, client: number, clock: number): void {
  const { store } = transaction.doc;
  if (clock === 0 || clock >= Y.getState(store, client)) return;
  const ids = [Y.createID(client, clock - 1), Y.createID(client, clock)];
  const isReplaced = (id: Y.ID): boolean => {
    const { content, id: startId } = Y.getItem(store, id);
    return content instanceof Y.ContentString && content.str[id.clock - startId.clock] === "\uFFFD";
  };
  if (!ids.every(isReplaced)) return;
  for (const id of ids) {
    Y.getItemCleanStart(transaction, id);
    Y.getItemCleanEnd(transaction, store, id).delete(transaction);
  }
}

/** Returns true if a map item has a right origin, or if an item's neighbors differ in parent. */
function hasInvalidPosition({ left, right, parentSub }: Y.Item): boolean {
  if (!right) return false;
  if (parentSub !== null || right.parentSub !== null) return true;
  return left !== null && left.parent !== right.parent;
}

/** A map key has one value. If `item` carries several, keeps the last, which is what Yjs reads. */
function deleteAllButLastValue(transaction: Y.Transaction, item: Y.Item): void {
  if (item.parentSub === null || item.length === 1 || item.deleted) return;
  Y.getItemCleanStart(transaction, item.lastId);
  item.delete(transaction);
}

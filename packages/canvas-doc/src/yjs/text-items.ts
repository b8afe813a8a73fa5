import * as Y from "yjs";

/** Returns the items of `text` in document order, including deleted ones. */
export function getTextItems(text: Y.Text): Y.Item[] {
  const items: Y.Item[] = [];
  for (let item = text._start; item; item = item.right) items.push(item);
  return items;
}

/** Joins the characters of `items`. A deleted item keeps them until its transaction has ended. */
export function joinTextItems(items: readonly Y.Item[]): string {
  return items
    .map(({ content }) => (content instanceof Y.ContentString ? content.str : ""))
    .join("");
}

/** Returns the ids between which `text.insert(index, …)` would place a new item. */
export function getInsertionIds(text: Y.Text, index: number): (Y.ID | undefined)[] {
  let leftId: Y.ID | undefined;
  let remainingLength = index;
  for (const item of getTextItems(text)) {
    const length = item.deleted || !item.countable ? 0 : item.length;
    if (remainingLength < length) {
      const { client, clock } = item.id;
      const rightId = Y.createID(client, clock + remainingLength);
      return [remainingLength ? Y.createID(client, rightId.clock - 1) : leftId, rightId];
    }
    remainingLength -= length;
    leftId = item.lastId;
  }
  return [leftId, undefined];
}

/** Deletes the characters of `text` whose ids satisfy `predicate`. */
export function deleteTextItems(text: Y.Text, predicate: (id: Y.ID) => boolean): void {
  text.doc?.transact((transaction) => {
    for (const item of getTextItems(text)) if (predicate(item.id)) item.delete(transaction);
    // The markers cache indexes, which only the methods of `Y.Text` update.
    text._searchMarker?.splice(0);
  });
}

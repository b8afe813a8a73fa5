import * as Y from "yjs";
import { getTextItems } from "./text-items.ts";

type Content = Y.Item["content"];

/** Returns an item with the id and position of `item`. It is not integrated into the document. */
export function copyItemWithContent(item: Y.Item, content: Content): Y.Item {
  const { id, origin, rightOrigin, parent, parentSub } = item;
  return new Y.Item(id, null, origin, null, rightOrigin, parent, parentSub, content);
}

/** Returns content of the length of `item` that holds no information. */
export function createBlankContent({ content, length }: Y.Item, character: string): Content {
  if (content instanceof Y.ContentString) return new Y.ContentString(character.repeat(length));
  if (content instanceof Y.ContentFormat) return new Y.ContentFormat(character, {});
  if (content instanceof Y.ContentType) return content;
  return new Y.ContentAny(new Array(length).fill(null));
}

/**
 * Replaces each item of `text` that `predicate` selects with a copy under a new id. A copy directly
 * precedes its original, so a concurrent insertion stays between the same pieces.
 *
 * @param maxPieceLength The number of code points at which a string is split before it is copied.
 */
export function copyTextItems(
  transaction: Y.Transaction,
  text: Y.Text,
  predicate: (item: Y.Item) => boolean,
  maxPieceLength: number,
): void {
  const { doc } = transaction;
  for (const firstItem of getTextItems(text)) {
    if (firstItem.deleted || firstItem.content instanceof Y.ContentType) continue;
    if (!predicate(firstItem)) continue;
    const { client, clock } = firstItem.id;
    const { content } = firstItem;
    const offsets = content instanceof Y.ContentString ? [] : [0];
    if (content instanceof Y.ContentString) {
      const piecePattern = new RegExp(`[^]{1,${maxPieceLength}}`, "gu");
      for (const { index } of content.str.matchAll(piecePattern)) offsets.push(index);
    }
    const pieces = offsets.map((offset) =>
      Y.getItemCleanStart(transaction, Y.createID(client, clock + offset)),
    );
    for (const piece of pieces) {
      const id = Y.createID(doc.clientID, Y.getState(doc.store, doc.clientID));
      const { left } = piece;
      const origin = left?.lastId ?? null;
      const copy = new Y.Item(id, left, origin, piece, piece.id, text, null, piece.content.copy());
      copy.integrate(transaction, 0);
      piece.delete(transaction);
    }
  }
  // The markers cache indexes, which only the methods of `Y.Text` update.
  text._searchMarker?.splice(0);
}

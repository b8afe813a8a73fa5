import { isDeepStrictEqual } from "node:util";
import type { Struct } from "@gesso/canvas-doc";
import * as Y from "yjs";

/**
 * Returns true if both documents hold the same structs: ids, origins, parents and content. They
 * can still order a text differently, if it has the contradictory origins that 0.1.0 accepted.
 */
export function hasEqualStructs(first: Y.Doc, second: Y.Doc): boolean {
  return (
    Y.equalSnapshots(Y.snapshot(first), Y.snapshot(second)) &&
    [...first.store.clients].every(([client, structs]) =>
      isDeepStrictEqual(
        describeStructs(structs),
        describeStructs(second.store.clients.get(client) ?? []),
      ),
    )
  );
}

/** Describes one client's structs, regardless of where Yjs has split or merged them. */
function describeStructs(structs: Struct[]): unknown[] {
  const description: unknown[] = [];
  let previousItem: Y.Item | undefined;
  for (const struct of structs) {
    if (!(struct instanceof Y.Item)) continue;
    const { id, origin, rightOrigin, parentSub, content } = struct;
    const isContinuation =
      previousItem &&
      previousItem.id.clock + previousItem.length === id.clock &&
      Y.compareIDs(origin, previousItem.lastId) &&
      Y.compareIDs(rightOrigin, previousItem.rightOrigin);
    if (!isContinuation) {
      const parent = struct.parent as Y.AbstractType<unknown>;
      const parentId = parent._item?.id ?? Y.findRootTypeKey(parent);
      description.push({ id, origin, rightOrigin, parentId, parentSub });
    }
    previousItem = struct;
    if (struct.deleted) continue;
    if (content instanceof Y.ContentType) description.push(content.type.constructor);
    else if (content instanceof Y.ContentFormat) description.push(content.key, content.value);
    else if (content instanceof Y.ContentDoc) description.push(content.doc.guid);
    else for (const value of content.getContent()) description.push(value);
  }
  return description;
}

import {
  type CanvasModel,
  decodeUpdateContents,
  type EntryRef,
  getEndClock,
  type Struct,
} from "@gesso/canvas-doc";
import * as Y from "yjs";

/**
 * Returns the entries that `update` set, removed or typed into. An encoded item usually names only
 * its neighbours, so its key is read from `canvas`, which must already include `update`. The content
 * of a discarded type has no key, and the write that discarded it is reported instead.
 */
export function listWrittenEntries(canvas: CanvasModel, update: Uint8Array): EntryRef[] {
  const { structs, deletes } = decodeUpdateContents(update);
  const entryItems = new Set<Y.Item>();
  const addClockRange = (client: number, startClock: number, endClock: number): void => {
    const storedStructs: Struct[] = canvas.doc.store.clients.get(client) ?? [];
    for (let clock = startClock; clock < endClock;) {
      const struct = storedStructs[Y.findIndexSS(storedStructs, clock)] as Struct;
      if (struct instanceof Y.Item) entryItems.add(getRootItem(struct));
      clock = getEndClock(struct);
    }
  };
  for (const struct of structs)
    addClockRange(struct.id.client, struct.id.clock, getEndClock(struct));
  for (const [client, ranges] of deletes.clients)
    for (const { clock, len } of ranges) addClockRange(client, clock, clock + len);
  return [...entryItems].flatMap((item) => canvas.entries.identify(item) ?? []);
}

/** Returns the ancestor of `item`, or `item` itself, whose parent is a root type. */
function getRootItem(item: Y.Item): Y.Item {
  const parentItem = (item.parent as Y.AbstractType<unknown>)._item;
  return parentItem ? getRootItem(parentItem) : item;
}

import * as Y from "yjs";

/** Returns the live values of the root `name`, whose type the server does not know. */
export function readRootValues(doc: Y.Doc, name: string): unknown[] {
  const root = doc.get(name);
  const items = [...root._map.values()];
  for (let item = root._start; item; item = item.right) items.push(item);
  return items.flatMap(({ deleted, content }) => {
    if (deleted) return [];
    return content instanceof Y.ContentString ? content.str : content.getContent();
  });
}

import type * as Y from "yjs";

export const ROOT_NAMES = [
  /** Node id → the node's initial value. */
  "nodes",
  /** `<node id>/<field>` → a value that overrides that field. */
  "edits",
  /** Node id → the `Y.Text` of its `data.text`, created on the first edit of that field. */
  "texts",
  /** `<node id>/<field>` → a `Y.Text`, for a text field other than `data.text`. */
  "fieldTexts",
  /** `<node id>/<annotation id>` → the annotation, or `null` once it is removed. */
  "annotations",
  /** Edge id → the edge's initial value. */
  "edges",
  /** `<edge id>/<field>` → a value that overrides that field. */
  "edgeEdits",
  /** Edge id → `true`: a tombstone, so that a duplicate plan cannot recreate a removed edge. */
  "removedEdges",
  /** Operation id → its `Receipt`. */
  "receipts",
  /** `viewport` → the default viewport. `extras` → canvas-level fields of an imported file. */
  "settings",
] as const;

export type RootName = (typeof ROOT_NAMES)[number];
export type CanvasRoots = Record<RootName, Y.Map<unknown>>;

export function getCanvasRoots(doc: Y.Doc): CanvasRoots {
  return Object.fromEntries(ROOT_NAMES.map((name) => [name, doc.getMap(name)])) as CanvasRoots;
}

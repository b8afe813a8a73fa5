import * as Y from "yjs";
import type { Entries } from "../layout/entries.ts";
import {
  ENTRY_ROOTS,
  type EntryRef,
  type EntryRoot,
  formatEntryKey,
  isAnnotationField,
  parseEntryKey,
} from "../layout/entry-keys.ts";
import { type Field, ROOT_FIELD } from "../layout/fields.ts";
import type { EntityRef } from "../layout/merge-rules.ts";
import type { CanvasRoots } from "../layout/roots.ts";
import { forEachChangedKey } from "../yjs/transaction.ts";
import { Multimap } from "./multimap.ts";

const NO_ENTRIES: ReadonlyMap<Field, never> = new Map<Field, never>();

/** Receives an entry, with the root and the key under which it is or was stored. */
export type EntryVisitor = (entry: EntryRef, map: Y.Map<unknown>, key: string) => void;

/** Finds the entries of a node or an edge, which are spread over the keys of several roots. */
export class EntryIndex {
  readonly #fields = {
    node: { edit: new Multimap(), text: new Multimap() },
    edge: { edit: new Multimap(), text: new Multimap() },
  };
  readonly #roots: CanvasRoots;
  readonly #rootNames: ReadonlyMap<unknown, EntryRoot>;

  constructor(roots: CanvasRoots) {
    this.#roots = roots;
    this.#rootNames = new Map(ENTRY_ROOTS.map((name) => [roots[name], name]));
  }

  /** Visits the entries that `transaction` set, deleted or typed into. */
  visitChanged(transaction: Y.Transaction, visit: EntryVisitor): void {
    forEachChangedKey(transaction, (map, key) => {
      const root = this.#rootNames.get(map);
      if (root) visit(parseEntryKey(root, key), map as Y.Map<unknown>, key);
    });
  }

  visitAll(visit: EntryVisitor): void {
    for (const root of ENTRY_ROOTS) {
      const map = this.#roots[root];
      for (const key of map.keys()) visit(parseEntryKey(root, key), map, key);
    }
  }

  /** Returns the entry that the Yjs item `item` belongs to, if it belongs to one. */
  identify({ parent, parentSub }: Y.Item): EntryRef | undefined {
    const root = this.#rootNames.get(parent);
    return root && parentSub !== null ? parseEntryKey(root, parentSub) : undefined;
  }

  /** Must be called for each entry that a transaction changed. */
  update(entry: EntryRef, map: Y.Map<unknown>, key: string): void {
    // Only the root `annotations` holds annotations, whatever a peer writes into `edits`.
    if (entry.type === "created" || (map === this.#roots.edits && isAnnotationField(entry.field)))
      return;
    const fields = this.#fields[entry.kind][entry.type];
    if (map.has(key)) fields.add(entry.id, entry.field);
    else fields.delete(entry.id, entry.field);
  }

  locate(entry: EntryRef): { map: Y.Map<unknown>; key: string } {
    const [root, key] = formatEntryKey(entry);
    return { map: this.#roots[root], key };
  }

  getValue(entry: EntryRef): unknown {
    const { map, key } = this.locate(entry);
    return map.get(key);
  }

  /** Returns the `Y.Text` of a field, or undefined if `ensureSharedText` has not created it. */
  getText(id: string, field: Field): Y.Text | undefined {
    const text = this.getValue({ kind: "node", id, type: "text", field });
    return text instanceof Y.Text ? text : undefined;
  }

  /** Returns the edits and texts of a node or edge, as of the last completed transaction. */
  list({ kind, id }: EntityRef): EntryRef[] {
    return (["edit", "text"] as const).flatMap((type) =>
      Array.from(this.#fields[kind][type].get(id), (field) => ({ kind, id, type, field })),
    );
  }

  read({ kind, id }: EntityRef): Entries {
    const created = this.getValue({ kind, id, type: "created", field: ROOT_FIELD });
    const editedFields = this.#fields[kind].edit.get(id);
    const textFields = this.#fields[kind].text.get(id);
    if (!editedFields.size && !textFields.size)
      return { created, edits: NO_ENTRIES, texts: NO_ENTRIES };
    const entries = { created, edits: new Map<Field, unknown>(), texts: new Map<Field, string>() };
    for (const field of editedFields)
      entries.edits.set(field, this.getValue({ kind, id, type: "edit", field }));
    for (const field of textFields) {
      const text = this.getText(id, field);
      if (text) entries.texts.set(field, text.toString());
    }
    return entries;
  }
}

import * as Y from "yjs";
import { type Field, readString, TEXT_FIELD } from "../layout/fields.ts";
import type { TextEdit } from "../merge/text-diff.ts";
import type { CanvasModel } from "../read/model.ts";
import { deriveClientId } from "../yjs/client-ids.ts";
import { getMapItem } from "../yjs/map-items.ts";
import { getInsertionIds } from "../yjs/text-items.ts";
import { writeWithClientId } from "../yjs/transaction.ts";

/** The origin of the transaction that initializes a `Y.Text`. Undo must not track it. */
const TEXT_SEED_ORIGIN = Symbol("text seed");

/** At three bytes for a code unit, an item of this length is within the value limit. */
const MAX_ITEM_LENGTH = 256 * 1024;
const CHUNK_PATTERN = new RegExp(`[^]{1,${MAX_ITEM_LENGTH}}[\\udc00-\\udfff]?`, "g");

/**
 * Returns the `Y.Text` of a field of the node `id`. If it has none, creates one with the content
 * `seed`, by default the field's value. It then overrides the field.
 *
 * If two replicas each created their own `Y.Text`, the map would keep one and discard the other's
 * edits. So both write identical items, under client ids derived from a hash of what they write.
 * The container and its content use separate ids, so replicas whose seeds differ still share one
 * container, and the server can merge their texts.
 */
export function ensureSharedText(
  canvas: CanvasModel,
  id: string,
  field: Field = TEXT_FIELD,
  seed = readString(canvas.requireStoredNode(id), field),
): Y.Text {
  const existingText = canvas.entries.getText(id, field);
  if (existingText) return existingText;
  const { doc } = canvas;
  const { map, key } = canvas.entries.locate({ kind: "node", id, type: "text", field });
  const text = new Y.Text();
  // A deleted entry becomes the new item's origin, so it must be part of the hash too.
  const container = describeContainer(canvas, map, key, getMapItem(map, key)?.lastId);
  doc.transact(() => {
    writeWithClientId(doc, deriveClientId("seed", container), () => map.set(key, text));
    writeWithClientId(doc, deriveClientId("seed", { ...container, content: seed }), () =>
      text.insert(0, seed),
    );
  }, TEXT_SEED_ORIGIN);
  return text;
}

/** Returns the client id under which `ensureSharedText` would have seeded a text with `seed`. */
export function getSeedClientId(
  canvas: CanvasModel,
  id: string,
  field: Field,
  seed: string,
): number {
  const { map, key } = canvas.entries.locate({ kind: "node", id, type: "text", field });
  const container = describeContainer(canvas, map, key, getMapItem(map, key)?.origin ?? undefined);
  return deriveClientId("seed", { ...container, content: seed });
}

/** The hash of a container in `texts` is a stored format: released clients derive it too. */
function describeContainer(
  { roots }: CanvasModel,
  map: Y.Map<unknown>,
  key: string,
  previous: Y.ID | undefined,
): object {
  return map === roots.texts ? { id: key, previous } : { key, previous };
}

/** Applies `edits`, which are in ascending order. */
export function applyTextEdits(text: Y.Text, edits: readonly TextEdit[]): void {
  for (const { index, remove, insert } of edits.toReversed()) {
    // Inserted first, so that concurrent typing at the end of the removed range follows it. The
    // chunks are inserted in reverse, because Yjs would otherwise merge them into one item.
    for (const chunk of insert.match(CHUNK_PATTERN)?.reverse() ?? []) text.insert(index, chunk);
    text.delete(index + insert.length, remove);
  }
}

/**
 * Applies the `edits` of a plan so that another replica with the same text writes identical items
 * for that plan, and its insertions appear once. Returns the client ids of those items.
 */
export function applyPlanTextEdits(
  text: Y.Text,
  edits: readonly TextEdit[],
  identity: object,
): number[] {
  const neighborIds = edits.map(({ index }) => getInsertionIds(text, index));
  const clientId = deriveClientId("plan", { identity, edits, neighborIds });
  writeWithClientId(text.doc as Y.Doc, clientId, () => applyTextEdits(text, edits));
  return edits.some(({ insert }) => insert) ? [clientId] : [];
}

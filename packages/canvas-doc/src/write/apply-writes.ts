import * as Y from "yjs";
import type { Tombstone } from "../layout/entry-value.ts";
import { TOMBSTONE_FIELD } from "../layout/fields.ts";
import type { EntityRef } from "../layout/merge-rules.ts";
import { diffText } from "../merge/text-diff.ts";
import type { CanvasModel } from "../read/model.ts";
import type { Json, JsonObject } from "../values/json.ts";
import type { Receipt } from "../values/receipt.ts";
import { getMapItem, setMapValue } from "../yjs/map-items.ts";
import { getEndClock } from "../yjs/structs.ts";
import { getTextItems } from "../yjs/text-items.ts";
import type { EntryWrite } from "./entry-writer.ts";
import { applyPlanTextEdits, applyTextEdits, ensureSharedText } from "./shared-text.ts";

export type DocumentWrite =
  EntryWrite | { type: "setting"; key: "viewport" | "extras"; value: JsonObject | undefined };

export interface PlanWriteOptions {
  receipt: Receipt;
  /** True if other replicas may apply the same plan concurrently. The server's log prevents that. */
  mayBeDuplicated: boolean;
}

/**
 * Writes to the document in one transaction. This is the only path by which a draft reaches it.
 *
 * @param canvas The read model of the document.
 * @param writes The `writes` of a `CanvasDraft` that is based on `canvas`.
 * @param origin The origin of the Yjs transaction.
 * @param plan Set if the writes come from a plan, whose receipt is stored with them.
 */
export function applyWrites(
  canvas: CanvasModel,
  writes: readonly DocumentWrite[],
  origin: unknown,
  plan?: PlanWriteOptions,
): void {
  const textClientIds: number[] = [];
  function writeText({ id, field, seed = "", value, textEdits }: EntryWrite): void {
    const text = ensureSharedText(canvas, id, field, seed);
    const edits = textEdits ?? diffText(text.toString(), value as string);
    if (!plan?.mayBeDuplicated) applyTextEdits(text, edits);
    else
      textClientIds.push(...applyPlanTextEdits(text, edits, [plan.receipt.operationId, id, field]));
  }
  canvas.doc.transact(() => {
    for (const write of writes) {
      if (write.type === "setting")
        setOrDeleteMapValue(canvas.roots.settings, write.key, write.value);
      else if (write.type === "text") writeText(write);
      else {
        const { map, key } = canvas.entries.locate(write);
        const tombstone = write.field === TOMBSTONE_FIELD && (write.value as Tombstone | undefined);
        const value =
          tombstone && !tombstone.seen ? withSeenClocks(canvas, write, tombstone) : write.value;
        setOrDeleteMapValue(map, key, value);
      }
    }
    if (!plan) return;
    const receipt = { ...plan.receipt, ...(textClientIds.length && { textClientIds }) };
    canvas.roots.receipts.set(receipt.operationId, receipt);
  }, origin);
}

/** Adds `seen` to `tombstone`, so that the author of a concurrent edit can tell that it was lost. */
export function withSeenClocks(
  canvas: CanvasModel,
  entity: EntityRef,
  tombstone: Tombstone,
  hasSeen: (id: Y.ID) => boolean = () => true,
): Tombstone {
  const seen: Record<string, number> = {};
  for (const entry of canvas.entries.list(entity)) {
    const { map, key } = canvas.entries.locate(entry);
    const value = map.get(key);
    for (const item of value instanceof Y.Text ? getTextItems(value) : [getMapItem(map, key)]) {
      if (!item || !hasSeen(item.id)) continue;
      seen[item.id.client] = Math.max(seen[item.id.client] ?? 0, getEndClock(item));
    }
  }
  return Object.keys(seen).length ? { ...tombstone, seen } : tombstone;
}

function setOrDeleteMapValue(map: Y.Map<unknown>, key: string, value: Json | undefined): void {
  if (value === undefined) map.delete(key);
  else setMapValue(map, key, value);
}

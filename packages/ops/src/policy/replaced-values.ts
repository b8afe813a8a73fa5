import { type Field, getEditedField } from "@gesso/canvas-doc";
import type { EvaluatedPlan } from "../apply/evaluate-plan.ts";
import { isSlotStateField } from "../plan/slot-state.ts";

/** Identifies a value: `field` of the node `id`. */
export type NodeField = { id: string; field: Field };

export function isEmptyValue(value: unknown): boolean {
  return value === null || value === "";
}

/**
 * Returns, for each plan of `batch`, the existing field values that it replaces or removes. It omits
 * a slot's state, and the values that an earlier plan of `batch` wrote.
 */
export function listReplacedValues(batch: EvaluatedPlan[]): NodeField[][] {
  const createdIds = new Set(batch.flatMap(({ effect }) => effect.createdNodeIds));
  const writtenKeys = new Set<string>();
  return batch.map(({ changes }) =>
    changes.flatMap((change) => {
      if (change.kind !== "field" && change.kind !== "annotation") return [];
      const [id, field] = [change.id, getEditedField(change)];
      const isFirstWrite = !createdIds.has(id) && !writtenKeys.has(`${id}/${field}`);
      writtenKeys.add(`${id}/${field}`);
      return isFirstWrite && !isEmptyValue(change.before) && !isSlotStateField(field)
        ? { id, field }
        : [];
    }),
  );
}

import type { ApplicableUpdate } from "@gesso/canvas-doc";
import * as Y from "yjs";
import { integrateItem } from "./item-validation.ts";

/**
 * The equivalent of `Y.applyUpdate` for an update that is already decoded. The document takes
 * ownership of `structs` and mutates them, so they must not be integrated twice.
 */
export function integrateUpdate(
  transaction: Y.Transaction,
  { structs, deletes }: ApplicableUpdate,
): void {
  const { doc } = transaction;
  transaction.local = false;
  for (const struct of structs) {
    if (struct instanceof Y.Item) integrateItem(transaction, struct);
    else struct.integrate(transaction, Y.getState(doc.store, struct.id.client) - struct.id.clock);
  }
  Y.iterateDeletedStructs(transaction, deletes, (struct) => {
    if (struct instanceof Y.Item) struct.delete(transaction);
  });
}

/** Returns true if `doc` holds structs or deletes that wait for missing dependencies. */
export function hasPendingUpdates({ store }: Y.Doc): boolean {
  return Boolean(store.pendingStructs || store.pendingDs);
}

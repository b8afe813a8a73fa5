import type { CanvasModel } from "@gesso/canvas-doc";
import type * as Y from "yjs";

/**
 * Runs `write` and returns its transactions and changed node ids. There can be several
 * transactions, since Yjs may follow one with a cleanup transaction.
 */
export function captureWrites(
  canvas: CanvasModel,
  write: () => void,
): { transactions: Y.Transaction[]; nodeIds: string[] } {
  const transactions: Y.Transaction[] = [];
  const nodeIds = new Set<string>();
  const onTransaction = (transaction: Y.Transaction): unknown => transactions.push(transaction);
  const unsubscribe = canvas.subscribe((change) => {
    for (const id of change.nodeIds) nodeIds.add(id);
  });
  canvas.doc.on("beforeTransaction", onTransaction);
  try {
    write();
  } finally {
    canvas.doc.off("beforeTransaction", onTransaction);
    unsubscribe();
  }
  return { transactions, nodeIds: [...nodeIds] };
}

import {
  type CanvasModel,
  type CanvasNode,
  getNodeMetadata,
  lookupExisting,
  type Receipt,
} from "@gesso/canvas-doc";

/** Caches, for each queried canvas, the receipts of plans that created nodes, oldest first. */
const insertReceiptsByCanvas = new WeakMap<CanvasModel, Receipt[]>();

/**
 * Returns the ids of the nodes created by the latest eligible plan that still has any on `canvas`.
 * Only the first call for a canvas reads every receipt.
 */
export function getLatestResultIds(
  canvas: CanvasModel,
  isEligible: (receipt: Receipt) => boolean = () => true,
): string[] {
  const getExistingNodeIds = ({ effect }: Receipt): string[] =>
    effect.createdNodeIds.filter((id) => canvas.node(id));
  const latestReceipt = getInsertReceipts(canvas).findLast(
    (receipt) => isEligible(receipt) && getExistingNodeIds(receipt).length,
  );
  return latestReceipt ? getExistingNodeIds(latestReceipt) : [];
}

function getInsertReceipts(canvas: CanvasModel): Receipt[] {
  const cachedReceipts = insertReceiptsByCanvas.get(canvas);
  if (cachedReceipts) return cachedReceipts;
  const insertReceipts: Receipt[] = [];
  const appendReceipts = (receipts: Receipt[]): void => {
    const newReceipts = receipts.filter(({ effect }) => effect.createdNodeIds.length);
    for (const receipt of newReceipts.sort((a, b) => a.at - b.at)) insertReceipts.push(receipt);
  };
  appendReceipts(lookupExisting(canvas.roots.receipts.keys(), (id) => canvas.getReceipt(id)));
  canvas.subscribe(({ receipts }) => appendReceipts(receipts));
  insertReceiptsByCanvas.set(canvas, insertReceipts);
  return insertReceipts;
}

/** Nodes have no timestamp. New ones are stacked on top, so the topmost result is the latest. */
export function findTopmostResults(nodes: readonly CanvasNode[]): CanvasNode[] {
  const topmostNode = nodes.findLast((node) => getNodeMetadata(node).generatedByAgent === true);
  const operationId = topmostNode && getNodeMetadata(topmostNode).operationId;
  if (!operationId) return topmostNode ? [topmostNode] : [];
  return nodes.filter((node) => getNodeMetadata(node).operationId === operationId);
}

import type { CanvasModel, Viewport } from "@gesso/canvas-doc";
import * as idb from "lib0/indexeddb";
import * as Y from "yjs";
import type { Lifetime } from "../common/lifetime.ts";
import { getMapSizeUpperBound } from "../yjs/map-size.ts";
import { STORE_ORIGIN } from "../yjs/origins.ts";

// The schema is y-indexeddb's. Existing local copies use it, and a tab that runs an earlier release
// may have the same database open, so the names and the database version must not change.
const UPDATES_STORE = "updates";
const CUSTOM_STORE = "custom";
const VIEWPORT_KEY = "view";

/** Compaction takes time proportional to the node count, so a larger canvas allows more rows. */
const COMPACTION = { minRowCount: 32, nodesPerRow: 10, debounceMs: 1000 };
/**
 * Compaction rewrites the largest row, so keystrokes in a large text must not trigger it. It waits
 * until the other rows cost as much as that row, or are too many to load quickly.
 */
const COMPACTION_DEFERRAL = { rowOverheadBytes: 256, maxRowCount: 5000 };

export interface DocumentStore {
  /** The viewport that was stored when the database was opened. */
  initialViewport: Viewport | undefined;
  saveViewport(viewport: Viewport): void;
}

/** Commits explicitly, because an auto-commit is rolled back if the page unloads right after. */
export function putAndCommit(
  database: IDBDatabase,
  storeName: string,
  value: unknown,
  key?: string,
): void {
  const transaction = database.transaction(storeName, "readwrite");
  transaction.objectStore(storeName).put(value, key);
  transaction.commit();
}

/**
 * Loads the database `name` into `doc`, and appends every later update until `lifetime` ends.
 *
 * @param onFailure Called if persistence stops early, because the database was deleted or closed,
 *   or a transaction aborted, for example over the storage quota.
 */
export async function openDocumentStore(
  name: string,
  { doc, roots }: CanvasModel,
  lifetime: Lifetime,
  onFailure: () => void,
): Promise<DocumentStore> {
  const database = await idb.openDB(name, (newDatabase) => {
    newDatabase.createObjectStore(UPDATES_STORE, { autoIncrement: true });
    newDatabase.createObjectStore(CUSTOM_STORE);
  });
  const compactionTimer = lifetime.createTimer();
  let isOpen = true;
  /** Excludes the rows that other tabs have added since the last load or compaction. */
  let rowCount = 0;
  let totalBytes = 0;
  let largestRowBytes = 0;
  /** Every row with a lower key has been applied to `doc`. */
  let firstUnreadKey = 0;

  const getObjectStore = (storeName: string, mode?: IDBTransactionMode): IDBObjectStore =>
    database.transaction(storeName, mode).objectStore(storeName);

  function needsCompaction(): boolean {
    const { minRowCount, nodesPerRow } = COMPACTION;
    if (rowCount <= minRowCount + getMapSizeUpperBound(roots.nodes) / nodesPerRow) return false;
    const { rowOverheadBytes, maxRowCount } = COMPACTION_DEFERRAL;
    const otherBytes = totalBytes - largestRowBytes + rowCount * rowOverheadBytes;
    return rowCount > maxRowCount || otherBytes >= largestRowBytes;
  }

  function countRow({ byteLength }: Uint8Array): void {
    rowCount++;
    totalBytes += byteLength;
    largestRowBytes = Math.max(largestRowBytes, byteLength);
  }

  function appendUpdate(update: Uint8Array, origin: unknown): void {
    if (origin === STORE_ORIGIN) return;
    putAndCommit(database, UPDATES_STORE, update);
    countRow(update);
    if (needsCompaction())
      compactionTimer.set(COMPACTION.debounceMs, () => void compactRows().catch(handleFailure));
  }

  async function applyUnreadRows(store: IDBObjectStore): Promise<Uint8Array[]> {
    const [updates, lastKey] = await Promise.all([
      idb.rtop(store.getAll(IDBKeyRange.lowerBound(firstUnreadKey))) as Promise<Uint8Array[]>,
      idb.getLastKey(store),
    ]);
    if (!isOpen) throw new Error(`IndexedDB database ${name} was closed during a read.`);
    doc.transact(() => {
      for (const update of updates) Y.applyUpdate(doc, update);
    }, STORE_ORIGIN);
    firstUnreadKey = Number(lastKey) + 1;
    return updates;
  }

  /** Replaces all rows with one. A single transaction ensures that no other tab's row is lost. */
  async function compactRows(): Promise<void> {
    const store = getObjectStore(UPDATES_STORE, "readwrite");
    await applyUnreadRows(store);
    // The write precedes the delete: a synchronous error from `add` does not abort the transaction.
    const mergedUpdate = Y.encodeStateAsUpdate(doc);
    const mergedKey = Number(await idb.addAutoKey(store, mergedUpdate as never));
    store.delete(IDBKeyRange.upperBound(mergedKey, true));
    rowCount = totalBytes = largestRowBytes = 0;
    countRow(mergedUpdate);
    firstUnreadKey = mergedKey + 1;
  }

  async function loadDocument(): Promise<Viewport | undefined> {
    // Created first, so that this transaction does not read back the row that is written next.
    const store = getObjectStore(UPDATES_STORE);
    // The document is not empty if the server's content or an edit arrived before the store opened.
    if (Y.decodeStateVector(Y.encodeStateVector(doc)).size)
      appendUpdate(Y.encodeStateAsUpdate(doc), null);
    for (const update of await applyUnreadRows(store)) countRow(update);
    // Rows accumulate across sessions that end before the debounced compaction runs.
    if (needsCompaction()) await compactRows();
    return idb.rtop(getObjectStore(CUSTOM_STORE).get(VIEWPORT_KEY));
  }

  function closeStore(): void {
    isOpen = false;
    doc.off("update", appendUpdate);
    compactionTimer.clear();
    database.close();
  }

  function handleFailure(): void {
    if (!isOpen) return;
    closeStore();
    onFailure();
  }

  for (const type of ["versionchange", "abort", "close"])
    database.addEventListener(type, handleFailure);
  doc.on("update", appendUpdate);
  doc.on("destroy", closeStore);
  try {
    const initialViewport = await loadDocument();
    if (!isOpen) throw new Error(`IndexedDB database ${name} was closed while it was loading.`);
    lifetime.onEnd(closeStore);
    return {
      initialViewport,
      saveViewport(viewport) {
        if (isOpen) putAndCommit(database, CUSTOM_STORE, viewport, VIEWPORT_KEY);
      },
    };
  } catch (error) {
    handleFailure();
    throw error;
  }
}

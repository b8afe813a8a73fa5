import type { TokenSubject } from "@gesso/protocol";
import * as idb from "lib0/indexeddb";
import type { WriterClock } from "../connection/own-writers.ts";
import type { SessionAccess } from "../connection/status.ts";
import { putAndCommit } from "./document-store.ts";

const CATALOG_DATABASE = "gesso";
const COPIES_STORE = "copies";

/** The IndexedDB record for one user's copy of one canvas. Its field names are a stored format. */
export interface CatalogEntry {
  key: string;
  holder: TokenSubject;
  canvasId: string;
  access: SessionAccess;
  /** True once the copy has completed a sync, and can be displayed offline. */
  complete: boolean;
  unsavedBytes: number;
  /** Identifies the user's writes in the copy, so that their conflicts are reported after a reload. */
  writers?: WriterClock[];
  /** The original `key`, if a new canvas has taken it while this copy had unsaved edits. */
  displacedKey?: string;
}

export function getCatalogKey(
  serverUrl: string,
  { tenant, person, readOnly }: TokenSubject,
  canvasId: string,
): string {
  return JSON.stringify([serverUrl, tenant, person, canvasId, readOnly ? "read" : "write"]);
}

/** The name includes `epoch`, so a deleted canvas's copy is never synced into a recreated one. */
export function getCopyDatabaseName(key: string, epoch: string): string {
  return `${CATALOG_DATABASE} ${key} ${epoch}`;
}

/** Opens the IndexedDB database that indexes this browser's local copies. */
export async function openCatalog() {
  const database = await idb.openDB(CATALOG_DATABASE, (newDatabase) =>
    newDatabase.createObjectStore(COPIES_STORE, { keyPath: "key" }),
  );
  const getObjectStore = (mode?: "readonly") =>
    idb.transact(database, [COPIES_STORE], mode)[0] as IDBObjectStore;
  const getEntry = async (key: string) =>
    idb.rtop(getObjectStore("readonly").get(key)) as Promise<CatalogEntry | undefined>;
  const putEntry = (entry: CatalogEntry): void => putAndCommit(database, COPIES_STORE, entry);
  async function removeEntry({ key, displacedKey, access }: CatalogEntry): Promise<void> {
    await idb.deleteDB(getCopyDatabaseName(displacedKey ?? key, access.epoch));
    await idb.del(getObjectStore(), key);
  }
  return {
    get: getEntry,
    /**
     * Returns the entry for `key` and `epoch`, if there is one. An entry for another epoch is
     * removed, unless it has unsaved edits: its canvas may come back from the trash.
     */
    async selectEpoch(key: string, epoch: string): Promise<CatalogEntry | undefined> {
      const entry = await getEntry(key);
      if (entry?.access.epoch === epoch) return entry;
      if (entry?.unsavedBytes)
        putEntry({ ...entry, key: `${key} ${entry.access.epoch}`, displacedKey: key });
      else if (entry) await removeEntry(entry);
      const displacedEntry = await getEntry(`${key} ${epoch}`);
      if (!displacedEntry) return undefined;
      const selectedEntry = { ...displacedEntry, key, displacedKey: undefined };
      putEntry(selectedEntry);
      await idb.del(getObjectStore(), displacedEntry.key);
      return selectedEntry;
    },
    getAll: () => idb.getAll(getObjectStore("readonly")) as Promise<CatalogEntry[]>,
    put: putEntry,
    remove: removeEntry,
    close: () => database.close(),
  };
}
export type LocalCopyCatalog = Awaited<ReturnType<typeof openCatalog>>;

export interface LocalCopyInfo {
  user: string;
  canvasId: string;
  title: string;
  /** True if the copy has edits that the server has not acknowledged. Clearing it loses them. */
  unsaved: boolean;
}

/**
 * Lists the local copies in this browser.
 *
 * @param user Lists only this user's copies. Defaults to all users.
 */
export function listLocalCopies(user?: string): Promise<LocalCopyInfo[]> {
  return mapCatalogEntries(user, async ({ holder, canvasId, access, unsavedBytes }) => ({
    user: holder.person,
    canvasId,
    title: access.title,
    unsaved: unsavedBytes > 0,
  }));
}

/**
 * Deletes local copies and their saved viewports, as on sign-out. Open tabs stop persisting.
 *
 * @param user Deletes only this user's copies. Defaults to all users.
 */
export async function clearLocalCopies(user?: string): Promise<void> {
  await mapCatalogEntries(user, (entry, catalog) => catalog.remove(entry));
}

async function mapCatalogEntries<T>(
  user: string | undefined,
  callback: (entry: CatalogEntry, catalog: LocalCopyCatalog) => Promise<T>,
): Promise<T[]> {
  if (!globalThis.indexedDB) return [];
  const catalog = await openCatalog();
  try {
    const entries = (await catalog.getAll()).filter(
      ({ holder }) => (user ?? holder.person) === holder.person,
    );
    return await Promise.all(entries.map((entry) => callback(entry, catalog)));
  } finally {
    catalog.close();
  }
}

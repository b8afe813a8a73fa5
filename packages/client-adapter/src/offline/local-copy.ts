import type { Viewport } from "@gesso/canvas-doc";
import type { TokenSubject } from "@gesso/protocol";
import { revalidateAccess } from "../connection/revalidate-access.ts";
import type { SessionAccess } from "../connection/status.ts";
import { parseTokenSubject } from "../http/tokens.ts";
import type { Replica } from "../replica/replica.ts";
import {
  type CatalogEntry,
  getCatalogKey,
  getCopyDatabaseName,
  type LocalCopyCatalog,
  openCatalog,
} from "./catalog.ts";
import { type DocumentStore, openDocumentStore } from "./document-store.ts";
import { openTabChannel } from "./tab-channel.ts";

/** `unsavedBytes` is rounded up to a multiple of this, so that most edits skip a catalog write. */
const UNSAVED_GRANULARITY_BYTES = 64 * 1024;
/** If the `user` option is set, the local copy opens without a token after this timeout. */
const TOKEN_TIMEOUT_MS = 1500;

export interface OfflineOptions {
  /** `false` disables IndexedDB persistence and sync between tabs. */
  offline?: boolean;
  /** Selects the local copy to open if the token callback fails, as on an offline reload. */
  user?: string | Omit<TokenSubject, "agent">;
}

/** Attaches a replica to the user's IndexedDB copy and to the channel between their tabs. */
export class LocalCopy {
  /** The last viewport that the user set manually. */
  savedViewport: Viewport | undefined;
  #catalog: LocalCopyCatalog | undefined;
  #store: DocumentStore | undefined;
  #attachPromise: Promise<unknown> = Promise.resolve();
  readonly #replica: Replica;

  constructor(replica: Replica) {
    this.#replica = replica;
  }

  /** Loads an existing copy. If there is none, one is created after the first `access` notice. */
  async load({ user }: OfflineOptions): Promise<void> {
    const { address, connection, lifetime } = this.#replica;
    const token = await this.#getToken(user === undefined ? undefined : TOKEN_TIMEOUT_MS);
    const subject = token
      ? parseTokenSubject(token)
      : typeof user === "string"
        ? { person: user }
        : user;
    // An agent's replica is read-only, and must not share its user's copy or tab channel.
    if (lifetime.hasEnded || (token && parseTokenSubject(token)?.agent)) return;
    this.#catalog = globalThis.indexedDB && (await openCatalog().catch(() => undefined));
    lifetime.onEnd(() => void this.#attachPromise.then(() => this.#catalog?.close()));

    const entry =
      subject && (await this.#catalog?.get(this.#getCatalogKey(subject)).catch(() => undefined));
    const access =
      entry && (token ? await revalidateAccess(entry.access, address, token) : entry.access);
    if (entry && access) {
      const holder = token
        ? { ...entry.holder, unknownScopes: subject?.unknownScopes }
        : entry.holder;
      // Tokens with different scopes share a copy, so its cached access can be another token's.
      const isUnconfirmed =
        access === entry.access &&
        holder.unknownScopes !== undefined &&
        holder.unknownScopes !== entry.holder.unknownScopes;
      connection.updateSession({
        access: isUnconfirmed ? { ...access, canWrite: false } : access,
        subject: holder,
      });
      await this.#attachStorage(holder, access);
      return;
    }
    const unsubscribe = connection.notices.subscribe((notice) => {
      const { subject } = connection.session;
      if (notice.type !== "access" || !subject || subject.agent) return;
      unsubscribe();
      this.#attachPromise = this.#attachStorage(subject, notice);
    });
  }

  saveViewport(viewport: Viewport): void {
    this.savedViewport = viewport;
    this.#store?.saveViewport(viewport);
  }

  /** Resolves when any pending `#attachStorage` call has finished. */
  waitUntilAttached(): Promise<unknown> {
    return this.#attachPromise;
  }

  #getCatalogKey(subject: TokenSubject): string {
    const { serverUrl, canvasId } = this.#replica.address;
    return getCatalogKey(serverUrl, subject, canvasId);
  }

  #getToken(timeoutMs = Infinity): Promise<string | undefined> {
    const { api, lifetime } = this.#replica;
    const timer = lifetime.createTimer();
    return new Promise<string | undefined>((resolve) => {
      const resolveWithoutToken = (): void => resolve(undefined);
      timer.set(timeoutMs, resolveWithoutToken);
      lifetime.onEnd(resolveWithoutToken);
      api.http.tokens.getToken().then(resolve, resolveWithoutToken);
    }).finally(timer.clear);
  }

  async #attachStorage(subject: TokenSubject, access: SessionAccess): Promise<void> {
    const { doc, connection, lifetime } = this.#replica;
    const catalog = this.#catalog;
    // Storage can be full or blocked. The replica then continues with `storedLocally: false`.
    const entry =
      catalog && (await this.#openStore(catalog, subject, access).catch(() => undefined));
    if (lifetime.hasEnded) return;
    openTabChannel(getCopyDatabaseName(this.#getCatalogKey(subject), access.epoch), doc, lifetime);
    if (!entry) return;
    for (const writer of entry.writers ?? []) connection.ownWriters.add(writer);
    if (entry.unsavedBytes) connection.restoreUnsavedBytes(entry.unsavedBytes);
    this.savedViewport ??= this.#store?.initialViewport;
    connection.stateChanges.subscribe(() => this.#updateCatalogEntry(catalog, entry));
    connection.updateSession({
      isStoredLocally: true,
      isReady: connection.session.isReady || entry.complete,
    });
  }

  async #openStore(
    catalog: LocalCopyCatalog,
    subject: TokenSubject,
    access: SessionAccess,
  ): Promise<CatalogEntry> {
    const { model, address, connection, lifetime } = this.#replica;
    const key = this.#getCatalogKey(subject);
    let entry = await catalog.selectEpoch(key, access.epoch);
    if (!entry) {
      entry = {
        key,
        holder: subject,
        canvasId: address.canvasId,
        access,
        complete: false,
        unsavedBytes: 0,
      };
      catalog.put(entry);
    }
    this.#store = await openDocumentStore(
      getCopyDatabaseName(key, access.epoch),
      model,
      lifetime,
      () => {
        this.#store = undefined;
        connection.updateSession({ isStoredLocally: false });
      },
    );
    return entry;
  }

  #updateCatalogEntry(catalog: LocalCopyCatalog, entry: CatalogEntry): void {
    const { connection, lifetime } = this.#replica;
    // `#store` is unset after `clearLocalCopies`, and a write would recreate the deleted entry.
    if (!this.#store || lifetime.hasEnded) return;
    const { access = entry.access, subject: holder = entry.holder, isReady } = connection.session;
    const unsavedBytes =
      Math.ceil(connection.unsavedWrites.totalBytes / UNSAVED_GRANULARITY_BYTES) *
      UNSAVED_GRANULARITY_BYTES;
    if (
      access === entry.access &&
      isReady === entry.complete &&
      unsavedBytes === entry.unsavedBytes
    )
      return;
    const writers = connection.ownWriters.toStored();
    catalog.put(Object.assign(entry, { holder, access, complete: isReady, unsavedBytes, writers }));
  }
}

import type { RevisionAuthor } from "@gesso/protocol";

/** The transaction origin of server updates. `authors` is undefined during the sync handshake. */
export class ServerOrigin {
  readonly authors: RevisionAuthor[] | undefined;

  constructor(authors?: RevisionAuthor[]) {
    this.authors = authors;
  }
}

/** The transaction origin of updates from another tab. */
export const TAB_ORIGIN = Symbol("tab");

/** The transaction origin of updates that are loaded from IndexedDB. */
export const STORE_ORIGIN = Symbol("store");

/** The transaction origin of local text edits, which `TextUndoManager` tracks. */
export const TYPING_ORIGIN = Symbol("typing");

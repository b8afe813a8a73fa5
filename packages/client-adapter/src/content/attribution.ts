import type { Actor, CanvasChange, Receipt } from "@gesso/canvas-doc";
import type { RevisionAuthor } from "@gesso/protocol";
import { ServerOrigin, STORE_ORIGIN, TAB_ORIGIN } from "../yjs/origins.ts";

/** The ids that one transaction changed, and its authors. */
export interface CanvasEvent {
  /** The ids of nodes that were added, updated, removed, or moved with an ancestor. */
  nodeIds: ReadonlySet<string>;
  edgeIds: ReadonlySet<string>;
  /** True if the document's default viewport changed. */
  viewportChanged: boolean;
  /** `tab` is another tab of this user, `store` is IndexedDB, and `lease` is an expired slot. */
  source: "local" | "server" | "tab" | "store" | "lease";
  /** The server can batch updates from several authors. A sync handshake attributes only plans. */
  authors: RevisionAuthor[];
  /** Set only if the transaction has exactly one author. */
  actor?: Actor;
  operationId?: string;
}

export function toCanvasEvent(change: CanvasChange, localActor: Actor | undefined): CanvasEvent {
  const { nodeIds, carriedNodeIds, edgeIds, viewportChanged, origin } = change;
  const source = getEventSource(origin);
  const receiptAuthors = change.receipts.map(toAuthor);
  const isOwnChange = source === "local" || source === "tab";
  // A batch from the server can include this replica's own updates, which change nothing here.
  const serverAuthors = (origin instanceof ServerOrigin ? origin.authors : undefined)?.filter(
    (author) => !author.nodeIds.length || author.nodeIds.some((id) => nodeIds.has(id)),
  );
  const authors =
    serverAuthors ??
    (isOwnChange && localActor && !receiptAuthors.length
      ? [{ actor: localActor, nodeIds: [...nodeIds] }]
      : receiptAuthors);
  // A sync handshake can include edits without a receipt, so one receipt must cover all nodes.
  const [soleAuthor] =
    authors.length === 1 &&
    (serverAuthors || isOwnChange || coversAllNodes(receiptAuthors, nodeIds))
      ? authors
      : [];
  const operationId =
    soleAuthor &&
    (soleAuthor.operationId ??
      (receiptAuthors.length === 1 ? receiptAuthors[0]?.operationId : undefined));
  return {
    nodeIds: carriedNodeIds.size ? nodeIds.union(carriedNodeIds) : nodeIds,
    edgeIds,
    viewportChanged,
    source,
    authors,
    actor: soleAuthor?.actor,
    operationId,
  };
}

function getEventSource(origin: unknown): CanvasEvent["source"] {
  if (origin instanceof ServerOrigin) return "server";
  if (origin === STORE_ORIGIN) return "store";
  return origin === TAB_ORIGIN ? "tab" : "local";
}

function toAuthor({ actor, operationId, effect }: Receipt): RevisionAuthor {
  const nodeIds = [...effect.createdNodeIds, ...effect.updatedNodeIds, ...effect.deletedNodeIds];
  return { actor, operationId, nodeIds };
}

function coversAllNodes(authors: RevisionAuthor[], nodeIds: ReadonlySet<string>): boolean {
  const authoredNodeIds = new Set(authors.flatMap((author) => author.nodeIds));
  return [...nodeIds].every((id) => authoredNodeIds.has(id));
}

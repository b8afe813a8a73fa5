import {
  CanvasDraft,
  type CanvasNode,
  getAnnotations,
  getNodeMetadata,
  textField,
} from "@gesso/canvas-doc";
import {
  getAncestorRevisionIds,
  getDescendantRevisionIds,
  getPreviousRevisionId,
  getSourceNodeIds,
} from "@gesso/ops";
import { GessoError, type Lineage, type LineageNode } from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import { isAuthorized } from "../../auth/permissions.ts";
import { loadCanvasAtSequence } from "../../documents/load-canvas.ts";
import type { Commit } from "../../rooms/commit.ts";
import { scanEvents } from "../../storage/scan.ts";
import type { ServiceDependencies } from "../dependencies.ts";

/** A deleted node can still receive concurrent edits, so its last event may not be the delete. */
const MAX_EVENTS_PER_NODE = 10;

export function getNodeLineage(
  { rooms }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  nodeId: string,
): Promise<Lineage> {
  return rooms.runInTransaction(caller, canvasId, "read", (commit) =>
    loadLineage(commit, nodeId, isAuthorized(caller, commit.record.state, "readHistory")),
  );
}

/**
 * Returns a node's ancestors, sources and revisions. Deleted nodes are loaded from the log if
 * `canReadHistory` is set, and are otherwise listed by their id alone.
 */
async function loadLineage(
  commit: Commit,
  nodeId: string,
  canReadHistory: boolean,
): Promise<Lineage> {
  const canvas = await commit.getIndexedDocument();
  const draft = new CanvasDraft(canvas);
  draft.isRestoring = true;
  const searchedIds = new Set<string>();
  const getRelatedIds = () => ({
    ancestors: getAncestorRevisionIds(draft, nodeId),
    sources: getSourceNodeIds(draft, nodeId),
    revisions: getDescendantRevisionIds(draft, nodeId),
  });
  const findMissingId = (): string | undefined =>
    [nodeId, ...Object.values(getRelatedIds()).flat()].find(
      (id) => !draft.node(id) && !searchedIds.has(id),
    );
  for (let id = findMissingId(); canReadHistory && id !== undefined; id = findMissingId()) {
    searchedIds.add(id);
    const node = await loadDeletedNode(commit, id);
    if (node) draft.resetNode(node);
  }
  if (!draft.node(nodeId))
    throw new GessoError(
      "not_found",
      `Node "${nodeId.slice(0, 80)}" ${canReadHistory ? "has never existed" : "does not exist"} on this canvas.`,
    );

  const toLineageNode = (id: string): LineageNode => {
    const node = draft.node(id);
    const data = node?.data;
    const metadata = node && getNodeMetadata(node);
    return {
      nodeId: id,
      deleted: !canvas.node(id),
      type: node?.type,
      title: textField(data, "title"),
      url: textField(data, "url"),
      revisionOf: getPreviousRevisionId(draft, id),
      prompt: textField(metadata, "prompt") ?? textField(data, "prompt"),
      model: textField(metadata, "model"),
      operationId: textField(metadata, "operationId"),
      annotations: node ? getAnnotations(node) : [],
    };
  };
  const { ancestors, sources, revisions } = getRelatedIds();
  return {
    node: toLineageNode(nodeId),
    original: toLineageNode(ancestors[0] ?? nodeId),
    ancestors: ancestors.map(toLineageNode),
    sources: sources.map(toLineageNode),
    revisions: revisions.map(toLineageNode),
  };
}

async function loadDeletedNode(
  { log, storedRecord: { key, head } }: Commit,
  nodeId: string,
): Promise<CanvasNode | undefined> {
  const query = { nodeId, after: 0, until: head.seq, backwards: true, limit: MAX_EVENTS_PER_NODE };
  for await (const event of scanEvents(log, key, query)) {
    const changes = event.kind === "plan" ? event.detail.changes : [];
    const loggedChange = changes
      .filter((change) => change.kind === "node")
      .findLast(({ id }) => id === nodeId);
    const node =
      loggedChange?.before ??
      (await loadCanvasAtSequence(log, key, event.seq - 1)).getStoredNode(nodeId);
    if (node) return node;
  }
  return undefined;
}

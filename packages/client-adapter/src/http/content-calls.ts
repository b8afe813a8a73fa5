import type { CanvasDataInput } from "@gesso/canvas-doc";
import type { CanvasApi } from "./api.ts";
import type { CallOptions } from "./transport.ts";

export type EventQuery = {
  /** A revision, a `nextCursor` or a sequence number. */
  after?: string | number;
  before?: string | number;
  order?: "asc" | "desc";
  actor?: string;
  node?: string;
  limit?: number;
};

export interface SaveOptions extends CallOptions {
  /** Merges with the changes since the base, instead of rejecting a stale one. */
  merge?: boolean;
  /** With `merge`, the paths under `data` of further strings that merge by character. */
  textFields?: string[];
}

export function createContentCalls(api: CanvasApi) {
  return {
    /**
     * Returns the whole canvas.
     * @param options `revision` selects an earlier revision instead of the current one.
     */
    read: ({ revision, ...call }: CallOptions & { revision?: string } = {}) =>
      api.fetchData("GET", "", { ...call, query: { revision } }),
    /**
     * Saves a whole canvas, for hosts that autosave.
     * @param canvasData The new content. Only the fields that differ are written.
     * @param baseCanvasRevision The revision that `canvasData` was derived from.
     * @param options Without `merge`, a stale base throws `conflict` with the current `canvasData`.
     *   With it, the result has the merged `canvasData`, from which the next save must be derived.
     */
    save: (
      canvasData: CanvasDataInput,
      baseCanvasRevision: string,
      { merge, textFields, ...call }: SaveOptions = {},
    ) =>
      api.fetchData("PUT", "", {
        ...call,
        json: { canvasData, baseCanvasRevision, merge, textFields },
        idempotent: merge,
      }),
    /**
     * Renames the canvas.
     * @param title At most 500 characters.
     */
    rename: (title: string, call?: CallOptions) =>
      api.fetchData("PATCH", "", { ...call, json: { title }, idempotent: true }),
    /**
     * Moves the canvas to the trash for 30 days.
     * @param options `permanent` erases it with its log and assets instead, also from the trash.
     *   `epoch` selects one of the canvases that have had this id.
     */
    delete: ({
      permanent,
      epoch,
      ...call
    }: CallOptions & { permanent?: boolean; epoch?: string } = {}) =>
      api.fetchData("DELETE", "", { ...call, query: { permanent: permanent?.toString(), epoch } }),
    /**
     * Brings the canvas back from the trash.
     * @param options `epoch` selects one of several trashed canvases. Default: the last one deleted.
     */
    undelete: ({ epoch, ...call }: CallOptions & { epoch?: string } = {}) =>
      api.fetchData("POST", "/undelete", { ...call, query: { epoch } }),
    /**
     * Returns a page of the event log.
     * @param query The range, order and filters.
     */
    events: (query: EventQuery = {}, call?: CallOptions) =>
      api.fetchData("GET", "/events", { ...call, query }),
    /**
     * Compares two revisions.
     * @param query `to` defaults to the current revision.
     */
    diff: (query: { from: string; to?: string }, call?: CallOptions) =>
      api.fetchData("GET", "/diff", { ...call, query }),
    /**
     * Returns a node's original, sources and revisions.
     * @param nodeId An existing or deleted node.
     */
    lineage: (nodeId: string, call?: CallOptions) =>
      api.fetchData("GET", "/nodes/:nodeId/lineage", { ...call, params: { nodeId } }),
  };
}

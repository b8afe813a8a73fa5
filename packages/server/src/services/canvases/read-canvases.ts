import { type CanvasModel, listCustomRoots, summarizeSkippedRoots } from "@gesso/canvas-doc";
import type { CanvasContent, CanvasList, CanvasSummary } from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import { getRole, isAuthorized, resolveCanvasKey } from "../../auth/permissions.ts";
import { loadCanvasAtSequence, serializeCanvas } from "../../documents/load-canvas.ts";
import { type CanvasRecord, formatCanvasKey } from "../../events/canvas-record.ts";
import { formatRevision } from "../../events/revision.ts";
import { requireRevision } from "../../storage/scan.ts";
import type { ServiceDependencies } from "../dependencies.ts";

type PageRequest = { after?: string; limit: number };

/** Lists the caller's canvases by id or, for a service token, all canvases of its tenant. */
export async function listCanvases(
  { store }: ServiceDependencies,
  caller: Caller,
  { after, limit }: PageRequest,
): Promise<CanvasList> {
  const { tenant, canvas: boundCanvasId } = caller;
  const records =
    boundCanvasId === undefined
      ? await store.listCanvases({
          within: { tenant, user: caller.service ? undefined : caller.person },
          after: after && formatCanvasKey(tenant, after),
          isTrashed: false,
          limit: limit + 1,
        })
      : [(await store.getCanvas(resolveCanvasKey(caller, boundCanvasId))) ?? []].flat();
  const page = records.slice(0, limit);
  return {
    canvases: page
      .filter(({ state }) => isAuthorized(caller, state, "read"))
      .map((record) => toCanvasSummary(record, caller)),
    nextCursor: records.length > limit ? (page.at(-1)?.state.id ?? null) : null,
  };
}

/** Returns the content at `revision`, or the current content if it is undefined. */
export async function getCanvasContent(
  { rooms, store }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  revision: string | undefined,
): Promise<CanvasContent> {
  if (revision === undefined) {
    return rooms.runInTransaction(caller, canvasId, "read", async (commit) =>
      buildCanvasContent(commit.record, caller, await commit.getDocument(), commit.now),
    );
  }
  const record = await rooms.getAuthorizedRecord(caller, canvasId, "readHistory");
  const head = await requireRevision(store, record, revision, "revision");
  const canvas = await loadCanvasAtSequence(store, record.key, head.seq);
  return buildCanvasContent({ ...record, revision: head }, caller, canvas, head.at);
}

export function toCanvasSummary({ state, revision }: CanvasRecord, caller: Caller): CanvasSummary {
  const { id, title, owner, createdAt } = state;
  const role = caller.service ? undefined : getRole(state, caller.person);
  return {
    id,
    title,
    owner,
    role,
    createdAt: new Date(createdAt).toISOString(),
    ...formatRevision(revision),
  };
}

async function buildCanvasContent(
  record: CanvasRecord,
  caller: Caller,
  canvas: CanvasModel,
  now: number,
): Promise<CanvasContent> {
  return {
    ...toCanvasSummary(record, caller),
    canvasData: await serializeCanvas(canvas, now),
    invalid: canvas.getInvalidEntries(),
    skippedRoots: summarizeSkippedRoots(listCustomRoots(canvas.doc)),
  };
}

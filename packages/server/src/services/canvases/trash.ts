import { type CanvasSummary, GessoError, type TrashList } from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import { authorize, getRole, resolveCanvasKey } from "../../auth/permissions.ts";
import { createCanvasNotFoundError } from "../../common/errors.ts";
import { type CanvasRecord, formatCanvasKey } from "../../events/canvas-record.ts";
import { getEventActor } from "../../events/event.ts";
import { Commit } from "../../rooms/commit.ts";
import { getAssetScope } from "../../storage/blobs/asset-store.ts";
import type { LogStore } from "../../storage/log-store.ts";
import { hasLog, scanCanvases } from "../../storage/scan.ts";
import { closeApproval } from "../approvals/close-approvals.ts";
import type { ServiceDependencies } from "../dependencies.ts";
import { toCanvasSummary } from "./read-canvases.ts";

const RETENTION_MS = 30 * 86_400_000;
const EXPIRY_INTERVAL_MS = 3_600_000;

/**
 * Moves a canvas to the trash or, with `permanent`, erases it. A permanent delete takes the live
 * canvas if the caller has access to one, and otherwise the one that was trashed last.
 *
 * @param request `epoch` selects one of the canvases that have had this id.
 */
export async function deleteCanvas(
  dependencies: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  { permanent, epoch }: { permanent?: boolean; epoch?: string },
): Promise<{ id: string }> {
  const { rooms, store, logger } = dependencies;
  let record = await store.getCanvas(resolveCanvasKey(caller, canvasId));
  const isLive =
    record && (epoch ?? record.state.epoch) === record.state.epoch && hasRole(caller, record);
  if (!isLive && !permanent) throw createCanvasNotFoundError(canvasId);
  if (record && isLive) {
    authorize(caller, record.state, "transferOrDelete");
    caller.pinnedCanvases?.set(record.key, record.state);
  } else record = await getAuthorizedTrashRecord(store, caller, canvasId, epoch);

  const logFields = { canvas: formatCanvasKey(caller.tenant, canvasId), person: caller.person };
  if (permanent) {
    if (!(await eraseCanvas(dependencies, record))) throw createCanvasNotFoundError(canvasId);
    logger.info(logFields, "canvas erased");
    return { id: canvasId };
  }
  await rooms.runInTransaction(caller, canvasId, "transferOrDelete", async (commit) => {
    const actor = getEventActor(caller);
    for (const approval of commit.record.state.approvals)
      await closeApproval(commit, approval, "cancelled", "the canvas was deleted", actor);
    commit.appendEvent({ kind: "trashed", ...actor, detail: {} });
  });
  logger.info(logFields, "canvas moved to the trash");
  return { id: canvasId };
}

/** Brings back the caller's canvas with `epoch` or, by default, the one that was trashed last. */
export async function undeleteCanvas(
  { store, logger }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  epoch: string | undefined,
): Promise<CanvasSummary> {
  const record = await getAuthorizedTrashRecord(store, caller, canvasId, epoch);
  await moveOutOfTrash(store, record, caller.person);
  const canvas = formatCanvasKey(caller.tenant, canvasId);
  logger.info({ canvas, person: caller.person }, "canvas undeleted");
  return toCanvasSummary(record, caller);
}

/** Gives a canvas its live key. A trashed canvas has no room, so this commits to `store` itself. */
export function moveOutOfTrash(
  store: LogStore,
  record: CanvasRecord,
  person: string,
): Promise<void> {
  const { tenant, id, trashed } = record.state;
  return store.commit(record, async (missedEvents, log) => {
    if (missedEvents.length)
      throw new GessoError(
        "unavailable",
        `Canvas "${id}" changed in the trash. Retry the request.`,
      );
    const commit = new Commit(record, log, () => Promise.reject(createCanvasNotFoundError(id)));
    if (trashed) commit.appendEvent({ kind: "undeleted", person, detail: {} });
    const newKey = formatCanvasKey(tenant, id);
    return {
      events: commit.events,
      operations: [],
      record: commit.record,
      stateChanged: true,
      newKey,
    };
  });
}

/** Lists the trashed canvases that the caller owns or, for a service token, those of its tenant. */
export async function listTrash(
  { store }: ServiceDependencies,
  caller: Caller,
  { after, limit }: { after?: string; limit: number },
): Promise<TrashList> {
  const canvases: TrashList["canvases"] = [];
  for await (const record of scanOwnTrash(store, caller, after)) {
    const { id, epoch, trashed } = record.state;
    if (!trashed || (caller.canvas ?? id) !== id) continue;
    const lastCanvas = canvases[limit - 1];
    // "$" sorts after every trash key with this id and epoch.
    if (lastCanvas) return { canvases, nextCursor: `${lastCanvas.id}#${lastCanvas.epoch}$` };
    canvases.push({
      ...toCanvasSummary(record, caller),
      epoch,
      deletedAt: new Date(trashed.at).toISOString(),
      deletedBy: trashed.person,
      expiresAt: new Date(trashed.at + RETENTION_MS).toISOString(),
    });
  }
  return { canvases, nextCursor: null };
}

/** Erases expired canvases now and every hour. The returned function stops that. */
export function startTrashExpiry(dependencies: ServiceDependencies): () => Promise<void> {
  const { store, logger } = dependencies;
  let isStopped = false;
  const logFailure = (error: unknown): void =>
    logger.warn({ err: error }, "erasing an expired canvas failed");
  async function eraseExpiredCanvases(): Promise<void> {
    for await (const record of scanCanvases(store, { isTrashed: true })) {
      if (isStopped) return;
      // Several servers can get here, but the store deletes the log for only one of them.
      if (!isExpired(record) || !(await eraseCanvas(dependencies, record).catch(logFailure)))
        continue;
      const { tenant, id, trashed } = record.state;
      logger.info(
        { canvas: formatCanvasKey(tenant, id), person: trashed?.person },
        "expired canvas erased",
      );
    }
  }
  let currentRun = eraseExpiredCanvases().catch(logFailure);
  const timer = setInterval(() => {
    currentRun = currentRun.then(eraseExpiredCanvases).catch(logFailure);
  }, EXPIRY_INTERVAL_MS).unref();
  return () => {
    isStopped = true;
    clearInterval(timer);
    return currentRun;
  };
}

/** Removes the files that a request stored after the canvas was erased. A trashed canvas keeps its files. */
export async function removeAssetsIfErased(
  { store, assets }: Pick<ServiceDependencies, "store" | "assets">,
  record: CanvasRecord,
): Promise<void> {
  if (!(await hasLog(store, record))) await assets.removeAll(getAssetScope(record));
}

async function eraseCanvas(
  { rooms, assets }: ServiceDependencies,
  record: CanvasRecord,
): Promise<boolean> {
  // Assets are removed first so that the request can be retried if that fails, and again last in
  // case an upload completed in between.
  await assets.removeAll(getAssetScope(record));
  const wasDeleted = await rooms.deleteCanvas(record);
  await assets.removeAll(getAssetScope(record));
  return wasDeleted;
}

function hasRole({ service, person }: Caller, { state }: CanvasRecord): boolean {
  return service || getRole(state, person) !== undefined;
}

function isExpired({ state: { trashed } }: CanvasRecord): boolean {
  return trashed !== undefined && trashed.at + RETENTION_MS <= Date.now();
}

async function* scanOwnTrash(
  store: LogStore,
  { tenant, person, service, agent }: Caller,
  afterId: string | undefined,
): AsyncGenerator<CanvasRecord> {
  if (agent !== undefined) return;
  const within = { tenant, user: service ? undefined : person };
  const after = afterId && formatCanvasKey(tenant, afterId);
  for await (const record of scanCanvases(store, { within, after, isTrashed: true })) {
    const { owner, trashed } = record.state;
    if (trashed && (service || owner === person) && !isExpired(record)) yield record;
  }
}

async function getAuthorizedTrashRecord(
  store: LogStore,
  caller: Caller,
  canvasId: string,
  epoch: string | undefined,
): Promise<CanvasRecord> {
  // Throws if the token is bound to another canvas.
  resolveCanvasKey(caller, canvasId);
  let latestRecord: CanvasRecord | undefined;
  for await (const record of scanOwnTrash(store, caller, `${canvasId}#`)) {
    if (record.state.id !== canvasId) break;
    if ((epoch ?? record.state.epoch) !== record.state.epoch) continue;
    if (record.head.at >= (latestRecord?.head.at ?? 0)) latestRecord = record;
  }
  if (!latestRecord) throw createCanvasNotFoundError(canvasId);
  authorize(caller, { ...latestRecord.state, trashed: undefined }, "transferOrDelete");
  return latestRecord;
}

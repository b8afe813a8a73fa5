import { createHash } from "node:crypto";
import {
  applySlotLeaseExpiry,
  type CanvasData,
  type CanvasModel,
  type Conflict,
  hashJson,
  mergeCanvasDataIncrementally,
  parseCanvasDataIncrementally,
  parseDataPath,
  toJsonObject,
  withErrorPathIncrementally,
} from "@gesso/canvas-doc";
import {
  GessoError,
  MAX_LISTED_CONFLICTS,
  type OperationResult,
  type SaveResult,
} from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import { runTimeSliced } from "../../common/time-slicing.ts";
import { loadCanvasAtSequence, serializeCanvas } from "../../documents/load-canvas.ts";
import type { CanvasRecord } from "../../events/canvas-record.ts";
import { getEventActor } from "../../events/event.ts";
import { formatRevision, parseRevisionSequence } from "../../events/revision.ts";
import type { Commit } from "../../rooms/commit.ts";
import type { Room } from "../../rooms/room.ts";
import type { LogReader } from "../../storage/log-store.ts";
import { findRevision } from "../../storage/scan.ts";
import type { ServiceDependencies } from "../dependencies.ts";
import { proposeServerOperation } from "../proposals/server-operation.ts";

interface CanvasSaveRequest {
  /** Not validated yet. Its `viewport` is ignored. */
  canvasData: unknown;
  baseCanvasRevision: string;
  merge?: boolean;
  textFields?: string[];
  /** The request as JSON text. The log records its hash instead of `canvasData`. */
  sourceJson: string;
  traceId: string;
}

interface ParsedSave extends Omit<CanvasSaveRequest, "sourceJson"> {
  caller: Caller;
  canvasId: string;
  canvasData: CanvasData;
  contentHash: string;
}

/**
 * Writes the fields that differ, as one operation. If `baseCanvasRevision` is stale, merges if
 * `merge` is set, and otherwise throws `conflict`.
 */
export async function saveCanvas(
  dependencies: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  { sourceJson, ...request }: CanvasSaveRequest,
): Promise<SaveResult> {
  const { rooms } = dependencies;
  await rooms.getAuthorizedRecord(caller, canvasId, "edit");
  const { viewport: _viewport, ...content } = toJsonObject(request.canvasData);
  const canvasData = await runTimeSliced(
    withErrorPathIncrementally(["canvasData"], parseCanvasDataIncrementally(content)),
  );
  const contentHash = createHash("sha256").update(sourceJson).digest("hex");
  const save = { ...request, caller, canvasId, canvasData, contentHash };
  const result = await rooms.runInTransaction(caller, canvasId, "edit", async (commit, room) => {
    if (save.baseCanvasRevision === formatRevision(commit.record.revision).canvasRevision)
      return proposeSave(commit, room, dependencies, save);
    if (save.merge) return undefined;
    const problem = `is not the current revision, ${formatRevision(commit.record.revision).canvasRevision}. Save with merge: true, or rebase`;
    throw await createBaseError(commit, "conflict", problem);
  });
  if (!result) return mergeStaleSave(dependencies, save);
  return save.merge ? { ...result, ...summarizeConflicts([]) } : result;
}

async function mergeStaleSave(
  dependencies: ServiceDependencies,
  save: ParsedSave,
): Promise<SaveResult> {
  const { rooms, store } = dependencies;
  const { caller, canvasId } = save;
  // The base is rebuilt from the log outside the room's queue, so that edits do not wait for it.
  const record = await rooms.getAuthorizedRecord(caller, canvasId, "edit");
  const base = await loadBase(store, record, save.baseCanvasRevision);
  const outcome = await rooms.runInTransaction(caller, canvasId, "edit", async (commit, room) => {
    const canvas = await commit.getDocument();
    const isReplay = (await commit.getOperation(getMergeOperationId(save)))?.result;
    if (!base && !isReplay) {
      const problem =
        "is not in this canvas's history, which may have been compacted or restored from a backup. Nothing was saved. Rebase";
      throw await createBaseError(commit, "unknown_revision", problem);
    }
    const merged = base && !isReplay ? await mergeSave(base, save, canvas, commit.now) : undefined;
    const canvasData = merged?.canvasData ?? save.canvasData;
    return {
      conflicts: merged?.conflicts,
      result: await proposeSave(commit, room, dependencies, { ...save, canvasData }),
      // A replay has an earlier revision, and the caller's next base must match its `canvasData`.
      current: await readCurrentContent(commit),
    };
  });
  const { result, current } = outcome;
  // The log does not store conflicts, so a replay repeats the merge that the lost response reported.
  const repeatMerge = async (): Promise<Conflict[]> => {
    const seq = parseRevisionSequence(result.canvasRevision) as number;
    if (!base) return [];
    const canvas = await loadCanvasAtSequence(store, record.key, seq - 1);
    return (await mergeSave(base, save, canvas, Date.parse(result.canvasUpdatedAt))).conflicts;
  };
  return {
    ...result,
    ...current,
    ...summarizeConflicts(outcome.conflicts ?? (await repeatMerge())),
  };
}

/** Returns the content at `revision` with its slots as stored, or undefined if the log lacks it. */
async function loadBase(
  log: LogReader,
  record: CanvasRecord,
  revision: string,
): Promise<CanvasData | undefined> {
  const head = await findRevision(log, record, revision);
  return head && serializeCanvas(await loadCanvasAtSequence(log, record.key, head.seq), 0);
}

/** Merges the changes from `base` to `save.canvasData` into the content of `canvas`. */
async function mergeSave(
  base: CanvasData,
  { canvasData, textFields = [] }: ParsedSave,
  canvas: CanvasModel,
  now: number,
): Promise<{ canvasData: CanvasData; conflicts: Conflict[] }> {
  // The caller read a slot either before or after its lease expired, which is not an edit.
  const expireLeases = (data: CanvasData): CanvasData => ({
    ...data,
    nodes: data.nodes.map((node) => applySlotLeaseExpiry(node, now)),
  });
  const namedFields = new Set(textFields.map(parseDataPath));
  const conflicts: Conflict[] = [];
  const task = mergeCanvasDataIncrementally(
    [expireLeases(base), expireLeases(canvasData), await serializeCanvas(canvas, 0)],
    {
      winner: "latest",
      isNamedText: (id, field) => namedFields.has(field) || !!canvas.entries.getText(id, field),
      onConflict: (conflict) => conflicts.push(conflict),
    },
  );
  return { canvasData: await runTimeSliced(task), conflicts };
}

function proposeSave(
  commit: Commit,
  room: Room,
  dependencies: ServiceDependencies,
  save: ParsedSave,
): Promise<OperationResult> {
  const { caller, traceId, canvasData, contentHash } = save;
  // Agents lack the "edit" permission, and only an agent's plan can require approval.
  return proposeServerOperation(commit, room, dependencies, {
    caller,
    traceId,
    ...(save.merge && { operationId: getMergeOperationId(save) }),
    fields: { operation: "save_canvas", canvasData, contentHash },
  }) as Promise<OperationResult>;
}

/** A retry must find its first attempt, because a second merge would repeat its text insertions. */
function getMergeOperationId({ caller, contentHash }: ParsedSave): string {
  return `save_canvas_${hashJson([getEventActor(caller), contentHash]).slice(0, 20)}`;
}

function summarizeConflicts(conflicts: Conflict[]) {
  return {
    conflicts: conflicts.slice(0, MAX_LISTED_CONFLICTS),
    omittedConflictCount: Math.max(0, conflicts.length - MAX_LISTED_CONFLICTS),
  };
}

async function readCurrentContent(commit: Commit) {
  return {
    canvasData: await serializeCanvas(await commit.getDocument(), commit.now),
    ...formatRevision(commit.record.revision),
  };
}

async function createBaseError(
  commit: Commit,
  code: "conflict" | "unknown_revision",
  problem: string,
): Promise<GessoError> {
  const message = `baseCanvasRevision ${problem} onto details.canvasData, and save again.`;
  return new GessoError(code, message, {
    path: "baseCanvasRevision",
    ...(await readCurrentContent(commit)),
  });
}

import { type CanvasModel, listCustomRoots, summarizeSkippedRoots } from "@gesso/canvas-doc";
import { diffCanvasDataIncrementally } from "@gesso/ops";
import type { CanvasDiff } from "@gesso/protocol";
import type { Caller } from "../../auth/caller.ts";
import { runTimeSliced } from "../../common/time-slicing.ts";
import { loadCanvasAtSequence, serializeCanvas } from "../../documents/load-canvas.ts";
import { requireRevision } from "../../storage/scan.ts";
import type { ServiceDependencies } from "../dependencies.ts";

/** Compares the content at two revisions. `to` defaults to the current revision. */
export async function diffRevisions(
  { rooms, store }: ServiceDependencies,
  caller: Caller,
  canvasId: string,
  { from, to }: { from: string; to?: string },
): Promise<CanvasDiff> {
  const record = await rooms.getAuthorizedRecord(caller, canvasId, "readHistory");
  const loadRevision = async (field: string, revision: string) => {
    const { seq, at } = await requireRevision(store, record, revision, field);
    return readContent(await loadCanvasAtSequence(store, record.key, seq), at);
  };
  const loadCurrentRevision = () =>
    rooms.runInTransaction(caller, canvasId, "readHistory", async (commit) =>
      readContent(await commit.getDocument(), commit.record.revision.at),
    );
  const before = await loadRevision("from", from);
  const after = await (to === undefined ? loadCurrentRevision() : loadRevision("to", to));
  return {
    ...(await runTimeSliced(diffCanvasDataIncrementally(before.canvasData, after.canvasData))),
    skippedRoots: summarizeSkippedRoots([...before.customRoots, ...after.customRoots]),
  };
}

async function readContent(canvas: CanvasModel, now: number) {
  return {
    canvasData: await serializeCanvas(canvas, now),
    customRoots: listCustomRoots(canvas.doc),
  };
}

import {
  getApplicableUpdate,
  type StateVector,
  type Struct,
  UpdateReconciler,
  type UpdateSender,
} from "@gesso/canvas-doc";
import * as Y from "yjs";
import type { Caller } from "../auth/caller.ts";
import { isAuthorized } from "../auth/permissions.ts";
import type { Limits } from "../common/limits.ts";
import { runTimeSliced } from "../common/time-slicing.ts";
import { runMetered, type WorkMeter } from "../common/work-meter.ts";
import type { UpdateCache } from "../documents/update-cache.ts";
import {
  estimateAddedMemory,
  estimateFreedMemory,
  getCanvasMemory,
} from "../memory/canvas-memory.ts";
import type { DecodedUpdate } from "../yjs/decode-update.ts";
import { integrateUpdate } from "../yjs/integrate.ts";
import { assertSharedTypeDepth } from "../yjs/nesting-depth.ts";
import { isUpdateWithinNodeLimit } from "../yjs/node-limit.ts";
import type { Commit } from "./commit.ts";

/** A Yjs update from a client connection, queued for the room's next commit. */
export interface ClientUpdate {
  caller: Caller;
  /** Is charged the time that applying and reconciling `update` takes. */
  meter?: WorkMeter;
  update: DecodedUpdate;
  /** A sync step 2 contains everything that the client has and the server lacked. */
  isSyncStep2: boolean;
  /**
   * The encoded state vector that the sender had when it wrote `update`. If unset, it is assumed to
   * have had all that was committed before the update arrived.
   */
  seenState?: Uint8Array;
  deletesSeenEntries?: boolean;
  readsFormat2?: boolean;
  /** Set by `applyClientUpdates` if the server added writes, which the sender must receive too. */
  isReconciled?: boolean;
  /** True if the sender was read-only and the payload was not decoded. `update` is then empty. */
  isSkipped?: boolean;
  /** Set by `applyClientUpdates`. `duplicate` means that the server already had its content. */
  outcome?:
    | "stored"
    | "duplicate"
    | "missing_dependencies"
    | "read_only"
    | "too_many_nodes"
    | "too_much_memory"
    | "apply_failed";
}

/**
 * Applies `clientUpdates` as one transaction and one event per person. Transactions are batched
 * because their cost grows with the document's client count, and an event has only one author.
 */
export async function applyClientUpdates(
  commit: Commit,
  updateCache: UpdateCache,
  clientUpdates: ClientUpdate[],
  limits: Limits,
): Promise<void> {
  const updatesByPerson = new Map<string, ClientUpdate[]>();
  for (const clientUpdate of clientUpdates) {
    const { caller, update, isSyncStep2 } = clientUpdate;
    if (clientUpdate.isSkipped) clientUpdate.outcome = "read_only";
    // Most handshakes end in a step 2 with no new content, which must not load the document.
    else if (isSyncStep2 && updateCache.containsUpdate(update)) clientUpdate.outcome = "duplicate";
    else if (!isAuthorized(caller, commit.record.state, "edit")) clientUpdate.outcome = "read_only";
    else if (!updatesByPerson.get(caller.person)?.push(clientUpdate))
      updatesByPerson.set(caller.person, [clientUpdate]);
  }
  if (!updatesByPerson.size) return;

  const canvas = await commit.getDocument();
  let committedState: StateVector | undefined;
  for (const [person, personUpdates] of updatesByPerson) {
    const reconciler = new UpdateReconciler(canvas);
    let freeBytes = limits.canvasMemoryBytes - getCanvasMemory(canvas.doc);
    const writeTask = commit.writeIncrementally(canvas, () => {
      canvas.doc.transact((transaction) => {
        committedState ??= transaction.beforeState;
        for (const clientUpdate of personUpdates) {
          let addedBytes = estimateAddedMemory(canvas.doc, clientUpdate.update);
          if (addedBytes > Math.max(0, freeBytes))
            addedBytes -= estimateFreedMemory(canvas.doc, clientUpdate.update);
          if (addedBytes > Math.max(0, freeBytes)) clientUpdate.outcome = "too_much_memory";
          else if (isUpdateWithinNodeLimit(canvas, clientUpdate.update, limits.nodes)) {
            freeBytes -= Math.max(0, addedBytes);
            const structs = applyClientUpdate(transaction, clientUpdate);
            reconciler.addUpdate(structs, describeSender(clientUpdate, committedState));
          } else clientUpdate.outcome = "too_many_nodes";
        }
        reconciler.prepare(transaction);
      });
      if (reconciler.write())
        for (const clientUpdate of personUpdates) clientUpdate.isReconciled = true;
    });
    const writeResult = await runMetered(personUpdates[0]?.meter, () => runTimeSliced(writeTask));
    if (writeResult) commit.appendEvent({ kind: "edit", person, detail: {}, ...writeResult });
  }
}

function describeSender(
  { seenState, deletesSeenEntries = false, readsFormat2 = false }: ClientUpdate,
  committedState: StateVector,
): UpdateSender {
  let clocks = seenState ? undefined : committedState;
  const hasSeen = ({ client, clock }: Y.ID): boolean => {
    clocks ??= Y.decodeStateVector(seenState as Uint8Array);
    return clock < (clocks.get(client) ?? 0);
  };
  return { hasSeen, deletesSeenEntries, readsFormat2 };
}

/** Returns the structs that it integrated. */
function applyClientUpdate(transaction: Y.Transaction, clientUpdate: ClientUpdate): Struct[] {
  clientUpdate.outcome = "apply_failed";
  const applicableUpdate = getApplicableUpdate(transaction.doc, clientUpdate.update);
  // A step 2 is applied in part, since its missing dependencies may never arrive.
  const isIntegrated = applicableUpdate.isComplete || clientUpdate.isSyncStep2;
  if (isIntegrated) integrateUpdate(transaction, applicableUpdate);
  assertSharedTypeDepth(transaction.doc, clientUpdate.update);
  clientUpdate.outcome = applicableUpdate.isComplete ? "stored" : "missing_dependencies";
  return isIntegrated ? applicableUpdate.structs : [];
}

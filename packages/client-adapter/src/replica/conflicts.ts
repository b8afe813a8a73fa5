import {
  type CanvasModel,
  type Conflict,
  ConflictDetector,
  type LostWrite,
} from "@gesso/canvas-doc";
import { Emitter, type Unsubscribe } from "../common/observable.ts";
import type { ReplicaConnection } from "../connection/replica-connection.ts";
import { ServerOrigin, TAB_ORIGIN } from "../yjs/origins.ts";

/** Conflicts wait for the first listener. Beyond this many, the oldest are dropped. */
const MAX_UNDELIVERED_CONFLICTS = 1000;

/** Returns the function that subscribes to the user's writes which lose to concurrent ones. */
export function watchConflicts(
  model: CanvasModel,
  { ownWriters, reconnectManager, stateChanges }: ReplicaConnection,
): (listener: (conflict: Conflict) => void) => Unsubscribe {
  const detector = new ConflictDetector(model, ownWriters.clocks);
  const emitter = new Emitter<Conflict>();
  let lostWrites: LostWrite[] = [];
  function deliverConflicts(): void {
    // A handshake applies several updates, and only the last of them has the current values.
    if (!lostWrites.length || reconnectManager.phase === "authenticated") return;
    if (!emitter.listenerCount) lostWrites = lostWrites.slice(-MAX_UNDELIVERED_CONFLICTS);
    for (const lostWrite of emitter.listenerCount ? lostWrites.splice(0) : []) {
      const conflict = detector.describeConflict(lostWrite);
      if (conflict) emitter.emit(conflict);
    }
  }
  model.doc.on("afterTransaction", (transaction) => {
    const { origin } = transaction;
    if (!ownWriters.clocks.size || !(origin instanceof ServerOrigin || origin === TAB_ORIGIN))
      return;
    for (const lostWrite of detector.findLostWrites(transaction)) lostWrites.push(lostWrite);
  });
  // Delivered after the transaction has ended, so that a listener can edit the canvas.
  stateChanges.subscribe(deliverConflicts);
  return (listener) => {
    queueMicrotask(deliverConflicts);
    return emitter.subscribe(listener);
  };
}

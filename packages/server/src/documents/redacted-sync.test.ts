import {
  loadCanvasData,
  putCanvasDataIncrementally,
  readCanvas,
  runAndRepublish,
  runToCompletion,
  undoChanges,
} from "@gesso/canvas-doc";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as Y from "yjs";
import { irregularCanvasArbitrary } from "../../../../test/support/canvas-arbitraries.ts";
import { applyDraftEdit, getCanvasData } from "../../../../test/support/replicas.ts";
import { RedactedSync } from "./redacted-sync.ts";

const numRuns = Number(process.env.RUNS ?? 150);
const historyArbitrary = fc.array(irregularCanvasArbitrary, { minLength: 2, maxLength: 5 });

test("a replica that was redacted at any step reads every later canvas, through undo", async () => {
  await fc.assert(
    fc.property(historyArbitrary, fc.nat(8), (history, firstJoinIndex) => {
      const canvas = readCanvas(loadCanvasData(history[0]));
      const { doc } = canvas;
      const redactedSync = new RedactedSync();
      const replicas = [];
      let stepIndex = 0;

      function commitEdit(edit) {
        const stateBefore = Y.encodeStateVector(doc);
        let changes;
        runAndRepublish(canvas, redactedSync.unredactedKeys, () => {
          changes = applyDraftEdit(doc, edit);
        });
        if (stepIndex++ < firstJoinIndex) return changes;
        const update = redactedSync.redactUpdate(canvas, Y.encodeStateAsUpdate(doc, stateBefore));
        const newReplica = new Y.Doc();
        for (const chunk of runToCompletion(redactedSync.encodeChunksIncrementally(canvas)))
          Y.applyUpdate(newReplica, chunk.update);
        replicas.push(newReplica);
        for (const replica of replicas) {
          Y.applyUpdate(replica, update);
          expect(getCanvasData(replica)).toEqual(getCanvasData(doc));
          expect(Y.equalSnapshots(Y.snapshot(replica), Y.snapshot(doc))).toBe(true);
        }
        return changes;
      }
      const undoStack = history
        .slice(1)
        .map((data) =>
          commitEdit((draft) => runToCompletion(putCanvasDataIncrementally(draft, data))),
        );
      for (const data of history.toReversed().slice(1)) {
        commitEdit((draft) => undoChanges(draft, undoStack.pop()));
        expect(getCanvasData(doc)).toEqual(data);
      }
    }),
    { numRuns },
  );
});

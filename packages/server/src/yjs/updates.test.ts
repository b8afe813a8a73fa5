import {
  getApplicableUpdate,
  isCausallyReady,
  loadCanvasData,
  runToCompletion,
} from "@gesso/canvas-doc";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as Y from "yjs";
import { buildImageGrid } from "../../../../test/support/samples.ts";
import { DocumentChunker } from "./chunker.ts";
import { decodeClientUpdate } from "./decode-update.ts";
import {
  encodeDocumentIncrementally,
  encodeTransactionsIncrementally,
  mergeUpdateParts,
} from "./encode-update.ts";
import { hasPendingUpdates, integrateUpdate } from "./integrate.ts";
import { encodeUpdate, UpdateWriter } from "./update-writer.ts";

const stepArbitrary = fc.record({
  clientIndex: fc.nat(2),
  kind: fc.constantFrom(
    "set",
    "large",
    "delete",
    "text",
    "type",
    "type",
    "erase",
    "undo",
    "sync",
    "sync",
  ),
  key: fc.constantFrom("a", "b", "c"),
  position: fc.nat(20),
});

/** Creates three clients whose edits overwrite, nest in and interleave with each other's. */
function createClients() {
  const docs = [3, 1, 2].map((clientID) => Object.assign(new Y.Doc(), { clientID }));
  const undoManagers = docs.map(
    (doc) => new Y.UndoManager(doc.getMap("root"), { captureTimeout: 0 }),
  );
  const runStep = ({ clientIndex, kind, key, position }) => {
    const map = docs[clientIndex].getMap("root");
    const text = map.get(key) instanceof Y.Text ? map.get(key) : undefined;
    if (kind === "set") map.set(key, position);
    else if (kind === "large") map.set(`large${position}`, "x".repeat(150_000));
    else if (kind === "delete") map.delete(key);
    else if (kind === "text") map.set(key, new Y.Text("seed"));
    else if (kind === "type") text?.insert(position % (text.length + 1), "typed");
    else if (kind === "erase") text?.delete(position % (text.length + 1), 2);
    else if (kind === "undo") undoManagers[clientIndex][position % 3 ? "undo" : "redo"]();
    else
      Y.applyUpdate(
        docs[clientIndex],
        Y.encodeStateAsUpdate(docs[(clientIndex + 1 + (position % 2)) % 3]),
        "peer",
      );
  };
  return { docs, runStep };
}

const stepsArbitrary = fc.array(stepArbitrary, { maxLength: 60, size: "max" });

test("chunks leave nothing pending, and reproduce a document that changes during chunking", async () => {
  let concurrentChunkingCount = 0;
  await fc.assert(
    fc.property(stepsArbitrary, stepsArbitrary, (stepsBefore, stepsDuring) => {
      const {
        docs: [doc],
        runStep,
      } = createClients();
      stepsBefore.forEach(runStep);
      const chunker = new DocumentChunker(doc);
      const chunks = [];
      stepsDuring.forEach((step, index) => {
        runStep(step);
        if (index % 10 === 0) chunks.push(chunker.encodeNextChunk());
      });
      if (chunks.some(({ isCaughtUp }) => !isCaughtUp)) concurrentChunkingCount++;
      const loadedDoc = new Y.Doc();
      for (const { update } of [...chunks, ...chunker.encodeRemainingChunks()]) {
        Y.applyUpdate(loadedDoc, update);
        expect(hasPendingUpdates(loadedDoc)).toBe(false);
      }
      expect(Y.equalSnapshots(Y.snapshot(loadedDoc), Y.snapshot(doc))).toBe(true);
      expect(loadedDoc.getMap("root").toJSON()).toEqual(doc.getMap("root").toJSON());
    }),
  );
  expect(concurrentChunkingCount).toBeGreaterThan(5);
});

test("an update is complete exactly when Yjs leaves nothing pending, and integrates and re-encodes as in Yjs", async () => {
  const counts = { incomplete: 0, complete: 0 };
  await fc.assert(
    fc.property(
      stepsArbitrary,
      fc.iterator(fc.nat(5), { minLength: Infinity }),
      (generatedSteps, randomStream) => {
        const { docs, runStep } = createClients();
        const updates = [];
        for (const doc of docs)
          doc.on("update", (update, _origin, _doc, { local }) => local && updates.push(update));
        generatedSteps.filter(({ kind }) => kind !== "large").forEach(runStep);
        const [serverDoc, replayedDoc, parts] = [new Y.Doc(), new Y.Doc(), []];
        const receivedUpdates = updates.filter(() => randomStream.next().value > 0);
        while (receivedUpdates.length) {
          const update = Y.mergeUpdates(receivedUpdates.splice(0, 1 + randomStream.next().value));
          const referenceDoc = new Y.Doc();
          for (const encodedUpdate of [Y.encodeStateAsUpdate(serverDoc), update])
            Y.applyUpdate(referenceDoc, encodedUpdate);
          const applicable = getApplicableUpdate(serverDoc, decodeClientUpdate(update));
          expect(applicable.isComplete).toBe(!hasPendingUpdates(referenceDoc));
          expect(isCausallyReady(serverDoc, update)).toBe(applicable.isComplete);
          counts[applicable.isComplete ? "complete" : "incomplete"]++;
          const transaction = serverDoc.transact((activeTransaction) => {
            integrateUpdate(activeTransaction, applicable);
            return activeTransaction;
          });
          const updateParts = runToCompletion(encodeTransactionsIncrementally([transaction]));
          if (updateParts) Y.applyUpdate(replayedDoc, mergeUpdateParts([updateParts]));
          if (updateParts) parts.push(updateParts);
          expect(hasPendingUpdates(replayedDoc)).toBe(false);
          const [mergedDoc, joinedDoc] = [new Y.Doc(), new Y.Doc()];
          Y.applyUpdate(mergedDoc, Y.mergeUpdates(parts.map((part) => mergeUpdateParts([part]))));
          Y.applyUpdate(joinedDoc, mergeUpdateParts(parts));
          for (const replica of [
            replayedDoc,
            mergedDoc,
            joinedDoc,
            ...(applicable.isComplete ? [referenceDoc] : []),
          ]) {
            expect(Y.equalSnapshots(Y.snapshot(replica), Y.snapshot(serverDoc))).toBe(true);
            expect(replica.getMap("root").toJSON()).toEqual(serverDoc.getMap("root").toJSON());
          }
          for (const [client, clock] of Y.decodeStateVector(Y.encodeStateVector(referenceDoc))) {
            expect(Y.getState(serverDoc.store, client)).toBeGreaterThanOrEqual(clock);
          }
        }
      },
    ),
  );
  expect(Math.min(counts.incomplete, counts.complete)).toBeGreaterThan(50);
});

test("an update that is truncated at any length is rejected", () => {
  const doc = new Y.Doc();
  doc.getMap("nodes").set("a", { title: "first" });
  doc.getMap("nodes").set("a", { title: "second" });
  const update = Y.encodeStateAsUpdate(doc);
  for (let length = 0; length < update.length; length++) {
    expect(() => decodeClientUpdate(update.slice(0, length))).toThrow(
      `update of ${length} bytes is truncated or malformed`,
    );
  }
});

test("interleaved incremental encodings each equal Y.encodeStateAsUpdate", () => {
  const docs = [3000, 1000].map((count) => loadCanvasData({ nodes: buildImageGrid(count) }));
  const [longTask, shortTask] = docs.map((doc) => encodeDocumentIncrementally(doc));
  longTask.next();
  shortTask.next();
  longTask.next();
  const [shortUpdate, longUpdate] = [runToCompletion(shortTask), runToCompletion(longTask)];
  expect([longUpdate, shortUpdate]).toEqual(
    docs.map((doc) => Buffer.from(Y.encodeStateAsUpdate(doc))),
  );
});

test("a document that received malformed items has the same content after a reload", () => {
  const doc = Object.assign(new Y.Doc(), { clientID: 1 });
  const root = doc.getMap("root");
  root.set("kept", new Y.Text("k"));
  root.set("gone", new Y.Text("g"));
  const [firstTextId, secondTextId] = [Y.createID(1, 1), Y.createID(1, 3)];
  const receiveItem = (client, origin, rightOrigin, content) => {
    const writer = new UpdateWriter();
    const id = Y.createID(client, 0);
    writer.writeStruct(new Y.Item(id, null, origin, null, rightOrigin, "root", null, content), 0);
    const applicable = getApplicableUpdate(doc, decodeClientUpdate(encodeUpdate(writer.finish())));
    doc.transact((transaction) => integrateUpdate(transaction, applicable));
  };
  // An item between two different texts; then two values for one key, and a third between them.
  receiveItem(2, firstTextId, secondTextId, new Y.ContentString("x"));
  root.set("key", 0);
  receiveItem(3, root._map.get("key").id, null, new Y.ContentAny([1, 2]));
  receiveItem(4, Y.createID(3, 0), null, new Y.ContentAny([3]));
  root.delete("gone");

  const loadedDoc = new Y.Doc();
  Y.applyUpdate(loadedDoc, Y.encodeStateAsUpdate(doc));
  expect(loadedDoc.getMap("root").toJSON()).toEqual(root.toJSON());
  expect(Y.equalSnapshots(Y.snapshot(loadedDoc), Y.snapshot(doc))).toBe(true);
});

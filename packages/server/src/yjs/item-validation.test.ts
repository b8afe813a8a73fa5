import { getApplicableUpdate, runToCompletion } from "@gesso/canvas-doc";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as Y from "yjs";
import { DocumentChunker } from "./chunker.ts";
import { decodeClientUpdate } from "./decode-update.ts";
import { encodeTransactionsIncrementally, mergeUpdateParts } from "./encode-update.ts";
import { integrateUpdate } from "./integrate.ts";
import { encodeUpdate, UpdateWriter } from "./update-writer.ts";

const RUN_OPTIONS = { seed: 15, numRuns: Number(process.env.GESSO_FUZZ_RUNS ?? 400) };
const readContent = (doc) => doc.getMap("root").toJSON();

function loadDocument(updates, clientID = 1000) {
  const doc = Object.assign(new Y.Doc(), { clientID });
  for (const update of updates) Y.applyUpdate(doc, update, "server");
  return doc;
}

/** A server's document and log, with three peers that exchange updates with it on request. */
function createSession() {
  const [liveDoc, log] = [new Y.Doc(), []];
  function submitUpdate(bytes) {
    const applicableUpdate = getApplicableUpdate(liveDoc, decodeClientUpdate(bytes));
    const transaction = liveDoc.transact((activeTransaction) => {
      integrateUpdate(activeTransaction, applicableUpdate);
      return activeTransaction;
    });
    const parts = runToCompletion(encodeTransactionsIncrementally([transaction]));
    if (parts) log.push(mergeUpdateParts([parts]));
  }
  const initialDoc = loadDocument([], 25);
  initialDoc.getMap("root").set("text", new Y.Text("ab😀cdef"));
  initialDoc.getMap("root").set("other", new Y.Text("uvw"));
  submitUpdate(Y.encodeStateAsUpdate(initialDoc));
  const peers = [10, 20, 30].map((clientID) => {
    const doc = loadDocument(log, clientID);
    const outbox = [];
    doc.on("update", (update, origin) => origin !== "server" && outbox.push(update));
    const undoManager = new Y.UndoManager(doc.getMap("root"), { captureTimeout: 0 });
    const push = () => outbox.splice(0).forEach(submitUpdate);
    const pull = () => log.forEach((update) => void Y.applyUpdate(doc, update, "server"));
    return { doc, undoManager, push, pull };
  });

  function runStep({ kind, peerIndex, first, second, client }, stepIndex) {
    const { doc, undoManager, push, pull } = peers[peerIndex];
    // A crafted item can overwrite the text.
    const value = doc.getMap("root").get("text");
    const text = value instanceof Y.Text ? value : undefined;
    const characters = String.fromCharCode(0x4e00 + 2 * stepIndex, 0x4e01 + 2 * stepIndex);
    if (kind === "insert") text?.insert(first % (text.length + 1), characters);
    else if (kind === "delete" && text?.length) text.delete(first % text.length, 1);
    else if (kind === "restore" && text) {
      doc.getMap("root").delete("text");
      undoManager.undo();
    } else if (kind === "undo" || kind === "redo") undoManager[kind]();
    else if (kind === "push") push();
    else if (kind === "pull") pull();
    else if (kind === "craft") {
      const ids = [...liveDoc.store.clients.keys()].flatMap((id) =>
        Array.from({ length: Y.getState(liveDoc.store, id) }, (_, clock) => Y.createID(id, clock)),
      );
      const [origin, rightOrigin] = [first, second].map((index) =>
        index % 7 ? ids[index % ids.length] : null,
      );
      // Some items overlap the client's last clock, which makes that clock their origin.
      const clock = Math.max(0, Y.getState(liveDoc.store, client) - (second % 3 ? 0 : 1));
      const content = new Y.ContentString(characters);
      const id = Y.createID(client, clock);
      const writer = new UpdateWriter();
      writer.writeStruct(
        new Y.Item(id, null, origin, null, rightOrigin, "list", null, content),
        clock,
      );
      submitUpdate(encodeUpdate(writer.finish()));
    }
  }

  function synchronizePeers() {
    for (const { push } of peers) push();
    for (const { pull } of peers) pull();
  }

  function loadReplicas() {
    const chunks = new DocumentChunker(liveDoc).encodeRemainingChunks();
    return {
      replayed: loadDocument(log),
      merged: loadDocument([Y.mergeUpdates(log)]),
      reversed: loadDocument(log.toReversed()),
      snapshot: loadDocument(chunks.map(({ update }) => update)),
      checkpoint: loadDocument([Y.encodeStateAsUpdate(liveDoc)]),
    };
  }
  return { liveDoc, peers, runStep, synchronizePeers, loadReplicas };
}

function assertConvergence(kinds) {
  const step = fc.record({
    kind: fc.constantFrom(...kinds),
    peerIndex: fc.nat(2),
    first: fc.nat(10_000),
    second: fc.nat(10_000),
    client: fc.constantFrom(5, 15, 35),
  });
  return fc.assert(
    fc.property(fc.array(step, { minLength: 20, maxLength: 60, size: "max" }), (steps) => {
      const { liveDoc, peers, runStep, synchronizePeers, loadReplicas } = createSession();
      try {
        steps.forEach(runStep);
      } catch (error) {
        // Yjs's own `redoItem` throws on a client if a neighbor was garbage-collected.
        fc.pre(!error.stack.includes("redoItem"));
        throw error;
      }
      synchronizePeers();
      const expectedContent = readContent(liveDoc);
      for (const [name, doc] of Object.entries(loadReplicas()))
        expect(readContent(doc), name).toEqual(expectedContent);
      for (const [peerIndex, { doc }] of peers.entries())
        expect(readContent(doc), `peer ${peerIndex}`).toEqual(expectedContent);
    }),
    RUN_OPTIONS,
  );
}

const EDIT_KINDS = ["insert", "insert", "delete", "push", "pull"];

test("items with arbitrary origins leave the document, log, snapshots and peers equal", async () => {
  await assertConvergence([...EDIT_KINDS, "craft", "craft"]);
});

test("concurrent undo and redo of typing converges on every replica", async () => {
  await assertConvergence([...EDIT_KINDS, "undo", "undo", "redo"]);
});

test("concurrent undo and redo within a restored text converges on every replica", async () => {
  await assertConvergence([...EDIT_KINDS, "undo", "undo", "redo", "restore"]);
});

test("an undo whose origins were never adjacent keeps its text, at the sender's position", () => {
  const { liveDoc, peers, synchronizePeers, loadReplicas } = createSession();
  const [{ doc, undoManager }, { doc: otherDoc }] = peers;
  doc.getMap("root").get("text").delete(5, 1);
  doc.getMap("root").delete("text");
  undoManager.undo();
  synchronizePeers();
  otherDoc.getMap("root").get("text").insert(1, "X");
  synchronizePeers();
  const itemId = Y.createID(doc.clientID, Y.getState(doc.store, doc.clientID));
  undoManager.undo();
  const expectedContent = readContent(doc);
  synchronizePeers();
  expect(expectedContent.text).toContain("d");
  const [storedItem, sentItem] = [liveDoc, doc].map(({ store }) => Y.getItem(store, itemId));
  expect(storedItem.rightOrigin).not.toEqual(sentItem.rightOrigin);
  for (const replica of [liveDoc, otherDoc, ...Object.values(loadReplicas())])
    expect(readContent(replica)).toEqual(expectedContent);
});
